/* The search is a branch and bound on the distance from the cursor, so its keys and limits are in
 * pixels. A visibility ray is cast only
 * for a point that would be the best so far. */
#include "select/snap_search.h"

#include "mesh/adjacency.h"
#include "scene/traverse.h"
#include "select/nearest_on_capsule.h"
#include "select/occluder_patch.h"
#include "select/point_hit.h"
#include "select/visibility.h"
#include "spatial/instance_traverse.h"

/* Points this many pixels apart count as coincident, since a view matrix's rounding separates them
 * as far. */
#define SAME_PIXEL 0x1p-10

enum { MAX_SLIDE_STEPS = 64, ABOVE_ANY_PRIORITY = 256 };

typedef enum pass {
    PASS_NEAREST, /* tries each primitive's point nearest the cursor */
    PASS_SLIDING, /* samples further along the edges on which that point is hidden */
    PASS_IN_FRONT /* looks for a feature of the same kind directly in front of the best */
} pass;

/* The cursor and the clip planes, in world space or in the current instance's. */
typedef struct search_space {
    fpki_cursor_space cursor;
    fpki_clip_planes clip;
} search_space;

typedef struct snap_search {
    fpki_snap_params params;
    pass pass;
    fpki_snap_candidate *best;
    /* The best rank that any point further along a hidden edge could have. */
    fpki_snap_candidate slide_bound;
    double max_t; /* a candidate's t must be below this */
    bool refused; /* the `accept` callback has refused a surface's nearest point */
    fpki_bvh_kind bvh_kind;
    search_space world, local;
    const fpki_instance *instance; /* NULL between objects */
    fpk_snap_kind kind;            /* the kind of feature that the instance offers */
    fpki_visibility visibility;
} snap_search;

/* ---- Ranking. */

/* Returns a positive number if features of this priority and kind beat the best at any distance, a
 * negative one if they never do, and 0 if distance decides. */
static int compare_with_best(const snap_search *state, uint32_t priority, fpk_snap_kind kind) {
    const fpki_snap_candidate *best = state->best;
    if (!best->hit.found) {
        return 1;
    }
    if (state->params.is_click && priority != best->priority) {
        return priority > best->priority ? 1 : -1;
    }
    return (int)best->kind - (int)kind; /* fpk_snap_kind lists the better kinds first */
}

/* Returns how many pixels from the cursor such features can still win, or -1 if they cannot. */
static double winning_range(const snap_search *state, uint32_t priority, fpk_snap_kind kind) {
    const int comparison = compare_with_best(state, priority, kind);
    if (comparison < 0) {
        return -1;
    }
    return comparison > 0 || state->pass == PASS_IN_FRONT ? state->params.radius
                                                          : state->best->distance;
}

static double current_range(const snap_search *state) {
    if (state->instance != NULL) {
        return winning_range(state, state->instance->object->priority, state->kind);
    }
    return winning_range(state, state->bvh_kind == FPKI_OVERLAY_BVH ? ABOVE_ANY_PRIORITY : 0,
                         state->params.is_click ? FPK_SNAP_VERTEX : state->params.kind);
}

