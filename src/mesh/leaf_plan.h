/* Decides whether some runs fit in one leaf, by finding the vertices that they share. */
#ifndef FPK_MESH_LEAF_PLAN_H
#define FPK_MESH_LEAF_PLAN_H

#include "bvh/prim_ref.h"
#include "mesh/leaf.h"

typedef struct fpki_leaf_planner {
    const fpki_mesh_source *source;
    /* Otherwise vertices are shared by position, so that a mesh with no indices, or with flat
     * shading, gains too. */
    bool shares_by_number;
    uint16_t *corner_indices; /* by primitive; the plan of each indexed leaf */
    bool is_soup;             /* look for no shared vertices: see fpki_source_is_soup */
} fpki_leaf_planner;

/* Estimates whether hardly any primitives have a vertex in common. The indices must be in range. */
bool fpki_source_is_soup(const fpki_mesh_source *whole);

/* An fpki_leaf_prefetch and an fpki_leaf_test, whose context is a planner. */
void fpki_prefetch_runs(const void *context, const fpki_prim_ref *runs, uint32_t count);
uint16_t fpki_plan_leaf(const void *context, const fpki_prim_ref *runs, uint32_t count);

FPKI_INLINE uint16_t fpki_plan_tag(uint32_t count, uint32_t vertex_count) {
    return (uint16_t)(vertex_count << 8 | count);
}

FPKI_INLINE fpki_leaf_size fpki_planned_size(uint16_t tag) {
    return (fpki_leaf_size){(uint8_t)tag, (uint8_t)(tag >> 8)};
}

/* These prefetch and get the contents of the leaf that starts at `runs`, given its tag. They read
 * only the runs' IDs. */
void fpki_prefetch_planned(const fpki_leaf_planner *planner, const fpki_prim_ref *runs,
                           uint16_t tag);
void fpki_planned_contents(const fpki_leaf_planner *planner, const fpki_prim_ref *runs,
                           uint16_t tag, fpki_leaf_contents *contents);

#endif
