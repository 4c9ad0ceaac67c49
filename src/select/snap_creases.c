#include "select/snap_creases.h"

#include "mesh/feature_edges.h"
#include "mesh/straight_run.h"
#include "select/snap_intersections.h"

static const fpki_segment *find_cached_run(const fpki_snap_state *state, fpki_segment piece) {
    const fpki_instance *instance = state->instance;
    return fpki_run_cache_find(&state->runs,
                               (fpki_cached_run){piece, instance->slot, state->cap_plane},
                               fpki_run_tolerance(instance->object->mesh));
}

fpki_segment fpki_snap_find_run(fpki_snap_state *state, const fpki_section *section,
                                fpki_segment piece) {
    const fpki_segment *cached = find_cached_run(state, piece);
    if (cached != NULL) {
        return *cached;
    }
    fpki_snap_note_lookups(state);
    const fpki_segment run = fpki_find_straight_run(state->instance->object->mesh, section, piece);
    if (!vec3d_equal(run.a, piece.a) || !vec3d_equal(run.b, piece.b)) {
        fpki_run_cache_add(&state->runs,
                           (fpki_cached_run){run, state->instance->slot, state->cap_plane});
    }
    return run;
}

bool fpki_midpoint_on_piece(fpki_segment run, fpki_segment piece, double tolerance,
                            vec3d *midpoint) {
    const vec3d middle = vec3d_scale(vec3d_add(run.a, run.b), 0.5);
    *midpoint = fpki_segment_nearest(fpki_segment_sorted(piece), middle);
    /* The pieces may stray sideways by more than they may leave gaps. */
    const vec3d along = fpki_segment_vector(run);
    return fabs(vec3d_dot(vec3d_sub(*midpoint, middle), along)) <= tolerance * vec3d_length(along);
}

/* Lists the vertices or the midpoint of a run that are on one piece, and returns their number. */
static uint32_t points_of_run(const fpki_snap_state *state, fpki_segment run, fpki_segment piece,
                              vec3d points[2]) {
    const double tolerance = fpki_run_tolerance(state->instance->object->mesh);
    if (state->kind == FPK_SNAP_MIDPOINT) {
        return fpki_midpoint_on_piece(run, piece, tolerance, points);
    }
    uint32_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        points[count] = i == 0 ? piece.a : piece.b;
        count += fpki_points_are_within(points[count], run.a, tolerance) ||
                 fpki_points_are_within(points[count], run.b, tolerance);
    }
    return count;
}

static bool reaches_an_end(const fpki_snap_state *state, fpki_segment piece) {
    const fpki_cursor_space *cursor = &state->local.cursor;
    return fpki_snap_reaches(state, fpki_screen_point_make(cursor, piece.a)) ||
           fpki_snap_reaches(state, fpki_screen_point_make(cursor, piece.b));
}

static void offer_piece(fpki_snap_state *state, const fpki_primitive *primitive,
                        const fpki_edge_in_reach *piece) {
    if (state->kind == FPK_SNAP_EDGE) {
        fpki_snap_offer_nearest(state, primitive, piece);
    } else if (state->kind == FPK_SNAP_INTERSECTION) {
        fpki_snap_offer_intersections(state, primitive, piece);
    } else if (state->kind == FPK_SNAP_MIDPOINT || reaches_an_end(state, piece->whole)) {
        const fpki_segment run = fpki_snap_find_run(state, NULL, piece->whole);
        vec3d points[2];
        const uint32_t count = points_of_run(state, run, piece->whole, points);
        for (uint32_t i = 0; i < count; i++) {
            fpki_snap_offer_point(state, primitive, points[i]);
        }
    }
}

/* An edge within a known run, with none of the run's points, needs no lookup. */
static bool is_inside_known_run(const fpki_snap_state *state, fpki_segment edge) {
    const fpki_segment *run = (state->kind & (FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT)) != 0
                                  ? find_cached_run(state, edge)
                                  : NULL;
    vec3d points[2];
    return run != NULL && points_of_run(state, *run, edge, points) == 0;
}

void fpki_snap_offer_creases(fpki_snap_state *state, const fpki_primitive *primitive) {
    const fpk_mesh *mesh = state->instance->object->mesh;
    for (uint32_t corner = 0; corner < fpki_edge_count(primitive->count); corner++) {
        fpki_segment piece = fpki_primitive_edge(primitive, corner);
        fpki_edge_in_reach edge;
        if (!fpki_edge_may_be_feature(mesh, primitive, corner) ||
            !fpki_snap_reach_edge(state, piece, &edge) || is_inside_known_run(state, piece)) {
            continue;
        }
        for (double done = 0; fpki_next_feature_piece(mesh, primitive, corner, &done, &piece);) {
            if (fpki_snap_reach_edge(state, piece, &edge)) {
                offer_piece(state, primitive, &edge);
            }
        }
    }
}
