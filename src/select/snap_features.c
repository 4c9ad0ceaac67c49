#include "select/snap_features.h"

#include "mesh/adjacency.h"

enum { MAX_SLIDE_STEPS = 64, WORK_PER_FLAT_EDGE = FPKI_WORK_PER_RAY };

static bool clip_primitive(const fpki_snap_state *state, const fpki_primitive *primitive,
                           fpki_polygon *kept) {
    fpki_polygon_set(kept, primitive);
    return fpki_polygon_clip(kept, state->local.clip.planes, state->local.clip.count, NULL);
}

static bool is_in_range(const fpki_snap_state *state, fpki_screen_point point) {
    return fpki_snap_distance(state, point) <= state->range &&
           fpki_clip_planes_keep(&state->local.clip, point.position);
}

static bool is_under_a_pixel_long(const fpki_cursor_space *space, vec3d a, vec3d b) {
    const vec2d from = fpki_cursor_offset(space, a);
    const vec2d to = fpki_cursor_offset(space, b);
    return fabs(to.x - from.x) < 1 && fabs(to.y - from.y) < 1 && plane3d_eval(space->w, a) > 0 &&
           plane3d_eval(space->w, b) > 0;
}

/* Returns false for an edge that is only a seam in a flat face, and may for a short one that the
 * pixels around its point occlude. It prepares the state for offers of the edge's points. */
static bool start_edge(fpki_snap_state *state, const fpki_primitive *primitive, uint32_t corner,
                       vec3d point) {
    if (primitive->count != 3) {
        return true;
    }
    state->is_short_edge = is_under_a_pixel_long(&state->local.cursor, primitive->corners[corner],
                                                 primitive->corners[fpki_next_corner(corner, 3)]);
    const fpki_feature_point feature = fpki_snap_feature_point(state, point);
    if (state->is_short_edge && fpki_snap_tests_visibility(state, state->kind) &&
        fpki_visibility_culls_point(&state->visibility, &feature)) {
        return false;
    }
    if (!fpki_edge_is_flat(state->instance->object->mesh, primitive, corner)) {
        return true;
    }
    fpki_depth_cache_add_wasted_work(&state->visibility.depths, WORK_PER_FLAT_EDGE);
    return false;
}

static void offer_vertices(fpki_snap_state *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->count; i++) {
        const fpki_screen_point point =
            fpki_screen_point_make(&state->local.cursor, primitive->corners[i]);
        if (is_in_range(state, point)) {
            (void)fpki_snap_offer(state, primitive, point);
        }
    }
}

static void offer_midpoints(fpki_snap_state *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < fpki_edge_count(primitive->count); i++) {
        const vec3d sum = vec3d_add(primitive->corners[i],
                                    primitive->corners[fpki_next_corner(i, primitive->count)]);
        const fpki_screen_point point =
            fpki_screen_point_make(&state->local.cursor, vec3d_scale(sum, 0.5));
        if (is_in_range(state, point) && start_edge(state, primitive, i, point.position)) {
            (void)fpki_snap_offer(state, primitive, point);
        }
    }
}

/* Tries points a step apart on both sides of an edge's hidden nearest point, while they are in
 * range. Before the sliding pass it only records the best that they could achieve, since by then
 * the range will have shrunk. */
static void slide_along(fpki_snap_state *state, const fpki_primitive *primitive,
                        const fpki_screen_segment *edge) {
    const double step = fpki_max(1, (state->radius + state->style.pixel_radius) / MAX_SLIDE_STEPS);
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 1; i <= MAX_SLIDE_STEPS; i++) {
            const double pixels = edge->nearest + side * i * step;
            if (!(pixels >= 0 && pixels <= edge->length)) {
                break;
            }
            const fpki_screen_point point = fpki_screen_point_make(
                &state->local.cursor, fpki_screen_segment_point(edge, pixels));
            if (state->pass != FPKI_PASS_SLIDING) {
                const uint32_t priority = state->instance->object->priority;
                state->slide_bound.distance =
                    fpki_min(fpki_snap_distance(state, point), state->slide_bound.distance);
                state->slide_bound.point.priority = priority > state->slide_bound.point.priority
                                                        ? priority
                                                        : state->slide_bound.point.priority;
                break;
            }
            if (fpki_snap_offer(state, primitive, point)) {
                break;
            }
        }
    }
}

static void offer_edges(fpki_snap_state *state, const fpki_primitive *primitive) {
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
        if (fpki_snap_distance(state, point) <= state->range &&
            start_edge(state, primitive, i, point.position) &&
            !fpki_snap_offer(state, primitive, point)) {
            slide_along(state, primitive, &edge);
        }
    }
}

static void offer_face(fpki_snap_state *state, const fpki_primitive *primitive) {
    fpki_polygon kept;
    if (clip_primitive(state, primitive, &kept)) {
        (void)fpki_snap_offer(state, primitive,
                              fpki_nearest_on_polygon(&state->local.cursor, &kept));
    }
}

void fpki_snap_offer_features(fpki_snap_state *state, const fpki_primitive *primitive) {
    state->has_met_shape = true;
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