/* The order is total, so that the winner does not depend on the order of traversal. */
static bool beats_best(const snap_search *state, const fpki_snap_candidate *candidate) {
    const fpki_snap_candidate *best = state->best;
    const int comparison = compare_with_best(state, candidate->priority, candidate->kind);
    if (comparison != 0) {
        return comparison > 0;
    }
    if (candidate->distance != best->distance && state->pass != PASS_IN_FRONT) {
        return candidate->distance < best->distance;
    }
    if (candidate->priority != best->priority) {
        return candidate->priority > best->priority;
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

/* A surface needs no visibility ray: whatever hid it would be as near the cursor and would win,
 * unless a callback refused it. */
static bool needs_ray(const snap_search *state) {
    return state->kind != FPK_SNAP_SURFACE || state->refused;
}

/* Makes the point the best if it wins. Returns false if it is in range, but hidden or refused by
 * the callback, so that a point further along its edge may be worth trying. */
static bool offer(snap_search *state, const fpki_primitive *primitive, fpki_screen_point point) {
    const fpki_instance *instance = state->instance;
    if (!(point.distance <= current_range(state))) {
        return true;
    }
    if (needs_ray(state) && fpki_point_is_hidden(&state->visibility, instance, point.position)) {
        return false;
    }
    fpki_snap_candidate candidate = {
        .kind = state->kind, .priority = instance->object->priority, .distance = point.distance};
    fpki_hit_from_point(state->params.context, instance, primitive, point.position, &candidate.hit);
    if (!(candidate.hit.t < state->max_t) || !beats_best(state, &candidate)) {
        return true;
    }
    if (!fpki_select_accepts(state->params.context, &candidate.hit)) {
        state->refused |= state->kind == FPK_SNAP_SURFACE && state->pass == PASS_NEAREST;
        return false;
    }
    candidate.position = fpki_point_to_world(&instance->transform, point.position);
    *state->best = candidate;
    return true;
}

/* ---- The features of a primitive. */

static bool clip_primitive(const snap_search *state, const fpki_primitive *primitive,
                           fpki_polygon *kept) {
    fpki_polygon_set(kept, primitive);
    return fpki_polygon_clip(kept, state->local.clip.planes, state->local.clip.count, NULL);
}

static bool is_in_range(const snap_search *state, fpki_screen_point point) {
    const fpki_clip_planes *clip = &state->local.clip;
    bool kept = point.distance <= current_range(state);
    for (uint32_t i = 0; i < clip->count && kept; i++) {
        kept = plane3d_eval(clip->planes[i], point.position) >= 0;
    }
    return kept;
}

static bool is_feature_edge(const snap_search *state, const fpki_primitive *primitive,
                            uint32_t corner) {
    return primitive->count != 3 ||
           !fpki_edge_is_flat(state->instance->object->mesh, primitive, corner);
}

static void offer_vertices(snap_search *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->count; i++) {
        const fpki_screen_point point =
            fpki_screen_point_make(&state->local.cursor, primitive->corners[i]);
        if (is_in_range(state, point)) {
            (void)offer(state, primitive, point);
        }
    }
}

static void offer_midpoints(snap_search *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < fpki_edge_count(primitive->count); i++) {
        const vec3d sum = vec3d_add(primitive->corners[i],
                                    primitive->corners[fpki_next_corner(i, primitive->count)]);
        const fpki_screen_point point =
            fpki_screen_point_make(&state->local.cursor, vec3d_scale(sum, 0.5));
        if (is_in_range(state, point) && is_feature_edge(state, primitive, i)) {
            (void)offer(state, primitive, point);
        }
    }
}

/* Tries points a step apart on both sides of an edge's hidden nearest point, while they are in
 * range. Before the sliding pass it only records the best that they could achieve, since by then
 * the range will have shrunk. */
static void slide_along(snap_search *state, const fpki_primitive *primitive,
                        const fpki_screen_segment *edge) {
    const double step = fpki_max(1, state->params.radius / MAX_SLIDE_STEPS);
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 1; i <= MAX_SLIDE_STEPS; i++) {
            const double pixels = edge->nearest + side * i * step;
            if (!(pixels >= 0 && pixels <= edge->length)) {
                break;
            }
            const fpki_screen_point point = fpki_screen_point_make(
                &state->local.cursor, fpki_screen_segment_point(edge, pixels));
            if (state->pass != PASS_SLIDING) {
                const uint32_t priority = state->instance->object->priority;
                state->slide_bound.distance = fpki_min(point.distance, state->slide_bound.distance);
                state->slide_bound.priority =
                    priority > state->slide_bound.priority ? priority : state->slide_bound.priority;
                break;
            }
            if (offer(state, primitive, point)) {
                break;
            }
        }
    }
}

static void offer_edges(snap_search *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < fpki_edge_count(primitive->count); i++) {
        const fpki_primitive ends = {
            .corners = {primitive->corners[i],
                        primitive->corners[fpki_next_corner(i, primitive->count)]},
            .count = 2};
        fpki_polygon kept;
        if (!clip_primitive(state, &ends, &kept)) {
            continue;
        }
        const fpki_cursor_space *cursor = &state->local.cursor;
        const fpki_screen_segment edge =
            fpki_screen_segment_make(cursor, kept.corners[0], kept.corners[kept.count - 1]);
        const fpki_screen_point point =
            fpki_screen_point_make(cursor, fpki_screen_segment_point(&edge, edge.nearest));
        if (point.distance <= current_range(state) && is_feature_edge(state, primitive, i) &&
            !offer(state, primitive, point)) {
            slide_along(state, primitive, &edge);
        }
    }
}

static void offer_face(snap_search *state, const fpki_primitive *primitive) {
    fpki_polygon kept;
    if (clip_primitive(state, primitive, &kept)) {
        (void)offer(state, primitive, fpki_nearest_on_polygon(&state->local.cursor, &kept));
    }
}

