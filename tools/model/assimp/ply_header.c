#include "model/assimp/ply_header.h"

#include "model/error.h"

#include <ctype.h>

static const char *const encoding_names[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static const ply_type types[] = {
    {"double", "float64", PLY_REAL, 8},    {"double", "double64", PLY_REAL, 8},
    {"float", "float32", PLY_REAL, 4},     {"char", "int8", PLY_SIGNED, 1},
    {"uchar", "uint8", PLY_UNSIGNED, 1},   {"short", "int16", PLY_SIGNED, 2},
    {"ushort", "uint16", PLY_UNSIGNED, 2}, {"int", "int32", PLY_SIGNED, 4},
    {"uint", "uint32", PLY_UNSIGNED, 4},   {"int64", "int64", PLY_SIGNED, 8},
    {"uint64", "uint64", PLY_UNSIGNED, 8}};

static const ply_type *find_type(span word) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (word_is(word, types[i].name) || word_is(word, types[i].other_name)) {
            return &types[i];
        }
    }
    return NULL;
}

/* These three return what is wrong with their line, or NULL. */

static const char *read_format(ply_header *header, span line) {
    const span word = take_word(&line);
    for (ply_encoding i = PLY_TEXT; i <= PLY_BIG_ENDIAN; i++) {
        if (word_is(word, encoding_names[i])) {
            header->encoding = i;
            return NULL;
        }
    }
    return "the format is none of PLY's three";
}

static const char *read_element(ply_header *header, span line) {
    const span name = take_word(&line);
    uint32_t count = 0;
    if (!read_count(take_word(&line), &count)) {
        return "an element needs a name and a count of 32 bits";
    }
    if (header->element_count == PLY_MAX_ELEMENTS) {
        return "there are too many elements";
    }
    ply_element *added = &header->elements[header->element_count++];
    *added =
        (ply_element){name, PLY_OTHER_KIND, count, &header->properties[header->property_count], 0};
    if (word_is(name, "vertex") && !header->vertices) {
        added->kind = PLY_VERTICES;
        header->vertices = added;
    } else if (word_is(name, "face") || word_is(name, "tristrips")) {
        added->kind = word_is(name, "face") ? PLY_FACES : PLY_STRIPS;
    }
    return NULL;
}

static const char *read_property(ply_header *header, span line) {
    if (header->element_count == 0 || header->property_count == PLY_MAX_PROPERTIES) {
        return header->element_count ? "there are too many properties"
                                     : "a property comes before any element";
    }
    span word = take_word(&line);
    const bool is_list = word_is(word, "list");
    ply_property *added = &header->properties[header->property_count++];
    header->elements[header->element_count - 1].property_count++;
    added->count_type = is_list ? find_type(take_word(&line)) : NULL;
    added->type = find_type(is_list ? take_word(&line) : word);
    if (!added->type && header->encoding == PLY_TEXT) { /* in text, a double can stand for any */
        added->type = &types[0];
        added->may_be_word = !is_list;
    }
    added->name = take_word(&line);
    added->role = PLY_OTHER;
    const bool valid = added->type && (added->count_type || !is_list) && span_size(added->name);
    return valid ? NULL : "a property needs one of PLY's types and a name";
}

/* Gives the role to the element's first property of that name, or of any if `name` is NULL. */
static bool assign_role(const ply_element *element, const char *name, ply_role role) {
    for (size_t i = 0; i < element->property_count; i++) {
        ply_property *property = &element->properties[i];
        if (property->role == PLY_OTHER && (property->count_type != NULL) == (role > PLY_Z) &&
            (!name || word_is(property->name, name))) {
            property->role = role;
            return true;
        }
    }
    return false;
}

