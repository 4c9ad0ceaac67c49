#include "select/point_view.h"

#include "math/vec3x8.h"
#include "select/depth_tolerance.h"

/* The points' bounds in x, y and linear depth. */
typedef struct point_bounds {
    float min[4], max[4];
} point_bounds;

/* Repeats the last point, so that whole vectors can be read. */
static void pad_batch(fpki_point_batch *batch) {
    for (size_t axis = 0; axis < 3; axis++) {
        for (uint32_t i = batch->count; i < batch->count + FPKI_LANES; i++) {
            batch->local[axis][i] = batch->local[axis][batch->count - 1];
        }
    }
}

FPKI_INLINE vec3d4 project_from(const fpki_point_batch *batch, uint32_t first,
                                const fpki_depth_projection *projection, bool perspective) {
    return fpki_project_four(projection, perspective,
                             (vec3d4){f64x4_load(batch->local[0] + first),
                                      f64x4_load(batch->local[1] + first),
                                      f64x4_load(batch->local[2] + first)});
}

static point_bounds project_points(const fpki_point_view *view, const fpki_depth_projection *shared,
                                   fpki_point_batch *batch) {
    const fpki_depth_projection projection = *shared;
    fpki_screen_points *projected = &batch->projected;
    float *const rows[3] = {projected->x, projected->y, projected->depths};
    f32x8 negated_min[3];
    f32x8 max[3];
    for (size_t axis = 0; axis < 3; axis++) {
        negated_min[axis] = max[axis] = f32x8_splat(-INFINITY);
    }
    for (uint32_t i = 0; i < batch->count; i += FPKI_LANES) {
        const vec3d4 low = project_from(batch, i, &projection, view->perspective);
        const vec3d4 high = project_from(batch, i + 4, &projection, view->perspective);
        const f32x8 values[3] = {f32x8_join(f64x4_round(low.x), f64x4_round(high.x)),
                                 f32x8_join(f64x4_round(low.y), f64x4_round(high.y)),
                                 f32x8_join(f64x4_round(low.z), f64x4_round(high.z))};
        for (size_t axis = 0; axis < 3; axis++) {
            f32x8_store(rows[axis] + i, values[axis]);
            negated_min[axis] = f32x8_max(f32x8_negate(values[axis]), negated_min[axis]);
            max[axis] = f32x8_max(values[axis], max[axis]);
        }
    }
    point_bounds bounds;
    f32x4_store(bounds.min,
                f32x4_negate(f32x8_reduce_max3(negated_min[0], negated_min[1], negated_min[2])));
    f32x4_store(bounds.max, f32x8_reduce_max3(max[0], max[1], max[2]));
    return bounds;
}

/* Floats are most exact near 0, so pixels and orthographic depths count from the first point. */
static void start_view(const fpki_pixel_view *pixels, const fpki_instance *instance, vec3d first,
                       fpki_point_view *view) {
    const fpki_camera_frame *frame = &pixels->context->frame;
    fpki_depth_projection projection;
    fpki_depth_projection_make(pixels, &instance->transform, frame->center, &projection);
    *view = (fpki_point_view){.pixels = pixels,
                              .perspective = frame->perspective,
                              .center = fpki_project_point(&projection.screen, first),
                              .base_depth =
                                  frame->perspective ? 0 : plane3d_eval(projection.depth, first)};
}

/* Returns the points' window, and two pixels more, from the centre of the camera's frame. */
static fpki_window window_of_points(const fpki_point_view *view, const point_bounds *bounds) {
    const vec2d first = vec2d_sub(view->center, view->pixels->context->frame.center);
    return fpki_window_grow((fpki_window){{first.x + bounds->min[0], first.y + bounds->min[1]},
                                          {first.x + bounds->max[0], first.y + bounds->max[1]}},
                            2);
}

/* Returns a bound on the pixels that a point in that window moves for each world unit, at a depth
 * of 1 in perspective. */
static double pixels_per_unit(const fpki_pixel_view *pixels, const fpki_window *around) {
    const plane3d *planes = pixels->from_origin.screen.planes;
    const double reach =
        fpki_max(fpki_max(-around->min.x, around->max.x), fpki_max(-around->min.y, around->max.y));
    return fpki_max(vec3d_length(planes[FPKI_SCREEN_X].normal),
                    vec3d_length(planes[FPKI_SCREEN_Y].normal)) +
           reach * vec3d_length(planes[FPKI_SCREEN_W].normal);
}

/* Returns a bound on a point's distance from the eye, over its depth. */
static double distance_per_depth(const fpki_pixel_view *pixels, const fpki_window *around) {
    double longest = vec3d_length(pixels->direction);
    for (uint32_t i = 0; i < 4 && pixels->context->frame.perspective; i++) {
        const vec2d corner = fpki_window_corner(around, i);
        const vec3d across = vec3d_add_scaled(pixels->direction, pixels->step_x, corner.x);
        longest =
            fpki_max(vec3d_length(vec3d_add_scaled(across, pixels->step_y, corner.y)), longest);
    }
    return longest;
}

/* `depths` are those of the points. Returns false if a point is too near the eye for the margins.
 */
