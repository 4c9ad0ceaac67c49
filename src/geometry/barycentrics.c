#include "geometry/barycentrics.h"

static float clamped_ratio(double numerator, double denominator) {
    return denominator > 0 ? (float)fpki_max(fpki_min(numerator / denominator, 1), 0) + 0.0F : 0;
}

/* For a triangle that a transform has flattened to a line. */
static fpk_vec2 along_longest_edge(const vec3d corners[3], vec3d point) {
    float weights[3] = {0, 0, 0};
    double longest = -1;
    for (size_t i = 0; i < 3; i++) {
        const vec3d edge = vec3d_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3d_dot(edge, edge) > longest) {
            longest = vec3d_dot(edge, edge);
            weights[(i + 1) % 3] =
                clamped_ratio(vec3d_dot(vec3d_sub(point, corners[i]), edge), longest);
            weights[i] = 1 - weights[(i + 1) % 3];
            weights[(i + 2) % 3] = 0;
        }
    }
    return (fpk_vec2){weights[1], weights[2]};
}

/* At a corner each numerator is 0, or the same product as its denominator. */
fpk_vec2 fpki_barycentrics(const fpki_primitive *primitive, vec3d point) {
    if (primitive->count != 2 && primitive->count != 3) {
        return (fpk_vec2){0, 0};
    }
    const vec3d *corners = primitive->corners;
    const vec3d offset = vec3d_sub(point, corners[0]);
    const vec3d side = vec3d_sub(corners[1], corners[0]);
    if (primitive->count == 2) {
        return (fpk_vec2){clamped_ratio(vec3d_dot(offset, side), vec3d_dot(side, side)), 0};
    }
    if (fpki_triangle_is_a_line(primitive)) {
        return along_longest_edge(corners, point);
    }
    const vec3d normal = fpki_primitive_normal(primitive);
    const double area = vec3d_dot(normal, normal);
    const vec3d other_side = vec3d_sub(corners[2], corners[0]);
    return (fpk_vec2){clamped_ratio(vec3d_dot(vec3d_cross(offset, other_side), normal), area),
                      clamped_ratio(vec3d_dot(vec3d_cross(side, offset), normal), area)};
}
