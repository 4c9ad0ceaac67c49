/* The flat parts that shapes are made of, in double and in the shape's local space. */
#ifndef FPK_GEOMETRY_PRIMITIVE_H
#define FPK_GEOMETRY_PRIMITIVE_H

#include "math/vec3d.h"

/* A point, a line, a triangle or a quad. */
typedef struct fpki_primitive {
    vec3d corners[4];
    uint32_t count; /* of corners */
    uint32_t id;    /* as in fpk_hit.primitive */
} fpki_primitive;

/* A line counts as one edge, and so does a point. */
FPKI_INLINE uint32_t fpki_edge_count(uint32_t corner_count) {
    return corner_count == 2 ? 1 : corner_count;
}

FPKI_INLINE uint32_t fpki_next_corner(uint32_t corner, uint32_t corner_count) {
    return corner + 1 == corner_count ? 0 : corner + 1;
}

/* Returns the unnormalised front normal of a triangle or a quad, which is zero if it has no area.
 */
FPKI_INLINE vec3d fpki_primitive_normal(const fpki_primitive *primitive) {
    return vec3d_cross(vec3d_sub(primitive->corners[1], primitive->corners[0]),
                       vec3d_sub(primitive->corners[2], primitive->corners[0]));
}

/* Faces are numbered as in fpk_hit, and wind counter-clockwise when seen from outside. */
FPKI_INLINE fpki_primitive fpki_box_face(const fpk_box *box, uint32_t face) {
    /* Bit n of a corner is set if the corner is at the max of axis n. */
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    fpki_primitive quad = {.count = 4, .id = face};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t corner = faces[face][i];
        quad.corners[i] = (vec3d){(corner & 1) != 0 ? box->max.x : box->min.x,
                                  (corner & 2) != 0 ? box->max.y : box->min.y,
                                  (corner & 4) != 0 ? box->max.z : box->min.z};
    }
    return quad;
}

/* The viewpoint that decides which faces are back faces, as a homogeneous point. */
typedef struct fpki_eye {
    vec3d position; /* with a weight of 0, the direction towards an orthographic viewer */
    double weight;  /* 1 or 0; negating both fields turns fronts and backs */
} fpki_eye;

/* The result is not normalised. */
FPKI_INLINE vec3d fpki_direction_to_eye(const fpki_eye *eye, vec3d point) {
    return vec3d_add_scaled(eye->position, point, -eye->weight);
}

/* Returns true for a face with no area and, unless `eye` is NULL, for a back face. */
FPKI_INLINE bool fpki_primitive_is_culled(const fpki_primitive *primitive, const fpki_eye *eye) {
    if (primitive->count < 3) {
        return false;
    }
    const vec3d normal = fpki_primitive_normal(primitive);
    const double facing =
        eye == NULL ? vec3d_sum_norm(normal)
                    : vec3d_dot(normal, fpki_direction_to_eye(eye, primitive->corners[0]));
    return !(facing > 0);
}

#endif
