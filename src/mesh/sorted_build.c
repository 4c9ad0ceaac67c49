#include "mesh/sorted_build.h"

#include "bvh/morton_sort.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "mesh/build.h"
#include "mesh/lanes.h"
#include "mesh/regroup.h"

enum { NODES_PER_JOB = 64 };

typedef struct lowest_nodes {
    const fpki_sorted_leaves *leaves;
    fpki_wide_node *nodes;
    fpki_prim_ref *prims; /* one for each node; until it is written, the ID is its first leaf */
} lowest_nodes;

static uint32_t node_length(const fpki_sorted_leaves *leaves, uint32_t first) {
    return fpki_morton_cell_length(leaves->depths + first, FPKI_WIDE_BVH_WIDTH,
                                   leaves->count - first);
}

/* Returns the number of lowest nodes. `prims` is NULL to count them only. */
static uint32_t divide_into_nodes(const fpki_sorted_leaves *leaves, fpki_prim_ref *prims) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < leaves->count; first += node_length(leaves, first), count++) {
        if (prims != NULL) {
            prims[count].id = first;
        }
    }
    return count;
}

static void write_lowest_nodes(void *data, uint32_t begin, uint32_t end) {
    const lowest_nodes *work = data;
    for (uint32_t index = begin; index < end; index++) {
        fpki_wide_node *node = &work->nodes[index];
        fpki_wide_node_clear(node);
        const uint32_t first = work->prims[index].id;
        for (uint32_t lane = 0, count = node_length(work->leaves, first); lane < count; lane++) {
            work->leaves->write(work->leaves->context, first + lane, node, lane);
        }
        fpki_prim_ref_set(&work->prims[index], fpki_wide_node_aabb(node), index);
    }
}

/* Gives `lower` a new node array: the upper nodes, and then its own. Returns false if memory ran
 * out, or if the BVH would be too large. */
static bool prepend_nodes(const fpk_mesh *mesh, const fpki_mesh_storage *upper,
                          fpki_mesh_storage *lower) {
    const uint32_t count = upper->node_count + lower->node_count;
    const bool fits = count <= FPKI_LEAF_BIT / FPKI_WIDE_NODE_UNITS;
    fpki_wide_node *nodes = fits ? fpki_allocate(&mesh->allocator, count, sizeof *nodes) : NULL;
    if (nodes == NULL) {
        return false;
    }
    memcpy(nodes + upper->node_count, lower->nodes, lower->node_count * sizeof *nodes);
    for (uint32_t index = upper->node_count; index-- > 0;) {
        fpki_wide_node *node = &nodes[index];
        *node = upper->nodes[index];
        for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fpki_lowest_bit(lanes);
            const uint32_t child = upper->node_count + (fpki_lane_ref(node, lane) & ~FPKI_LEAF_BIT);
            fpki_set_lane_ref(node, lane, child * FPKI_WIDE_NODE_UNITS);
        }
        fpki_refit_node_lanes(nodes, index, fpki_node_lanes(node));
    }
    fpki_release(&mesh->allocator, lower->nodes, lower->node_count, sizeof *nodes);
    lower->nodes = nodes;
    lower->node_count = count;
    return true;
}

bool fpki_build_over_sorted(const fpk_mesh *mesh, const fpki_sorted_leaves *leaves,
                            fpki_mesh_storage *storage) {
    const uint32_t count = divide_into_nodes(leaves, NULL);
    storage->node_count = count;
    storage->nodes = fpki_allocate(&mesh->allocator, count, sizeof *storage->nodes);
    fpki_prim_ref *prims =
        storage->nodes != NULL ? fpki_allocate(&mesh->allocator, count, sizeof *prims) : NULL;
    if (prims == NULL) {
        return false;
    }
    (void)divide_into_nodes(leaves, prims);
    fpki_for_ranges(&mesh->jobs, count, NODES_PER_JOB, write_lowest_nodes,
                    &(lowest_nodes){leaves, storage->nodes, prims});
    fpki_mesh_storage upper = {0};
    const bool succeeds = count == 1 || (fpki_build_upper_nodes(mesh, prims, count, 1, &upper) &&
                                         prepend_nodes(mesh, &upper, storage));
    fpki_mesh_storage_release(mesh, &upper);
    fpki_release(&mesh->allocator, prims, count, sizeof *prims);
    return succeeds;
}
