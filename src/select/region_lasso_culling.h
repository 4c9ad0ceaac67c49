/* Classifies eight AABBs at a time against a lasso, in floats. Only a certain result is given as
 * inside or outside. */
#ifndef FPK_SELECT_REGION_LASSO_CULLING_H
#define FPK_SELECT_REGION_LASSO_CULLING_H

#include "core/isa.h"
#include "geometry/lasso.h"
#include "select/region_projection.h"
#include "spatial/clip_planes.h"

#define fpki_lasso_culling_make FPKI_PER_ISA(fpki_lasso_culling_make)

enum { FPKI_MAX_NEARBY_EDGES = 32 };

/* An edge of the lasso, in pixels from a point that is not on it. */
typedef struct fpki_nearby_edge {
    float ends[2][2];
    float box[2][2]; /* the middle and the half size of its AABB, within the instance's window */
    fpk_vec3 line;   /* the signed distance of (x, y) is the dot product with (x, y, 1) */
    fpk_vec3 slope;  /* the size of that distance times w, for a unit along each axis of space */
} fpki_nearby_edge;

/* A lasso as the AABBs of one space see it. */
typedef struct fpki_lasso_culling {
    /* The planes of fpki_projection in floats, with one scale, for offsets from `origin`. */
    vec2d center;
    float origin[3];
    float normals[FPKI_SCREEN_PLANES][3], offsets[FPKI_SCREEN_PLANES];
    /* The error of a plane's value at a point is under the first times the offset's largest
     * coordinate, plus the second. */
    float error_slopes[FPKI_SCREEN_PLANES], error_offsets[FPKI_SCREEN_PLANES];
    float max_half; /* of an image, in pixels, beyond which its size in cells may overflow */

    /* An instance lies in a window that starts at `center`. If few edges come near that, they are
     * listed, and take the place of the grid. */
    bool has_edges, is_center_inside;
    float size[2];
    uint32_t edge_count;
    fpki_nearby_edge edges[FPKI_MAX_NEARBY_EDGES];
} fpki_lasso_culling;

/* All that will be tested lies in `window`, which may be infinite. Errors grow with its
 * distance from `origin`. */
void fpki_lasso_culling_make(const fpki_lasso *lasso, const fpki_projection *screen,
                             const fpki_window *window, fpk_vec3 origin,
                             fpki_lasso_culling *culling);

/* Bounds on eight AABBs on the screen, in pixels from the culling's centre. */
typedef struct fpki_aabb_images {
    f32x8 middles[2], halves[2]; /* of their windows; a middle is the image of an AABB's centre */
    f32x8 half_extents[3];       /* in space, and divided by the least w */
    f32x8 error;                 /* of the middles */
    uint32_t bounded;            /* the lanes for which all these are finite, and hold */
} fpki_aabb_images;

/* A point at the offset d from the centre is (normal - middle * w's normal) . d / w from the
 * middle. That is as tight far from the culling's centre as near it. */
FPKI_INLINE fpki_aabb_images fpki_aabb_images_make(const fpki_lasso_culling *culling,
                                                   const fpki_bvh_node *node) {
    fpki_aabb_images images;
    f32x8 values[FPKI_SCREEN_PLANES];
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        values[i] = f32x8_splat(culling->offsets[i]);
    }
    const float *w_normal = culling->normals[FPKI_SCREEN_W];
    f32x8 largest = f32x8_splat(0);
    f32x8 w_range = f32x8_splat(culling->error_offsets[FPKI_SCREEN_W]);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 max = f32x8_load(node->planes[axis][1]);
        const f32x8 half =
            f32x8_mul(f32x8_sub(max, f32x8_load(node->planes[axis][0])), f32x8_splat(0.5F));
        const f32x8 center = f32x8_sub(f32x8_sub(max, f32x8_splat(culling->origin[axis])), half);
        for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
            values[i] = f32x8_madd(center, f32x8_splat(culling->normals[i][axis]), values[i]);
        }
        images.half_extents[axis] = half;
        largest = f32x8_max(largest, f32x8_add(f32x8_abs(center), half));
        w_range = f32x8_madd(half, f32x8_splat(fabsf(w_normal[axis])), w_range);
    }
    const f32x8 w_slope = f32x8_splat(culling->error_slopes[FPKI_SCREEN_W]);
    const f32x8 least_w = f32x8_sub(values[FPKI_SCREEN_W], f32x8_madd(largest, w_slope, w_range));
    const f32x8 inverse = f32x8_div(f32x8_splat(1), least_w);
    const f32x8 w_error =
        f32x8_madd(largest, w_slope, f32x8_splat(culling->error_offsets[FPKI_SCREEN_W]));
    images.error = f32x8_splat(0);
    for (size_t i = 0; i < 2; i++) {
        images.middles[i] = f32x8_div(values[i], values[FPKI_SCREEN_W]);
        const f32x8 error = f32x8_madd(largest, f32x8_splat(culling->error_slopes[i]),
                                       f32x8_splat(culling->error_offsets[i]));
        images.error =
            f32x8_add(images.error, f32x8_madd(f32x8_abs(images.middles[i]), w_error, error));
    }
    images.halves[0] = images.halves[1] = images.error = f32x8_mul(images.error, inverse);
    for (size_t axis = 0; axis < 3; axis++) {
        images.half_extents[axis] = f32x8_mul(images.half_extents[axis], inverse);
        for (size_t i = 0; i < 2; i++) {
            const f32x8 slope = f32x8_msub(images.middles[i], f32x8_splat(w_normal[axis]),
                                           f32x8_splat(culling->normals[i][axis]));
            images.halves[i] =
                f32x8_madd(f32x8_abs(slope), images.half_extents[axis], images.halves[i]);
        }
    }
    images.bounded =
        f32x8_lt(f32x8_splat(0), least_w) &
        f32x8_lt(f32x8_add(images.halves[0], images.halves[1]), f32x8_splat(culling->max_half));
    return images;
}

