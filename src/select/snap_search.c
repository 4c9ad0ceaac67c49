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
    fpki_aim aim;
    fpki_cuts cuts;
} space;

typedef struct search {
    fpki_guide guide;
    fpki_wish wish;
    pass pass;
    fpki_find *best;
    fpki_find slide; /* no point further along a hidden edge could rank better than this */
    double deepest;  /* the t that a find must be under */
    bool refused;    /* the callback has turned down a surface's nearest point */
    fpki_tree_kind tree;
    space world, local;
    const fpki_body *body; /* NULL between objects */
    fpk_snap_kind kind;    /* what the body offers */
    fpki_sight sight;
} search;

/* ---- Ranking. */

/* Positive if things of this sort beat the best at any distance, negative if they never do. */
static int standing(const search *state, uint32_t priority, fpk_snap_kind kind) {
    const fpki_find *best = state->best;
    if (!best->hit.found) {
        return 1;
    }
    if (state->wish.is_click && priority != best->priority) {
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
    return lead > 0 || state->pass == PASS_IN_FRONT ? state->wish.radius : state->best->distance;
}

static double range_here(const search *state) {
    if (state->body != NULL) {
        return range_of(state, state->body->object->priority, state->kind);
    }
    return range_of(state, state->tree == FPKI_OVERLAYS ? ABOVE_ANY_PRIORITY : 0,
                    state->wish.is_click ? FPK_SNAP_VERTEX : state->wish.kind);
}

/* A total order, so that the winner does not depend on the order of the walk. */
static bool beats_best(const search *state, const fpki_find *find) {
    const fpki_find *best = state->best;
    const int lead = standing(state, find->priority, find->kind);
    if (lead != 0) {
        return lead > 0;
    }
    if (find->distance != best->distance && state->pass != PASS_IN_FRONT) {
        return find->distance < best->distance;
    }
    if (find->priority != best->priority) {
        return find->priority > best->priority;
    }
    if (find->hit.t != best->hit.t) {
        return find->hit.t < best->hit.t;
    }
    if (find->hit.object != best->hit.object) {
        return find->hit.object < best->hit.object;
    }
    if (find->hit.front_face != best->hit.front_face) {
        return find->hit.front_face;
    }
    return find->hit.primitive < best->hit.primitive;
}

/* Whatever hid the nearest surface would be as near, and win, unless a callback refused it. */
static bool needs_ray(const search *state) {
    return state->kind != FPK_SNAP_SURFACE || state->refused;
}

/* False if the spot is in range, but hidden or refused by the callback. */
static bool offer(search *state, const fpki_piece *piece, fpki_spot spot) {
    const fpki_body *body = state->body;
    if (!(spot.distance <= range_here(state))) {
        return true;
    }
    if (needs_ray(state) && fpki_sight_is_blocked(&state->sight, body, spot.point)) {
        return false;
    }
    fpki_find find = {
        .kind = state->kind, .priority = body->object->priority, .distance = spot.distance};
    fpki_describe_point(state->wish.stage, body, piece, spot.point, &find.hit);
    if (!(find.hit.t < state->deepest) || !beats_best(state, &find)) {
        return true;
    }
    if (!fpki_stage_accepts(state->wish.stage, &find.hit)) {
        state->refused |= state->kind == FPK_SNAP_SURFACE && state->pass == PASS_NEAREST;
        return false;
    }
    find.position = fpki_body_to_world(body, spot.point);
    *state->best = find;
    state->guide.limit = fpki_limit_above(range_here(state));
    return true;
}

/* ---- The features of a piece. */

static bool keep_uncut(const search *state, const fpki_piece *piece, fpki_polygon *kept) {
    fpki_polygon_set(kept, piece);
    return fpki_polygon_clip(kept, state->local.cuts.planes, state->local.cuts.count, NULL);
}

static bool is_in_range(const search *state, fpki_spot spot) {
    const fpki_cuts *cuts = &state->local.cuts;
    bool kept = spot.distance <= range_here(state);
    for (uint32_t i = 0; i < cuts->count && kept; i++) {
        kept = plane3d_height(cuts->planes[i], spot.point) >= 0;
    }
    return kept;
}

static bool is_real_edge(const search *state, const fpki_piece *piece, uint32_t corner) {
    return piece->count != 3 || !fpki_edge_is_flat(state->body->object->mesh, piece, corner);
}

static void offer_vertices(search *state, const fpki_piece *piece) {
    for (uint32_t i = 0; i < piece->count; i++) {
        const fpki_spot spot = fpki_aim_spot(&state->local.aim, piece->corners[i]);
        if (is_in_range(state, spot)) {
            (void)offer(state, piece, spot);
        }
    }
}

static void offer_midpoints(search *state, const fpki_piece *piece) {
    for (uint32_t i = 0; i < fpki_edge_count(piece->count); i++) {
        const vec3d sum =
            vec3d_add(piece->corners[i], piece->corners[fpki_next_corner(i, piece->count)]);
        const fpki_spot spot = fpki_aim_spot(&state->local.aim, vec3d_scale(sum, 0.5));
        if (is_in_range(state, spot) && is_real_edge(state, piece, i)) {
            (void)offer(state, piece, spot);
        }
    }
}

/* Tries the points a step apart on both sides of the nearest, for as long as they are in range.
 * Before the sliding pass it only notes what they could achieve: by then the range has shrunk. */
static void slide_along(search *state, const fpki_piece *piece, const fpki_stroke *edge) {
    const double step = fpki_max(1, state->wish.radius / MOST_SLIDES);
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 1; i <= MOST_SLIDES; i++) {
            const double pixels = edge->nearest + side * i * step;
            if (!(pixels >= 0 && pixels <= edge->length)) {
                break;
            }
            const fpki_spot spot =
                fpki_aim_spot(&state->local.aim, fpki_stroke_point(edge, pixels));
            if (state->pass != PASS_SLIDING) {
                const uint32_t priority = state->body->object->priority;
                state->slide.distance = fpki_min(spot.distance, state->slide.distance);
                state->slide.priority =
                    priority > state->slide.priority ? priority : state->slide.priority;
                break;
            }
            if (offer(state, piece, spot)) {
                break;
            }
        }
    }
}

