#include "select/snap_state.h"

#include "select/point_hit.h"

/* The order is total, so that the winner does not depend on the order of traversal. */
static bool beats_best(const fpki_snap_state *state, const fpki_snap_candidate *candidate) {
    const fpki_snap_candidate *best = &state->best;
    const int comparison = fpki_snap_compare(state, candidate->point.priority, candidate->kind);
    if (comparison != 0) {
        return comparison > 0;
    }
    if (candidate->distance != best->distance && state->pass != FPKI_PASS_IN_FRONT) {
        return candidate->distance < best->distance;
    }
    if (candidate->point.priority != best->point.priority) {
        return candidate->point.priority > best->point.priority;
    }
    if (candidate->hit.t != best->hit.t) {
        return candidate->hit.t < best->hit.t;
    }
    if (candidate->hit.object != best->hit.object) {
        return candidate->hit.object < best->hit.object;
    }
    if (candidate->hit.front_face != best->hit.front_face) {
        return candidate->hit.front_face;
    }
    return candidate->hit.primitive < best->hit.primitive;
}

static bool passes_late_tests(const fpki_snap_state *state, const fpki_snap_candidate *candidate) {
    const bool tests_visibility = fpki_snap_tests_visibility(state, candidate->kind);
    if (tests_visibility && state->tests_pixels &&
        fpki_is_occluded_by_pixels(state->context, &candidate->point)) {
        return false;
    }
    return (!tests_visibility && state->pass != FPKI_PASS_IN_FRONT) ||
           fpki_select_accepts(state->context, &candidate->hit);
}

bool fpki_snap_offer(fpki_snap_state *state, const fpki_primitive *primitive,
                     fpki_screen_point point) {
    const fpki_instance *instance = state->instance;
    if (!(point.distance <= state->range)) {
        return true;
    }
    if (fpki_snap_tests_visibility(state, state->kind) &&
        fpki_visibility_rules_out(&state->visibility, instance, point.position)) {
        return false;
    }
    fpki_snap_candidate candidate = {.point = fpki_snap_feature_point(state, point.position),
                                     .kind = state->kind,
                                     .distance = point.distance};
    fpki_hit_from_point(state->context, instance, primitive, point.position, &candidate.hit);
    if (!(candidate.hit.t < state->max_t) || !beats_best(state, &candidate)) {
        return true;
    }
    if (!passes_late_tests(state, &candidate)) {
        return false;
    }
    state->best = candidate;
    state->range = fpki_snap_winning_range(state, candidate.point.priority, candidate.kind);
    return true;
}
