/* Branch and bound on the distance from the cursor. A ray is cast only for a point that would be
 * the best so far. */
#include "select/snap_search.h"

#include "mesh/adjacency.h"
#include "select/nearest_on_capsule.h"
#include "select/occluder_patch.h"
#include "select/point_hit.h"
#include "select/visibility.h"

/* Things this close on the screen are in one place: a view matrix's rounding parts them as far. */
#define SAME_PIXEL 0x1p-10

enum { MOST_SLIDES = 64, ABOVE_ANY_PRIORITY = 256 };

typedef enum pass {
    PASS_NEAREST, /* tries each piece's point nearest the cursor */
    PASS_SLIDING, /* goes on along the edges where that point is hidden */
    PASS_IN_FRONT /* looks for the same kind of thing right in front of the best */
} pass;

typedef struct space {
    fpki_cursor_space cursor_space;
    fpki_clip_planes clip;
} space;

typedef struct search {
    fpki_guide guide;
    fpki_snap_params params;
    pass pass;
    fpki_snap_candidate *best;
    fpki_snap_candidate
        slide;      /* no point further along a hidden edge could rank better than this */
    double deepest; /* the t that a find must be under */
    bool refused;   /* the callback has turned down a surface's nearest point */
    fpki_bvh_kind bvh;
    space world, local;
    const fpki_instance *instance; /* NULL between objects */
    fpk_snap_kind kind;            /* what the body offers */
    fpki_visibility sight;
} search;

/* ---- Ranking. */

/* Positive if things of this sort beat the best at any distance, negative if they never do. */
static int standing(const search *state, uint32_t priority, fpk_snap_kind kind) {
    const fpki_snap_candidate *best = state->best;
    if (!best->hit.found) {
        return 1;
    }
    if (state->params.is_click && priority != best->priority) {
        return priority > best->priority ? 1 : -1;
    }
    return (int)best->kind - (int)kind;
}

/* How far from the cursor things of this sort can still win; negative if nowhere. */
static double range_of(const search *state, uint32_t priority, fpk_snap_kind kind) {
    const int lead = standing(state, priority, kind);
    if (lead < 0) {
        return -1;
    }
    return lead > 0 || state->pass == PASS_IN_FRONT ? state->params.radius : state->best->distance;
}

static double range_here(const search *state) {
    if (state->instance != NULL) {
        return range_of(state, state->instance->object->priority, state->kind);
    }
    return range_of(state, state->bvh == FPKI_OVERLAY_BVH ? ABOVE_ANY_PRIORITY : 0,
                    state->params.is_click ? FPK_SNAP_VERTEX : state->params.kind);
}

