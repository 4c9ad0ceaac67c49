/* Each part numbers its resources by itself, so the ids of every part but the root are moved past
 * those of the parts before. Only the root may refer to another part. */
#include "model/assimp/package_3mf.h"

#include "model/assimp/xml_tags.h"
#include "model/assimp/zip.h"
#include "model/encoding.h"
#include "model/error.h"

#include <inttypes.h>
#include <stdlib.h>

#define MODEL_TYPE "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"

typedef struct merger {
    const repair_job *job;
    zip_reader *zip;
    int64_t *id_offsets; /* for each entry of the zip; 0 until it is in `resources` */
    int64_t last_id;     /* of all parts so far */
    byte_buffer resources, build;
} merger;

static bool find_part(const merger *merge, span path, size_t *entry) {
    char name[ZIP_NAME_SIZE];
    while (span_size(path) && *path.start == '/') {
        path.start++;
    }
    xml_unescape(path, name, sizeof name);
    return zip_find(merge->zip, name, entry, merge->job->error);
}

static bool read_part(const merger *merge, span path, file_contents *text) {
    size_t entry = 0;
    return find_part(merge, path, &entry) && zip_read(merge->zip, entry, text, merge->job->error) &&
           make_utf8(text, merge->job->error);
}

static bool read_root(const merger *merge, file_contents *root) {
    static const char path[] = "_rels/.rels";
    file_contents relationships = {0};
    bool done = read_part(merge, (span){path, path + strlen(path)}, &relationships);
    if (done) {
        xml_tag tag;
        bool found = false;
        for (span text = span_of(&relationships); !found && xml_take_tag(&text, &tag);) {
            found = word_is(xml_value(&tag, "type"), MODEL_TYPE);
        }
        done = found ? read_part(merge, xml_value(&tag, "target"), root)
                     : model_fail(merge->job->error, "its package names no 3D model");
    }
    free(relationships.bytes);
    return done;
}

/* 0 unless it is an id. */
static int64_t id_in(span value) {
    uint32_t id = 0;
    return read_count(span_trimmed(value), &id) ? id : 0;
}

static bool is_geometry(const xml_tag *tag) {
    return word_is(tag->name, "vertex") || word_is(tag->name, "triangle");
}

/* At least 1, so that no part but the root has an offset of 0. */
static int64_t highest_id(const file_contents *text) {
    int64_t highest = 1;
    xml_tag tag;
    for (span rest = span_of(text); xml_take_tag(&rest, &tag);) {
        const int64_t id = is_geometry(&tag) ? 0 : id_in(xml_value(&tag, "id"));
        highest = id > highest ? id : highest;
    }
    return highest;
}

/* Assimp passes over a texture that has no id. */
static void copy_tag(const xml_tag *tag, int64_t own_offset, int64_t object_offset,
                     byte_buffer *to) {
    const bool is_texture = word_is(tag->name, "texture2d") || word_is(tag->name, "texture2dgroup");
    span rest = tag->attributes;
    buffer_append_span(to, (span){tag->whole.start, rest.start});
    xml_attribute attribute;
    while ((own_offset || object_offset || is_texture) && !word_is(tag->name, "vertex") &&
           xml_take_attribute(&rest, &attribute)) {
        const bool is_object = word_is(attribute.name, "objectid");
        if (!is_object && !word_is(attribute.name, "id") && !word_is(attribute.name, "pid")) {
            buffer_append_span(to, attribute.whole);
        } else if (!is_texture) {
            buffer_append_span(to, (span){attribute.whole.start, attribute.value.start});
            buffer_print(to, "%" PRId64 "%c",
                         id_in(attribute.value) + (is_object ? object_offset : own_offset),
                         *attribute.value.end);
        }
    }
    buffer_append_span(to, (span){rest.start, tag->whole.end});
}

static span path_in(const xml_tag *tag) {
    const bool refers = word_is(tag->name, "component") || word_is(tag->name, "item");
    return refers ? xml_value(tag, "path") : (span){tag->whole.end, tag->whole.end};
}

