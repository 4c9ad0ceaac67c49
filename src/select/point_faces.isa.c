#include "select/point_faces.h"

#include "geometry/polygon.h"
#include "mesh/traverse.h"
#include "select/point_triangles.h"
#include "select/visible_leaf.h"

/* A leaf with a vertex that is more pixels than this from the batch is clipped face by face. */
#define GUARD_BAND 2048.0F

/* Eight corners of a polygon make this many triangles. */
enum { FAN_LENGTH = FPKI_LANES - 2 };

/* Projected corners, and their bounds. */
typedef struct screen_corners {
    float x[FPKI_MAX_LEAF_VERTICES], y[FPKI_MAX_LEAF_VERTICES], depths[FPKI_MAX_LEAF_VERTICES];
    f32x8 negated_min[3], max[3];
} screen_corners;

FPKI_INLINE void start_bounds(screen_corners *corners) {
    for (size_t axis = 0; axis < 3; axis++) {
        corners->negated_min[axis] = corners->max[axis] = f32x8_splat(-INFINITY);
    }
}

/* Stores eight corners, which are given as two fours. */
FPKI_INLINE void add_corners(const fpki_point_occluder *occluder, vec3d4 low, vec3d4 high,
                             size_t first, screen_corners *corners) {
    const vec3d4 a = fpki_project_four(&occluder->projection, occluder->view->perspective, low);
    const vec3d4 b = fpki_project_four(&occluder->projection, occluder->view->perspective, high);
    const f32x8 values[3] = {f32x8_join(f64x4_round(a.x), f64x4_round(b.x)),
                             f32x8_join(f64x4_round(a.y), f64x4_round(b.y)),
                             f32x8_join(f64x4_round(a.z), f64x4_round(b.z))};
    float *const rows[3] = {corners->x, corners->y, corners->depths};
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8_store(rows[axis] + first, values[axis]);
        corners->negated_min[axis] =
            f32x8_max(f32x8_negate(values[axis]), corners->negated_min[axis]);
        corners->max[axis] = f32x8_max(values[axis], corners->max[axis]);
    }
}

/* Sets the shadow and the errors, and returns false if floats do not suffice for the corners. */
FPKI_INLINE bool find_shadow(const fpki_point_occluder *occluder, const screen_corners *corners,
                             float guard_band, fpki_shadow *shadow, fpki_triangle_errors *errors) {
    const f32x4 window = f32x8_reduce_max4(corners->negated_min[0], corners->negated_min[1],
                                           corners->max[0], corners->max[1]);
    const f32x4 depths =
        f32x8_reduce_max3(corners->negated_min[2], corners->max[2], corners->max[2]);
    const float reach = f32x4_x(f32x4_max(f32x4_max3(window), F32X4_BROADCAST(window, 3)));
    const float nearest = -f32x4_x(depths);
    const float farthest = f32x4_x(F32X4_BROADCAST(depths, 1));
    *errors = (fpki_triangle_errors){0x1p-22F * reach + 0x1p-15F,
                                     0x1p-21F * f32x4_x(f32x4_max3(depths)), occluder->facing};
    float sides[4];
    f32x4_store(sides, f32x4_add(window, f32x4_splat(errors->pixels + occluder->view->ray_error)));
    *shadow = (fpki_shadow){.min = {-sides[0], -sides[1]},
                            .max = {sides[2], sides[3]},
                            .depth = nearest - errors->depth};
    fpki_shadow_find_cells(&occluder->batch->grid, shadow);
    return reach < guard_band && nearest > occluder->least_depth &&
           farthest < (occluder->view->perspective ? 0 : FPKI_MAX_LINEAR_DEPTH);
}

/* One or two sets of triangles. */
typedef struct triangle_sets {
    const fpki_occluding_triangles *sets;
    size_t count;
} triangle_sets;

/* The points of some runs that a triangle may hide, and those that one certainly does. */
typedef struct occluded_points {
    uint64_t possible, certain;
} occluded_points;

/* Most points need only a part of the test. A far one is behind all the planes. A near one is
 * mostly a vertex of the triangles themselves, which none may hide. */
typedef enum point_test { TEST_FAR, TEST_POSSIBLE, TEST_CERTAIN } point_test;

/* The results gather in masks, since a branch or a store that depends on one would stall the next.
 */