/* A total order, so that the winner does not depend on the order of the walk. */
static bool beats_best(const search *state, const fpki_snap_candidate *candidate) {
    const fpki_snap_candidate *best = state->best;
    const int lead = standing(state, candidate->priority, candidate->kind);
    if (lead != 0) {
        return lead > 0;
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

/* Whatever hid the nearest surface would be as near, and win, unless a callback refused it. */
static bool needs_ray(const search *state) {
    return state->kind != FPK_SNAP_SURFACE || state->refused;
}

/* False if the spot is in range, but hidden or refused by the callback. */
static bool offer(search *state, const fpki_primitive *primitive, fpki_screen_point spot) {
    const fpki_instance *instance = state->instance;
    if (!(spot.distance <= range_here(state))) {
        return true;
    }
    if (needs_ray(state) && fpki_point_is_hidden(&state->sight, instance, spot.point)) {
        return false;
    }
    fpki_snap_candidate candidate = {
        .kind = state->kind, .priority = instance->object->priority, .distance = spot.distance};
    fpki_hit_from_point(state->params.view, instance, primitive, spot.point, &candidate.hit);
    if (!(candidate.hit.t < state->deepest) || !beats_best(state, &candidate)) {
        return true;
    }
    if (!fpki_select_accepts(state->params.view, &candidate.hit)) {
        state->refused |= state->kind == FPK_SNAP_SURFACE && state->pass == PASS_NEAREST;
        return false;
    }
    candidate.position = fpki_point_to_world(instance, spot.point);
    *state->best = candidate;
    state->guide.limit = fpki_limit_above(range_here(state));
    return true;
}

/* ---- The features of a piece. */

static bool keep_uncut(const search *state, const fpki_primitive *primitive, fpki_polygon *kept) {
    fpki_polygon_set(kept, primitive);
    return fpki_polygon_clip(kept, state->local.clip.planes, state->local.clip.count, NULL);
}

static bool is_in_range(const search *state, fpki_screen_point spot) {
    const fpki_clip_planes *clip = &state->local.clip;
    bool kept = spot.distance <= range_here(state);
    for (uint32_t i = 0; i < clip->count && kept; i++) {
        kept = plane3d_eval(clip->planes[i], spot.point) >= 0;
    }
    return kept;
}

static bool is_real_edge(const search *state, const fpki_primitive *primitive, uint32_t corner) {
    return primitive->count != 3 ||
           !fpki_edge_is_flat(state->instance->object->mesh, primitive, corner);
}

static void offer_vertices(search *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->count; i++) {
        const fpki_screen_point spot =
            fpki_screen_point_make(&state->local.cursor_space, primitive->corners[i]);
        if (is_in_range(state, spot)) {
            (void)offer(state, primitive, spot);
        }
    }
}

static void offer_midpoints(search *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < fpki_edge_count(primitive->count); i++) {
        const vec3d sum = vec3d_add(primitive->corners[i],
                                    primitive->corners[fpki_next_corner(i, primitive->count)]);
        const fpki_screen_point spot =
            fpki_screen_point_make(&state->local.cursor_space, vec3d_scale(sum, 0.5));
        if (is_in_range(state, spot) && is_real_edge(state, primitive, i)) {
            (void)offer(state, primitive, spot);
        }
    }
}

/* Tries the points a step apart on both sides of the nearest, for as long as they are in range.
 * Before the sliding pass it only notes what they could achieve: by then the range has shrunk. */
static void slide_along(search *state, const fpki_primitive *primitive,
                        const fpki_screen_segment *edge) {
    const double step = fpki_max(1, state->params.radius / MOST_SLIDES);
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 1; i <= MOST_SLIDES; i++) {
            const double pixels = edge->nearest + side * i * step;
            if (!(pixels >= 0 && pixels <= edge->length)) {
                break;
            }
            const fpki_screen_point spot = fpki_screen_point_make(
                &state->local.cursor_space, fpki_screen_segment_point(edge, pixels));
            if (state->pass != PASS_SLIDING) {
                const uint32_t priority = state->instance->object->priority;
                state->slide.distance = fpki_min(spot.distance, state->slide.distance);
                state->slide.priority =
                    priority > state->slide.priority ? priority : state->slide.priority;
                break;
            }
            if (offer(state, primitive, spot)) {
                break;
            }
        }
    }
}

static void offer_edges(search *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < fpki_edge_count(primitive->count); i++) {
        const fpki_primitive ends = {
            .corners = {primitive->corners[i],
                        primitive->corners[fpki_next_corner(i, primitive->count)]},
            .count = 2};
        fpki_polygon kept;
        if (!keep_uncut(state, &ends, &kept)) {
            continue;
        }
        const fpki_cursor_space *cursor_space = &state->local.cursor_space;
        const fpki_screen_segment edge =
            fpki_screen_segment_make(cursor_space, kept.corners[0], kept.corners[kept.count - 1]);
        const fpki_screen_point spot =
            fpki_screen_point_make(cursor_space, fpki_screen_segment_point(&edge, edge.nearest));
        if (spot.distance <= range_here(state) && is_real_edge(state, primitive, i) &&
            !offer(state, primitive, spot)) {
            slide_along(state, primitive, &edge);
        }
    }
}

static void offer_face(search *state, const fpki_primitive *primitive) {
    fpki_polygon kept;
    if (keep_uncut(state, primitive, &kept)) {
        (void)offer(state, primitive, fpki_nearest_on_polygon(&state->local.cursor_space, &kept));
    }
}

