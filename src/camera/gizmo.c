#include "math/plane.h"
#include "scene/filter.h"

#include <fastpick/gizmo.h>

/* Directions that differ by no more than their own rounding to floats count as parallel. */
#define PARALLEL 0x1p-23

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
    const double climb = vec3d_dot(target.normal, direction);
    if (fabs(climb) <= PARALLEL * vec3d_dot(vec3d_abs(target.normal), vec3d_abs(direction))) {
        return FPK_OK;
    }
    const double t = -plane3d_eval(target, origin) / climb;
    const vec3d meeting = vec3d_add_scaled(origin, direction, t);
    /* A step back onto the plane takes the rounding out: a drag along z = 0 keeps z at 0. */
    const double drift = plane3d_eval(target, meeting) / vec3d_dot(target.normal, target.normal);
    if (t >= 0 && (float)t >= ray->t_min && (float)t <= ray->t_max &&
        vec3d_max_norm(meeting) <= FLT_MAX) {
        *point = vec3d_round(vec3d_add_scaled(meeting, target.normal, -drift));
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
    const vec3d sight = vec3d_from(ray->direction);
    const vec3d across = vec3d_cross(sight, axis);
    if (vec3d_length(across) <= PARALLEL * vec3d_length(sight) * vec3d_length(axis)) {
        return FPK_OK;
    }
    const vec3d offset = vec3d_sub(vec3d_from(origin), vec3d_from(ray->origin));
    const bool ahead = vec3d_dot(vec3d_cross(offset, axis), across) >= 0;
    const double place = vec3d_dot(vec3d_cross(offset, sight), across) / vec3d_dot(across, across);
    if (ahead && fabs(place) <= FLT_MAX) {
        *along = (float)place + 0.0F;
        *found = true;
    }
    return FPK_OK;
}
