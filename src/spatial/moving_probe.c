#include "spatial/moving_probe.h"

/* Rounding to a float changes a number by no more than this part of it. */
#define FLOAT_ROUNDING 0x1p-24

/* The tangent of the largest angle by which a lifting normal is tilted. */
#define MAX_TILT 0.5

vec3d fpki_nudge_along(const fpki_moving_probe *moving, size_t axis, double t) {
    const fpki_probe *probe = moving->probe;
    const fpk_vec3 half = probe->local_bounds.half_extents;
    const double length = vec3d_length(probe->transform.axes[axis]);
    const double half_width = length * (const float[]){half.x, half.y, half.z}[axis];
    if (!(half_width > 0) || (probe->mesh != NULL && probe->mesh->corner_count < 3)) {
        return (vec3d){0, 0, 0};
    }
    const vec3d direction = vec3d_scale(probe->transform.axes[axis], 1 / length);
    const double depth = 2 * fpki_resting_depth(moving, direction, t);
    return vec3d_scale(direction, half_width >= 2 * FPKI_SUNK_DEPTHS * depth ? depth : 0);
}

/* A shear can flatten a probe along a direction that is none of its axes. */
static bool is_thin(const fpki_moving_probe *moving) {
    const vec3d *axes = moving->probe->transform.axes;
    const fpk_vec3 half = moving->probe->local_bounds.half_extents;
    for (size_t axis = 0; axis < 3; axis++) {
        const vec3d across = vec3d_cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
        const double half_width =
            fabs(vec3d_dot(axes[axis], across)) * (const float[]){half.x, half.y, half.z}[axis];
        if (vec3d_sum_norm(fpki_nudge_along(moving, axis, 0)) == 0 ||
            !(half_width > 2 * FPKI_SUNK_DEPTHS * vec3d_length(across) *
                               fpki_resting_depth(moving, vec3d_normalize(across), 0))) {
            return true;
        }
    }
    return false;
}

void fpki_moving_probe_make(const fpki_probe *probe, vec3d motion, fpki_moving_probe *moving) {
    const vec3d *axes = probe->transform.axes;
    const fpk_vec3 half = probe->local_bounds.half_extents;
    const vec3d reach = vec3d_add_scaled(
        vec3d_add_scaled(vec3d_scale(vec3d_abs(axes[0]), half.x), vec3d_abs(axes[1]), half.y),
        vec3d_abs(axes[2]), half.z);
    *moving = (fpki_moving_probe){
        .probe = probe,
        .motion = motion,
        .speed = vec3d_length(motion),
        .center = fpki_point_to_world(&probe->transform, vec3d_from(probe->local_bounds.center)),
        .extent = vec3d_max_norm(reach)};
    const double short_step = 0x1p-16 * vec3d_max_norm(moving->center);
    moving->short_step_time = short_step < moving->speed ? short_step / moving->speed : 1;
    moving->is_thin = is_thin(moving);
    if (moving->is_thin) {
        /* The motion counts only in part, so that a very fast probe does not stop far short. */
        const double size = vec3d_length(moving->center) + moving->extent;
        moving->margin = FLOAT_ROUNDING * (16 * size + 4 * fpki_min(moving->speed, 8 * size));
    }
}

fpki_linear_path fpki_extended_path(const fpki_moving_probe *moving, double t, double depth) {
    const double distance = fpki_max(moving->extent, 0x1p10 * depth);
    const double t_max = moving->speed > 0 ? fpki_max(t + distance / moving->speed, 1) : 1;
    return (fpki_linear_path){.motion = vec3d_scale(moving->motion, t_max), .t_max = 1};
}

/* A coordinate is rounded by no more than it moves, so a slide on a level floor is exact. */
bool fpki_motion_rises(const fpki_moving_probe *moving, vec3d normal) {
    const vec3d step = vec3d_abs(moving->motion);
    const vec3d error = vec3d_scale(vec3d_add(vec3d_abs(moving->center), step), FLOAT_ROUNDING);
    const vec3d rounding = {fpki_min(error.x, step.x), fpki_min(error.y, step.y),
                            fpki_min(error.z, step.z)};
    return vec3d_dot(normal, moving->motion) >= vec3d_dot(vec3d_abs(normal), rounding);
}

/* Returns a height that is well above the rounding of a move, and of its projection on a plane. */
static double lift_along(const fpki_moving_probe *moving, vec3d normal) {
    return 8 * FLOAT_ROUNDING *
           (vec3d_dot(vec3d_abs(normal), vec3d_abs(moving->center)) + moving->speed);
}

bool fpki_motion_is_tangent(const fpki_moving_probe *moving, vec3d normal) {
    return fabs(vec3d_dot(normal, moving->motion)) <
           fpki_min(lift_along(moving, normal), MAX_TILT * moving->speed) / 2;
}

vec3d fpki_lifting_normal(const fpki_moving_probe *moving, vec3d normal) {
    if (moving->speed == 0) {
        return normal;
    }
    const vec3d slide =
        vec3d_add_scaled(moving->motion, normal, -vec3d_dot(normal, moving->motion));
    const double tilt = fpki_min(lift_along(moving, normal) / moving->speed, MAX_TILT);
    const vec3d tilted = vec3d_add_scaled(normal, slide, -tilt / moving->speed);
    /* A motion of about one unit in the last place may need more than the largest tilt. */
    return vec3d_normalize(vec3d_dot(tilted, moving->motion) < 0 ? tilted
                                                                 : vec3d_scale(moving->motion, -1));
}
