/* The public functions for dragging a gizmo along a plane or an axis. */
#include "geometry/ray.h"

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
