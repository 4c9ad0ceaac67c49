#include "model/assimp/ply.h"

#include "model/affine.h"
#include "model/assimp/ply_binary.h"
#include "model/assimp/shift.h"
#include "model/encoding.h"
#include "model/error.h"

#include <stdlib.h>

/* Checks every record, and notes in `starts` where those of each element start. */
static bool check_records(const ply_header *header, ply_cursor *cursor, ply_cursor *starts) {
    for (size_t i = 0; i < header->element_count; i++) {
        const ply_element *element = &header->elements[i];
        starts[i] = *cursor;
        for (uint32_t record = 0; element->property_count && record < element->count; record++) {
            if (!ply_take_record(cursor, element, NULL, NULL)) {
                return false;
            }
        }
    }
    return cursor->layout != PLY_WORDS || span_size(span_trimmed(cursor->rest)) == 0;
}

/* Tries each layout of text. `end` is the cursor after the last record. */
static bool find_records(const repair_job *job, const ply_header *header, ply_cursor *starts,
                         ply_cursor *end) {
    const bool is_text = header->encoding == PLY_TEXT;
    for (ply_layout layout = PLY_LINES; layout <= (is_text ? PLY_LOOSE_LINES : PLY_LINES);
         layout++) {
        *end = (ply_cursor){.encoding = header->encoding, .layout = layout, .rest = header->data};
        if (check_records(header, end, starts)) {
            span extra = end->rest;
            double value = 0;
            if (is_text ? read_number(take_word(&extra), &value) != NOT_A_NUMBER
                        : span_size(span_trimmed(extra)) > 0) {
                model_warn_of_loss(job->warning, "it holds more than its PLY header promises");
            }
            return true;
        }
    }
    if (!end->problem) {
        return model_fail(job->error,
                          "it is cut short: it holds less than its PLY header promises");
    }
    return model_fail(job->error, "%s %zu: %s", is_text ? "line" : "byte",
                      is_text ? line_number_at(job->contents, end->place)
                              : (size_t)(end->place - span_of(job->contents).start),
                      end->problem);
}

static void visit_position(void *context, const ply_property *property, double value) {
    if (property->role <= PLY_Z) {
        ((double *)context)[property->role] = value;
    }
}

/* Binary floats have lost their digits already, and the builder warns of that. */
static fpk_vec3d find_shift(const ply_element *vertices, ply_cursor cursor) {
    for (size_t i = 0; cursor.encoding != PLY_TEXT && i < vertices->property_count; i++) {
        const ply_property *property = &vertices->properties[i];
        if (property->role <= PLY_Y && property->type->number == PLY_REAL &&
            property->type->size == sizeof(float)) {
            return (fpk_vec3d){0};
        }
    }
    model_aabb aabb = model_aabb_empty();
    for (uint32_t i = 0; i < vertices->count && shift_may_be_needed(aabb); i++) {
        double position[3] = {0};
        ply_take_record(&cursor, vertices, visit_position, position);
        model_aabb_grow(&aabb, (fpk_vec3d){position[0], position[1], position[2]});
    }
    return shift_for(aabb);
}

/* Text stays text if it can, because Assimp rounds decimals in its own way, and its cut of a
 * polygon rests on that. It reads the vertices and then one element of faces, with no integers of
 * 64 bits, and it trusts that a face has two numbers of UVs for each corner. */
static bool can_stay_text(const ply_header *header, const ply_cursor *end) {
    if (header->encoding != PLY_TEXT || end->layout != PLY_LINES || end->has_odd_number) {
        return false;
    }
    size_t face_elements = 0;
    for (size_t i = 0; i < header->element_count; i++) {
        const ply_element *element = &header->elements[i];
        face_elements += element->kind == PLY_FACES;
        const bool is_known = element->kind == PLY_VERTICES || element->kind == PLY_FACES ||
                              word_is(element->name, "material");
        if (element->count > 0 && (!is_known || element < header->vertices ||
                                   !element->property_count || face_elements > 1)) {
            return false;
        }
    }
    for (size_t i = 0; i < header->property_count; i++) {
        const ply_property *property = &header->properties[i];
        if ((property->type->size == 8 && property->type->number != PLY_REAL) ||
            (property->count_type && property->count_type->size == 8) ||
            property->role == PLY_CORNER_UVS) {
            return false;
        }
    }
    return true;
}

static void write_text(const ply_header *header, byte_buffer *file) {
    ply_write_start(file, header, PLY_TEXT);
    for (size_t i = 0; i < header->element_count; i++) {
        const ply_element *element = &header->elements[i];
        if (element->count > 0) {
            ply_write_element(file, element);
        }
        for (size_t j = 0; element->count > 0 && j < element->property_count; j++) {
            ply_write_property(file, &element->properties[j], element->properties[j].type->name);
        }
    }
    buffer_append_text(file, "end_header\n");
    buffer_append_tidy_lines(file, header->data);
}

static bool repair_records(const repair_job *job, const ply_header *header) {
    ply_cursor starts[PLY_MAX_ELEMENTS];
    ply_cursor end;
    if (!find_records(job, header, starts, &end)) {
        return false;
    }
    fpk_vec3d shift = {0};
    if (job->shift) {
        shift = *job->shift =
            find_shift(header->vertices, starts[header->vertices - header->elements]);
    }
    byte_buffer file = {0};
    if (vec3d_max_abs(shift) == 0 && can_stay_text(header, &end)) {
        write_text(header, &file);
    } else {
        ply_write_binary(header, starts, shift, job->content, &file);
    }
    return buffer_replace(&file, job->contents, job->error);
}

bool ply_repair(const repair_job *job) {
    ply_header *header = calloc(1, sizeof *header);
    const bool done = header ? make_utf8(job->contents, job->error) &&
                                   ply_read_header(job->contents, header, job->error) &&
                                   repair_records(job, header)
                             : model_fail(job->error, "out of memory");
    free(header);
    return done;
}
