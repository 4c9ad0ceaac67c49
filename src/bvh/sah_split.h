/* Splits a range of primitives in two by the binned surface area heuristic, or SAH (Wald 2007). */
#ifndef FPK_BVH_SAH_SPLIT_H
#define FPK_BVH_SAH_SPLIT_H

#include "bvh/prim_ref.h"
#include "core/isa.h"

#define fpki_prim_range_init FPKI_PER_ISA(fpki_prim_range_init)
#define fpki_prim_range_split FPKI_PER_ISA(fpki_prim_range_split)
#define fpki_prim_range_split_at_median FPKI_PER_ISA(fpki_prim_range_split_at_median)

typedef struct fpki_prim_range {
    fpki_aabb bounds; /* its first spare lane holds the size of the largest primitive */
    fpki_prim_ref *prims;
    uint32_t count;
} fpki_prim_range;

void fpki_prim_range_init(fpki_prim_range *range, fpki_prim_ref *prims, uint32_t count);

/* Partitions two or more primitives in place, and returns how many go left. If no split separates
 * them, it sets the axis to FPKI_AXIS_NONE and returns half their number. */
uint32_t fpki_prim_range_split(const fpki_prim_range *range, fpki_sah_split *split);

/* Partitions them about their median on an axis, and returns half their number. */
uint32_t fpki_prim_range_split_at_median(const fpki_prim_range *range, fpki_split_axis axis);

#endif
