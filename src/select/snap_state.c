#include "select/snap_state.h"

#include "select/point_hit.h"

fpki_snap_candidate fpki_snap_candidate_of_pick(const fpk_scene *scene, const fpk_hit *hit,
                                                double distance) {
    const uint32_t priority = hit->found ? scene->objects[fpki_slot_of(hit->object)].priority : 0;
    return (fpki_snap_candidate){.hit = *hit,
                                 .point = {vec3d_from(hit->position), priority, FPKI_NONE, 0},
                                 .kind = FPK_SNAP_SURFACE,
                                 .distance = distance};
}

bool fpki_snap_beats_best(const fpki_snap_state *state, const fpki_snap_candidate *candidate) {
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
    if (candidate->hit.on_cap != best->hit.on_cap) {
        return candidate->hit.on_cap;
    }
    if (candidate->hit.primitive != best->hit.primitive) {
        return candidate->hit.primitive < best->hit.primitive;
    }
    /* Other points of one primitive are offered in a fixed order, and these are not. */
    return (candidate->hit.on_cap || candidate->kind == FPK_SNAP_INTERSECTION) &&
           vec3d_sorts_before(candidate->point.position, best->point.position);
}

/* Returns whether a wide point or line at that place shows under the cursor, as it does even if a
 * wall beside the cursor hides its middle. */
static bool is_in_front_of_pick(const fpki_snap_state *state, vec3d position) {
    const fpki_feature_point point = fpki_snap_feature_point(state, position);
    const fpki_snap_candidate *pick = &state->pick;
    if (!pick->hit.found || point.priority != pick->point.priority) {
        return point.priority >= pick->point.priority;
    }
    const fpki_camera_frame *frame = &state->context->frame;
    return fpki_biased_depth(frame, &point) < fpki_biased_depth(frame, &pick->point);
}

static bool passes_late_tests(const fpki_snap_state *state, const fpki_snap_candidate *candidate,
                              bool tests_pixels) {
    if (tests_pixels && !candidate->is_drawn_at_cursor &&
        fpki_snap_tests_visibility(state, candidate->kind) &&
        fpki_is_occluded_by_pixels(state->context, &candidate->point)) {
        return false;
    }
    const bool is_spared = candidate->kind == FPK_SNAP_SURFACE && !state->tests_surfaces &&
                           state->pass != FPKI_PASS_IN_FRONT;
    return is_spared || fpki_select_accepts(state->context, &candidate->hit);
}

static bool refuse(fpki_snap_state *state) {
    if (state->kind == FPK_SNAP_SURFACE) {
        fpki_snap_note_hidden_surface(state);
    }
    return false;
}

bool fpki_snap_offer(fpki_snap_state *state, const fpki_primitive *primitive,
                     fpki_screen_point point) {
    const fpki_instance *instance = state->instance;
    const double distance = fpki_snap_distance(state, point);
    if (!(distance <= state->range)) {
        return true;
    }
    const bool is_on_cap = state->cap_plane != FPKI_NONE;
    const bool covers_cursor = distance == 0 && state->style.pixel_radius > 0;
    const bool is_drawn_at_cursor = covers_cursor && is_in_front_of_pick(state, point.position);
    if (!is_drawn_at_cursor && fpki_snap_tests_visibility(state, state->kind) &&
        fpki_visibility_rules_out(&state->visibility, instance, point.position, is_on_cap)) {
        return refuse(state);
    }
    fpki_snap_candidate candidate = {.point = fpki_snap_feature_point(state, point.position),
                                     .kind = state->kind,
                                     .is_drawn_at_cursor = is_drawn_at_cursor,
                                     .distance = distance};
    if (is_on_cap) {
        fpki_hit_on_cap(state->context, instance, state->cap_plane, candidate.point.position,
                        &candidate.hit);
    } else {
        fpki_hit_from_point(state->context, instance, primitive, point.position, &candidate.hit);
    }
    /* A point further along a wide line may cover the cursor too, and be nearer. Whether it is
     * tried must not depend on the best so far, so this one takes every test even if it loses. */
    const bool is_tested_first = covers_cursor && state->kind == FPK_SNAP_EDGE;
    if (is_tested_first && !passes_late_tests(state, &candidate, true)) {
        return false;
    }
    if (!(candidate.hit.t < state->max_t) || !fpki_snap_beats_best(state, &candidate)) {
        return true;
    }
    if (state->cut.face != NULL &&
        !fpki_cut_borders_cap(state->context, instance, state->cap_plane, state->cut)) {
        return true;
    }
    if (!is_tested_first && !passes_late_tests(state, &candidate, state->tests_pixels)) {
        return refuse(state);
    }
    state->best = candidate;
    state->range = fpki_snap_winning_range(state, candidate.point.priority, candidate.kind);
    return true;
}
