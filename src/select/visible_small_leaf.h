/* Draws a leaf that visible_leaf.h has projected, and that fits a block of pixels. Its triangles
 * are mostly under a pixel, so each open pixel is tested against all of them at once. It keeps the
 * promise of visible_raster.h. */
#ifndef FPK_SELECT_VISIBLE_SMALL_LEAF_H
#define FPK_SELECT_VISIBLE_SMALL_LEAF_H

#include "select/visible_leaf.h"
#include "select/visible_triangles.h"

/* Eight triangles' edge functions, x_slope * x + y_slope * y + offset, in the block's pixels. They
 * are lowered by their errors, so all three are positive only where a ray certainly hits. A lane
 * with no triangle has one that is negative everywhere. */
typedef struct fpki_block_edges {
    f32x8 x_slopes[3], y_slopes[3], offsets[3];
} fpki_block_edges;

FPKI_INLINE fpki_block_edges fpki_block_edges_make(const fpki_projected_leaf *projected,
                                                   uint32_t first, float facing) {
    const fpki_leaf leaf = projected->leaf;
    const int32_t *corner = projected->footprint.min;
    f32x8 x[3];
    f32x8 y[3];
    for (size_t i = 0; i < 3; i++) {
        x[i] = f32x8_sub(fpki_projected_corners(projected->x, leaf, first, i),
                         f32x8_splat((float)(corner[0] - FPKI_DEPTH_TILE_MIDDLE)));
        y[i] = f32x8_sub(fpki_projected_corners(projected->y, leaf, first, i),
                         f32x8_splat((float)(corner[1] - FPKI_DEPTH_TILE_MIDDLE)));
    }
    const f32x8 sign = f32x8_sign(facing != 0 ? f32x8_splat(facing) : fpki_doubled_areas(x, y));
    const f32x8 error = f32x8_splat(projected->error);
    const f32x8 extent =
        f32x8_add(f32x8_sub(f32x8_max3(x[0], x[1], x[2]), f32x8_min3(x[0], x[1], x[2])),
                  f32x8_sub(f32x8_max3(y[0], y[1], y[2]), f32x8_min3(y[0], y[1], y[2])));
    const f32x8 margin = f32x8_mul(f32x8_madd(error, f32x8_splat(8), extent), error);
    fpki_block_edges edges;
    for (size_t i = 0; i < 3; i++) {
        edges.x_slopes[i] = f32x8_xor(f32x8_sub(y[i], y[(i + 1) % 3]), sign);
        edges.y_slopes[i] = f32x8_xor(f32x8_sub(x[(i + 1) % 3], x[i]), sign);
        edges.offsets[i] = f32x8_negate(
            f32x8_madd(edges.x_slopes[i], x[i], f32x8_madd(edges.y_slopes[i], y[i], margin)));
    }
    edges.offsets[2] =
        f32x8_select(fpki_lanes_below(leaf.count, first), edges.offsets[2], f32x8_splat(-FLT_MAX));
    return edges;
}

FPKI_INLINE f32x8 fpki_least_edge_function(const fpki_block_edges *edges, f32x8 x, f32x8 y) {
    f32x8 sides[3];
    for (size_t i = 0; i < 3; i++) {
        sides[i] =
            f32x8_madd(edges->x_slopes[i], x, f32x8_madd(edges->y_slopes[i], y, edges->offsets[i]));
    }
    return f32x8_min3(sides[0], sides[1], sides[2]);
}

/* Sets the sloped depth of each triangle, and INFINITY after the last. */
FPKI_INLINE void fpki_leaf_sloped_depths(const fpki_projected_leaf *projected, bool perspective,
                                         float depths[2 * FPKI_LANES + 1]) {
    for (uint32_t first = 0; first < projected->leaf.count; first += FPKI_LANES) {
        const fpki_screen_triangles triangles =
            fpki_projected_triangles(projected, first, perspective);
        f32x8_store(depths + first, fpki_farthest_sloped_depths(&triangles, perspective));
    }
    depths[2 * FPKI_LANES] = INFINITY;
}

/* Gives each covered pixel of `open`, which is not 0, the depth of the leaf's farthest vertex, or
 * else its entry in `sloped_depths`. `facing` is as in fpki_triangle_edges_make. Returns whether
 * any of the pixels may be covered. That takes a wider margin, since a sliver's area may have the
 * wrong sign. */
FPKI_INLINE bool fpki_draw_leaf_pixels(fpki_depth_tile *tile, const fpki_projected_leaf *projected,
                                       float facing, uint64_t open, const float *sloped_depths) {
    static const float numbers[FPKI_CELL_SIDE] = {0, 1, 2, 3, 4, 5, 6, 7};
    const fpki_block_edges low = fpki_block_edges_make(projected, 0, facing);
    const fpki_block_edges high = fpki_block_edges_make(projected, FPKI_LANES, facing);
    const f32x8 zero = f32x8_splat(0);
    const float depths[2] = {INFINITY, projected->farthest}; /* a table spares a branch */
    const fpki_tile_pixel corner = {projected->footprint.min[0], projected->footprint.min[1]};
    f32x8 greatest = f32x8_splat(-INFINITY);
    for (; open != 0; open &= open - 1) {
        const fpki_tile_pixel pixel =
            fpki_cell_pixel((fpki_tile_pixel){0, 0}, fpki_lowest_bit(open));
        const f32x8 x = f32x8_splat(numbers[pixel.x]);
        const f32x8 y = f32x8_splat(numbers[pixel.y]);
        const f32x8 in_low = fpki_least_edge_function(&low, x, y);
        const f32x8 in_high = fpki_least_edge_function(&high, x, y);
        const f32x8 inside = f32x8_max(in_low, in_high);
        greatest = f32x8_max(inside, greatest);
        const float depth =
            sloped_depths == NULL
                ? depths[f32x8_lt(zero, inside) != 0]
                : sloped_depths[fpki_lowest_bit(f32x8_lt(zero, in_low) |
                                                f32x8_lt(zero, in_high) << FPKI_LANES |
                                                1U << 2 * FPKI_LANES)];
        float *stored = &tile->depths[corner.y + pixel.y][corner.x + pixel.x];
        *stored = depth < *stored ? depth : *stored;
    }
    const float margin = 9 * (projected->extent + 8 * projected->error) * projected->error;
    return f32x8_le(f32x8_splat(-margin), greatest) != 0;
}

FPKI_INLINE bool fpki_draw_small_leaf(fpki_depth_tile *tile, const fpki_projected_leaf *projected,
                                      float facing, uint64_t open) {
    if (!tile->has_sloped_depths) {
        return fpki_draw_leaf_pixels(tile, projected, facing, open, NULL);
    }
    float sloped_depths[2 * FPKI_LANES + 1];
    fpki_leaf_sloped_depths(projected, tile->view->context->frame.perspective, sloped_depths);
    return fpki_draw_leaf_pixels(tile, projected, facing, open, sloped_depths);
}

#endif
