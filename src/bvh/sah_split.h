/* Parts a span of items in two, where the surface area heuristic says (binned: Wald 2007). */
#ifndef FPK_BVH_SAH_SPLIT_H
#define FPK_BVH_SAH_SPLIT_H

#include "raycast/kernels.h"

#define fpki_prim_range_init FPKI_PER_ISA(prim_range_init)
#define fpki_prim_range_split FPKI_PER_ISA(prim_range_split)

typedef struct fpki_prim_range {
    fpki_aabb bounds; /* its first spare lane is the largest item's size */
    f32x8 keys;       /* their minima negated, then their maxima */
    fpki_prim_ref *prims;
    uint32_t count;
} fpki_prim_range;

void fpki_prim_range_init(fpki_prim_range *range, fpki_prim_ref *prims, uint32_t count);

/* As fpki_split_prims. Items that no cut can part are halved. */
uint32_t fpki_prim_range_split(const fpki_prim_range *range, fpki_sah_split *split);

#endif
