/* The view of one batch of points: its projection, and the margins that tie drawn occluders to the
 * points' own rays. Points and corners are projected in double, and then rounded to floats. */
#ifndef FPK_SELECT_POINT_VIEW_H
#define FPK_SELECT_POINT_VIEW_H

#include "core/isa.h"
#include "math/simd_f64.h"
#include "select/point_batch.h"
#include "select/visible_view.h"

#define fpki_project_batch FPKI_PER_ISA(fpki_project_batch)
#define fpki_face_is_edge_on FPKI_PER_ISA(fpki_face_is_edge_on)

/* Linear depths are trusted up to this size, so that no float overflows. */
#define FPKI_MAX_LINEAR_DEPTH 0x1p60F

/* The linear depth is -1 / depth in perspective, and else depth - base_depth. A point's is lowered
 * by a quarter of its tolerance, so a plane that is not before it there cannot hide it. */
typedef struct fpki_point_view {
    const fpki_pixel_view *pixels;
    bool perspective;
    vec2d center; /* the pixel of the batch's first point */
    double base_depth;
    float farthest;  /* of the points' linear depths */
    float ray_error; /* the pixels by which a point's ray may miss it */
    float
        tolerated_pixels; /* a move of this many on each axis is a quarter of a tolerance at most */
    /* A plane hides a point that stays behind it when moved by this many pixels on each axis and by
     * this much linear depth. Those moves enclose a ball of twice its tolerance, plus its bias. */
    float hiding_pixels, hiding_depth;
    /* A plane whose normal has a smaller cosine with a ray stays within a quarter of a tolerance of
     * it, up to the points. */
    double edge_on_cosine;
    /* An orthographic view bears this much rounding of an occluder, in world units. */
    double max_rounding;
} fpki_point_view;

/* Sets the view, the batch's projected points and its grid's bounds. Returns false if the
 * margins do not hold, so that all the points need their rays. */
bool fpki_project_batch(const fpki_pixel_view *pixels, const fpki_instance *instance,
                        fpki_point_batch *batch, fpki_point_view *view);

/* Returns whether a face is so nearly edge on that a point whose ray meets it is within the
 * tolerance of its plane, and so is not hidden. An axis view has whole walls and floors of them. */
bool fpki_face_is_edge_on(const fpki_point_view *view, const fpki_affine_f64 *transform,
                          const fpki_primitive *face);

/* Makes the projection for a transform's local space, with no cull planes. */
FPKI_INLINE void fpki_point_view_projection(const fpki_point_view *view,
                                            const fpki_affine_f64 *transform,
                                            fpki_depth_projection *projection) {
    fpki_depth_projection_make(view->pixels, transform, view->center, projection);
    projection->depth.offset -= view->base_depth;
}

FPKI_INLINE f64x4 fpki_plane_at_four(const plane3d *plane, vec3d4 points) {
    const vec3d4 normal = {f64x4_splat(plane->normal.x), f64x4_splat(plane->normal.y),
                           f64x4_splat(plane->normal.z)};
    return f64x4_add(vec3d4_dot(normal, points), f64x4_splat(plane->offset));
}

/* Returns x, y and the linear depth. That is not negative behind the eye of a perspective view. */
FPKI_INLINE vec3d4 fpki_project_four(const fpki_depth_projection *projection, bool perspective,
                                     vec3d4 points) {
    const f64x4 x = fpki_plane_at_four(&projection->screen.planes[FPKI_SCREEN_X], points);
    const f64x4 y = fpki_plane_at_four(&projection->screen.planes[FPKI_SCREEN_Y], points);
    const f64x4 depth = fpki_plane_at_four(&projection->depth, points);
    if (!perspective) {
        return (vec3d4){x, y, depth};
    }
    const f64x4 inverse = f64x4_div(f64x4_splat(1), depth);
    return (vec3d4){f64x4_mul(x, inverse), f64x4_mul(y, inverse),
                    f64x4_sub(f64x4_splat(0), inverse)};
}

#endif