/* The cells that eight images cover on one axis of the grid, ends included. */
typedef struct fpki_cell_spans {
    f32x8 first, last;
} fpki_cell_spans;

FPKI_INLINE fpki_cell_spans fpki_cell_spans_make(const fpki_lasso_grid *grid, f32x8 middles,
                                                 f32x8 halves) {
    const f32x8 zero = f32x8_splat(0);
    const f32x8 last = f32x8_splat((float)grid->side - 1);
    return (fpki_cell_spans){
        f32x8_truncate(f32x8_min(f32x8_max(f32x8_sub(middles, halves), zero), last)),
        f32x8_truncate(f32x8_min(f32x8_max(f32x8_add(middles, halves), zero), last))};
}

/* Does what fpki_grid_overlap does, for eight rectangles. */
FPKI_INLINE fpki_classification fpki_classify_cell_spans(const fpki_lasso_grid *grid,
                                                         const fpki_cell_spans spans[2]) {
    const f32x8 one = f32x8_splat(1);
    const f32x8 stride = f32x8_splat((float)grid->side + 1);
    const f32x8 columns[2] = {spans[0].first, f32x8_add(spans[0].last, one)};
    const f32x8 rows[2] = {spans[1].first, f32x8_add(spans[1].last, one)};
    int32_t corners[4][FPKI_LANES];
    for (size_t i = 0; i < 4; i++) {
        f32x8_store_integers(corners[i], f32x8_madd(rows[i / 2], stride, columns[i % 2]));
    }
    const uint32_t *table = grid->sums;
    float sums[FPKI_LANES];
    for (size_t i = 0; i < FPKI_LANES; i++) {
        sums[i] = (float)(int32_t)(table[corners[3][i]] - table[corners[2][i]] -
                                   table[corners[1][i]] + table[corners[0][i]]);
    }
    const f32x8 all = f32x8_join(f32x4_set(sums[0], sums[1], sums[2], sums[3]),
                                 f32x4_set(sums[4], sums[5], sums[6], sums[7]));
    const f32x8 areas = f32x8_mul(f32x8_sub(columns[1], columns[0]), f32x8_sub(rows[1], rows[0]));
    return (fpki_classification){f32x8_lt(f32x8_splat(0), all),
                                 f32x8_eq(all, f32x8_mul(areas, f32x8_splat(FPKI_INSIDE)))};
}

/* Uses the grid, and the edges themselves for those of `lanes` that are narrower than a cell. */
FPKI_INLINE fpki_classification fpki_classify_by_grid(const fpki_lasso *lasso, vec2d center,
                                                      const fpki_aabb_images *images,
                                                      uint32_t lanes) {
    const fpki_lasso_grid *grid = &lasso->grid;
    const vec2d position = fpki_grid_position(grid, center);
    fpki_cell_spans spans[2];
    uint32_t narrow = 0;
    for (size_t axis = 0; axis < 2; axis++) {
        const f32x8 scale = f32x8_splat((float)(axis == 0 ? grid->scale.x : grid->scale.y));
        const f32x8 offset = f32x8_splat((float)(axis == 0 ? position.x : position.y));
        const f32x8 halves = f32x8_mul(images->halves[axis], scale);
        narrow |= f32x8_lt(halves, f32x8_splat(0.5F));
        spans[axis] =
            fpki_cell_spans_make(grid, f32x8_madd(images->middles[axis], scale, offset), halves);
    }
    fpki_classification classes = fpki_classify_cell_spans(grid, spans);
    for (lanes &= narrow & classes.touching & ~classes.inside; lanes != 0; lanes &= lanes - 1) {
        const uint32_t i = fpki_lowest_bit(lanes);
        const vec2d middle = {center.x + f32x8_lane(&images->middles[0], i),
                              center.y + f32x8_lane(&images->middles[1], i)};
        const vec2d half = {f32x8_lane(&images->halves[0], i), f32x8_lane(&images->halves[1], i)};
        const fpki_window window = {vec2d_sub(middle, half),
                                    {middle.x + half.x, middle.y + half.y}};
        const fpki_overlap overlap = fpki_lasso_overlap_window(lasso, &window);
        classes.touching ^= (uint32_t)(overlap == FPKI_OUTSIDE) << i;
        classes.inside |= (uint32_t)(overlap == FPKI_INSIDE) << i;
    }
    return classes;
}