FPKI_INLINE occluded_points test_runs(const fpki_screen_points *points, const fpki_point_runs *runs,
                                      uint64_t bits, triangle_sets triangles, point_test test) {
    occluded_points found = {0, 0};
    for (; bits != 0; bits &= bits - 1) {
        const uint32_t bit = fpki_lowest_bit(bits);
        const uint32_t place = fpki_run_place(runs, bit);
        const vec3x8 point =
            vec3x8_splat((fpk_vec3){points->x[place], points->y[place], points->depths[place]});
        f32x8 missed = f32x8_splat(0);
        f32x8 hidden = f32x8_splat(0);
        for (size_t i = 0; i < triangles.count; i++) {
            const fpki_occluding_triangles *set = &triangles.sets[i];
            const fpki_point_in_triangles at = fpki_locate_point(set, point);
            const f32x8 inside = f32x8_sub(set->inside, at.least_weight);
            const f32x8 misses = test == TEST_FAR
                                     ? at.least_weight
                                     : f32x8_or(at.is_outside, f32x8_sub(at.depth, set->may_hide));
            const f32x8 hides =
                test == TEST_FAR ? inside : f32x8_and(inside, f32x8_sub(set->hides, at.depth));
            missed = i == 0 ? misses : f32x8_and(missed, misses);
            hidden = i == 0 ? hides : f32x8_or(hidden, hides);
        }
        found.possible |= (uint64_t)(test != TEST_CERTAIN && f32x8_signs(missed) != 0xFF) << bit;
        found.certain |= (uint64_t)(test != TEST_POSSIBLE && f32x8_signs(hidden) != 0) << bit;
    }
    return found;
}

/* Tests the open points in a shadow, and closes those that the triangles may hide. */
FPKI_INLINE void occlude_points(fpki_point_batch *batch, const fpki_shadow *shadow,
                                triangle_sets triangles, bool can_hide) {
    const fpki_screen_points *points = &batch->grid.points;
    const f32x8 depths =
        f32x8_max(triangles.sets[0].far_depths, triangles.sets[triangles.count - 1].far_depths);
    const float far_depth = f32x4_x(f32x8_reduce_max3(depths, depths, depths));
    fpki_shadow_reader reader = fpki_shadow_reader_make(&batch->grid, shadow);
    for (fpki_point_runs runs; fpki_read_runs(&reader, far_depth, &runs);) {
        occluded_points found =
            test_runs(points, &runs, runs.points & runs.far_places, triangles, TEST_FAR);
        const uint64_t doubtful =
            test_runs(points, &runs, runs.points & ~runs.far_places, triangles, TEST_POSSIBLE)
                .possible;
        found.certain |= test_runs(points, &runs, doubtful, triangles, TEST_CERTAIN).certain;
        const uint64_t hidden = can_hide ? found.certain : 0;
        for (uint64_t rest = found.possible | doubtful; rest != 0; rest &= rest - 1) {
            const uint32_t bit = fpki_lowest_bit(rest);
            fpki_close_point(batch, fpki_run_place(&runs, bit),
                             (hidden >> bit & 1) != 0 ? FPKI_POINT_HIDDEN : FPKI_POINT_UNDECIDED);
        }
    }
}

/* ---- One face, which may be large or cut. */

/* Clips a face to a window a little larger than the batch's. */
static bool clip_to_batch(const fpki_point_occluder *occluder, fpki_polygon *polygon) {
    const fpki_point_grid *grid = &occluder->batch->grid;
    const plane3d *planes = occluder->projection.screen.planes;
    const plane3d sides[4] = {
        fpki_plane_of_screen_line(planes, (vec3d){1, 0, 2.0 - grid->min[0]}),
        fpki_plane_of_screen_line(planes, (vec3d){0, 1, 2.0 - grid->min[1]}),
        fpki_plane_of_screen_line(planes, (vec3d){-1, 0, 2.0 + grid->max[0]}),
        fpki_plane_of_screen_line(planes, (vec3d){0, -1, 2.0 + grid->max[1]})};
    return fpki_polygon_clip(polygon, sides, 4, NULL);
}

