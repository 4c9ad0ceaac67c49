/* Splits a few hundred primitives in two by sweeping the surface area heuristic (SAH) over every
 * position along an axis. The SAH can count nodes and not primitives, and then prefers the splits
 * that leave full nodes. */
#ifndef FPK_BVH_SWEEP_SPLIT_H
#define FPK_BVH_SWEEP_SPLIT_H

#include "bvh/prim_ref.h"
#include "core/isa.h"

#define fpki_sweep_split FPKI_PER_ISA(fpki_sweep_split)

/* A sweep works in whole vectors, so each of its arrays needs this many entries before and after
 * those in use. */
enum { FPKI_SWEEP_PADDING = FPKI_LANES };
enum { FPKI_SWEEP_BUCKETS = 256 };

typedef struct fpki_sweep_range {
    fpki_aabb bounds; /* its first spare lane holds the size of the largest primitive */
    fpki_prim_ref *prims;
    fpki_prim_ref *spare; /* as long as `prims`; each sort swaps the two */
    uint32_t count;
} fpki_sweep_range;

typedef struct fpki_sweeper {
    /* If this is false, the SAH counts primitives, and every axis is tried. */
    bool fills_nodes;
    /* These arrays have an entry for each primitive of a range. */
    float *left_costs, *right_costs;
    uint32_t *buckets, *ranks;
    uint32_t *bucket_sizes; /* FPKI_SWEEP_BUCKETS zeros */
} fpki_sweeper;

/* Returns a factor that keeps the areas inside `bounds` within a float's range. */
FPKI_INLINE float fpki_area_scale(fpki_aabb bounds) {
    return 1.0F / (f32x4_x(f32x4_max3(fpki_aabb_extents(bounds))) + 0x1p-120F);
}

/* Scaled sides are lengthened by this much, which ranks the AABBs that have no area. */
#define FPKI_AREA_THICKNESS 0x1p-20F

/* Returns half the surface area of an AABB whose sides are multiplied by `scale`. */
FPKI_INLINE float fpki_scaled_area(fpki_aabb bounds, float scale) {
    const f32x4 sides = f32x4_add(f32x4_mul(fpki_aabb_extents(bounds), f32x4_splat(scale)),
                                  f32x4_splat(FPKI_AREA_THICKNESS));
    return f32x4_sum3(fpki_face_areas(sides));
}

/* Sorts two or more primitives, and returns how many of them go left. Neither side gets more than
 * `max_side`, which must be at least half of them. */
uint32_t fpki_sweep_split(fpki_sweep_range *range, uint32_t max_side, const fpki_sweeper *sweeper);

#endif
