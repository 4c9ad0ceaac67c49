/* The tools' cameras. */
#include "support/view.h"

#include <criterion/criterion.h>
#include <math.h>

static const fpk_box subject = {{90, -2, 5}, {110, 1, 6}};

/* By the matrices alone, as a GPU would. */
static vec3s to_clip(const fpk_camera *camera, vec3s point) {
    double v[4] = {point.x, point.y, point.z, 1};
    const float *const matrices[] = {camera->view, camera->projection};
    for (size_t i = 0; i < 2; i++) {
        const float *m = matrices[i];
        const double in[4] = {v[0], v[1], v[2], v[3]};
        for (size_t row = 0; row < 4; row++) {
            v[row] = m[row] * in[0] + m[4 + row] * in[1] + m[8 + row] * in[2] + m[12 + row] * in[3];
        }
    }
    return (vec3s){{(float)(v[0] / v[3]), (float)(v[1] / v[3]), (float)(v[2] / v[3])}};
}

static view framed(bool orthographic, float yaw, float pitch, float aspect) {
    view pose = {.target = aabb_center(subject),
                 .up = {{0, 1, 0}},
                 .fov_y = 1,
                 .orthographic = orthographic};
    view_frame(&pose, subject, view_orbit_direction(yaw, pitch), aspect);
    return pose;
}

Test(framing, the_aabb_just_fits_from_every_side) {
    for (unsigned i = 0; i < 50; i++) {
        const float aspect = i % 3 ? 2 : 0.25F;
        const float pitch = (float)(i % 5 * 45) * RADIANS_PER_DEGREE;
        const view pose = framed(i % 2, 0.4F + (float)i, pitch, aspect);
        const fpk_camera camera = view_camera(&pose, 100 * aspect, 100, FPK_DEPTH_ZERO_TO_ONE);
        float widest = 0;
        for (unsigned corner = 0; corner < 8; corner++) {
            const vec3s clip = to_clip(&camera, aabb_corner(subject, corner));
            cr_assert(clip.z > 0 && clip.z < 1, "view %u clips the AABB", i);
            widest = fmaxf(widest, fmaxf(fabsf(clip.x), fabsf(clip.y)));
        }
        /* A parallel view stays outside the AABB, even if that leaves more room. */
        cr_assert(widest < 0.96F && (widest > 0.94F || pose.orthographic), "view %u", i);
    }
}

Test(framing, the_planes_land_on_the_ends_of_each_depth_range) {
    static const float ends[][2] = {{0, 1}, {-1, 1}, {1, 0}};
    for (unsigned i = 0; i < 6; i++) {
        const view pose = framed(i % 2, 0, 0, 1);
        const fpk_camera camera = view_camera(&pose, 100, 100, (fpk_depth_range)(i / 2));
        const vec3s on_near = glms_vec3_sub(pose.eye, (vec3s){{0, 0, pose.near_plane}});
        const vec3s on_far = glms_vec3_sub(pose.eye, (vec3s){{0, 0, pose.far_plane}});
        cr_assert_float_eq(to_clip(&camera, on_near).z, ends[i / 2][0], 1e-4);
        cr_assert_float_eq(to_clip(&camera, on_far).z, ends[i / 2][1], 1e-4);
    }
}