static bool assign_roles(const ply_header *header, model_error *error) {
    if (!header->vertices || header->vertices->count == 0) {
        return model_fail(error, "it holds no geometry");
    }
    if (!assign_role(header->vertices, "x", PLY_X) || !assign_role(header->vertices, "y", PLY_Y)) {
        return model_fail(error, "its vertices have no properties named x and y");
    }
    assign_role(header->vertices, "z", PLY_Z);
    for (size_t i = 0; i < header->element_count; i++) {
        const ply_element *element = &header->elements[i];
        if ((element->kind == PLY_FACES || element->kind == PLY_STRIPS) && element->count > 0) {
            assign_role(element, "texcoord", PLY_CORNER_UVS);
            if (!assign_role(element, "vertex_indices", PLY_CORNERS) &&
                !assign_role(element, "vertex_index", PLY_CORNERS) &&
                !assign_role(element, NULL, PLY_CORNERS)) {
                return model_fail(error, "its faces have no list of vertices");
            }
        }
    }
    return true;
}

/* Some programs write remarks without "comment", so of the unknown words only these are errors. */
static bool is_run_together(span keyword) {
    return word_starts_with(keyword, "element") || word_starts_with(keyword, "property");
}

bool ply_read_header(const file_contents *contents, ply_header *header, model_error *error) {
    span text = span_of(contents);
    header->texture = (span){text.start, text.start};
    if (!word_is(take_word(&text), "ply")) {
        return model_fail(error, "it does not start with \"ply\", as a PLY does");
    }
    bool has_bare_cr = false;
    while (span_size(text)) {
        const span whole_line = take_line(&text);
        span line = whole_line;
        const span keyword = take_word(&line);
        const char *problem = NULL;
        if (word_is(keyword, "end_header")) {
            /* After a header with bare CRs, an LF is the first byte of the data. */
            header->data = text;
            header->data.start -= text.start[-2] == '\r' && text.start[-1] == '\n' && has_bare_cr;
            return assign_roles(header, error);
        }
        has_bare_cr = text.start[-1] == '\r';
        if (word_is(keyword, "format")) {
            problem = read_format(header, line);
        } else if (word_is(keyword, "element")) {
            problem = read_element(header, line);
        } else if (word_is(keyword, "property")) {
            problem = read_property(header, line);
        } else if (word_is(keyword, "comment") && word_is(take_word(&line), "texturefile")) {
            header->texture = span_trimmed(line);
        } else if (is_run_together(keyword)) {
            problem = "its keyword lacks a plain space after it";
        }
        if (problem && span_size(text)) {
            return model_fail(error, "line %zu: %s", line_number_at(contents, whole_line.start),
                              problem);
        }
        if (problem) {
            break;
        }
    }
    return model_fail(error, "it has no whole PLY header: end_header is missing");
}

static void append_lower_case(byte_buffer *file, span name) {
    for (const char *at = name.start; at < name.end; at++) {
        buffer_append(file, &(char){(char)tolower((unsigned char)*at)}, 1);
    }
}

void ply_write_start(byte_buffer *file, const ply_header *header, ply_encoding encoding) {
    buffer_print(file, "ply\nformat %s 1.0\n", encoding_names[encoding]);
    if (span_size(header->texture)) {
        buffer_append_text(file, "comment TextureFile ");
        buffer_append_span(file, header->texture);
        buffer_append_text(file, "\n");
    }
}

void ply_write_element(byte_buffer *file, const ply_element *element) {
    buffer_append_text(file, "element ");
    append_lower_case(file, element->name);
    buffer_print(file, " %lu\n", (unsigned long)element->count);
}

void ply_write_property(byte_buffer *file, const ply_property *property, const char *type) {
    buffer_append_text(file, "property ");
    if (property->count_type) {
        buffer_print(file, "list %s ", property->count_type->name);
    }
    buffer_print(file, "%s ", type);
    if (property->role == PLY_CORNERS) {
        buffer_append_text(file, "vertex_indices");
    } else {
        append_lower_case(file, property->name);
    }
    buffer_append_text(file, "\n");
}