static void offer_primitive(snap_search *state, const fpki_primitive *primitive) {
    switch (state->kind) {
    case FPK_SNAP_VERTEX:
        offer_vertices(state, primitive);
        break;
    case FPK_SNAP_MIDPOINT:
        offer_midpoints(state, primitive);
        break;
    case FPK_SNAP_EDGE:
        offer_edges(state, primitive);
        break;
    default:
        offer_face(state, primitive);
    }
}

/* ---- The traversal. */

static float current_limit(const snap_search *state) {
    return fpki_limit_above(current_range(state));
}

static float visit_primitive(void *query, const fpki_primitive *primitive, float limit) {
    (void)limit;
    offer_primitive(query, primitive);
    return current_limit(query);
}

static uint32_t test_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    snap_search *state = query;
    const search_space *here = state->instance != NULL ? &state->local : &state->world;
    lanes = fpki_cursor_test_aabbs(&here->cursor, node, lanes, limit, keys);
    if (lanes != 0 && here->clip.count > 0) {
        lanes &= ~f32x8_negative_lanes(
            fpki_clip_planes_min(&here->clip, 0, here->clip.count, node, fpki_cull_plane_max));
    }
    if (state->bvh_kind == FPKI_MAIN_BVH && state->visibility.occluders.count > 0) {
        lanes =
            fpki_occluders_cull_aabbs(&state->visibility.occluders, state->instance, node, lanes);
    }
    return lanes;
}

/* Returns the kind of feature that the object offers in this pass, or 0 for none. */
static uint32_t kind_offered(const snap_search *state, const fpki_object *object) {
    static const uint32_t clicked[4] = {0, FPK_SNAP_VERTEX, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};
    static const uint32_t line_kinds = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE;
    const uint32_t corners = fpki_object_corner_count(object);
    const bool has_edges = corners > 1 && !fpki_object_is_round(object);
    const uint32_t kinds = clicked[corners] | (has_edges ? line_kinds : 0);
    const uint32_t kind = state->params.is_click ? clicked[corners] : kinds & state->params.kind;
    if (state->pass == PASS_IN_FRONT) {
        const bool is_same_rank =
            compare_with_best(state, object->priority, (fpk_snap_kind)kind) == 0;
        return is_same_rank && !fpki_object_is_round(object) ? kind : 0;
    }
    return state->pass == PASS_SLIDING ? kind & FPK_SNAP_EDGE : kind;
}

/* Takes the search to an object's local space, or returns false if it has nothing that can win. The
 * caller resets state->instance afterwards. */
static bool enter_instance(snap_search *state, uint32_t slot, fpki_instance *instance) {
    const fpki_select_context *context = state->params.context;
    const fpki_object *object = &context->scene->objects[slot];
    const uint32_t kind = kind_offered(state, object);
    if (kind == 0 || winning_range(state, object->priority, (fpk_snap_kind)kind) < 0 ||
        fpki_query_ignores(context->query, fpki_handle_of(context->scene, slot)) ||
        !fpki_instance_make(context->scene, context->query, slot, instance) ||
        !fpki_clip_planes_to_local(&state->world.clip, instance, &state->local.clip)) {
        return false;
    }
    fpki_cursor_space_to_local(&state->world.cursor, instance, &state->local.cursor);
    state->kind = (fpk_snap_kind)kind;
    state->instance = instance;
    return true;
}

static float visit_object(void *query, uint32_t slot, float limit) {
    snap_search *state = query;
    const fpki_select_context *context = state->params.context;
    fpki_instance instance;
    if (!enter_instance(state, slot, &instance)) {
        return limit;
    }
    fpki_screen_point point;
    if (!fpki_object_is_round(instance.object)) {
        (void)fpki_instance_traverse(&instance, &context->eye, NULL, FPKI_NEAREST_FIRST,
                                     current_limit(state), test_node, visit_primitive, state);
    } else if (fpki_nearest_on_capsule(context, &instance, &state->local.cursor, &state->local.clip,
                                       state->params.radius, current_range(state), &point)) {
        (void)offer(state, &(fpki_primitive){.id = 0}, point);
    }
    state->instance = NULL;
    return current_limit(state);
}

/* Starts a snap with the faces around the cursor. They most often hold the answer, and they occlude
 * everything behind them within the winning range. In a snap that range only shrinks. This does not
 * hold with a callback, which may let a ray through any face. */