static void offer_edges(search *state, const fpki_piece *piece) {
    for (uint32_t i = 0; i < fpki_edge_count(piece->count); i++) {
        const fpki_piece ends = {
            .corners = {piece->corners[i], piece->corners[fpki_next_corner(i, piece->count)]},
            .count = 2};
        fpki_polygon kept;
        if (!keep_uncut(state, &ends, &kept)) {
            continue;
        }
        const fpki_aim *aim = &state->local.aim;
        const fpki_stroke edge =
            fpki_aim_stroke(aim, kept.corners[0], kept.corners[kept.count - 1]);
        const fpki_spot spot = fpki_aim_spot(aim, fpki_stroke_point(&edge, edge.nearest));
        if (spot.distance <= range_here(state) && is_real_edge(state, piece, i) &&
            !offer(state, piece, spot)) {
            slide_along(state, piece, &edge);
        }
    }
}

static void offer_face(search *state, const fpki_piece *piece) {
    fpki_polygon kept;
    if (keep_uncut(state, piece, &kept)) {
        (void)offer(state, piece, fpki_aim_nearest(&state->local.aim, &kept));
    }
}

static void visit_piece(fpki_guide *guide, const fpki_piece *piece) {
    search *state = (search *)guide;
    switch (state->kind) {
    case FPK_SNAP_VERTEX:
        offer_vertices(state, piece);
        break;
    case FPK_SNAP_MIDPOINT:
        offer_midpoints(state, piece);
        break;
    case FPK_SNAP_EDGE:
        offer_edges(state, piece);
        break;
    default:
        offer_face(state, piece);
    }
}

/* ---- The walk. */