/* Copies what is within the part's resources and, for the root, within its build. */
static bool copy_part(merger *merge, const file_contents *text, int64_t offset, bool is_root) {
    byte_buffer *to = NULL;
    bool is_whole = false;
    xml_tag tag;
    for (span rest = span_of(text); xml_take_tag(&rest, &tag);) {
        const bool opens = !tag.closes && tag.whole.end[-2] != '/';
        if (word_is(tag.name, "resources")) {
            to = opens ? &merge->resources : NULL;
        } else if (word_is(tag.name, "build")) {
            to = opens && is_root ? &merge->build : NULL;
        } else if (word_is(tag.name, "model")) {
            is_whole = !opens;
        } else if (to) {
            size_t entry = 0;
            const span path = path_in(&tag);
            const bool refers = is_root && span_size(path) && find_part(merge, path, &entry);
            copy_tag(&tag, offset, refers ? merge->id_offsets[entry] : offset, to);
        }
        if (word_is(tag.name, "beamlattice")) {
            model_warn_of_loss(merge->job->warning, "its beam lattices are not read");
        }
    }
    return is_whole || model_fail(merge->job->error, "the XML of a model part ends early");
}

static bool add_part(merger *merge, span path) {
    size_t entry = 0;
    if (!find_part(merge, path, &entry)) {
        return false;
    }
    if (merge->id_offsets[entry]) {
        return true;
    }
    merge->id_offsets[entry] = merge->last_id;
    file_contents text = {0};
    const bool done =
        read_part(merge, path, &text) && copy_part(merge, &text, merge->last_id, false);
    merge->last_id += done ? highest_id(&text) : 0;
    free(text.bytes);
    return done && (merge->last_id <= INT32_MAX ||
                    model_fail(merge->job->error, "the ids of its parts add up to over 31 bits"));
}

static bool merge_parts(merger *merge, const file_contents *root) {
    xml_tag tag;
    for (span rest = span_of(root); xml_take_tag(&rest, &tag);) {
        const span path = path_in(&tag);
        if (span_size(path)) {
            merge->last_id = merge->last_id ? merge->last_id : highest_id(root);
            if (!add_part(merge, path)) {
                return false;
            }
        }
    }
    return copy_part(merge, root, 0, true);
}

static bool write_package(merger *merge) {
    static const char relationships[] =
        "<Relationships><Relationship Id=\"model\" Type=\"" MODEL_TYPE
        "\" Target=\"/3D/3dmodel.model\"/></Relationships>";
    byte_buffer *text = &merge->resources;
    buffer_append_text(text, "</resources><build>");
    buffer_append(text, merge->build.bytes, merge->build.size);
    buffer_append_text(text, "</build></model>");
    if (text->failed || merge->build.failed) {
        return model_fail(merge->job->error, "out of memory");
    }
    const zip_entry entries[] = {{"_rels/.rels", relationships, strlen(relationships)},
                                 {"3D/3dmodel.model", text->bytes, text->size}};
    return zip_write(entries, 2, merge->job->contents, merge->job->error);
}

bool package_3mf_repair(const repair_job *job) {
    file_contents root = {0};
    merger merge = {.job = job, .zip = zip_open(job->contents, job->error)};
    if (!merge.zip) {
        return false;
    }
    merge.id_offsets = calloc(zip_entry_count(merge.zip) + 1, sizeof *merge.id_offsets);
    buffer_append_text(&merge.resources, "<model><resources>");
    bool done = merge.id_offsets ? read_root(&merge, &root) && merge_parts(&merge, &root)
                                 : model_fail(job->error, "out of memory");
    zip_close(merge.zip);
    done = done && write_package(&merge);
    free(merge.id_offsets);
    free(root.bytes);
    buffer_discard(&merge.resources);
    buffer_discard(&merge.build);
    return done;
}
