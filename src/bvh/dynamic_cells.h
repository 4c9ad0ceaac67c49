/* The k-d tree of cells that assigns each proxy of a dynamic BVH to a cluster. The functions that
 * allocate return false if memory ran out; the cells are then coarser than wanted, but valid. */
#ifndef FPK_BVH_DYNAMIC_CELLS_H
#define FPK_BVH_DYNAMIC_CELLS_H

#include "bvh/dynamic_data.h"

/* Returns the leaf cell that the proxy belongs in. */
uint32_t fpki_cell_of(const fpki_dynamic_bvh *bvh, const fpki_prim_ref *proxy);

FPKI_INLINE bool fpki_cell_contains(const fpki_cell *cell, const fpki_prim_ref *proxy) {
    const f32x4 keys = fpki_prim_ref_keys(proxy);
    return (f32x4_le(f32x4_load(cell->min_keys), keys) &
            f32x4_le(keys, f32x4_load(cell->max_keys))) == 0xF;
}

/* Gets the cell's cluster, and creates it if there is none. */
bool fpki_cell_cluster(fpki_dynamic_bvh *bvh, uint32_t cell, uint32_t *cluster);

/* Chooses the split of a cell that is `depth` splits into a division. Moves the proxies that go
 * left to the front, and returns their number. */
uint32_t fpki_cell_partition(uint32_t cell, uint32_t depth, fpki_prim_ref *proxies, uint32_t count,
                             fpki_sah_split *split);

/* Splits a leaf cell and returns its left child, which inherits the cluster. The two new cells must
 * have been reserved. */
uint32_t fpki_cell_split(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_sah_split split);

typedef struct fpki_cell_division {
    uint32_t max_count; /* of proxies in a leaf cell */
    /* Receives each leaf cell that has proxies, in array order. It may be NULL. */
    bool (*on_leaf_cell)(void *context, uint32_t cell, fpki_prim_ref *proxies, uint32_t count);
    void *context;
} fpki_cell_division;

/* Splits a leaf cell recursively by the SAH, and reorders the proxies to match. */
bool fpki_cell_divide(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_prim_ref *proxies, uint32_t count,
                      const fpki_cell_division *division);

/* Retires every cluster, and leaves one cell for all of space. */
bool fpki_cells_reset(fpki_dynamic_bvh *bvh);

#endif