/* Draws the fan's triangles that end at up to six corners from `first` + 1 on. */
static void occlude_by_fan(const fpki_point_occluder *occluder, const fpki_polygon *polygon,
                           uint32_t first, bool can_hide) {
    double local[3][FPKI_LANES];
    for (uint32_t lane = 0; lane < FPKI_LANES; lane++) {
        const uint32_t index = lane == 0 ? 0 : first + lane - 1;
        const vec3d corner = polygon->corners[index < polygon->count ? index : 0];
        local[0][lane] = corner.x;
        local[1][lane] = corner.y;
        local[2][lane] = corner.z;
    }
    screen_corners corners = {0};
    start_bounds(&corners);
    add_corners(
        occluder, (vec3d4){f64x4_load(local[0]), f64x4_load(local[1]), f64x4_load(local[2])},
        (vec3d4){f64x4_load(local[0] + 4), f64x4_load(local[1] + 4), f64x4_load(local[2] + 4)}, 0,
        &corners);
    fpki_shadow shadow;
    fpki_triangle_errors errors;
    if (!find_shadow(occluder, &corners, 4.0F * FPK_MAX_VIEWPORT, &shadow, &errors)) {
        shadow = (fpki_shadow){
            .min = {-FLT_MAX, -FLT_MAX}, .max = {FLT_MAX, FLT_MAX}, .depth = -FLT_MAX};
        fpki_shadow_find_cells(&occluder->batch->grid, &shadow);
        fpki_shadow_leave_undecided(occluder->batch, &shadow);
        return;
    }
    const vec3x8 fan[3] = {
        vec3x8_splat((fpk_vec3){corners.x[0], corners.y[0], corners.depths[0]}),
        {f32x8_load(corners.x + 1), f32x8_load(corners.y + 1), f32x8_load(corners.depths + 1)},
        {f32x8_load(corners.x + 2), f32x8_load(corners.y + 2), f32x8_load(corners.depths + 2)}};
    const uint32_t left = polygon->count > first + 1 ? polygon->count - first - 1 : 1;
    fpki_occluding_triangles triangles;
    fpki_occluding_triangles_make(occluder->view, &errors, fan,
                                  left < FAN_LENGTH ? left : FAN_LENGTH, &triangles);
    occlude_points(occluder->batch, &shadow, (triangle_sets){&triangles, 1}, can_hide);
}

static void occlude_by_polygon(const fpki_point_occluder *occluder, const fpki_polygon *polygon,
                               bool can_hide) {
    uint32_t first = 1;
    do {
        occlude_by_fan(occluder, polygon, first, can_hide);
        first += FAN_LENGTH;
    } while (first + 1 < polygon->count);
}

/* The part that every ray sees goes first, and then any sliver between the two sets of planes. */
void fpki_occlude_by_face(const fpki_point_occluder *occluder, const fpki_primitive *face) {
    if (fpki_face_is_edge_on(occluder->view, &occluder->instance->transform, face)) {
        return;
    }
    fpki_polygon outer;
    fpki_polygon_set(&outer, face);
    if (!clip_to_batch(occluder, &outer) ||
        !fpki_polygon_clip(&outer, occluder->outer->planes, occluder->outer->count, NULL)) {
        return;
    }
    bool is_whole = true;
    for (uint32_t i = 0; i < outer.count; i++) {
        is_whole &= fpki_clip_planes_keep(occluder->inner, outer.corners[i]);
    }
    if (!is_whole) {
        fpki_polygon inner = outer;
        if (fpki_polygon_clip(&inner, occluder->inner->planes, occluder->inner->count, NULL)) {
            occlude_by_polygon(occluder, &inner, occluder->is_opaque);
        }
    }
    occlude_by_polygon(occluder, &outer, is_whole && occluder->is_opaque);
}

/* ---- A whole leaf. */

