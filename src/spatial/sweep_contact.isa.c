#include "spatial/sweep_contact.h"

#include "spatial/probe_cast.h"

/* A motion within this angle of a face, in radians, runs along it. */
#define SLIDING_ANGLE 0x1p-18

/* GJK gives a curved core's normal to about this angle, in radians. */
#define NORMAL_ACCURACY 0x1p-13

/* Two normals of one touch differ widely if the cosine of their angle is below this. */
#define RIM_COSINE 0.9

/* How the probe starts out over the plane of one of the obstacle's faces. */
typedef struct face_clearance {
    vec3d normal;    /* of unit length, towards the probe */
    double height;   /* of the probe's lowest point */
    double approach; /* how far the whole motion takes it down */
    double resting_depth;
} face_clearance;

/* A probe whose centre is in a triangle's plane, to within a float's rounding, is on its front. */
static face_clearance clearance_over(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                     uint32_t face) {
    const vec3d axis = vec3d_normalize(obstacle->face_axes[face]);
    const fpki_interval fixed = fpki_convex_set_project(&obstacle->set, axis);
    const double depth = fpki_resting_depth(moving, axis, 0);
    const bool is_above =
        vec3d_dot(axis, moving->center) + depth / 16 >= (fixed.low + fixed.high) / 2;
    const vec3d normal = vec3d_scale(axis, is_above ? 1 : -1);
    const fpki_convex_set *hull = &moving->probe->hull;
    const double lowest =
        vec3d_dot(fpki_core_support(hull, vec3d_scale(normal, -1)), normal) - hull->radius;
    const double height = lowest - (is_above ? fixed.high : -fixed.low);
    return (face_clearance){normal, height, -vec3d_dot(normal, moving->motion), depth};
}

static bool is_resting(const face_clearance *over) {
    return fabs(over->height) <= over->resting_depth;
}

/* Returns whether the probe is deeper than it may rest, and not yet sunk. */
static bool must_rise(const fpki_moving_probe *moving, const face_clearance *over) {
    return !moving->is_thin && over->height < -over->resting_depth &&
           over->height >= -FPKI_SUNK_DEPTHS * over->resting_depth;
}

/* A thin probe that has some of its margin is left to its cast, which keeps it above the plane. */
static bool stays_clear_of_face(const fpki_moving_probe *moving, const face_clearance *over,
                                double t_max) {
    if (must_rise(moving, over)) {
        return fpki_motion_rises(moving, over->normal);
    }
    if (moving->is_thin && over->height > moving->margin / 8 &&
        fpki_motion_rises(moving, over->normal)) {
        return true;
    }
    if (is_resting(over) &&
        (!moving->is_thin || (moving->starts_in_surface && over->height <= moving->margin / 4))) {
        return over->approach <=
               fpki_min(SLIDING_ANGLE * moving->speed, fpki_resting_depth(moving, over->normal, 1));
    }
    return over->height - moving->margin > fpki_max(over->approach, 0) * t_max * (1 + 0x1p-20);
}

bool fpki_find_first_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                           double t_max, fpki_contact *touch) {
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        if (stays_clear_of_face(moving, &over, t_max)) {
            return false;
        }
    }
    const fpki_linear_path path = {
        .motion = moving->motion, .t_max = t_max, .margin = moving->margin};
    return fpki_cast_probe(moving, &path, &obstacle->set, touch);
}

/* A probe that goes down beside a seam grazes one face and then meets the edge of the next, whose
 * normal would throw it up. So a face that it rests on up to the touch gives the normal instead. */
static bool find_resting_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                fpki_contact *touch) {
    double highest = -INFINITY;
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        const double height = over.height - over.approach * touch->t;
        if (over.height <= over.resting_depth && height >= -FPKI_SUNK_DEPTHS * over.resting_depth &&
            height > highest) {
            highest = height;
            touch->normal =
                must_rise(moving, &over) ? fpki_lifting_normal(moving, over.normal) : over.normal;
        }
    }
    return highest > -INFINITY;
}

