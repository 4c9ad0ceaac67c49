/* Culls the AABBs of a node against a tile's edges and depths. */
#ifndef FPK_SELECT_VISIBLE_CULLING_H
#define FPK_SELECT_VISIBLE_CULLING_H

#include "select/visible_tile.h"

/* The pixels from min to max, ends included, in each lane. */
typedef struct fpki_pixel_spans {
    f32x8 min, max;
} fpki_pixel_spans;

/* Returns the tile's pixel centres, on one axis, between two offsets from its middle. An end that
 * is a NaN is no bound. */
FPKI_INLINE fpki_pixel_spans fpki_tile_spans(const fpki_depth_tile *tile, size_t axis, f32x8 low,
                                             f32x8 high) {
    const f32x8 one = f32x8_splat(1);
    const f32x8 zero = f32x8_splat(0);
    const f32x8 size = f32x8_splat((float)tile->size[axis]);
    const f32x8 middle = f32x8_splat(FPKI_DEPTH_TILE_MIDDLE);
    const f32x8 from_end = f32x8_min(f32x8_sub(f32x8_sub(size, middle), low), size);
    const f32x8 from_start = f32x8_min(f32x8_add(f32x8_add(one, middle), high), size);
    return (fpki_pixel_spans){f32x8_sub(size, f32x8_truncate(f32x8_max(from_end, zero))),
                              f32x8_sub(f32x8_truncate(f32x8_max(from_start, zero)), one)};
}

typedef struct fpki_node_footprints {
    int32_t min[2][FPKI_BVH_WIDTH], max[2][FPKI_BVH_WIDTH];
    float depths[FPKI_BVH_WIDTH];
    uint32_t lanes; /* those that are not empty */
} fpki_node_footprints;

/* The projection is centred on the tile's middle. No line or point in the node has a larger depth
 * bias than `bias`. */
FPKI_INLINE void fpki_node_footprints_make(const fpki_depth_tile *tile,
                                           const fpki_depth_projection *projection,
                                           fpki_footprint_kind kind, float bias,
                                           const fpki_bvh_node *node,
                                           fpki_node_footprints *footprints) {
    const fpki_pixel_view *view = tile->view;
    const bool is_line = kind == FPKI_LINE_FOOTPRINT;
    const fpki_aabb_windows aabbs = fpki_aabb_windows_make(&projection->screen, node);
    const f32x8 reach =
        f32x8_splat(view->pixel_error + FPKI_FOOTPRINT_ROUNDING + (is_line ? 1.0F : 0.0F));
    footprints->lanes = ~aabbs.behind_eye;
    for (size_t axis = 0; axis < 2; axis++) {
        const fpki_pixel_spans spans = fpki_tile_spans(
            tile, axis, f32x8_sub(aabbs.min[axis], reach), f32x8_add(aabbs.max[axis], reach));
        footprints->lanes &= f32x8_le(spans.min, spans.max);
        f32x8_store_integers(footprints->min[axis], spans.min);
        f32x8_store_integers(footprints->max[axis], spans.max);
    }
    const f32x8 nearest =
        f32x8_min(f32x8_max(f32x8_mul(fpki_cull_plane_min(&projection->depth_cull_plane, node),
                                      f32x8_splat(projection->depth_unit)),
                            f32x8_splat(-FLT_MAX)),
                  f32x8_splat(FLT_MAX));
    const float scale = (1 - 0x1p-20F) * (is_line ? view->hiding_scale : 1);
    const float offset =
        (1 + 0x1p-20F) * (is_line ? view->hiding_offset + bias : view->depth_error);
    f32x8_store(footprints->depths,
                f32x8_max(f32x8_msub(nearest, f32x8_splat(scale), f32x8_splat(offset)),
                          f32x8_splat(-FLT_MAX)));
}

FPKI_INLINE fpki_footprint fpki_lane_footprint(const fpki_node_footprints *footprints,
                                               uint32_t lane) {
    return (fpki_footprint){{footprints->min[0][lane], footprints->min[1][lane]},
                            {footprints->max[0][lane], footprints->max[1][lane]},
                            footprints->depths[lane]};
}

typedef bool fpki_footprint_test(fpki_depth_tile *tile, const fpki_footprint *footprint,
                                 fpki_footprint_kind kind);

/* A node test: returns the lanes that have an open pixel, with their depths as the keys. */
FPKI_INLINE uint32_t fpki_tile_test_aabbs(fpki_depth_tile *tile,
                                          const fpki_depth_projection *projection,
                                          fpki_footprint_kind kind, float bias,
                                          const fpki_bvh_node *node, uint32_t lanes,
                                          float keys[FPKI_BVH_WIDTH],
                                          fpki_footprint_test *is_open) {
    fpki_node_footprints footprints;
    fpki_node_footprints_make(tile, projection, kind, bias, node, &footprints);
    memcpy(keys, footprints.depths, sizeof footprints.depths);
    uint32_t open = 0;
    for (lanes &= footprints.lanes; lanes != 0; lanes &= lanes - 1) {
        const fpki_footprint footprint = fpki_lane_footprint(&footprints, fpki_lowest_bit(lanes));
        open |= (uint32_t)is_open(tile, &footprint, kind) << fpki_lowest_bit(lanes);
    }
    return open;
}

#endif