static FPKI_NOINLINE void start_under_cursor(snap_search *state) {
    const fpki_select_context *context = state->params.context;
    const fpk_hit *pick = state->params.pick;
    if (pick == NULL || !pick->found || context->query->accept != NULL) {
        return;
    }
    const uint32_t slot = fpki_slot_of(pick->object);
    const fpki_object *object = &context->scene->objects[slot];
    fpki_instance instance;
    if (object->mesh == NULL || object->priority > 0 || !enter_instance(state, slot, &instance)) {
        return;
    }
    fpki_occluder_patch patch;
    patch.frame = &context->frame;
    patch.instance = &instance;
    patch.space = &state->world.cursor;
    patch.clip = &state->world.clip;
    fpki_primitive face;
    for (bool more = fpki_occluder_patch_start(&patch, pick, &face); more;
         more = fpki_occluder_patch_grow(&patch, &face)) {
        offer_primitive(state, &face);
        if (fpki_occluder_patch_radius(&patch) > current_range(state) + 2 * SAME_PIXEL) {
            fpki_occluder_cache_pin_plane(&state->visibility.occluders,
                                          fpki_occluder_patch_back_plane(&patch));
            break;
        }
    }
    state->instance = NULL;
}

static void run_pass(snap_search *state, pass which) {
    static const fpki_bvh_kind overlays_first[] = {FPKI_OVERLAY_BVH, FPKI_MAIN_BVH};
    const fpki_select_context *context = state->params.context;
    state->pass = which;
    fpki_cursor_space_make(&context->frame, state->params.cursor, &state->world.cursor);
    for (size_t i = 0; i < FPKI_BVH_KINDS; i++) {
        state->bvh_kind = overlays_first[i];
        if (fpki_scene_bvh(context->scene, state->bvh_kind)->root != FPKI_EMPTY_REF) {
            fpki_select_clip_planes(context, state->bvh_kind, NULL, &state->world.clip);
            if (which == PASS_NEAREST && state->bvh_kind == FPKI_MAIN_BVH) {
                start_under_cursor(state);
            }
            (void)fpki_scene_traverse(context->scene, state->bvh_kind, context->query,
                                      FPKI_NEAREST_FIRST, current_limit(state), test_node,
                                      visit_object, state);
        }
    }
}

/* An orthographic view along an axis puts a model's back edges exactly behind its front ones.
 * Rounding alone then decides which is nearer the cursor, and whether a ray slips past the front,
 * so a last pass looks in front of the winner. */
static void search_in_front_of_best(snap_search *state) {
    const fpki_select_context *context = state->params.context;
    const fpki_snap_candidate *best = state->best;
    fpki_instance instance;
    const bool is_plain_pick = best->distance < 0;
    if (context->frame.perspective || !best->hit.found || is_plain_pick ||
        !fpki_instance_make(context->scene, context->query, fpki_slot_of(best->hit.object),
                            &instance) ||
        fpki_object_is_round(instance.object)) {
        return;
    }
    state->params.cursor = fpki_camera_frame_project(&context->frame, best->position);
    state->params.radius = SAME_PIXEL;
    state->max_t = best->hit.t - fpki_visibility_tolerance(
                                     context, fpki_instance_max_abs_coord(&instance), best->hit.t);
    run_pass(state, PASS_IN_FRONT);
}

void fpki_snap_search(const fpki_snap_params *params, fpki_snap_candidate *best) {
    snap_search state;
    state.params = *params;
    state.best = best;
    state.slide_bound = (fpki_snap_candidate){.distance = INFINITY};
    state.max_t = INFINITY;
    state.refused = false;
    state.instance = NULL;
    const vec2d cursor = params->cursor;
    const double half = params->radius + 2 * SAME_PIXEL;
    fpki_visibility_init(
        &state.visibility, params->context,
        (fpki_window){{cursor.x - half, cursor.y - half}, {cursor.x + half, cursor.y + half}});
    const fpki_snap_candidate given = *best;
    run_pass(&state, PASS_NEAREST);
    if (state.refused && best->hit.found && best->kind == FPK_SNAP_SURFACE) {
        /* The winner may have been taken with no visibility ray, before the refusal. */
        *best = given;
        run_pass(&state, PASS_NEAREST);
    }
    if (state.slide_bound.distance <=
        winning_range(&state, state.slide_bound.priority, FPK_SNAP_EDGE)) {
        run_pass(&state, PASS_SLIDING);
    }
    search_in_front_of_best(&state);
}