/* A round probe grazes what it would miss if it were thinner by the resting depth. */
static bool round_probe_stops(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                              fpki_contact *touch) {
    const fpki_convex_set *hull = &moving->probe->hull;
    const double depth = fpki_resting_depth(moving, touch->normal, touch->t);
    if (hull->radius < 2 * depth) {
        return true;
    }
    fpki_linear_path path = fpki_extended_path(moving, touch->t, depth);
    path.margin = -depth;
    fpki_contact deeper;
    if (!fpki_gjk_cast(hull, &path, &obstacle->set, &deeper)) {
        return false;
    }
    if (find_resting_normal(moving, obstacle, touch)) {
        return true;
    }
    const fpki_linear_path sunk = {.margin = -FPKI_SUNK_DEPTHS * depth};
    if (deeper.t > 0 || fpki_gjk_cast(hull, &sunk, &obstacle->set, &deeper)) {
        return true;
    }
    const bool rises = fpki_motion_rises(moving, touch->normal);
    touch->normal = fpki_lifting_normal(moving, touch->normal);
    return !rises;
}

/* Returns one of six nudges, both ways along each axis. */
static vec3d nudge_number(const fpki_moving_probe *moving, size_t number, double t) {
    return vec3d_scale(fpki_nudge_along(moving, number / 2, t), number % 2 ? -1 : 1);
}

/* Any other grazes what it would miss after a nudge along one of its axes. If it does not, the
 * nudge that frees it for longest gives a normal, for a probe that started in touch. */
static bool nudged_probe_grazes(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                double t, vec3d *normal, bool *is_at_rim) {
    double latest = 0;
    for (size_t i = 0; i < 6; i++) {
        const vec3d nudge = nudge_number(moving, i, t);
        if (vec3d_sum_norm(nudge) == 0) {
            continue;
        }
        fpki_linear_path path = fpki_extended_path(moving, t, vec3d_length(nudge));
        path.offset = nudge;
        fpki_contact contact;
        if (!fpki_cast_probe(moving, &path, &obstacle->set, &contact)) {
            return true;
        }
        *is_at_rim = *is_at_rim || (latest > 0 && contact.t > 0 &&
                                    vec3d_dot(*normal, contact.normal) < RIM_COSINE);
        if (contact.t > latest) {
            latest = contact.t;
            *normal = contact.normal;
        }
    }
    return false;
}

/* For a probe that no nudge frees: it is cast back from each longer nudge that does. Returns the
 * normal along which it is least deep, or zero if it is sunk. */
static vec3d shallowest_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle) {
    vec3d normal = {0, 0, 0};
    double least_depth = INFINITY;
    for (size_t i = 0; i < 6; i++) {
        const vec3d nudge = vec3d_scale(nudge_number(moving, i, 0), FPKI_SUNK_DEPTHS);
        const fpki_linear_path back = {
            .offset = nudge, .motion = vec3d_scale(nudge, -1), .t_max = 1};
        fpki_contact contact;
        if (fpki_cast_probe(moving, &back, &obstacle->set, &contact) && contact.t > 0 &&
            (1 - contact.t) * vec3d_dot(nudge, contact.normal) < least_depth) {
            least_depth = (1 - contact.t) * vec3d_dot(nudge, contact.normal);
            normal = contact.normal;
        }
    }
    return normal;
}

/* A convex probe that rises is free. Another part of a mesh may yet meet the same obstacle. */
static bool rises_clear(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                        vec3d normal) {
    const double height = 2 * FPKI_SUNK_DEPTHS * fpki_resting_depth(moving, normal, 0);
    const fpki_linear_path lifted = {
        .offset = vec3d_scale(normal, height), .motion = moving->motion, .t_max = 1};
    fpki_contact unused;
    return fpki_motion_rises(moving, normal) &&
           (moving->probe->mesh == NULL ||
            !fpki_cast_probe(moving, &lifted, &obstacle->set, &unused));
}

/* An obstacle's corner may land exactly on a seam between two of a mesh probe's triangles, and each
 * alone allows many normals there. A tiny step in no special direction leaves the seam. */
