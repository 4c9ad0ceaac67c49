#include "model/assimp/shift.h"

#include "model/affine.h"
#include "model/assimp/words.h"
#include "model/precision.h"

/* No model is far unless its reach is many times its size, and the reach grows no faster. */
bool shift_may_be_needed(model_aabb vertices) {
    return model_aabb_reach(vertices) >= 4 * model_aabb_size(vertices);
}

fpk_vec3d shift_for(model_aabb vertices) {
    const bool is_far = model_aabb_reach(vertices) < FPK_MAX_ORIGIN &&
                        is_far_from_zero(model_aabb_reach(vertices), model_aabb_size(vertices));
    return is_far ? model_aabb_center(vertices) : (fpk_vec3d){0};
}

/* Steps past the prefix and the position, if the line is a vertex. */
static bool take_vertex(span *line, const char *prefix, fpk_vec3d *position) {
    if (strncmp(line->start, prefix, strlen(prefix)) != 0) {
        return false;
    }
    line->start += strlen(prefix);
    read_number(take_word(line), &position->x);
    read_number(take_word(line), &position->y);
    read_number(take_word(line), &position->z);
    return true;
}

/* Unlike take_line, it keeps an indent, which is the prefix in an OFF. */
static span take_whole_line(span *text) {
    const char *start = text->start;
    take_line(text);
    return (span){start, text->start};
}

bool shift_vertex_lines(const repair_job *job, const char *prefix) {
    if (!job->shift) {
        return true;
    }
    model_aabb vertices = model_aabb_empty();
    fpk_vec3d position;
    for (span text = span_of(job->contents); span_size(text) && shift_may_be_needed(vertices);) {
        span line = take_whole_line(&text);
        if (take_vertex(&line, prefix, &position)) {
            model_aabb_grow(&vertices, position);
        }
    }
    *job->shift = shift_for(vertices);
    if (vec3d_max_abs(*job->shift) == 0) {
        return true;
    }
    byte_buffer shifted = {0};
    buffer_reserve(&shifted, job->contents->size);
    for (span text = span_of(job->contents); span_size(text);) {
        span line = take_whole_line(&text);
        if (take_vertex(&line, prefix, &position)) {
            const fpk_vec3d p = vec3d_subtract(position, *job->shift);
            buffer_print(&shifted, "%s%.9g %.9g %.9g", prefix, p.x, p.y, p.z);
        }
        buffer_append_span(&shifted, line);
    }
    return buffer_replace(&shifted, job->contents, job->error);
}
