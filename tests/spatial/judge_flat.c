#include "judge_flat.h"

static real segment_distance(vec3l point, vec3l a, vec3l b) {
    const vec3l edge = vec3l_sub(b, a);
    const real along = vec3l_dot(vec3l_sub(point, a), edge);
    const real whole = vec3l_dot(edge, edge);
    const real t = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
    return vec3l_distance(point, vec3l_along(a, edge, t));
}

static size_t edge_count(const flat_part *part) {
    return part->count == 3 ? 3 : 1;
}

static vec3l edge_end(const flat_part *part, size_t edge) {
    return part->corners[edge + 1 < part->count ? edge + 1 : 0];
}

static vec3l face_normal(const flat_part *part) {
    return vec3l_cross(vec3l_sub(part->corners[1], part->corners[0]),
                       vec3l_sub(part->corners[2], part->corners[0]));
}

/* Measured to a point of the face, so that a sliver's poor normal cannot make it too small. */
static real face_distance(vec3l point, const flat_part *part) {
    const vec3l normal = face_normal(part);
    vec3l sum = {0, 0, 0};
    real total = 0;
    for (size_t i = 0; i < 3; i++) {
        const vec3l from = edge_end(part, i);
        const vec3l edge = vec3l_sub(part->corners[(i + 2) % 3], from);
        const real weight = vec3l_dot(vec3l_cross(edge, vec3l_sub(point, from)), normal);
        if (weight <= 0) {
            return INFINITY;
        }
        sum = vec3l_along(sum, vec3l_sub(part->corners[i], point), weight);
        total += weight;
    }
    return vec3l_length(sum) / total;
}

static real point_distance(vec3l point, const flat_part *part) {
    real least = part->count == 3 ? face_distance(point, part) : INFINITY;
    for (size_t i = 0; i < edge_count(part); i++) {
        least = fminl(least, segment_distance(point, part->corners[i], edge_end(part, i)));
    }
    return least;
}

/* Tries the segment's start, where it meets the part's plane, and where it passes each edge. */
static real edge_distance(vec3l from, vec3l to, const flat_part *part) {
    const vec3l direction = vec3l_sub(to, from);
    real least = point_distance(from, part);
    for (size_t i = 0; i <= edge_count(part); i++) {
        const vec3l corner = part->corners[i < part->count ? i : 0];
        const vec3l edge = vec3l_sub(edge_end(part, i), corner);
        const bool face = i == 3;
        const vec3l normal =
            face ? face_normal(part) : vec3l_cross(edge, vec3l_cross(direction, edge));
        const real speed = vec3l_dot(direction, normal);
        const real t = speed == 0 ? 0 : vec3l_dot(vec3l_sub(corner, from), normal) / speed;
        if (t > 0 && t < 1) {
            const vec3l point = vec3l_along(from, direction, t);
            least = fminl(least, face ? face_distance(point, part)
                                      : segment_distance(point, corner, edge_end(part, i)));
        }
    }
    return least;
}

real flat_distance(const flat_part *a, const flat_part *b) {
    if (a->count == 1) {
        return point_distance(a->corners[0], b);
    }
    real least = INFINITY;
    for (size_t i = 0; i < a->count; i++) {
        least = fminl(least, edge_distance(a->corners[i], edge_end(a, i), b));
    }
    for (size_t i = 0; i < b->count; i++) {
        least = fminl(least, edge_distance(b->corners[i], edge_end(b, i), a));
    }
    return least;
}
