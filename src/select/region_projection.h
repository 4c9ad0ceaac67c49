/* Projects points and bounds onto the screen, from world space or from an instance's local space.
 */
#ifndef FPK_SELECT_REGION_PROJECTION_H
#define FPK_SELECT_REGION_PROJECTION_H

#include "bvh/cull_plane.h"
#include "math/affine.h"
#include "math/interval.h"
#include "math/window.h"

enum { FPKI_SCREEN_X, FPKI_SCREEN_Y, FPKI_SCREEN_W, FPKI_SCREEN_PLANES };

/* A point is at the pixel center + (x, y) / w. Bounds are tightest near that centre, where x and y
 * depend least on depth. */
typedef struct fpki_projection {
    vec2d center;
    plane3d planes[FPKI_SCREEN_PLANES];
    fpki_cull_plane cull_planes[FPKI_SCREEN_PLANES]; /* see fpki_projection_set_cull_planes */
} fpki_projection;

/* Returns the scale of fpki_cull_plane_scale for all three planes. They share one, so that their
 * values can be divided by each other. */
FPKI_INLINE double fpki_screen_planes_scale(const plane3d planes[FPKI_SCREEN_PLANES]) {
    double largest = 0;
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        largest = fpki_max(largest, vec3d_max_norm(planes[i].normal));
    }
    return fpki_cull_plane_scale(largest);
}

FPKI_INLINE void fpki_projection_set_cull_planes(fpki_projection *projection) {
    const double scale = fpki_screen_planes_scale(projection->planes);
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        projection->cull_planes[i] = fpki_cull_plane_scaled(projection->planes[i], scale);
    }
}

/* Takes a world-space projection to a transform's local space, with no cull planes. */
FPKI_INLINE void fpki_projection_to_local(const fpki_projection *world,
                                          const fpki_affine_f64 *transform,
                                          fpki_projection *local) {
    local->center = world->center;
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        local->planes[i] = fpki_plane_to_local(transform, world->planes[i]);
    }
}

/* Returns the plane through the eye that is 0 where line.x * x + line.y * y + line.z is, for pixels
 * from the projection's centre. */
FPKI_INLINE plane3d fpki_plane_of_screen_line(const plane3d planes[FPKI_SCREEN_PLANES],
                                              vec3d line) {
    return plane3d_add_scaled(plane3d_add_scaled(plane3d_scale(planes[FPKI_SCREEN_X], line.x),
                                                 planes[FPKI_SCREEN_Y], line.y),
                              planes[FPKI_SCREEN_W], line.z);
}

/* Returns a plane for offsets from an origin. Floats keep far more of those than of large
 * coordinates. */
FPKI_INLINE plane3d fpki_plane_from_origin(plane3d plane, fpk_vec3 origin) {
    return (plane3d){plane.normal, plane3d_eval(plane, vec3d_from(origin))};
}

/* Returns what to add to the size of such an offset, so that a bound on its error in floats also
 * covers the rounding of the whole coordinates in double. */
FPKI_INLINE double fpki_origin_rounding(fpk_vec3 origin) {
    return 0x1p-24 * vec3d_max_norm(vec3d_from(origin));
}

/* Moves the centre by some pixels, and leaves the cull planes out of date. */
FPKI_INLINE void fpki_projection_move_center(fpki_projection *projection, vec2d shift) {
    plane3d *planes = projection->planes;
    planes[FPKI_SCREEN_X] =
        plane3d_add_scaled(planes[FPKI_SCREEN_X], planes[FPKI_SCREEN_W], -shift.x);
    planes[FPKI_SCREEN_Y] =
        plane3d_add_scaled(planes[FPKI_SCREEN_Y], planes[FPKI_SCREEN_W], -shift.y);
    projection->center = (vec2d){projection->center.x + shift.x, projection->center.y + shift.y};
}

/* The point must be in front of the eye. */
FPKI_INLINE vec2d fpki_project_point(const fpki_projection *projection, vec3d point) {
    const plane3d *planes = projection->planes;
    const double w = plane3d_eval(planes[FPKI_SCREEN_W], point);
    return (vec2d){projection->center.x + plane3d_eval(planes[FPKI_SCREEN_X], point) / w,
                   projection->center.y + plane3d_eval(planes[FPKI_SCREEN_Y], point) / w};
}

FPKI_INLINE fpki_interval fpki_divide_intervals(fpki_interval x, fpki_interval w) {
    const double nearest = fpki_max(w.low, 0);
    return (fpki_interval){x.low / (x.low < 0 ? nearest : w.high),
                           x.high / (x.high > 0 ? nearest : w.high)};
}

/* Bounds what lies in front of the eye of a shape whose x, y and w are in these ranges. A side
 * that has no bound is infinite or a NaN. */
FPKI_INLINE fpki_window fpki_project_ranges(const fpki_projection *projection,
                                            const fpki_interval ranges[FPKI_SCREEN_PLANES]) {
    const fpki_interval x = fpki_divide_intervals(ranges[FPKI_SCREEN_X], ranges[FPKI_SCREEN_W]);
    const fpki_interval y = fpki_divide_intervals(ranges[FPKI_SCREEN_Y], ranges[FPKI_SCREEN_W]);
    const vec2d center = projection->center;
    return (fpki_window){{center.x + x.low, center.y + y.low},
                         {center.x + x.high, center.y + y.high}};
}

/* The same bounds for eight AABBs, by axis, in pixels from the projection's centre. */
typedef struct fpki_aabb_windows {
    f32x8 min[2], max[2];
    uint32_t behind_eye; /* the lanes that have nothing in front of it */
} fpki_aabb_windows;

FPKI_INLINE fpki_aabb_windows fpki_aabb_windows_make(const fpki_projection *projection,
                                                     const fpki_bvh_node *node) {
    const fpki_cull_plane *w = &projection->cull_planes[FPKI_SCREEN_W];
    const f32x8 nearest = f32x8_max(fpki_cull_plane_min(w, node), f32x8_splat(0));
    const f32x8 farthest = fpki_cull_plane_max(w, node);
    const f32x8 rounding = f32x8_splat(0x1p-21F);
    fpki_aabb_windows aabbs = {.behind_eye = f32x8_le(farthest, f32x8_splat(0))};
    for (size_t axis = 0; axis < 2; axis++) {
        const f32x8 low = fpki_cull_plane_min(&projection->cull_planes[axis], node);
        const f32x8 high = fpki_cull_plane_max(&projection->cull_planes[axis], node);
        const f32x8 min = f32x8_div(low, f32x8_select(low, nearest, farthest));
        const f32x8 max = f32x8_div(high, f32x8_select(high, farthest, nearest));
        aabbs.min[axis] = f32x8_sub(min, f32x8_mul(f32x8_abs(min), rounding));
        aabbs.max[axis] = f32x8_madd(f32x8_abs(max), rounding, max);
    }
    return aabbs;
}

#endif