/* Returns a lower bound on each image's distance from an edge, in pixels. `distances` are those of
 * the middles from its line. */
FPKI_INLINE f32x8 fpki_gaps_to_edge(const fpki_aabb_images *images, const fpki_nearby_edge *edge,
                                    f32x8 distances) {
    const vec3x8 half_extents = {images->half_extents[0], images->half_extents[1],
                                 images->half_extents[2]};
    const f32x8 reach =
        f32x8_add(vec3x8_dot(half_extents, vec3x8_splat(edge->slope)), images->error);
    f32x8 gaps = f32x8_sub(f32x8_abs(distances), reach);
    for (size_t i = 0; i < 2; i++) {
        const f32x8 apart = f32x8_abs(f32x8_sub(images->middles[i], f32x8_splat(edge->box[0][i])));
        gaps = f32x8_max(
            gaps, f32x8_sub(apart, f32x8_add(images->halves[i], f32x8_splat(edge->box[1][i]))));
    }
    return gaps;
}

/* An image that meets no edge is on the side of its middle, which is found by counting the edges
 * between that and the culling's centre. *depths is about how far each image reaches across the
 * outline from the side of its middle, and is negative if that side is the outside. */
FPKI_INLINE fpki_classification fpki_classify_by_edges(const fpki_lasso_culling *culling,
                                                       const fpki_aabb_images *images,
                                                       f32x8 *depths) {
    const f32x8 x = images->middles[0];
    const f32x8 y = images->middles[1];
    /* Each middle must be in the window, and clear of the lines that its side is decided by. */
    f32x8 clearance = f32x8_min(f32x8_min(x, f32x8_sub(f32x8_splat(culling->size[0]), x)),
                                f32x8_min(y, f32x8_sub(f32x8_splat(culling->size[1]), y)));
    f32x8 gaps = f32x8_splat(FLT_MAX);
    f32x8 outside = f32x8_splat(culling->is_center_inside ? 0.0F : -0.0F); /* in the sign bits */
    for (uint32_t i = 0; i < culling->edge_count; i++) {
        const fpki_nearby_edge *edge = &culling->edges[i];
        const f32x8 at_center = f32x8_splat(edge->line.z);
        const f32x8 distances = f32x8_madd(x, f32x8_splat(edge->line.x),
                                           f32x8_madd(y, f32x8_splat(edge->line.y), at_center));
        gaps = f32x8_min(gaps, fpki_gaps_to_edge(images, edge, distances));
        f32x8 sides[2];
        for (size_t end = 0; end < 2; end++) {
            sides[end] = f32x8_msub(x, f32x8_splat(edge->ends[end][1]),
                                    f32x8_mul(y, f32x8_splat(edge->ends[end][0])));
        }
        outside = f32x8_xor(
            outside, f32x8_and(f32x8_xor(sides[0], sides[1]), f32x8_xor(distances, at_center)));
        clearance = f32x8_min(clearance, f32x8_abs(distances));
    }
    const uint32_t clear = f32x8_lt(images->error, f32x8_min(gaps, clearance));
    *depths = f32x8_or(f32x8_sign(outside), f32x8_abs(gaps));
    return (fpki_classification){~(clear & f32x8_signs(outside)), clear & ~f32x8_signs(outside)};
}

/* Narrows a classification against the clip planes to one against the lasso. *depths is as in
 * fpki_classify_by_edges, and is set only if the culling has edges. */
FPKI_INLINE fpki_classification fpki_classify_by_lasso(const fpki_lasso *lasso,
                                                       const fpki_lasso_culling *culling,
                                                       const fpki_bvh_node *node,
                                                       fpki_classification classes, f32x8 *depths) {
    const fpki_aabb_images images = fpki_aabb_images_make(culling, node);
    const fpki_classification own = culling->has_edges
                                        ? fpki_classify_by_edges(culling, &images, depths)
                                        : fpki_classify_by_grid(lasso, culling->center, &images,
                                                                classes.touching & images.bounded);
    return (fpki_classification){classes.touching & (own.touching | ~images.bounded),
                                 classes.inside & own.inside & images.bounded};
}

#endif
