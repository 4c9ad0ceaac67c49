/* The camera as its pixels' rays see it. Those rays are rounded to floats, so a bound that decides
 * which of them to cast starts from the rounded eye, and allows for the rest of their rounding.
 *
 * Depth is the distance along the view's axis: from the eye in perspective, and from the near plane
 * in an orthographic view. */
#ifndef FPK_SELECT_VISIBLE_VIEW_H
#define FPK_SELECT_VISIBLE_VIEW_H

#include "select/context.h"
#include "select/region_projection.h"

/* Pixels and depths for the points of one space. */
typedef struct fpki_depth_projection {
    fpki_projection screen;
    plane3d depth;
    fpki_cull_plane depth_cull_plane;
    float depth_unit; /* the depth for which the cull plane's value is 1 */
} fpki_depth_projection;

typedef struct fpki_pixel_view {
    const fpki_select_context *context;
    /* The centre ray as in fpki_camera_frame, but with a direction that gains a depth of 1. */
    vec3d origin, direction, step_x, step_y;
    fpki_depth_projection from_origin; /* for offsets from that origin; it has no cull planes */
    /* A pixel's ray strays from the pixel's centre, and from its depths, by less than these. */
    float pixel_error, depth_error;
    /* See fpki_hiding_depth. */
    float hiding_scale, hiding_offset;
    /* The section, near and far planes of each BVH, moved out by more than a ray's rounding; and
     * those of the main BVH, moved in by as much. */
    fpki_clip_planes outer_planes[FPKI_BVH_KINDS], inner_planes;
} fpki_pixel_view;

void fpki_pixel_view_make(const fpki_select_context *context, fpki_pixel_view *view);

/* Makes the projection for the local space of a transform, centred on a pixel. It has no cull
 * planes until fpki_depth_projection_set_cull_planes. */
void fpki_depth_projection_make(const fpki_pixel_view *view, const fpki_affine_f64 *transform,
                                vec2d center, fpki_depth_projection *projection);
void fpki_depth_projection_set_cull_planes(fpki_depth_projection *projection);

/* Returns the part of the viewport that is within a radius of a window, on each axis. */
FPKI_INLINE fpki_window fpki_select_window_in_reach(const fpki_select_context *context,
                                                    const fpki_window *window, double radius) {
    return fpki_window_intersect(fpki_window_grow(*window, radius),
                                 fpki_window_from_rect(context->viewport));
}

FPKI_INLINE bool fpki_is_moderate(double size) {
    return size > 0x1p-30 && size < 0x1p30;
}

/* Returns whether the error bounds of drawing hold for a surface: no float overflows or underflows,
 * and the transform's inverse, through which rays see the shape, loses under 2^14 roundings. */
FPKI_INLINE bool fpki_is_well_conditioned(const fpki_instance *instance,
                                          const fpki_depth_projection *projection) {
    const vec3d *axes = instance->transform.axes;
    const vec3d sizes = {vec3d_max_norm(axes[0]), vec3d_max_norm(axes[1]), vec3d_max_norm(axes[2])};
    const double volume = fabs(vec3d_dot(vec3d_cross(axes[0], axes[1]), axes[2]));
    const plane3d *planes = projection->screen.planes;
    return volume > 0x1p-10 * sizes.x * sizes.y * sizes.z &&
           fpki_min(fpki_min(sizes.x, sizes.y), sizes.z) > 0x1p-20 * vec3d_max_norm(sizes) &&
           fpki_is_moderate(vec3d_max_norm(sizes)) &&
           fpki_is_moderate(instance->local_bounds.max_abs_coord) &&
           fpki_is_moderate(vec3d_max_norm(planes[FPKI_SCREEN_X].normal)) &&
           fpki_is_moderate(vec3d_max_norm(planes[FPKI_SCREEN_Y].normal));
}

/* Returns the sign of a front face's area on the screen, or 0 if back faces are not culled. */
FPKI_INLINE float fpki_front_area_sign(const fpki_instance *instance,
                                       const fpki_depth_projection *projection) {
    if (!instance->culls_back_faces) {
        return 0;
    }
    const plane3d *planes = projection->screen.planes;
    const vec3d forward = vec3d_cross(planes[FPKI_SCREEN_X].normal, planes[FPKI_SCREEN_Y].normal);
    const float front_sign = (float)fpki_instance_front_sign(instance);
    return vec3d_dot(forward, projection->depth.normal) > 0 ? -front_sign : front_sign;
}

/* Returns the depth that a camera ray gains for each unit of t. */
FPKI_INLINE double fpki_depth_slope(const fpki_pixel_view *view, const fpk_ray *ray) {
    return view->context->frame.perspective
               ? vec3d_dot(view->from_origin.depth.normal, vec3d_from(ray->direction))
               : 1;
}

#endif
