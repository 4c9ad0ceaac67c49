#include "spatial/sweep_contact.h"

#include "spatial/probe_cast.h"

/* Two normals of one touch differ widely if the cosine of their angle is below this. */
#define RIM_COSINE 0.9

bool fpki_find_first_touch(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                           double t_max, fpki_contact *touch) {
    const fpki_linear_path path = {
        .motion = moving->motion, .t_max = t_max, .margin = moving->margin};
    return !fpki_stays_clear_of_a_face(moving, obstacle, t_max) &&
           fpki_cast_probe(moving, &path, &obstacle->set, touch);
}

/* A round probe grazes what it would miss if it were thinner by twice the resting depth, so that it
 * clears the edges around a face that it rests on. */
static bool round_probe_stops(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                              fpki_contact *touch) {
    const fpki_convex_set *hull = &moving->probe->hull;
    const double depth = fpki_resting_depth(moving, touch->normal, touch->t);
    if (hull->radius < 2 * FPKI_SUNK_DEPTHS * depth) {
        return true;
    }
    fpki_linear_path path = fpki_extended_path(moving, touch->t, depth);
    path.margin = -2 * depth;
    fpki_contact deeper;
    if (!fpki_gjk_cast(hull, &path, &obstacle->set, &deeper)) {
        return false;
    }
    if (fpki_find_resting_normal(moving, obstacle, touch)) {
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

static bool differ_widely(vec3d normal, vec3d other) {
    return vec3d_sum_norm(normal) > 0 && vec3d_sum_norm(other) > 0 &&
           vec3d_dot(normal, other) < RIM_COSINE;
}

/* Any other grazes what it would miss after a nudge along one of its axes. If it does not, *latest
 * is the contact after the nudge that frees it for longest, and stays zero if none frees it. */
static bool nudged_probe_grazes(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                double t, fpki_contact *latest, bool *is_at_rim) {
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
        if (contact.t > 0) { /* so the probe has a speed */
            contact.t *= vec3d_length(path.motion) / moving->speed;
            *is_at_rim = *is_at_rim || differ_widely(latest->normal, contact.normal);
            *latest = contact.t > latest->t ? contact : *latest;
        }
    }
    return false;
}

/* A concave mesh may graze an obstacle with one part, and meet it much later with another. Then the
 * later contact is the touch. Its time is brought forward by what the nudge may have added. */
static bool is_touch_of_another_part(const fpki_moving_probe *moving, const fpki_contact *touch,
                                     fpki_contact *later) {
    const double approach = -vec3d_dot(later->normal, moving->motion);
    const double depth = fpki_resting_depth(moving, (vec3d){1, 1, 1}, later->t);
    if (moving->probe->mesh == NULL || (later->t - touch->t) * approach <= 16 * depth) {
        return false;
    }
    later->t -= 2 * depth / approach;
    return true;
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

static fpki_touch_effect stops_if(bool stops) {
    return stops ? FPKI_TOUCH_STOPS : FPKI_TOUCH_GRAZES;
}

static fpki_touch_effect effect_on_nudged_probe(const fpki_moving_probe *moving,
                                                const fpki_obstacle *obstacle,
                                                fpki_contact *touch) {
    bool is_at_rim = false;
    fpki_contact nudged = {0};
    if (nudged_probe_grazes(moving, obstacle, touch->t, &nudged, &is_at_rim)) {
        return FPKI_TOUCH_GRAZES;
    }
    if (is_touch_of_another_part(moving, touch, &nudged)) {
        *touch = nudged;
        touch->normal = fpki_snap_to_face(moving, obstacle, nudged.normal);
        return stops_if(touch->t <= 1);
    }
    const fpki_touch_effect stop = is_at_rim ? FPKI_TOUCH_STOPS_AT_RIM : FPKI_TOUCH_STOPS;
    if (fpki_find_resting_normal(moving, obstacle, touch)) {
        return differ_widely(touch->normal, nudged.normal) ? FPKI_TOUCH_STOPS_AT_RIM : stop;
    }
    if (touch->t == 0 && nudged.t == 0 && !moving->is_thin) {
        const vec3d normal = shallowest_normal(moving, obstacle);
        if (vec3d_sum_norm(normal) > 0) {
            touch->normal = fpki_lifting_normal(moving, normal);
            return stops_if(!rises_clear(moving, obstacle, normal));
        }
    }
    if (moving->probe->mesh != NULL && touch->t > 0) {
        touch->normal = normal_off_seams(moving, obstacle, touch);
    }
    touch->normal = fpki_snap_to_face(
        moving, obstacle, vec3d_sum_norm(touch->normal) > 0 ? touch->normal : nudged.normal);
    return stop;
}

static fpki_touch_effect effect_of_touch(const fpki_moving_probe *moving,
                                         const fpki_obstacle *obstacle, fpki_contact *touch) {
    const bool has_normal = vec3d_sum_norm(touch->normal) > 0;
    if (moving->is_thin && (has_normal || !moving->starts_in_surface)) {
        touch->normal = fpki_thin_probe_normal(moving, obstacle, touch);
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
