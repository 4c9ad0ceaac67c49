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

/* Returns the depth that a camera ray gains for each unit of t. */
FPKI_INLINE double fpki_depth_slope(const fpki_pixel_view *view, const fpk_ray *ray) {
    return view->context->frame.perspective
               ? vec3d_dot(view->from_origin.depth.normal, vec3d_from(ray->direction))
               : 1;
}

#endif