static void visit_piece(fpki_guide *guide, const fpki_primitive *primitive) {
    search *state = (search *)guide;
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

/* ---- The walk. */

static uint32_t rank_boxes(fpki_guide *guide, const fpki_bvh_node *node, uint32_t lanes,
                           float *keys) {
    search *state = (search *)guide;
    const space *here = state->instance != NULL ? &state->local : &state->world;
    lanes = fpki_cursor_test_aabbs(&here->cursor_space, node, lanes, guide->limit, keys);
    if (lanes != 0 && here->clip.count > 0) {
        lanes &= ~fpki_negative_lanes(
            fpki_clip_planes_min(&here->clip, 0, here->clip.count, node, fpki_cull_plane_max));
    }

    if (state->bvh == FPKI_MAIN_BVH && state->sight.occluders.count > 0) {
        lanes = fpki_occluders_cull_aabbs(&state->sight.occluders, state->instance, node, lanes);
    }
    return lanes;
}

/* 0 if the object has nothing that this pass wants. */
static uint32_t kind_offered(const search *state, const fpki_object *object) {
    static const uint32_t clicked[4] = {0, FPK_SNAP_VERTEX, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};
    static const uint32_t line_kinds = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE;
    const uint32_t corners = fpki_object_corners(object);
    const bool has_edges = corners > 1 && !fpki_object_is_round(object);
    const uint32_t kinds = clicked[corners] | (has_edges ? line_kinds : 0);
    const uint32_t kind = state->params.is_click ? clicked[corners] : kinds & state->params.kind;
    if (state->pass == PASS_IN_FRONT) {
        const bool alike = standing(state, object->priority, (fpk_snap_kind)kind) == 0;
        return alike && !fpki_object_is_round(object) ? kind : 0;
    }
    return state->pass == PASS_SLIDING ? kind & FPK_SNAP_EDGE : kind;
}

/* False if the object has nothing that can win. If true, leave_body must follow. */
static bool enter_body(search *state, uint32_t slot, fpki_instance *instance) {
    const fpki_select_context *view = state->params.view;
    const fpki_object *object = &view->scene->objects[slot];
    const uint32_t kind = kind_offered(state, object);
    if (kind == 0 || range_of(state, object->priority, (fpk_snap_kind)kind) < 0 ||
        fpki_query_ignores(view->query, fpki_handle_of(view->scene, slot)) ||
        !fpki_instance_make(view, slot, instance) ||
        !fpki_clip_planes_to_local(&state->world.clip, instance, &state->local.clip)) {
        return false;
    }
    fpki_cursor_space_to_local(&state->world.cursor_space, instance, &state->local.cursor_space);
    state->kind = (fpk_snap_kind)kind;
    state->instance = instance;
    state->guide.limit = fpki_limit_above(range_here(state));
    return true;
}

static void leave_body(search *state) {
    state->instance = NULL;
    state->guide.limit = fpki_limit_above(range_here(state));
}

static void visit_object(fpki_guide *guide, uint32_t slot) {
    search *state = (search *)guide;
    fpki_instance instance;
    if (!enter_body(state, slot, &instance)) {
        return;
    }
    fpki_screen_point spot;
    if (!fpki_object_is_round(instance.object)) {
        fpki_descend_body(guide, &instance);
    } else if (fpki_nearest_on_capsule(&instance, &state->local.cursor_space, &state->local.clip,
                                       state->params.radius, range_here(state), &spot)) {
        (void)offer(state, &(fpki_primitive){.primitive = 0}, spot);
    }
    leave_body(state);
}

/* The faces around the cursor most often hold the answer, and hide all that is behind them within
 * its range, which for a snap only ever shrinks. A callback may let a ray through any face. */
static FPKI_NOINLINE void start_under_cursor(search *state) {
    const fpki_select_context *view = state->params.view;
    const fpk_hit *pick = state->params.pick;
    if (pick == NULL || !pick->found || view->query->accept != NULL) {
        return;
    }
    const uint32_t slot = fpki_slot_of(pick->object);
    const fpki_object *object = &view->scene->objects[slot];
    fpki_instance instance;
    if (object->mesh == NULL || object->priority > 0 || !enter_body(state, slot, &instance)) {
        return;
    }
    fpki_occluder_patch patch;
    patch.instance = &instance;
    patch.cursor_space = &state->world.cursor_space;
    patch.clip = &state->world.clip;
    fpki_primitive face;
    for (bool more = fpki_occluder_patch_start(&patch, pick, &face); more;
         more = fpki_occluder_patch_grow(&patch, &face)) {
        visit_piece(&state->guide, &face);
        if (fpki_occluder_patch_radius(&patch) > range_here(state) + 2 * SAME_PIXEL) {
            fpki_occluder_cache_pin_plane(&state->sight.occluders,
                                          fpki_occluder_patch_back_plane(&patch));
            break;
        }
    }
    leave_body(state);
}

static void run_pass(search *state, pass which) {
    static const fpki_bvh_kind overlays_first[] = {FPKI_OVERLAY_BVH, FPKI_MAIN_BVH};
    const fpki_select_context *view = state->params.view;
    state->pass = which;
    fpki_cursor_space_make(&view->frame, state->params.cursor, &state->world.cursor_space);
    for (size_t i = 0; i < FPKI_BVH_KINDS; i++) {
        state->bvh = overlays_first[i];
        if (view->scene->bvhs[state->bvh].bvh.root != FPKI_EMPTY_REF) {
            fpki_view_clip_planes(view, state->bvh, NULL, &state->world.clip);
            state->guide.limit = fpki_limit_above(range_here(state));
            if (which == PASS_NEAREST && state->bvh == FPKI_MAIN_BVH) {
                start_under_cursor(state);
            }
            fpki_descend_scene(&state->guide, view, state->bvh);
        }
    }
}

/* An orthographic view along an axis puts a model's back edges right behind its front ones, where
 * rounding alone says which is nearer the cursor, and whether a ray slips past the front. */
static void prefer_the_front(search *state) {
    const fpki_select_context *view = state->params.view;
    const fpki_snap_candidate *best = state->best;
    fpki_instance instance;
    if (view->frame.perspective || !best->hit.found || best->distance < 0 ||
        !fpki_instance_make(view, fpki_slot_of(best->hit.object), &instance) ||
        fpki_object_is_round(instance.object)) {
        return;
    }
    state->params.cursor = fpki_camera_frame_project(&view->frame, best->position);
    state->params.radius = SAME_PIXEL;
    state->deepest = best->hit.t - fpki_visibility_tolerance(
                                       view, fpki_instance_max_abs_coord(&instance), best->hit.t);
    run_pass(state, PASS_IN_FRONT);
}

void fpki_snap_search(const fpki_snap_params *params, fpki_snap_candidate *best) {
    search state;
    state.guide = (fpki_guide){
        .rank_boxes = rank_boxes, .visit_object = visit_object, .visit_piece = visit_piece};
    state.params = *params;
    state.best = best;
    state.slide = (fpki_snap_candidate){.distance = INFINITY};
    state.deepest = INFINITY;
    state.refused = false;
    state.instance = NULL;
    const vec2d cursor = params->cursor;
    const double half = params->radius + 2 * SAME_PIXEL;
    fpki_visibility_init(
        &state.sight, params->view,
        (fpki_window){{cursor.x - half, cursor.y - half}, {cursor.x + half, cursor.y + half}});
    const fpki_snap_candidate given = *best;
    run_pass(&state, PASS_NEAREST);
    if (state.refused && best->hit.found && best->kind == FPK_SNAP_SURFACE) {
        *best = given; /* it may have been taken without a ray, before the refusal */
        run_pass(&state, PASS_NEAREST);
    }
    if (state.slide.distance <= range_of(&state, state.slide.priority, FPK_SNAP_EDGE)) {
        run_pass(&state, PASS_SLIDING);
    }
    prefer_the_front(&state);
}
