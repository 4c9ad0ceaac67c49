/* Plans the subtree of a cluster. A plan is an order of the primitives and two counts for each
 * node, so the number of nodes is known before any is allocated. */
#ifndef FPK_BVH_DYNAMIC_PLAN_H
#define FPK_BVH_DYNAMIC_PLAN_H

#include "bvh/prim_ref.h"
#include "core/isa.h"

/* Nodes are listed depth-first. A node's leaves are the next primitives, and its inner children are
 * the next subtrees. */
typedef struct fpki_planned_node {
    uint8_t leaf_count, inner_count;
} fpki_planned_node;

typedef struct fpki_plan {
    fpki_prim_ref *prims;     /* the planner reorders them */
    fpki_planned_node *nodes; /* with room for `count` */
    uint32_t count;           /* at least 1 */
    uint32_t max_depth;       /* in nodes, up to 9; a full tree of this depth must hold `count` */
    bool fills_nodes;         /* else the plan takes longer, and seeks only the least area */
    uint32_t node_count;      /* the planner sets it */
    bool is_started;          /* false before the first call of the planner */
} fpki_plan;

typedef struct fpki_plan_kernels {
    /* Returns the bytes of scratch memory for planning up to `count` primitives, a whole number of
     * cache lines. */
    size_t (*scratch_size)(uint32_t count);
    /* Returns false if the plan needs more than about `steps` steps of a few nanoseconds. A later
     * call with the same scratch memory, on any ISA, goes on from there. */
    bool (*plan)(fpki_plan *plan, void *scratch, int64_t steps);
    /* Makes one SAH split by a plane, as fpki_prim_range_split does. */
    uint32_t (*split)(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *split);
} fpki_plan_kernels;

extern const fpki_plan_kernels FPKI_EACH_ISA(fpki_plan_kernels);

FPKI_INLINE const fpki_plan_kernels *fpki_planner(void) {
    static const fpki_plan_kernels *const tables[] = {FPKI_EACH_ISA(&fpki_plan_kernels)};
    return tables[fpki_isa_index()];
}

#endif
