/* The rows of projection * view are planes in the world (Gribb and Hartmann 2001), and a cursor's
 * ray is where two of them meet. No matrix is inverted and no far point is unprojected, so an
 * infinite far plane is no special case, and the direction does not depend on depth's precision. */
#include "camera/frame.h"

#include "core/reserved.h"

/* A matrix that was inverted in floats is this far from affine at most. */
#define AFFINE_TOLERANCE 1e-4

/* A sum below this fraction of its terms is lost in their rounding. */
#define CANCELLATION_LIMIT 0x1p-44

static bool all_finite(const float *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return isfinite(sum);
}

static bool is_well_formed(const fpk_camera *camera) {
    const fpk_rect rect = camera->viewport;
    const float viewport[4] = {rect.x, rect.y, rect.width, rect.height};
    const float *view = camera->view;
    const double skew = vec3d_sum_norm((vec3d){view[3], view[7], view[11]}) + fabs(view[15] - 1.0);
    return all_finite(view, 16) && all_finite(camera->projection, 16) && all_finite(viewport, 4) &&
           rect.width > 0 && rect.height > 0 && skew <= AFFINE_TOLERANCE &&
           (uint32_t)camera->depth_range <= FPK_DEPTH_ONE_TO_MINUS_ONE;
}

static plane3d projection_row(const fpk_camera *camera, size_t row) {
    const float *m = camera->projection + row;
    return (plane3d){{m[0], m[4], m[8]}, m[12]};
}

/* Takes a plane from view space to world space, which is the view matrix's local space. */
static plane3d to_world(const fpk_camera *camera, plane3d plane) {
    const float *m = camera->view;
    const fpki_affine_f64 view = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                                  {m[12], m[13], m[14]}};
    return fpki_plane_to_local(&view, plane);
}

/* The rows are combined in view space, where those of an infinite far plane cancel exactly. */
static void set_depth_planes(const fpk_camera *camera, fpki_camera_frame *frame) {
    const plane3d z = projection_row(camera, 2);
    const plane3d w = projection_row(camera, 3);
    const fpk_depth_range range = camera->depth_range;
    const bool from_minus_one =
        range == FPK_DEPTH_MINUS_ONE_TO_ONE || range == FPK_DEPTH_ONE_TO_MINUS_ONE;
    const bool reversed = range == FPK_DEPTH_ONE_TO_ZERO || range == FPK_DEPTH_ONE_TO_MINUS_ONE;
    const plane3d low = to_world(camera, from_minus_one ? plane3d_add_scaled(z, w, 1) : z);
    const plane3d high = to_world(camera, plane3d_add_scaled(w, z, -1));
    frame->near_plane = reversed ? high : low;
    frame->far_plane = reversed ? low : high;
}

/* Sets the centre ray and the steps. The planes x and y give screen offsets from the centre, and
 * `depth` grows with depth; the origin is their common point. Returns false if they have no single
 * common point. */
static bool set_rays(fpki_camera_frame *frame, plane3d x, plane3d y, plane3d depth) {
    const vec3d forward = vec3d_cross(x.normal, y.normal);
    const double det = vec3d_dot(depth.normal, forward);
    if (!(fabs(det) > CANCELLATION_LIMIT * vec3d_length(depth.normal) * vec3d_length(forward))) {
        return false;
    }
    frame->direction = vec3d_scale(forward, 1 / det);
    frame->step_x = vec3d_scale(vec3d_cross(y.normal, depth.normal), 1 / det);
    frame->step_y = vec3d_scale(vec3d_cross(depth.normal, x.normal), 1 / det);
    const vec3d across =
        vec3d_add_scaled(vec3d_scale(frame->step_x, -x.offset), frame->step_y, -y.offset);
    frame->origin = vec3d_add_scaled(across, frame->direction, -depth.offset);
    if (!frame->perspective) {
        frame->direction = vec3d_normalize(frame->direction);
        frame->step_x = vec3d_scale(frame->step_x, frame->w.offset);
        frame->step_y = vec3d_scale(frame->step_y, frame->w.offset);
    }
    return vec3d_max_norm(frame->origin) <= FLT_MAX;
}

/* In perspective, the eye must be outside the near plane. It is not if the depth range is given the
 * wrong way round, or if the near distance is 0. */
static bool has_valid_near_plane(const fpki_camera_frame *frame) {
    if (!frame->perspective) {
        return frame->w.offset > 0;
    }
    const double terms = vec3d_dot(vec3d_abs(frame->near_plane.normal), vec3d_abs(frame->origin));
    return plane3d_eval(frame->near_plane, frame->origin) < -CANCELLATION_LIMIT * terms;
}

fpk_status fpki_camera_frame_make(const fpk_camera *camera, fpki_camera_frame *frame) {
    if (camera == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (!fpki_is_zero(camera->reserved, sizeof camera->reserved / sizeof camera->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    if (!is_well_formed(camera)) {
        return FPK_ERROR_INVALID_CAMERA;
    }
    const vec2d half = {0.5 * camera->viewport.width, 0.5 * camera->viewport.height};
    const plane3d x = plane3d_scale(to_world(camera, projection_row(camera, 0)), half.x);
    const plane3d y = plane3d_scale(to_world(camera, projection_row(camera, 1)),
                                    camera->clip_y_down ? half.y : -half.y);
    frame->center = (vec2d){camera->viewport.x + half.x, camera->viewport.y + half.y};
    frame->w = to_world(camera, projection_row(camera, 3));
    frame->x = plane3d_add_scaled(x, frame->w, frame->center.x);
    frame->y = plane3d_add_scaled(y, frame->w, frame->center.y);
    frame->perspective = vec3d_sum_norm(frame->w.normal) > 0;
    set_depth_planes(camera, frame);
    const bool is_valid =
        set_rays(frame, x, y, frame->perspective ? frame->w : frame->near_plane) &&
        has_valid_near_plane(frame);
    return is_valid ? FPK_OK : FPK_ERROR_INVALID_CAMERA;
}

fpk_ray fpki_camera_frame_ray(const fpki_camera_frame *frame, vec2d cursor) {
    const fpki_ray3d line = fpki_camera_frame_ray3d(frame, cursor);
    fpk_ray ray = {vec3d_round(line.origin), 0, vec3d_round(line.direction), INFINITY};
    const double far_slope = -vec3d_dot(frame->far_plane.normal, line.direction);
    if (far_slope > 0) {
        ray.t_max = (float)(plane3d_eval(frame->far_plane, line.origin) / far_slope);
    }
    if (frame->perspective) {
        const double near_slope = vec3d_dot(frame->near_plane.normal, line.direction);
        if (near_slope > 0) {
            ray.t_min = (float)(-plane3d_eval(frame->near_plane, line.origin) / near_slope);
        } else {
            ray.t_max = -1; /* it never reaches an oblique near plane */
        }
    }
    return ray;
}

void fpki_camera_frame_side_planes(const fpki_camera_frame *frame, const fpki_window *window,
                                   plane3d sides[4]) {
    sides[0] = plane3d_add_scaled(frame->x, frame->w, -window->min.x);
    sides[1] = plane3d_add_scaled(frame->y, frame->w, -window->min.y);
    sides[2] = plane3d_scale(plane3d_add_scaled(frame->x, frame->w, -window->max.x), -1);
    sides[3] = plane3d_scale(plane3d_add_scaled(frame->y, frame->w, -window->max.y), -1);
}
