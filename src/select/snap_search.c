#include "select/snap_search.h"

#include "raycast/pick.h"
#include "select/snap_traversal.h"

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
    if (best->kind == FPK_SNAP_SURFACE && !state->tests_surfaces) {
        state->tests_surfaces = !fpki_select_accepts(state->context, &best->hit);
        return !state->tests_surfaces;
    }
    if (state->tests_pixels || best->is_drawn_at_cursor || state->context->query->x_ray) {
        return true;
    }
    state->tests_pixels = fpki_is_occluded_by_pixels(state->context, &best->point);
    return !state->tests_pixels;
}

static double range_of_hidden_surfaces(const fpki_snap_state *state) {
    return fpki_snap_winning_range(state, (uint32_t)state->hidden_surface_priority,
                                   FPK_SNAP_SURFACE);
}

static double offer_sample(void *data, const fpk_hit *hit, double distance) {
    fpki_snap_state *state = data;
    const fpki_snap_candidate candidate =
        fpki_snap_candidate_of_pick(state->context->scene, hit, distance);
    if (fpki_snap_beats_best(state, &candidate)) {
        state->best = candidate;
    }
    return range_of_hidden_surfaces(state);
}

/* A surface that is hidden where it is nearest the cursor may show elsewhere in reach. */
static void search_hidden_surfaces(fpki_snap_state *state) {
    if (state->samples_surfaces && state->hidden_surface_priority >= 0) {
        fpki_search_surface_samples(
            &state->samples, (fpki_sample_search){state->context, state->cursor, state->radius,
                                                  range_of_hidden_surfaces(state), state->only_slot,
                                                  offer_sample, state});
    }
}

/* Searches for one kind of a snap, or for all those of a click. */
static void search_kind(fpki_snap_state *state, fpk_snap_kind kind,
                        const fpki_snap_candidate *pick) {
    const bool pick_counts = state->is_click || kind == FPK_SNAP_SURFACE;
    do {
        state->best = pick_counts ? *pick : (fpki_snap_candidate){.hit.found = false};
        state->slide_bound = (fpki_snap_candidate){.distance = INFINITY};
        state->hidden_surface_priority = -1;
        fpki_occluder_cache_unpin_plane(&state->visibility.occluders);
        fpki_snap_run_pass(state, FPKI_PASS_NEAREST, kind, &pick->hit);
        if (state->slide_bound.distance <=
            fpki_snap_winning_range(state, state->slide_bound.point.priority, FPK_SNAP_EDGE)) {
            fpki_snap_run_pass(state, FPKI_PASS_SLIDING, kind, NULL);
        }
    } while (!confirm_best(state));
    search_hidden_surfaces(state);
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
    state->min_pixel_radius = fpki_object_draw_style(context->scene, instance.slot).pixel_radius;
    const vec2d cursor = state->cursor;
    const double radius = state->radius;
    const double distance = best->distance;
    state->cursor = fpki_camera_frame_project(&context->frame, best->point.position);
    state->radius = FPKI_SAME_PIXEL;
    state->max_t = best->hit.t - fpki_visibility_tolerance(
                                     context, fpki_instance_max_abs_coord(&instance), best->hit.t);
    state->tests_pixels = true;
    state->absent_classes = 0;
    fpki_snap_run_pass(state, FPKI_PASS_IN_FRONT, best->kind, NULL);
    state->cursor = cursor;
    state->radius = radius;
    state->max_t = INFINITY;
    state->best.distance = distance;
}

void fpki_snap_start(fpki_snap_state *state, const fpki_select_context *context, vec2d cursor,
                     double radius) {
    const fpk_scene *scene = context->scene;
    state->context = context;
    state->cursor = cursor;
    state->radius = radius;
    state->orders_by_depth = scene->largest_draw_style.pixel_radius > 0;
    state->only_slot = state->cap_plane = FPKI_NONE;
    state->runs.added_count = state->flat_edge_count = 0;
    state->cut.face = NULL;
    state->max_t = INFINITY;
    state->tests_pixels = state->has_met_shape = state->samples.has_started = false;
    state->tests_surfaces = state->samples_surfaces = context->query->blocking_layers != 0;
    state->absent_classes = 0;
    const double half = radius + 2 * FPKI_SAME_PIXEL;
    fpki_visibility_init(
        &state->visibility, context,
        (fpki_window){{cursor.x - half, cursor.y - half}, {cursor.x + half, cursor.y + half}});
    const fpk_ray ray = fpki_camera_frame_ray(&context->frame, cursor);
    fpk_hit hit;
    /* The ray is invalid only if its origin overflows, and it then has no hit. */
    fpki_pick_closest(scene, &ray, context->query, &hit);
    state->pick = fpki_snap_candidate_of_pick(scene, &hit, -1);
    if (hit.found && fpki_snap_is_locked(state, fpki_slot_of(hit.object))) {
        /* No answer lies on this face, so the search would go on to all that is behind it. */
        fpki_occluder_cache_add_face(&state->visibility.occluders, &hit);
    }
}

/* Returns the surface under the cursor that the search may give, or a miss. */
static fpki_snap_candidate answer_under_cursor(const fpki_snap_state *state) {
    const fpki_select_context *context = state->context;
    const uint32_t slot = fpki_slot_of(state->pick.hit.object);
    if (state->pick.hit.found && (state->only_slot == FPKI_NONE ? !fpki_snap_is_locked(state, slot)
                                                                : slot == state->only_slot)) {
        return state->pick;
    }
    fpk_hit hit = {.found = false};
    if (state->only_slot != FPKI_NONE && context->query->x_ray) {
        const fpk_ray ray = fpki_camera_frame_ray(&context->frame, state->cursor);
        fpki_pick_object(context->scene, state->only_slot, &ray, context->query, &hit);
    }
    return fpki_snap_candidate_of_pick(context->scene, &hit, -1);
}

void fpki_snap_search(fpki_snap_state *state, uint32_t kinds) {
    state->is_click = kinds == 0;
    const fpki_snap_candidate pick = answer_under_cursor(state);
    static const fpk_snap_kind by_rank[] = {FPK_SNAP_VERTEX, FPK_SNAP_INTERSECTION,
                                            FPK_SNAP_MIDPOINT, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};
    const uint32_t sought = state->is_click ? FPK_SNAP_SURFACE : kinds;
    state->best.hit.found = false;
    for (size_t i = 0; i < sizeof by_rank / sizeof by_rank[0] && !state->best.hit.found; i++) {
        if ((sought & by_rank[i]) != 0) {
            search_kind(state, by_rank[i], &pick);
        }
    }
    search_in_front_of_best(state);
}