static uint32_t rank_boxes(fpki_guide *guide, const fpki_node *node, uint32_t lanes, float *keys) {
    search *state = (search *)guide;
    const space *here = state->body != NULL ? &state->local : &state->world;
    lanes = fpki_aim_rank(&here->aim, node, lanes, guide->limit, keys);
    if (lanes != 0 && here->cuts.count > 0) {
        lanes &= ~fpki_negative_lanes(
            fpki_cuts_least(&here->cuts, 0, here->cuts.count, node, fpki_sieve_highest));
    }

    if (state->tree == FPKI_PLAIN && state->sight.shadows.count > 0) {
        lanes = fpki_shadows_sift(&state->sight.shadows, state->body, node, lanes);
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
    const uint32_t kind = state->wish.is_click ? clicked[corners] : kinds & state->wish.kind;
    if (state->pass == PASS_IN_FRONT) {
        const bool alike = standing(state, object->priority, (fpk_snap_kind)kind) == 0;
        return alike && !fpki_object_is_round(object) ? kind : 0;
    }
    return state->pass == PASS_SLIDING ? kind & FPK_SNAP_EDGE : kind;
}

/* False if the object has nothing that can win. If true, leave_body must follow. */
static bool enter_body(search *state, uint32_t slot, fpki_body *body) {
    const fpki_stage *stage = state->wish.stage;
    const fpki_object *object = &stage->scene->objects[slot];
    const uint32_t kind = kind_offered(state, object);
    if (kind == 0 || range_of(state, object->priority, (fpk_snap_kind)kind) < 0 ||
        fpki_query_ignores(stage->query, fpki_handle_of(stage->scene, slot)) ||
        !fpki_body_make(stage, slot, body) ||
        !fpki_cuts_pull_back(&state->world.cuts, body, &state->local.cuts)) {
        return false;
    }
    fpki_aim_pull_back(&state->world.aim, body, &state->local.aim);
    state->kind = (fpk_snap_kind)kind;
    state->body = body;
    state->guide.limit = fpki_limit_above(range_here(state));
    return true;
}

static void leave_body(search *state) {
    state->body = NULL;
    state->guide.limit = fpki_limit_above(range_here(state));
}

static void visit_object(fpki_guide *guide, uint32_t slot) {
    search *state = (search *)guide;
    fpki_body body;
    if (!enter_body(state, slot, &body)) {
        return;
    }
    fpki_spot spot;
    if (!fpki_object_is_round(body.object)) {
        fpki_descend_body(guide, &body);
    } else if (fpki_nearest_on_round(&body, &state->local.aim, &state->local.cuts,
                                     state->wish.radius, range_here(state), &spot)) {
        (void)offer(state, &(fpki_piece){.primitive = 0}, spot);
    }
    leave_body(state);
}

/* The faces around the cursor most often hold the answer, and hide all that is behind them within
 * its range, which for a snap only ever shrinks. A callback may let a ray through any face. */
static FPKI_NOINLINE void start_under_cursor(search *state) {
    const fpki_stage *stage = state->wish.stage;
    const fpk_hit *pick = state->wish.pick;
    if (pick == NULL || !pick->found || stage->query->accept != NULL) {
        return;
    }
    const uint32_t slot = fpki_slot_of(pick->object);
    const fpki_object *object = &stage->scene->objects[slot];
    fpki_body body;
    if (object->mesh == NULL || object->priority > 0 || !enter_body(state, slot, &body)) {
        return;
    }
    fpki_cover cover;
    cover.body = &body;
    cover.aim = &state->world.aim;
    cover.cuts = &state->world.cuts;
    fpki_piece face;
    for (bool more = fpki_cover_start(&cover, pick, &face); more;
         more = fpki_cover_grow(&cover, &face)) {
        visit_piece(&state->guide, &face);
        if (fpki_cover_radius(&cover) > range_here(state) + 2 * SAME_PIXEL) {
            fpki_shadows_add_floor(&state->sight.shadows, fpki_cover_floor(&cover));
            break;
        }
    }
    leave_body(state);
}

static void run_pass(search *state, pass which) {
    static const fpki_tree_kind overlays_first[] = {FPKI_OVERLAYS, FPKI_PLAIN};
    const fpki_stage *stage = state->wish.stage;
    state->pass = which;
    fpki_aim_make(&stage->lens, state->wish.cursor, &state->world.aim);
    for (size_t i = 0; i < FPKI_TREE_KINDS; i++) {
        state->tree = overlays_first[i];
        if (stage->scene->trees[state->tree].tree.root != FPKI_NO_LINK) {
            fpki_cuts_make(stage, state->tree, NULL, &state->world.cuts);
            state->guide.limit = fpki_limit_above(range_here(state));
            if (which == PASS_NEAREST && state->tree == FPKI_PLAIN) {
                start_under_cursor(state);
            }
            fpki_descend_scene(&state->guide, stage, state->tree);
        }
    }
}

/* An orthographic view along an axis puts a model's back edges right behind its front ones, where
 * rounding alone says which is nearer the cursor, and whether a ray slips past the front. */
static void prefer_the_front(search *state) {
    const fpki_stage *stage = state->wish.stage;
    const fpki_find *best = state->best;
    fpki_body body;
    if (stage->lens.perspective || !best->hit.found || best->distance < 0 ||
        !fpki_body_make(stage, fpki_slot_of(best->hit.object), &body) ||
        fpki_object_is_round(body.object)) {
        return;
    }
    state->wish.cursor = fpki_lens_project(&stage->lens, best->position);
    state->wish.radius = SAME_PIXEL;
    state->deepest = best->hit.t - fpki_sight_tolerance(stage, fpki_body_reach(&body), best->hit.t);
    run_pass(state, PASS_IN_FRONT);
}

void fpki_find_nearest(const fpki_wish *wish, fpki_find *best) {
    search state;
    state.guide = (fpki_guide){
        .rank_boxes = rank_boxes, .visit_object = visit_object, .visit_piece = visit_piece};
    state.wish = *wish;
    state.best = best;
    state.slide = (fpki_find){.distance = INFINITY};
    state.deepest = INFINITY;
    state.refused = false;
    state.body = NULL;
    const vec2d cursor = wish->cursor;
    const double half = wish->radius + 2 * SAME_PIXEL;
    fpki_sight_start(
        &state.sight, wish->stage,
        (fpki_window){{cursor.x - half, cursor.y - half}, {cursor.x + half, cursor.y + half}});
    const fpki_find given = *best;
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