/* Returns false if an inner plane may cut the leaf. Lanes past the last vertex repeat the first. */
FPKI_INLINE bool project_leaf(const fpki_point_occluder *occluder, fpki_leaf leaf,
                              screen_corners *corners) {
    const vec3x8 first_vertex = vec3x8_splat(fpki_leaf_vertex(leaf, 0));
    const uint32_t end = leaf.vertex_count > 2 * FPKI_LANES ? 3 * FPKI_LANES : 2 * FPKI_LANES;
    uint32_t kept = 0xF;
    start_bounds(corners);
    /* The junk lanes of an unindexed leaf's triangles may read this far. */
    f32x8_store(corners->x + FPKI_MAX_SHARED_VERTICES, f32x8_splat(0));
    f32x8_store(corners->y + FPKI_MAX_SHARED_VERTICES, f32x8_splat(0));
    f32x8_store(corners->depths + FPKI_MAX_SHARED_VERTICES, f32x8_splat(0));
    for (uint32_t first = 0; first < end; first += FPKI_LANES) {
        const f32x8 past_end = f32x8_sub(
            f32x8_splat((float)leaf.vertex_count - (float)first - 0.5F), f32x8_lane_numbers());
        const vec3x8 rows = {fpki_leaf_vertex_row(leaf, 0, first),
                             fpki_leaf_vertex_row(leaf, 1, first),
                             fpki_leaf_vertex_row(leaf, 2, first)};
        const vec3x8 v = vec3x8_select((vec3x8){past_end, past_end, past_end}, first_vertex, rows);
        const vec3d4 low = {f64x4_widen(f32x8_low(v.x)), f64x4_widen(f32x8_low(v.y)),
                            f64x4_widen(f32x8_low(v.z))};
        const vec3d4 high = {f64x4_widen(f32x8_high(v.x)), f64x4_widen(f32x8_high(v.y)),
                             f64x4_widen(f32x8_high(v.z))};
        add_corners(occluder, low, high, first, corners);
        for (uint32_t i = 0; i < occluder->inner->count; i++) {
            const plane3d *plane = &occluder->inner->planes[i];
            kept &= f64x4_le(f64x4_splat(0), fpki_plane_at_four(plane, low)) &
                    f64x4_le(f64x4_splat(0), fpki_plane_at_four(plane, high));
        }
    }
    return kept == 0xF;
}

static FPKI_NOINLINE void occlude_by_each_face(const fpki_point_occluder *occluder,
                                               fpki_leaf leaf) {
    for (uint32_t i = 0; i < leaf.count; i++) {
        fpki_primitive face;
        fpki_leaf_get_primitive(leaf, i, &face);
        fpki_occlude_by_face(occluder, &face);
    }
}

/* Returns a bit for each of a leaf's triangles in `lanes`, from `first` on, that is edge on. */
static FPKI_NOINLINE uint32_t edge_on_lanes(const fpki_point_occluder *occluder, fpki_leaf leaf,
                                            uint32_t first, uint32_t lanes) {
    uint32_t found = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        fpki_primitive face;
        fpki_leaf_get_primitive(leaf, first + fpki_lowest_bit(lanes), &face);
        found |=
            (uint32_t)fpki_face_is_edge_on(occluder->view, &occluder->instance->transform, &face)
            << fpki_lowest_bit(lanes);
    }
    return found;
}

/* Returns whether any of the triangles may hide something. */
FPKI_INLINE bool set_up_triangles(const fpki_point_occluder *occluder, fpki_leaf leaf,
                                  const screen_corners *projected,
                                  const fpki_triangle_errors *errors, uint32_t first,
                                  fpki_occluding_triangles *triangles) {
    vec3x8 corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = (vec3x8){fpki_projected_corners(projected->x, leaf, first, i),
                              fpki_projected_corners(projected->y, leaf, first, i),
                              fpki_projected_corners(projected->depths, leaf, first, i)};
    }
    fpki_occluding_triangles_make(occluder->view, errors, corners, leaf.count - first, triangles);
    const uint32_t blurred =
        f32x8_le(triangles->may_hide, f32x8_splat(-INFINITY)) & ~f32x8_signs(triangles->total);
    if (blurred != 0) {
        static const uint32_t lane_bits[FPKI_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
        const f32x8 is_kept =
            f32x8_nan_unless(lane_bits, edge_on_lanes(occluder, leaf, first, blurred));
        triangles->total = f32x8_select(is_kept, triangles->total, f32x8_splat(-INFINITY));
    }
    return f32x8_signs(triangles->total) != 0xFF;
}

void fpki_occlude_by_leaf(const fpki_point_occluder *occluder, fpki_leaf leaf) {
    screen_corners corners;
    fpki_shadow shadow;
    fpki_triangle_errors errors;
    if (!project_leaf(occluder, leaf, &corners) ||
        !find_shadow(occluder, &corners, GUARD_BAND, &shadow, &errors)) {
        occlude_by_each_face(occluder, leaf);
        return;
    }
    fpki_occluding_triangles triangles[2];
    const bool has_first = set_up_triangles(occluder, leaf, &corners, &errors, 0, &triangles[0]);
    const bool has_second =
        leaf.count > FPKI_LANES &&
        set_up_triangles(occluder, leaf, &corners, &errors, FPKI_LANES, &triangles[1]);
    if (has_second) {
        occlude_points(occluder->batch, &shadow, (triangle_sets){triangles, 2},
                       occluder->is_opaque);
    } else if (has_first) {
        occlude_points(occluder->batch, &shadow, (triangle_sets){triangles, 1},
                       occluder->is_opaque);
    }
}