static vec3d normal_off_seams(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                              const fpki_contact *touch) {
    const vec3d step = vec3d_scale((vec3d){0.3183, 0.5772, 0.7071}, 0x1p-24 * moving->extent);
    fpki_linear_path path = fpki_extended_path(moving, touch->t, 0);
    path.offset = step;
    fpki_contact contact;
    return fpki_cast_probe(moving, &path, &obstacle->set, &contact) && contact.t > 0
               ? contact.normal
               : touch->normal;
}

/* A face's own normal is exact, so that a slide along it is. It also stands in for a probe that is
 * sunk into a triangle. */
static vec3d snap_to_face(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                          vec3d normal) {
    const bool is_sunk_in_triangle = obstacle->face_axis_count == 1 && vec3d_sum_norm(normal) == 0;
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const vec3d exact = clearance_over(moving, obstacle, face).normal;
        if (is_sunk_in_triangle || vec3d_max_norm(vec3d_sub(normal, exact)) < NORMAL_ACCURACY) {
            return exact;
        }
    }
    return normal;
}

static fpki_touch_effect stops_if(bool stops) {
    return stops ? FPKI_TOUCH_STOPS : FPKI_TOUCH_GRAZES;
}

static fpki_touch_effect effect_on_nudged_probe(const fpki_moving_probe *moving,
                                                const fpki_obstacle *obstacle,
                                                fpki_contact *touch) {
    bool is_at_rim = false;
    vec3d nudged = {0, 0, 0};
    if (nudged_probe_grazes(moving, obstacle, touch->t, &nudged, &is_at_rim)) {
        return FPKI_TOUCH_GRAZES;
    }
    const fpki_touch_effect stop = is_at_rim ? FPKI_TOUCH_STOPS_AT_RIM : FPKI_TOUCH_STOPS;
    if (find_resting_normal(moving, obstacle, touch)) {
        return stop;
    }
    if (touch->t == 0 && vec3d_sum_norm(nudged) == 0 && !moving->is_thin) {
        const vec3d normal = shallowest_normal(moving, obstacle);
        if (vec3d_sum_norm(normal) > 0) {
            touch->normal = fpki_lifting_normal(moving, normal);
            return stops_if(!rises_clear(moving, obstacle, normal));
        }
    }
    if (moving->probe->mesh != NULL && touch->t > 0) {
        touch->normal = normal_off_seams(moving, obstacle, touch);
    }
    touch->normal =
        snap_to_face(moving, obstacle, vec3d_sum_norm(touch->normal) > 0 ? touch->normal : nudged);
    return stop;
}

/* As find_resting_normal, for a thin probe, which rests above a face and not in it. */
static vec3d thin_probe_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                               const fpki_contact *touch) {
    vec3d normal = touch->normal;
    double highest = moving->margin / 8;
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        const double height = over.height - over.approach * touch->t;
        if (height > highest) {
            highest = height;
            normal = height > moving->margin / 2 ? over.normal
                                                 : fpki_lifting_normal(moving, over.normal);
        }
    }
    return normal;
}

static fpki_touch_effect effect_of_touch(const fpki_moving_probe *moving,
                                         const fpki_obstacle *obstacle, fpki_contact *touch) {
    const bool has_normal = vec3d_sum_norm(touch->normal) > 0;
    if (moving->is_thin && (has_normal || !moving->starts_in_surface)) {
        touch->normal = thin_probe_normal(moving, obstacle, touch);
        return FPKI_TOUCH_STOPS; /* its cast has left out the grazes */
    }
    return moving->probe->hull.radius > 0 && has_normal
               ? stops_if(round_probe_stops(moving, obstacle, touch))
               : effect_on_nudged_probe(moving, obstacle, touch);
}

/* A slide by a normal that is at right angles to the motion would be stopped again, for ever. */
fpki_touch_effect fpki_settle_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                    fpki_contact *touch) {
    const fpki_touch_effect effect = effect_of_touch(moving, obstacle, touch);
    if (vec3d_sum_norm(touch->normal) > 0 && fpki_motion_is_tangent(moving, touch->normal)) {
        touch->normal = fpki_lifting_normal(moving, touch->normal);
    }
    return effect;
}
