#include "bvh/dynamic_insert.h"

#include "bvh/dynamic_nodes.h"
#include "core/assert.h"

typedef struct lane_choice {
    uint32_t cheapest; /* the lane whose AABB grows least */
    uint32_t empty;    /* FPKI_NONE if the node is full */
    bool fits;         /* the cheapest lane's extent sum grows by half at most */
} lane_choice;

static lane_choice choose_lane(const fpki_bvh_node *node, fpki_aabb bounds) {
    const fpk_box box = fpki_aabb_to_box(bounds);
    const float mins[3] = {box.min.x, box.min.y, box.min.z};
    const float maxes[3] = {box.max.x, box.max.y, box.max.z};
    f32x8 sums = f32x8_splat(0);
    f32x8 grown_sums = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 min = f32x8_load(node->planes[axis][0]);
        const f32x8 max = f32x8_load(node->planes[axis][1]);
        sums = f32x8_add(sums, f32x8_sub(max, min));
        grown_sums = f32x8_add(grown_sums, f32x8_sub(f32x8_max(max, f32x8_splat(maxes[axis])),
                                                     f32x8_min(min, f32x8_splat(mins[axis]))));
    }
    /* The factor 0.9 favours the smaller of two AABBs that grow equally. An empty lane's cost is
     * infinite. */
    float costs[FPKI_BVH_WIDTH];
    f32x8_store(costs, f32x8_sub(grown_sums, f32x8_mul(sums, f32x8_splat(0.9F))));
    lane_choice best = {0, FPKI_NONE, false};
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        best.cheapest = costs[lane] < costs[best.cheapest] ? lane : best.cheapest;
        best.empty = node->children[lane] == FPKI_EMPTY_REF ? lane : best.empty;
    }
    best.fits =
        (f32x8_le(grown_sums, f32x8_mul(sums, f32x8_splat(1.5F))) >> best.cheapest & 1) != 0;
    return best;
}

/* Returns the cluster's node in that lane. If the lane holds a member instead, a new node takes its
 * place, and gets that member as its first child. */
static uint32_t node_in_lane(fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t parent,
                             uint32_t lane) {
    const fpki_node_ref child = bvh->nodes[parent].node.children[lane];
    if (fpki_is_cluster_node(bvh, cluster, child)) {
        return fpki_dynamic_node_index(child);
    }
    const fpki_aabb bounds = fpki_child_aabb(&bvh->nodes[parent].node, lane);
    const uint32_t node = fpki_node_allocate(bvh, cluster);
    if (cluster != FPKI_TOP_CLUSTER) {
        bvh->clusters[cluster].degradation += FPKI_DEGRADATION_PER_NODE;
    }
    fpki_set_child(bvh, node * FPKI_BVH_WIDTH, child, bounds);
    fpki_set_child(bvh, parent * FPKI_BVH_WIDTH + lane, fpki_dynamic_node_ref(node), bounds);
    return node;
}

/* Returns the size from which the growth of a new node with two members is measured. Such a node is
 * far smaller than those of a build, so its own size would make a harmless move look severe. */
static float extent_sum_of_pair(const fpki_node_state *parent, fpki_aabb bounds) {
    const float sum = fpki_aabb_extent_sum(bounds);
    const float usual = 0.5F * parent->built_extent_sum;
    return usual < sum ? sum : usual < 4 * sum ? usual : 4 * sum;
}

/* Descends by least growth to an empty lane, or returns FPKI_NO_LOCATION at the depth limit. It
 * widens the AABBs on its way, so that the next insertion sees this one before any refit. */
static fpki_location find_best_lane(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_aabb bounds,
                                    uint32_t max_depth) {
    uint32_t index = bvh->clusters[cluster].root;
    for (uint32_t depth = 1;; depth++) {
        fpki_bvh_node *node = &bvh->nodes[index].node;
        const lane_choice lanes = choose_lane(node, bounds);
        const bool is_inner = fpki_is_cluster_node(bvh, cluster, node->children[lanes.cheapest]);
        if (lanes.empty != FPKI_NONE && !(is_inner && lanes.fits)) {
            return index * FPKI_BVH_WIDTH + lanes.empty;
        }
        if (!is_inner && depth == max_depth) {
            fpki_mark_dirty(bvh, index); /* the refit undoes the widening */
            return FPKI_NO_LOCATION;
        }
        const fpki_aabb widened = f32x8_max(fpki_child_aabb(node, lanes.cheapest), bounds);
        const uint32_t child = node_in_lane(bvh, cluster, index, lanes.cheapest);
        if (!is_inner) {
            bvh->states[child].built_extent_sum = extent_sum_of_pair(&bvh->states[index], widened);
        }
        fpki_set_child_aabb(node, lanes.cheapest, widened);
        index = child;
    }
}

