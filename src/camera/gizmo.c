/* The public functions for dragging a gizmo along a plane or an axis. */
#include "camera/frame.h"

#include <fastpick/gizmo.h>

/* Directions that differ by no more than their own rounding to floats count as parallel. */
#define PARALLEL_TOLERANCE 0x1p-23

static bool is_direction(vec3d v) {
    const double size = vec3d_sum_norm(v);
    return size > 0 && size < INFINITY;
}

fpk_status fpk_ray_meet_plane(const fpk_ray *ray, fpk_plane plane, fpk_vec3 *point, bool *found) {
    if (point == NULL || found == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *point = (fpk_vec3){0, 0, 0};
    *found = false;
    const plane3d target = plane3d_from(plane);
    if (ray == NULL || !is_direction(target.normal) || !isfinite(target.offset)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (!fpki_ray_is_valid(ray)) {
        return FPK_ERROR_INVALID_RAY;
    }
    const vec3d origin = vec3d_from(ray->origin);
    const vec3d direction = vec3d_from(ray->direction);
    const double slope = vec3d_dot(target.normal, direction);
    if (fabs(slope) <=
        PARALLEL_TOLERANCE * vec3d_dot(vec3d_abs(target.normal), vec3d_abs(direction))) {
        return FPK_OK;
    }
    const double t = -plane3d_eval(target, origin) / slope;
    const vec3d position = vec3d_add_scaled(origin, direction, t);
    /* Projecting back onto the plane removes the rounding, so a drag along z = 0 keeps z at 0. */
    const double plane_error =
        plane3d_eval(target, position) / vec3d_dot(target.normal, target.normal);
    if (t >= 0 && (float)t >= ray->t_min && (float)t <= ray->t_max &&
        vec3d_max_norm(position) <= FLT_MAX) {
        *point = vec3d_round(vec3d_add_scaled(position, target.normal, -plane_error));
        *found = true;
    }
    return FPK_OK;
}

fpk_status fpk_ray_nearest_on_axis(const fpk_ray *ray, fpk_vec3 origin, fpk_vec3 direction,
                                   float *along, bool *found) {
    if (along == NULL || found == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *along = 0;
    *found = false;
    const vec3d axis = vec3d_from(direction);
    if (ray == NULL || !is_direction(axis) || !isfinite(vec3d_sum_norm(vec3d_from(origin)))) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (!fpki_ray_is_valid(ray)) {
        return FPK_ERROR_INVALID_RAY;
    }
    const vec3d ray_direction = vec3d_from(ray->direction);
    const vec3d common_normal = vec3d_cross(ray_direction, axis);
    if (vec3d_length(common_normal) <=
        PARALLEL_TOLERANCE * vec3d_length(ray_direction) * vec3d_length(axis)) {
        return FPK_OK;
    }
    const vec3d offset = vec3d_sub(vec3d_from(origin), vec3d_from(ray->origin));
    const bool ahead = vec3d_dot(vec3d_cross(offset, axis), common_normal) >= 0;
    const double distance = vec3d_dot(vec3d_cross(offset, ray_direction), common_normal) /
                            vec3d_dot(common_normal, common_normal);
    if (ahead && fabs(distance) <= FLT_MAX) {
        *along = (float)distance + 0.0F;
        *found = true;
    }
    return FPK_OK;
}

/* A point or a direction as homogeneous pixels, counted from the cursor. */
static vec3d to_screen(const fpki_camera_frame *frame, vec2d cursor, vec3d v, double weight) {
    const double w = vec3d_dot(frame->w.normal, v) + weight * frame->w.offset;
    return (vec3d){vec3d_dot(frame->x.normal, v) + weight * frame->x.offset - cursor.x * w,
                   vec3d_dot(frame->y.normal, v) + weight * frame->y.offset - cursor.y * w, w};
}

/* An axis that passes through the eye, to within the rounding of both, is drawn as one point. */
static bool is_seen_end_on(const fpki_camera_frame *frame, vec3d origin, vec3d axis) {
    const vec3d sight = frame->perspective ? vec3d_sub(origin, frame->origin) : frame->direction;
    const double size = frame->perspective ? vec3d_length(origin) + vec3d_length(frame->origin) : 1;
    return vec3d_length(vec3d_cross(sight, axis)) <= PARALLEL_TOLERANCE * size * vec3d_length(axis);
}

fpk_status fpk_camera_nearest_on_axis(const fpk_camera *camera, fpk_vec2 cursor, fpk_vec3 origin,
                                      fpk_vec3 direction, float *along, bool *found) {
    if (along == NULL || found == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *along = 0;
    *found = false;
    fpki_camera_frame frame;
    const fpk_status status = fpki_camera_frame_make(camera, &frame);
    if (status != FPK_OK) {
        return status;
    }
    const vec3d start = vec3d_from(origin);
    const vec3d axis = vec3d_from(direction);
    if (!vec2d_is_finite(vec2d_from(cursor)) || !is_direction(axis) ||
        !isfinite(vec3d_sum_norm(start))) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    /* The axis is drawn at (p + along * d) / w, which runs along `tangent`. The point nearest the
     * cursor has no offset in that direction. */
    const vec3d p = to_screen(&frame, vec2d_from(cursor), start, 1);
    const vec3d d = to_screen(&frame, vec2d_from(cursor), axis, 0);
    const vec2d tangent = {d.x * p.z - p.x * d.z, d.y * p.z - p.y * d.z};
    const double rate = d.x * tangent.x + d.y * tangent.y;
    const double distance = -(p.x * tangent.x + p.y * tangent.y) / rate;
    /* The point's w is |tangent|^2 / rate, so it is in front of the eye if the rate is positive. */
    if (rate > 0 && fabs(distance) <= FLT_MAX && !is_seen_end_on(&frame, start, axis)) {
        *along = (float)distance + 0.0F;
        *found = true;
    }
    return FPK_OK;
}
