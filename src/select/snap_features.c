#include "select/snap_features.h"

#include "mesh/adjacency.h"
#include "select/cap_faces.h"
#include "select/snap_creases.h"
#include "select/snap_intersections.h"

/* Returns false for an edge that is only a seam in a flat face, and may for a short one that the
 * pixels around its point occlude. It prepares the state for offers of the edge's points. */
static bool start_edge(fpki_snap_state *state, const fpki_primitive *primitive, uint32_t corner,
                       vec3d point) {
    if (primitive->count != 3) {
        return true;
    }
    state->is_short_edge =
        fpki_is_under_a_pixel_long(&state->local.cursor, primitive->corners[corner],
                                   primitive->corners[fpki_next_corner(corner, 3)]);
    const fpki_feature_point feature = fpki_snap_feature_point(state, point);
    if (state->is_short_edge && fpki_snap_tests_visibility(state, state->kind) &&
        fpki_visibility_culls_point(&state->visibility, &feature)) {
        return false;
    }
    if (!fpki_edge_is_flat(state->instance->object->mesh, primitive, corner)) {
        return true;
    }
    fpki_snap_note_lookups(state);
    state->flat_edge_count++;
    return false;
}

static void offer_vertices(fpki_snap_state *state, const fpki_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->count; i++) {
        fpki_snap_offer_point(state, primitive, primitive->corners[i]);
    }
}

static void offer_midpoints(fpki_snap_state *state, const fpki_primitive *primitive,
                            uint32_t edges) {
    for (; edges != 0; edges &= edges - 1) {
        const uint32_t i = fpki_lowest_bit(edges);
        const vec3d sum = vec3d_add(primitive->corners[i],
                                    primitive->corners[fpki_next_corner(i, primitive->count)]);
        const fpki_screen_point point =
            fpki_screen_point_make(&state->local.cursor, vec3d_scale(sum, 0.5));
        if (fpki_snap_reaches(state, point) && start_edge(state, primitive, i, point.position)) {
            (void)fpki_snap_offer(state, primitive, point);
        }
    }
}

static void offer_edges(fpki_snap_state *state, const fpki_primitive *primitive, uint32_t edges) {
    for (; edges != 0; edges &= edges - 1) {
        const uint32_t i = fpki_lowest_bit(edges);
        fpki_edge_in_reach edge;
        if (!fpki_snap_reach_edge(state, fpki_primitive_edge(primitive, i), &edge) ||
            !start_edge(state, primitive, i, edge.nearest.position)) {
            continue;
        }
        if (state->kind == FPK_SNAP_EDGE) {
            fpki_snap_offer_nearest(state, primitive, &edge);
        } else {
            fpki_snap_offer_intersections(state, primitive, &edge);
        }
    }
}

/* Takes offsets from the cursor. It needs no division and no root. */
static bool side_is_beyond(vec2d a, vec2d b, double reach) {
    const vec2d side = {b.x - a.x, b.y - a.y};
    if (a.x * side.x + a.y * side.y >= 0 || b.x * side.x + b.y * side.y <= 0) {
        return fpki_min(a.x * a.x + a.y * a.y, b.x * b.x + b.y * b.y) > reach * reach;
    }
    const double area = a.x * b.y - a.y * b.x;
    return area * area > reach * reach * (side.x * side.x + side.y * side.y);
}

/* Returns true only if the polygon is drawn clear of all that is in range. That spares most of the
 * thin triangles whose AABBs hold the cursor. */
static bool is_out_of_range(const fpki_snap_state *state, const vec3d *corners, uint32_t count) {
    vec2d offsets[FPKI_MAX_CORNERS];
    double size = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(plane3d_eval(state->local.cursor.w, corners[i]) > 0)) {
            return false;
        }
        offsets[i] = fpki_cursor_offset(&state->local.cursor, corners[i]);
        size += fabs(offsets[i].x) + fabs(offsets[i].y);
    }
    const double reach = state->range + 0x1p-10 + 0x1p-30 * size;
    uint32_t left_turns = 0;
    uint32_t right_turns = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vec2d a = offsets[i];
        const vec2d b = offsets[fpki_next_corner(i, count)];
        if (!side_is_beyond(a, b, reach)) {
            return false;
        }
        /* A side that is lost in rounding may turn either way, so it does not count. */
        const double turn = a.x * b.y - a.y * b.x;
        left_turns += turn > 0x1p-40 * size * size;
        right_turns += turn < -0x1p-40 * size * size;
    }
    return (left_turns > 0) == (right_turns > 0); /* else it goes around the cursor */
}

static void offer_face(fpki_snap_state *state, const fpki_primitive *primitive) {
    const fpki_clip_planes *clip = &state->local.clip;
    if (clip->count == 0 && is_out_of_range(state, primitive->corners, primitive->count)) {
        return;
    }
    fpki_polygon kept;
    fpki_polygon_set(&kept, primitive);
    if (clip->count > 0 && (!fpki_polygon_clip(&kept, clip->planes, clip->count, NULL) ||
                            is_out_of_range(state, kept.corners, kept.count))) {
        return;
    }
    const fpki_screen_point point = fpki_nearest_on_polygon(&state->local.cursor, &kept);
    if (!(fpki_instance_has_caps(state->instance, state->context->query) &&
          point.distance <= state->range && fpki_is_beyond_cap(state, primitive, point.position))) {
        (void)fpki_snap_offer(state, primitive, point);
    }
}

void fpki_snap_offer_features(fpki_snap_state *state, const fpki_primitive *primitive,
                              uint32_t edges) {
    edges &= (1U << fpki_edge_count(primitive->count)) - 1;
    state->has_met_shape = true;
    if (state->kind == FPK_SNAP_SURFACE) {
        offer_face(state, primitive);
    } else if (fpki_snap_follows_creases(state)) {
        fpki_snap_offer_creases(state, primitive);
    } else if (state->kind == FPK_SNAP_VERTEX) {
        offer_vertices(state, primitive);
    } else if (state->kind == FPK_SNAP_MIDPOINT) {
        offer_midpoints(state, primitive, edges);
    } else {
        offer_edges(state, primitive, edges);
    }
}
