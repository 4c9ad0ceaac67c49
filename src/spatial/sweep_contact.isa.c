#include "spatial/sweep_contact.h"

#include "spatial/probe_cast.h"

/* A probe rests on what it is sunk into by no more than this part of its coordinates, which is 16
 * to 32 units in a float's last place. */
#define RESTING_DEPTH 0x1p-19

/* A motion within this angle of a face, in radians, runs along it. */
#define SLIDING_ANGLE 0x1p-18

/* GJK gives a curved core's normal to about this angle, in radians. */
#define NORMAL_ACCURACY 0x1p-13

/* A step so much shorter than the resting depth moves no float. */
#define MAX_TIME_MARGIN 0x1p20

/* Returns the resting depth along a unit direction, where the probe is at time t. */
static double resting_depth(const fpki_moving_probe *moving, vec3d direction, double t) {
    const vec3d coordinates =
        vec3d_add_scaled(vec3d_abs(moving->center), vec3d_abs(moving->motion), t);
    return RESTING_DEPTH * (vec3d_dot(vec3d_abs(direction), coordinates) + moving->extent);
}

/* Returns a step of the resting depth along one of the probe's own axes, or zero if the probe is
 * too thin that way to give up so much. A thin one could pass between two triangles. */
static vec3d nudge_along(const fpki_moving_probe *moving, size_t axis, double t) {
    const fpki_probe *probe = moving->probe;
    const fpk_vec3 half = probe->local_bounds.half_extents;
    const double length = vec3d_length(probe->transform.axes[axis]);
    const double half_width = length * (const float[]){half.x, half.y, half.z}[axis];
    if (!(half_width > 0) || (probe->mesh != NULL && probe->mesh->corner_count < 3)) {
        return (vec3d){0, 0, 0};
    }
    const vec3d direction = vec3d_scale(probe->transform.axes[axis], 1 / length);
    const double depth = resting_depth(moving, direction, t);
    return vec3d_scale(direction, half_width >= 2 * depth ? depth : 0);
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
    /* A thick probe's own bulk tells which side of a surface it is on. A thin one stops short. */
    for (size_t axis = 0; axis < 3 && moving->speed > 0; axis++) {
        if (vec3d_sum_norm(nudge_along(moving, axis, 0)) == 0) {
            const vec3d direction = vec3d_scale(motion, 1 / moving->speed);
            moving->time_margin =
                fpki_min(resting_depth(moving, direction, 0) / moving->speed, MAX_TIME_MARGIN);
        }
    }
    moving->t_max = 1 + moving->time_margin;
}

/* How the probe starts out over the plane of one of the obstacle's faces. */
typedef struct face_clearance {
    vec3d normal;    /* of unit length, towards the probe */
    double height;   /* of the probe's lowest point */
    double approach; /* how far the whole motion takes it down */
    bool is_resting;
} face_clearance;

/* A probe whose centre is in a triangle's plane, to within a float's rounding, is on its front. */
static face_clearance clearance_over(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                     uint32_t face) {
    const vec3d axis = vec3d_normalize(obstacle->face_axes[face]);
    const fpki_interval fixed = fpki_convex_set_project(&obstacle->set, axis);
    const double depth = resting_depth(moving, axis, 0);
    const bool is_above =
        vec3d_dot(axis, moving->center) + depth / 16 >= (fixed.low + fixed.high) / 2;
    const vec3d normal = vec3d_scale(axis, is_above ? 1 : -1);
    const fpki_convex_set *hull = &moving->probe->hull;
    const double lowest =
        vec3d_dot(fpki_core_support(hull, vec3d_scale(normal, -1)), normal) - hull->radius;
    const double height = lowest - (is_above ? fixed.high : -fixed.low);
    return (face_clearance){normal, height, -vec3d_dot(normal, moving->motion),
                            fabs(height) <= depth};
}

bool fpki_find_first_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                           double t_max, fpki_contact *touch) {
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        if (over.is_resting ? over.approach <= SLIDING_ANGLE * moving->speed
                            : over.height > fpki_max(over.approach, 0) * t_max * (1 + 0x1p-20)) {
            return false;
        }
    }
    return fpki_cast_probe(moving->probe, &(fpki_linear_path){{0, 0, 0}, moving->motion, t_max},
                           &obstacle->set, touch);
}

