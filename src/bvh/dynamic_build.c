/* Tasks plan the subtrees, the calling thread then allocates their nodes, and tasks fill them. */
#include "bvh/dynamic_build.h"

#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_insert.h"
#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_nodes.h"
#include "core/assert.h"
#include "core/atomic.h"
#include "core/jobs.h"
#include "core/memory.h"

enum {
    /* Filling the nodes of fewer clusters than this takes less time than waking a worker. */
    CLUSTERS_PER_FILL_TASK = 16,
    PREFETCH_DISTANCE = 24 /* in proxies */
};

typedef struct build_work {
    fpki_dynamic_bvh *bvh;
    fpki_cluster_build *builds;
    uint32_t count;
    fpki_atomic next_build;
    const fpki_plan_kernels *kernels;
    char *scratch;
    size_t scratch_size; /* of each task */
} build_work;

static void plan_builds(void *data, uint32_t task) {
    build_work *work = data;
    for (uint32_t i = 0; (i = fpki_atomic_add(&work->next_build, 1)) < work->count;) {
        (void)work->kernels->plan(&work->builds[i].plan, work->scratch + task * work->scratch_size,
                                  INT64_MAX);
    }
}

typedef struct node_writer {
    fpki_dynamic_bvh *bvh;
    uint32_t cluster;
    const fpki_prim_ref *next_prim;
    const fpki_planned_node *next_planned;
    uint32_t next_node;
    const fpki_prim_ref *prims_end;
    uint32_t layers; /* of the subtree that was written last */
} node_writer;

/* Links the first lanes of a node to the top cluster's members, which are cluster roots, and
 * returns their layers. */
static uint32_t link_roots(fpki_dynamic_bvh *bvh, uint32_t index, const fpki_prim_ref *prims,
                           uint32_t count) {
    uint32_t layers = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        const uint32_t root = prims[lane].id;
        if (root == FPKI_NONE) {
            fpki_clear_child(bvh, index * FPKI_BVH_WIDTH + lane);
            continue;
        }
        bvh->nodes[index].node.children[lane] = fpki_dynamic_node_ref(root);
        bvh->nodes[index].layers[lane] = fpki_layers_below(&bvh->nodes[root]);
        layers |= bvh->nodes[index].layers[lane];
        bvh->states[root].parent = index * FPKI_BVH_WIDTH + lane;
    }
    return layers;
}

/* Returns the proxies' layers. Reading them back from the node would wait for its stores. */
FPKI_INLINE uint32_t link_proxies(fpki_dynamic_bvh *bvh, uint32_t index, const fpki_prim_ref *prims,
                                  uint32_t count) {
    fpki_layered_node *node = &bvh->nodes[index];
    fpki_location *locations = bvh->locations;
    uint32_t ids[FPKI_BVH_WIDTH];
    for (uint32_t lane = 0; lane < count; lane++) {
        ids[lane] = prims[lane].id;
    }
    uint32_t layers = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        layers |= 1U << fpki_proxy_layer(ids[lane]);
        node->node.children[lane] = FPKI_LEAF_BIT | ids[lane];
        node->layers[lane] = 1U << fpki_proxy_layer(ids[lane]);
        locations[fpki_proxy_slot(ids[lane])] = index * FPKI_BVH_WIDTH + lane;
    }
    return layers;
}

FPKI_INLINE uint32_t link_members(const node_writer *writer, uint32_t index,
                                  const fpki_prim_ref *prims, uint32_t count) {
    fpki_dynamic_bvh *bvh = writer->bvh;
    if (writer->cluster == FPKI_TOP_CLUSTER) {
        return link_roots(bvh, index, prims, count);
    }
    /* A cluster's proxies have slots all over the scene, so each location is a cache miss. */
    if (writer->prims_end - prims >= PREFETCH_DISTANCE + FPKI_BVH_WIDTH) {
        for (size_t i = PREFETCH_DISTANCE; i < PREFETCH_DISTANCE + FPKI_BVH_WIDTH; i++) {
            fpki_prefetch(&bvh->locations[fpki_proxy_slot(prims[i].id)]);
        }
    }
    /* A constant count unrolls the loops. */
    return count == FPKI_BVH_WIDTH ? link_proxies(bvh, index, prims, FPKI_BVH_WIDTH)
                                   : link_proxies(bvh, index, prims, count);
}

