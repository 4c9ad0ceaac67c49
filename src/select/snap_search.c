#include "select/snap_search.h"

#include "raycast/pick.h"
#include "select/snap_traversal.h"

static fpki_snap_candidate pick_at_cursor(const fpki_select_context *context, vec2d cursor) {
    const fpk_ray ray = fpki_camera_frame_ray(&context->frame, cursor);
    fpki_snap_candidate candidate = {.kind = FPK_SNAP_SURFACE, .distance = -1};
    /* The ray is invalid only if its origin overflows, and it then has no hit. */
    fpki_pick_closest(context->scene, &ray, context->query, &candidate.hit);
    if (candidate.hit.found) {
        candidate.point.priority =
            context->scene->objects[fpki_slot_of(candidate.hit.object)].priority;
    }
    return candidate;
}

static bool has_found_by_search(const fpki_snap_state *state) {
    return state->best.hit.found && state->best.distance >= 0;
}

/* Gives the winner the tests that the candidates were spared. If it fails one, this turns that test
 * on for all of them, and returns false. */
static bool confirm_best(fpki_snap_state *state) {
    const fpki_snap_candidate *best = &state->best;
    if (!has_found_by_search(state)) {
        return true;
    }
    if (!fpki_snap_tests_visibility(state, best->kind)) {
        state->tests_surfaces = !fpki_select_accepts(state->context, &best->hit);
        return !state->tests_surfaces;
    }
    if (state->tests_pixels) {
        return true;
    }
    state->tests_pixels = fpki_is_occluded_by_pixels(state->context, &best->point);
    return !state->tests_pixels;
}

/* Searches for one kind of a snap, or for all those of a click. */
static void search_kind(fpki_snap_state *state, fpk_snap_kind kind,
                        const fpki_snap_candidate *pick) {
    const bool pick_counts = state->is_click || kind == FPK_SNAP_SURFACE;
    do {
        state->best = pick_counts ? *pick : (fpki_snap_candidate){.hit.found = false};
        state->slide_bound = (fpki_snap_candidate){.distance = INFINITY};
        fpki_occluder_cache_unpin_plane(&state->visibility.occluders);
        fpki_snap_run_pass(state, FPKI_PASS_NEAREST, kind, &pick->hit);
        if (state->slide_bound.distance <=
            fpki_snap_winning_range(state, state->slide_bound.point.priority, FPK_SNAP_EDGE)) {
            fpki_snap_run_pass(state, FPKI_PASS_SLIDING, kind, NULL);
        }
    } while (!confirm_best(state));
}

/* An orthographic view along an axis puts a model's back edges exactly behind its front ones.
 * Rounding alone then decides which is nearer the cursor, and whether a ray slips past the front,
 * so a last pass looks in front of the winner. */
static void search_in_front_of_best(fpki_snap_state *state) {
    const fpki_select_context *context = state->context;
    const fpki_snap_candidate *best = &state->best;
    fpki_instance instance;
    if (context->frame.perspective || !has_found_by_search(state) ||
        !fpki_instance_make(context->scene, context->query, fpki_slot_of(best->hit.object),
                            &instance) ||
        fpki_object_is_round(instance.object)) {
        return;
    }
    state->cursor = fpki_camera_frame_project(&context->frame, best->point.position);
    state->radius = FPKI_SAME_PIXEL;
    state->max_t = best->hit.t - fpki_visibility_tolerance(
                                     context, fpki_instance_max_abs_coord(&instance), best->hit.t);
    state->tests_pixels = true;
    state->absent_classes = 0;
    fpki_snap_run_pass(state, FPKI_PASS_IN_FRONT, best->kind, NULL);
}

fpki_snap_candidate fpki_snap_search(const fpki_select_context *context, vec2d cursor,
                                     double radius, uint32_t kinds) {
    fpki_snap_state state; /* too large to clear */
    state.context = context;
    state.cursor = cursor;
    state.radius = radius;
    state.is_click = kinds == 0;
    state.max_t = INFINITY;
    state.tests_pixels = state.tests_surfaces = state.has_met_shape = false;
    state.absent_classes = 0;
    const double half = radius + 2 * FPKI_SAME_PIXEL;
    fpki_visibility_init(
        &state.visibility, context,
        (fpki_window){{cursor.x - half, cursor.y - half}, {cursor.x + half, cursor.y + half}});
    const fpki_snap_candidate pick = pick_at_cursor(context, cursor);
    uint32_t rest = state.is_click ? FPK_SNAP_SURFACE : kinds;
    do {
        search_kind(&state, (fpk_snap_kind)(1U << fpki_lowest_bit(rest)), &pick);
        rest &= rest - 1;
    } while (rest != 0 && !state.best.hit.found);
    search_in_front_of_best(&state);
    return state.best;
}