/* A step too short to sink the probe must count all the same, or many would add up. So the test for
 * a graze follows the motion for at least the probe's extent. */
static fpki_linear_path extended_path(const fpki_moving_probe *moving, double t, vec3d offset,
                                      double depth) {
    const double distance = fpki_max(moving->extent, 0x1p10 * depth);
    const double t_max = moving->speed > 0 ? fpki_max(t + distance / moving->speed, 1) : 1;
    return (fpki_linear_path){offset, vec3d_scale(moving->motion, t_max), 1};
}

/* A round probe grazes what it would miss if it were thinner by the resting depth. */
static bool round_probe_grazes(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                               const fpki_contact *touch) {
    const fpki_convex_set *hull = &moving->probe->hull;
    const double depth = resting_depth(moving, touch->normal, touch->t);
    if (hull->radius < 2 * depth) {
        return false;
    }
    fpki_convex_set thinner;
    thinner.inner_point = hull->inner_point;
    thinner.radius = hull->radius - depth;
    thinner.polygon.count = hull->polygon.count;
    memcpy(thinner.polygon.corners, hull->polygon.corners, 2 * sizeof(vec3d));
    const fpki_linear_path path = extended_path(moving, touch->t, (vec3d){0, 0, 0}, depth);
    fpki_contact unused;
    return !fpki_gjk_cast(&thinner, &path, &obstacle->set, &unused);
}

/* Any other grazes what it would miss after a nudge along one of its axes. If it does not, the
 * nudge that frees it for longest gives a normal, for a probe that started in touch. */
static bool nudged_probe_grazes(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                double t, vec3d *normal) {
    double latest = 0;
    for (size_t i = 0; i < 6; i++) {
        const vec3d nudge = vec3d_scale(nudge_along(moving, i / 2, t), i % 2 ? -1 : 1);
        if (vec3d_sum_norm(nudge) == 0) {
            continue;
        }
        const fpki_linear_path path = extended_path(moving, t, nudge, vec3d_length(nudge));
        fpki_contact contact;
        if (!fpki_cast_probe(moving->probe, &path, &obstacle->set, &contact)) {
            return true;
        }
        if (contact.t > latest) {
            latest = contact.t;
            *normal = contact.normal;
        }
    }
    return false;
}

/* An obstacle's corner may land exactly on a seam between two of a mesh probe's triangles, and each
 * alone allows many normals there. A tiny step in no special direction leaves the seam. */
static vec3d normal_off_seams(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                              const fpki_contact *touch) {
    const vec3d step = vec3d_scale((vec3d){0.3183, 0.5772, 0.7071}, 0x1p-24 * moving->extent);
    const fpki_linear_path path = extended_path(moving, touch->t, step, 0);
    fpki_contact contact;
    return fpki_cast_probe(moving->probe, &path, &obstacle->set, &contact) && contact.t > 0
               ? contact.normal
               : touch->normal;
}

/* A face's own normal is exact, so that a slide along it is. It also stands in at the rim of a face
 * that the probe rests on, where any direction would do. */
static vec3d settle_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                           vec3d found, vec3d nudged) {
    const bool started_in_touch = vec3d_sum_norm(found) == 0;
    const bool is_exact = moving->probe->hull.radius > 0 && !started_in_touch;
    const vec3d normal = started_in_touch ? nudged : found;
    for (uint32_t face = 0; face < obstacle->face_axis_count && !is_exact; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        const bool is_sunk_in_triangle =
            obstacle->face_axis_count == 1 && vec3d_sum_norm(normal) == 0;
        if ((started_in_touch && over.is_resting) || is_sunk_in_triangle ||
            vec3d_max_norm(vec3d_sub(normal, over.normal)) < NORMAL_ACCURACY) {
            return over.normal;
        }
    }
    return normal;
}

bool fpki_touch_stops_probe(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                            fpki_contact *touch) {
    vec3d nudged = {0, 0, 0};
    if (moving->probe->hull.radius > 0 ? round_probe_grazes(moving, obstacle, touch)
                                       : nudged_probe_grazes(moving, obstacle, touch->t, &nudged)) {
        return false;
    }
    if (moving->probe->mesh != NULL && touch->t > 0) {
        touch->normal = normal_off_seams(moving, obstacle, touch);
    }
    touch->normal = settle_normal(moving, obstacle, touch->normal, nudged);
    return true;
}
