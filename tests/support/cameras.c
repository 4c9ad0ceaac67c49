#include "cameras.h"

#include "allocator.h"
#include "check.h"
#include "vec.h"

#include <math.h>
#include <stdlib.h>

static float dot(fpk_vec3 a, fpk_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static fpk_vec3 unit(fpk_vec3 a) {
    return vec_scale(a, 1 / sqrtf(dot(a, a)));
}

static fpk_vec3 cross(fpk_vec3 a, fpk_vec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* `ahead` is the sign of view-space z in front of the eye. */
static void fill_view(const camera_spec *spec, float ahead, float *view) {
    const fpk_vec3 up = dot(spec->up, spec->up) > 0 ? spec->up : vec(0, 1, 0);
    const fpk_vec3 z = vec_scale(unit(vec_sub(spec->target, spec->eye)), ahead);
    const fpk_vec3 x = unit(cross(up, z));
    const fpk_vec3 axes[3] = {x, cross(z, x), z};
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++) {
            view[4 * column + row] = vec_axis(axes[row], column);
        }
        view[12 + row] = -dot(axes[row], spec->eye);
    }
    view[15] = 1;
}

static void fill_projection(const camera_spec *spec, float ahead, float *projection) {
    static const double depth_ends[4][2] = {{0, 1}, {-1, 1}, {1, 0}, {1, -1}};
    const double at_near = depth_ends[spec->depth_range][0];
    const double span = depth_ends[spec->depth_range][1] - at_near;
    const double near_plane = spec->near_plane;
    const float y_sign = spec->clip_y_down ? -1 : 1;
    projection[0] = spec->viewport.height / (spec->viewport.width * spec->half_height);
    projection[5] = y_sign / spec->half_height;
    if (spec->orthographic) {
        const double slope = span / (spec->far_plane - near_plane);
        projection[10] = (float)slope * ahead;
        projection[12] = spec->shift.x;
        projection[13] = spec->shift.y * y_sign;
        projection[14] = (float)(at_near - slope * near_plane);
        projection[15] = 1;
    } else {
        const double slope = span / (1.0 / spec->far_plane - 1 / near_plane);
        projection[8] = spec->shift.x * ahead;
        projection[9] = spec->shift.y * y_sign * ahead;
        projection[10] = (float)(at_near - slope / near_plane) * ahead;
        projection[11] = ahead;
        projection[14] = (float)slope;
    }
}

fpk_camera camera_from_spec(const camera_spec *spec) {
    fpk_camera camera = {.viewport = spec->viewport,
                         .depth_range = spec->depth_range,
                         .clip_y_down = spec->clip_y_down};
    const float ahead = spec->left_handed ? 1 : -1;
    fill_view(spec, ahead, camera.view);
    fill_projection(spec, ahead, camera.projection);
    return camera;
}

camera_spec random_camera_spec(rng *random, float extent, fpk_rect viewport) {
    camera_spec spec = {.viewport = viewport};
    const float distance = rng_range(random, 0.3F, 3) * extent;
    spec.target = rng_point(random, 0.3F * extent);
    spec.eye = vec_add(spec.target, vec_scale(rng_direction(random), distance));
    spec.up = rng_direction(random);
    spec.orthographic = rng_one_in(random, 3);
    spec.half_height = rng_range(random, 0.3F, 1.2F) * (spec.orthographic ? extent : 1);
    spec.near_plane = rng_range(random, 0.01F, 0.3F) * extent;
    spec.far_plane = distance + rng_range(random, 0.2F, 3) * extent;
    if (!spec.orthographic && rng_one_in(random, 3)) {
        spec.far_plane = INFINITY;
    }
    if (rng_one_in(random, 4)) {
        spec.shift.x = rng_range(random, -0.4F, 0.4F);
        spec.shift.y = rng_range(random, -0.4F, 0.4F);
    }
    spec.depth_range = (fpk_depth_range)rng_below(random, 3);
    spec.left_handed = rng_one_in(random, 2);
    spec.clip_y_down = rng_one_in(random, 3);
    return spec;
}

fpk_vec2 random_cursor(rng *random, fpk_rect viewport) {
    const float x = rng_range(random, viewport.x, viewport.x + viewport.width);
    return (fpk_vec2){x, rng_range(random, viewport.y, viewport.y + viewport.height)};
}

fpk_ray *camera_pixel_rays(const fpk_camera *camera, uint32_t tile, size_t *count) {
    const fpk_rect viewport = camera->viewport;
    const uint32_t width = (uint32_t)viewport.width;
    const uint32_t height = (uint32_t)viewport.height;
    fpk_vec2 *cursors = test_array((size_t)width * height, sizeof *cursors);
    *count = 0;
    for (uint32_t top = 0; top < height; top += tile) {
        for (uint32_t left = 0; left < width; left += tile) {
            for (uint32_t i = 0; i < tile * tile; i++) {
                const uint32_t x = left + i % tile;
                const uint32_t y = top + i / tile;
                if (x < width && y < height) {
                    cursors[(*count)++] =
                        (fpk_vec2){viewport.x + (float)x + 0.5F, viewport.y + (float)y + 0.5F};
                }
            }
        }
    }
    fpk_ray *rays = test_array(*count, sizeof *rays);
    require(fpk_camera_rays(camera, cursors, *count, rays) == FPK_OK, "a camera was refused");
    free(cursors);
    return rays;
}
