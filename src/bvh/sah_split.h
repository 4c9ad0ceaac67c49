/* Parts a span of items in two, where the surface area heuristic says (binned: Wald 2007). */
#ifndef FPK_BVH_SAH_SPLIT_H
#define FPK_BVH_SAH_SPLIT_H

#include "raycast/kernels.h"

#define fpki_span_measure FPKI_PER_ISA(span_measure)
#define fpki_span_cut FPKI_PER_ISA(span_cut)

typedef struct fpki_span {
    fpki_bounds bounds; /* its first spare lane is the largest item's size */
    f32x8 keys;         /* their minima negated, then their maxima */
    fpki_item *items;
    uint32_t count;
} fpki_span;

void fpki_span_measure(fpki_span *span, fpki_item *items, uint32_t count);

/* As fpki_cut_items. Items that no cut can part are halved. */
uint32_t fpki_span_cut(const fpki_span *span, fpki_cut *cut);

#endif