/* Returns the first empty lane in depth-first order, adding a node if need be. It fails only in a
 * subtree that is full to the depth limit. */
static fpki_location find_any_lane(fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t index,
                                   uint32_t depth_left) {
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (bvh->nodes[index].node.children[lane] == FPKI_EMPTY_REF) {
            return index * FPKI_BVH_WIDTH + lane;
        }
    }
    fpki_location found = FPKI_NO_LOCATION;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH && depth_left > 1 && found == FPKI_NO_LOCATION;
         lane++) {
        found =
            find_any_lane(bvh, cluster, node_in_lane(bvh, cluster, index, lane), depth_left - 1);
    }
    return found;
}

void fpki_insert_cluster_root(fpki_dynamic_bvh *bvh, uint32_t root, fpki_aabb bounds) {
    fpki_cluster *top = &bvh->clusters[FPKI_TOP_CLUSTER];
    if (bvh->top_is_incomplete) {
        return;
    }
    if (top->root == FPKI_NONE) {
        top->root = fpki_node_allocate(bvh, FPKI_TOP_CLUSTER);
        top->degradation = 0;
    }
    fpki_location location = find_best_lane(bvh, FPKI_TOP_CLUSTER, bounds, FPKI_TOP_DEPTH);
    if (location == FPKI_NO_LOCATION) {
        location = find_any_lane(bvh, FPKI_TOP_CLUSTER, top->root, FPKI_TOP_DEPTH);
        top->degradation = INFINITY; /* the commit then starts its rebuild */
    }
    fpki_set_child(bvh, location, fpki_dynamic_node_ref(root), bounds);
    top->degradation += FPKI_DEGRADATION_PER_NODE;
}

/* Gives an empty cluster a root. */
static void ensure_root(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_aabb bounds) {
    FPKI_ASSERT(cluster != FPKI_TOP_CLUSTER);
    fpki_cluster *self = &bvh->clusters[cluster];
    if (self->root == FPKI_NONE) {
        self->root = fpki_node_allocate(bvh, cluster);
        self->degradation = 0;
        fpki_mark_dirty(bvh, self->root);
        fpki_insert_cluster_root(bvh, self->root, bounds);
    }
}

static void store_proxy(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_location location,
                        const fpki_prim_ref *proxy) {
    fpki_cluster *self = &bvh->clusters[cluster];
    const fpki_aabb bounds = f32x8_load(proxy);
    fpki_set_child(bvh, location, FPKI_LEAF_BIT | proxy->id, bounds);
    fpki_cluster_set_built_bounds(
        self, self->count == 0 ? bounds : f32x8_max(f32x8_load(&self->built_bounds), bounds));
    self->degradation +=
        FPKI_DEGRADATION_PER_EDIT - FPKI_DEGRADATION_PER_NODE * FPKI_NODES_PER_PROXY;
    self->count++;
    bvh->count++;
}

bool fpki_insert_proxy(fpki_dynamic_bvh *bvh, uint32_t cluster, const fpki_prim_ref *proxy) {
    ensure_root(bvh, cluster, f32x8_load(proxy));
    const fpki_location location =
        find_best_lane(bvh, cluster, f32x8_load(proxy), FPKI_CLUSTER_DEPTH);
    if (location != FPKI_NO_LOCATION) {
        store_proxy(bvh, cluster, location, proxy);
    }
    return location != FPKI_NO_LOCATION;
}

void fpki_insert_proxy_anywhere(fpki_dynamic_bvh *bvh, uint32_t cluster,
                                const fpki_prim_ref *proxy) {
    ensure_root(bvh, cluster, f32x8_load(proxy));
    const uint32_t root = bvh->clusters[cluster].root;
    store_proxy(bvh, cluster, find_any_lane(bvh, cluster, root, FPKI_CLUSTER_DEPTH), proxy);
}
