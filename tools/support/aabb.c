#include "support/aabb.h"

#include <math.h>

fpk_box aabb_empty(void) {
    return (fpk_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool aabb_is_empty(fpk_box aabb) {
    return aabb.min.x > aabb.max.x || aabb.min.y > aabb.max.y || aabb.min.z > aabb.max.z;
}

fpk_box aabb_grow(fpk_box aabb, fpk_vec3 point) {
    const vec3s added = to_cglm(point);
    if (glms_vec3_isvalid(added)) {
        aabb.min = to_fpk(glms_vec3_minv(added, to_cglm(aabb.min)));
        aabb.max = to_fpk(glms_vec3_maxv(added, to_cglm(aabb.max)));
    }
    return aabb;
}

vec3s aabb_center(fpk_box aabb) {
    return glms_vec3_center(to_cglm(aabb.min), to_cglm(aabb.max));
}

float aabb_diagonal(fpk_box aabb) {
    return vec3_length(glms_vec3_sub(to_cglm(aabb.max), to_cglm(aabb.min)));
}

vec3s aabb_corner(fpk_box aabb, unsigned corner) {
    return (vec3s){{(corner & 1U) ? aabb.max.x : aabb.min.x,
                    (corner & 2U) ? aabb.max.y : aabb.min.y,
                    (corner & 4U) ? aabb.max.z : aabb.min.z}};
}
