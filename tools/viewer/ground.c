#include "ground.h"

#include "support/view.h"

struct ground ground_under(fpk_box aabb, vec3s up, float half_side) {
    struct ground ground = {.center = aabb_center(aabb),
                            .right = view_rotate_to_up((vec3s){{1, 0, 0}}, up),
                            .up = up,
                            .front = view_rotate_to_up((vec3s){{0, 0, 1}}, up),
                            .half_side = half_side};
    const float lowest = ground_relative_bounds(&ground, aabb).min.y;
    ground.center = glms_vec3_add(ground.center, glms_vec3_scale(up, lowest));
    return ground;
}

mat4s ground_transform(const struct ground *ground) {
    return (mat4s){.col = {glms_vec4(ground->right, 0), glms_vec4(ground->up, 0),
                           glms_vec4(ground->front, 0), glms_vec4(ground->center, 1)}};
}

static fpk_box transform_aabb(fpk_box aabb, const mat4s *transform) {
    fpk_box result = aabb_empty();
    for (unsigned corner = 0; corner < 8; corner++) {
        result =
            aabb_grow(result, to_fpk(glms_mat4_mulv3(*transform, aabb_corner(aabb, corner), 1)));
    }
    return result;
}

fpk_box ground_relative_bounds(const struct ground *ground, fpk_box aabb) {
    mat4s to_ground = ground_transform(ground);
    glm_inv_tr(to_ground.raw);
    return transform_aabb(aabb, &to_ground);
}

fpk_box ground_bounds(const struct ground *ground) {
    const float half = ground->half_side;
    const mat4s to_world = ground_transform(ground);
    return transform_aabb((fpk_box){{-half, 0, -half}, {half, 0, half}}, &to_world);
}