/* Writes the next planned subtree from the node at `index` down, and returns its AABB. */
static fpki_aabb write_subtree(node_writer *writer, uint32_t index) {
    fpki_dynamic_bvh *bvh = writer->bvh;
    fpki_layered_node *node = &bvh->nodes[index];
    const fpki_planned_node planned = *writer->next_planned++;
    fpki_aabb children[FPKI_BVH_WIDTH];
    uint32_t lane = 0;
    const fpki_prim_ref *prims = writer->next_prim;
    for (; lane < planned.leaf_count; lane++) {
        children[lane] = f32x8_load(&prims[lane]);
    }
    writer->next_prim += lane;
    uint32_t layers = link_members(writer, index, prims, lane);
    for (uint32_t i = 0; i < planned.inner_count; i++, lane++) {
        const uint32_t child = writer->next_node;
        writer->next_node =
            bvh->states[child].parent; /* chains the nodes that are not yet filled */
        if (writer->next_node != FPKI_NONE) {
            fpki_prefetch_bytes(&bvh->nodes[writer->next_node], sizeof(fpki_layered_node));
        }
        bvh->states[child] = (fpki_node_state){.parent = index * FPKI_BVH_WIDTH + lane,
                                               .cluster = writer->cluster,
                                               .tags = bvh->common_tags};
        children[lane] = write_subtree(writer, child);
        node->node.children[lane] = fpki_dynamic_node_ref(child);
        node->layers[lane] = writer->layers;
        layers |= writer->layers;
    }
    for (; lane < FPKI_BVH_WIDTH; lane++) {
        children[lane] = fpki_aabb_empty();
        node->node.children[lane] = FPKI_EMPTY_REF;
        node->layers[lane] = 0;
    }
    const fpki_aabb bounds = fpki_set_child_aabbs(&node->node, children);
    bvh->states[index].built_extent_sum = fpki_aabb_extent_sum(bounds);
    writer->layers = layers;
    return bounds;
}

static void fill_nodes(void *data, uint32_t begin, uint32_t end) {
    const build_work *work = data;
    for (uint32_t i = begin; i < end; i++) {
        const fpki_cluster_build *build = &work->builds[i];
        fpki_cluster *cluster = &work->bvh->clusters[build->cluster];
        node_writer writer = {work->bvh,
                              build->cluster,
                              build->plan.prims,
                              build->plan.nodes,
                              build->first_node,
                              build->plan.prims + build->plan.count,
                              0};
        fpki_cluster_set_built_bounds(cluster, write_subtree(&writer, cluster->root));
    }
}

/* The roots are taken first, so that those of a full rebuild lie together. */
static void take_nodes(fpki_dynamic_bvh *bvh, fpki_cluster_build *builds, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fpki_cluster *cluster = &bvh->clusters[builds[i].cluster];
        FPKI_ASSERT(cluster->count == 0);
        builds[i].has_new_root = cluster->root == FPKI_NONE;
        if (builds[i].has_new_root) {
            cluster->root = fpki_node_allocate(bvh, builds[i].cluster);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        builds[i].first_node =
            fpki_node_allocate_chain(bvh, builds[i].cluster, builds[i].plan.node_count - 1);
    }
}

static void attach(fpki_dynamic_bvh *bvh, const fpki_cluster_build *build) {
    fpki_cluster *cluster = &bvh->clusters[build->cluster];
    fpki_mark_dirty(bvh, cluster->root);
    cluster->count = build->plan.count;
    bvh->count += build->plan.count;
    if (build->has_new_root) {
        fpki_insert_cluster_root(bvh, cluster->root, f32x8_load(&cluster->built_bounds));
    }
}

static bool plan_and_write(build_work *work, uint32_t task_count) {
    fpki_dynamic_bvh *bvh = work->bvh;
    fpki_planned_node *planned = (void *)(work->scratch + task_count * work->scratch_size);
    for (uint32_t i = 0; i < work->count; i++) {
        fpki_plan *plan = &work->builds[i].plan;
        plan->max_depth = FPKI_CLUSTER_DEPTH - 1; /* one level is left free for insertions */
        plan->fills_nodes = true;
        plan->nodes = planned;
        planned += plan->count;
    }
    fpki_for_each(&bvh->jobs, task_count, plan_builds, work);
    size_t needed = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        needed += work->builds[i].plan.node_count + 1; /* the top cluster may take one */
    }
    if (!fpki_reserve_nodes(bvh, needed)) {
        return false;
    }
    take_nodes(bvh, work->builds, work->count);
    fpki_for_ranges(&bvh->jobs, work->count, CLUSTERS_PER_FILL_TASK, fill_nodes, work);
    for (uint32_t i = 0; i < work->count; i++) {
        attach(bvh, &work->builds[i]);
    }
    return true;
}

bool fpki_build_clusters(fpki_dynamic_bvh *bvh, fpki_cluster_build *builds, uint32_t count) {
    uint32_t largest = 0;
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        largest = builds[i].plan.count > largest ? builds[i].plan.count : largest;
        total += builds[i].plan.count;
    }
    build_work work = {.bvh = bvh, .builds = builds, .count = count, .kernels = fpki_planner()};
    work.scratch_size = work.kernels->scratch_size(largest);
    const uint32_t task_count = fpki_worker_count(&bvh->jobs, count);
    const size_t size = task_count * work.scratch_size + total * sizeof(fpki_planned_node);
    work.scratch = fpki_allocate(&bvh->allocator, size, 1);
    const bool built = work.scratch != NULL && plan_and_write(&work, task_count);
    fpki_release(&bvh->allocator, work.scratch, size, 1);
    return built;
}

void fpki_write_top(fpki_dynamic_bvh *bvh, const fpki_plan *plan) {
    fpki_cluster_build build = {.plan = *plan, .cluster = FPKI_TOP_CLUSTER};
    fpki_cluster_dissolve(bvh, FPKI_TOP_CLUSTER);
    take_nodes(bvh, &build, 1);
    fpki_mark_dirty(bvh, bvh->clusters[FPKI_TOP_CLUSTER].root);
    fill_nodes(&(build_work){.bvh = bvh, .builds = &build}, 0, 1);
}