static bool set_margins(const fpki_instance *instance, fpki_interval depths,
                        const fpki_window *around, fpki_point_view *view) {
    const fpki_pixel_view *pixels = view->pixels;
    const fpki_camera_frame *frame = &pixels->context->frame;
    const double tolerance =
        fpki_visibility_tolerance(pixels->context, fpki_instance_max_abs_coord(instance),
                                  depths.high * distance_per_depth(pixels, around));
    const double radius =
        2 * tolerance + fpki_object_draw_style(instance->scene, instance->slot).depth_bias;
    const double in_depth = radius * vec3d_length(pixels->from_origin.depth.normal);
    const double nearest = view->perspective ? depths.low - in_depth : 1;
    const double scale = pixels_per_unit(pixels, around) / nearest;
    /* A ray is aimed by the exact camera, but leaves from the rounded one. */
    const double miss =
        view->perspective
            ? vec3d_length(vec3d_sub(pixels->origin, frame->origin))
            : vec3d_length(vec3d_sub(pixels->direction, frame->direction)) * depths.high;
    /* Rounding turns a unit vector by under 2^-24, and an occluder's own rounding adds 2^-27. */
    const double stray = view->perspective ? 0x1.4p-24 * distance_per_depth(pixels, around) *
                                                     pixels_per_unit(pixels, around) +
                                                 0x1p-48 * vec2d_length(frame->center)
                                           : 1.25 * pixels->pixel_error;
    view->ray_error = (float)(stray + miss * scale);
    view->hiding_pixels = (float)(radius * scale);
    view->hiding_depth = (float)(in_depth / (nearest * nearest));
    return nearest > 0x1p-40 && view->ray_error < 1 && view->hiding_pixels < 0x1p20F &&
           view->hiding_depth < FPKI_MAX_LINEAR_DEPTH;
}

static void lower_depths(fpki_point_batch *batch, float scale, float offset) {
    for (uint32_t i = 0; i < batch->count; i += FPKI_LANES) {
        float *depths = batch->projected.depths + i;
        f32x8_store(depths,
                    f32x8_msub(f32x8_load(depths), f32x8_splat(scale), f32x8_splat(offset)));
    }
}

bool fpki_project_batch(const fpki_pixel_view *pixels, const fpki_instance *instance,
                        fpki_point_batch *batch, fpki_point_view *view) {
    pad_batch(batch);
    start_view(pixels, instance, fpki_batch_point(batch, 0), view);
    fpki_depth_projection projection;
    fpki_point_view_projection(view, &instance->transform, &projection);
    const point_bounds bounds = project_points(view, &projection, batch);
    const fpki_window around = window_of_points(view, &bounds);
    const double rounding = 0x1p-22 * fpki_max(-bounds.min[2], bounds.max[2]);
    const fpki_interval depths = view->perspective
                                     ? (fpki_interval){-1.0 / bounds.min[2], -1.0 / bounds.max[2]}
                                     : (fpki_interval){view->base_depth + bounds.min[2] - rounding,
                                                       view->base_depth + bounds.max[2] + rounding};
    if (!(depths.low > 0 && depths.high > 0 && depths.high < 0x1p40) ||
        !set_margins(instance, depths, &around, view)) {
        return false;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        batch->grid.min[axis] = bounds.min[axis];
        batch->grid.max[axis] = bounds.max[axis];
    }
    view->farthest = bounds.max[2];
    const double pixel_size = vec3d_length(pixels->step_x) + vec3d_length(pixels->step_y);
    if (view->perspective) {
        /* A point is at least its depth, over the length of the depth's gradient, from the eye. */
        view->tolerated_pixels =
            (float)(FPKI_DEPTH_TOLERANCE / 4 /
                    (pixel_size * vec3d_length(pixels->from_origin.depth.normal)));
        view->edge_on_cosine = FPKI_DEPTH_TOLERANCE / 4;
        lower_depths(batch, (float)(1 + FPKI_DEPTH_TOLERANCE / 4), 0);
        return true;
    }
    const double margin = fpki_visibility_tolerance(pixels->context, 0, depths.low) / 4;
    view->tolerated_pixels = (float)(margin / pixel_size);
    view->edge_on_cosine = margin / depths.high;
    view->hiding_depth += (float)rounding;
    view->max_rounding = fpki_min(margin / 8, 0x1p-16 / pixels_per_unit(pixels, &around));
    lower_depths(batch, 1, (float)(margin - rounding));
    view->farthest += (float)rounding;
    return margin > 0x1p-60;
}

/* Returns a lower bound on a face's distance from the eye of a perspective view. */
static double least_distance(const fpki_pixel_view *pixels, const fpki_affine_f64 *transform,
                             const fpki_primitive *face) {
    const vec3d forward = vec3d_normalize(pixels->from_origin.depth.normal);
    double least = INFINITY;
    for (uint32_t i = 0; i < face->count; i++) {
        const vec3d corner = fpki_point_to_world(transform, face->corners[i]);
        least = fpki_min(vec3d_dot(forward, vec3d_sub(corner, pixels->origin)), least);
    }
    return least;
}

bool fpki_face_is_edge_on(const fpki_point_view *view, const fpki_affine_f64 *transform,
                          const fpki_primitive *face) {
    const fpki_pixel_view *pixels = view->pixels;
    fpki_affine_f64 linear = *transform;
    linear.translation = (vec3d){0, 0, 0};
    const vec3d a = fpki_point_to_world(&linear, vec3d_sub(face->corners[1], face->corners[0]));
    const vec3d b = fpki_point_to_world(&linear, vec3d_sub(face->corners[2], face->corners[0]));
    const vec3d normal = vec3d_cross(a, b);
    const double size = vec3d_length(normal);
    const bool is_sliver = size <= 0x1p-16 * vec3d_length(a) * vec3d_length(b);
    if (is_sliver || view->ray_error > view->tolerated_pixels) {
        return false;
    }
    if (!view->perspective) {
        return fabs(vec3d_dot(normal, pixels->direction)) < view->edge_on_cosine * size;
    }
    const vec3d ray = vec3d_sub(fpki_point_to_world(transform, face->corners[0]), pixels->origin);
    return fabs(vec3d_dot(normal, ray)) <
           view->edge_on_cosine * size * least_distance(pixels, transform, face);
}
