/* A cluster of a dynamic tree: a subtree that takes in members, wears, and is replaced whole. */
#include "bvh/dynamic_clusters.h"

#include "core/memory.h"

/* As shares of a cluster's size: the move that counts as a leap, or as leaving home; and the
 * growth which says that its cell was cut for another crowd. */
#define LEAP_SHARE 0.25F
#define CHURN_GROWTH 1.5F

bool fpki_cluster_create(fpki_dynamic_bvh *bvh, uint32_t cell, uint32_t *cluster) {
    if (bvh->free_cluster != FPKI_NONE) {
        *cluster = bvh->free_cluster;
        bvh->free_cluster = bvh->clusters[*cluster].next;
    } else {
        fpki_cluster *clusters =
            fpki_grow(&bvh->allocator, bvh->clusters, &bvh->cluster_capacity, bvh->cluster_end,
                      (size_t)bvh->cluster_end + 1, sizeof *clusters);
        if (clusters == NULL) {
            return false;
        }
        bvh->clusters = clusters;
        *cluster = bvh->cluster_end++;
    }
    bvh->clusters[*cluster] = (fpki_cluster){.root = FPKI_NONE, .cell = cell};
    return true;
}

void fpki_cluster_destroy(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    if (bvh->clusters[cluster].root != FPKI_NONE) {
        fpki_node_free(bvh, bvh->clusters[cluster].root);
    }
    bvh->clusters[cluster].next = bvh->free_cluster;
    bvh->free_cluster = cluster;
}

void fpki_cluster_queue_rebuild(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    if (bvh->clusters[cluster].needs_rebuild) {
        return;
    }
    bvh->clusters[cluster].needs_rebuild = true;
    bvh->clusters[cluster].next = FPKI_NONE;
    if (bvh->rebuild_queue_length++ == 0) {
        bvh->rebuild_queue_head = cluster;
    } else {
        bvh->clusters[bvh->rebuild_queue_tail].next = cluster;
    }
    bvh->rebuild_queue_tail = cluster;
}

void fpki_cluster_review(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_aabb bounds) {
    fpki_cluster *self = &bvh->clusters[cluster];
    /* A crowd that moves as one wears nothing, but ends up in other clusters' cells. */
    const fpki_aabb built_bounds =
        f32x8_add(f32x8_load(&self->built_bounds), f32x8_splat(self->reinsert_distance));
    if (fpki_degradation_exceeds(self, 1) || !fpki_aabb_contains(built_bounds, bounds)) {
        fpki_cluster_queue_rebuild(bvh, cluster);
    }
    const float extent_sum = fpki_aabb_extent_sum(bounds);
    if (extent_sum > CHURN_GROWTH * self->extent_sum) {
        bvh->cell_misfit += self->extent_sum > 0;
        self->extent_sum = extent_sum;
    }
}

static void set_home(fpki_cluster *cluster, fpki_aabb bounds) {
    fpki_prim_ref_set(&cluster->built_bounds, bounds, 0);
    cluster->reinsert_distance = LEAP_SHARE * cluster->built_bounds.size;
}

/* The top tree may take a node for it. */
static void hang_in_top(fpki_dynamic_bvh *bvh, uint32_t root, fpki_aabb bounds) {
    if (!bvh->top_is_incomplete &&
        !fpki_cluster_insert(bvh, FPKI_TOP_CLUSTER, fpki_dynamic_node_ref(root), bounds)) {
        bvh->top_is_incomplete = true;
    }
}

typedef struct choice {
    uint32_t nearest; /* the lane whose box grows least */
    uint32_t unused;  /* FPKI_NONE if the node is full */
    bool snug;        /* the nearest grows by under half */
} choice;

static choice choose_lane(const fpki_bvh_node *node, fpki_aabb bounds) {
    const fpk_box box = fpki_aabb_to_box(bounds);
    const float mins[3] = {box.min.x, box.min.y, box.min.z};
    const float maxes[3] = {box.max.x, box.max.y, box.max.z};
    f32x8 extent_sums = f32x8_splat(0);
    f32x8 grown = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 min = f32x8_load(node->planes[axis][0]);
        const f32x8 max = f32x8_load(node->planes[axis][1]);
        extent_sums = f32x8_add(extent_sums, f32x8_sub(max, min));
        grown = f32x8_add(grown, f32x8_sub(f32x8_max(max, f32x8_splat(maxes[axis])),
                                           f32x8_min(min, f32x8_splat(mins[axis]))));
    }
    /* Of two boxes that grow alike, the smaller is better. An unused lane costs infinity. */
    float costs[FPKI_BVH_WIDTH];
    f32x8_store(costs, f32x8_sub(grown, f32x8_mul(extent_sums, f32x8_splat(0.9F))));
    choice best = {0, FPKI_NONE, false};
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        best.nearest = costs[lane] < costs[best.nearest] ? lane : best.nearest;
        best.unused = node->children[lane] == FPKI_EMPTY_REF ? lane : best.unused;
    }
    best.snug =
        (f32x8_le(grown, f32x8_mul(extent_sums, f32x8_splat(1.5F))) >> best.nearest & 1) != 0;
    return best;
}

static bool is_own_node(const fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_node_ref ref) {
    return fpki_is_node(ref) && bvh->states[fpki_dynamic_node_index(ref)].cluster == cluster;
}

/* Puts a new node in a member's place, with that member in its first lane. */
static uint32_t push_down(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_location place) {
    const fpki_bvh_node *parent = &bvh->nodes[place / FPKI_BVH_WIDTH].node;
    const fpki_aabb bounds = fpki_child_aabb(parent, place % FPKI_BVH_WIDTH);
    const uint32_t node = fpki_node_allocate(bvh, cluster);
    fpki_set_child(bvh, node * FPKI_BVH_WIDTH, parent->children[place % FPKI_BVH_WIDTH], bounds);
    fpki_set_child(bvh, place, fpki_dynamic_node_ref(node), bounds);
    return node;
}

/* Widens the boxes on its way, so that the next member sees this one. */
static fpki_location find_place(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_aabb bounds) {
    const uint32_t most_depth = cluster == FPKI_TOP_CLUSTER ? FPKI_TOP_DEPTH : FPKI_CLUSTER_DEPTH;
    uint32_t index = bvh->clusters[cluster].root;
    for (uint32_t depth = 1;; depth++) {
        fpki_bvh_node *node = &bvh->nodes[index].node;
        const choice lanes = choose_lane(node, bounds);
        const fpki_node_ref ref = node->children[lanes.nearest];
        const bool descends = is_own_node(bvh, cluster, ref);
        if (lanes.unused != FPKI_NONE && !(descends && lanes.snug)) {
            return index * FPKI_BVH_WIDTH + lanes.unused;
        }
        if (!descends && depth == most_depth) {
            return FPKI_NO_LOCATION;
        }
        index = descends ? fpki_dynamic_node_index(ref)
                         : push_down(bvh, cluster, index * FPKI_BVH_WIDTH + lanes.nearest);
        fpki_set_child_aabb(node, lanes.nearest,
                            f32x8_max(fpki_child_aabb(node, lanes.nearest), bounds));
    }
}

bool fpki_cluster_insert(fpki_dynamic_bvh *bvh, uint32_t cluster, fpki_node_ref member,
                         fpki_aabb bounds) {
    fpki_cluster *self = &bvh->clusters[cluster];
    if (self->root == FPKI_NONE) {
        self->root = fpki_node_allocate(bvh, cluster);
        self->degradation = 0;
        if (cluster != FPKI_TOP_CLUSTER) {
            fpki_mark_dirty(bvh, self->root);
            hang_in_top(bvh, self->root, bounds);
        }
    }
    const fpki_location place = find_place(bvh, cluster, bounds);
    if (place == FPKI_NO_LOCATION) {
        return false;
    }
    fpki_set_child(bvh, place, member, bounds);
    self->degradation += FPKI_DEGRADATION_PER_EDIT;
    if (cluster != FPKI_TOP_CLUSTER) {
        set_home(self,
                 self->count == 0 ? bounds : f32x8_max(f32x8_load(&self->built_bounds), bounds));
        self->count++;
        bvh->count++;
    }
    return true;
}

static void dissolve_node(fpki_dynamic_bvh *bvh, uint32_t cluster, uint32_t index) {
    const fpki_bvh_node *node = &bvh->nodes[index].node;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        const fpki_node_ref ref = node->children[lane];
        if (fpki_is_leaf(ref)) {
            fpki_prim_ref_set(&bvh->pending[bvh->pending_count++], fpki_child_aabb(node, lane),
                              ref & ~FPKI_LEAF_BIT);
        } else if (fpki_is_node(ref)) {
            bvh->states[fpki_dynamic_node_index(ref)].parent = FPKI_NO_LOCATION;
            if (is_own_node(bvh, cluster, ref)) {
                dissolve_node(bvh, cluster, fpki_dynamic_node_index(ref));
                fpki_node_free(bvh, fpki_dynamic_node_index(ref));
            }
        }
    }
}

void fpki_cluster_dissolve(fpki_dynamic_bvh *bvh, uint32_t cluster) {
    fpki_cluster *self = &bvh->clusters[cluster];
    if (self->root != FPKI_NONE) {
        dissolve_node(bvh, cluster, self->root);
        for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
            fpki_clear_child(bvh, self->root * FPKI_BVH_WIDTH + lane);
        }
        bvh->states[self->root].growth = 0;
    }
    bvh->count -= self->count;
    self->count = 0;
    self->degradation = 0;
}

/* Returns the layers below. */
static uint32_t copy_node(fpki_dynamic_bvh *bvh, uint32_t cluster, const fpki_bvh_node *nodes,
                          fpki_node_ref source, uint32_t index) {
    fpki_layered_node *copy = &bvh->nodes[index];
    copy->node = *fpki_node_at(nodes, source);
    bvh->states[index].built_extent_sum = fpki_aabb_extent_sum(fpki_node_aabb(&copy->node));
    uint32_t layers = 0;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH && copy->node.children[lane] != FPKI_EMPTY_REF;
         lane++) {
        const fpki_node_ref ref = copy->node.children[lane];
        const fpki_location place = index * FPKI_BVH_WIDTH + lane;
        if (fpki_is_node(ref)) {
            const uint32_t child = fpki_node_allocate(bvh, cluster);
            bvh->states[child].parent = place;
            copy->node.children[lane] = fpki_dynamic_node_ref(child);
            copy->layers[lane] = copy_node(bvh, cluster, nodes, ref, child);
        } else if (cluster == FPKI_TOP_CLUSTER) {
            fpki_set_child(bvh, place, fpki_dynamic_node_ref(ref & ~FPKI_LEAF_BIT),
                           fpki_child_aabb(&copy->node, lane));
        } else {
            copy->layers[lane] = 1U << fpki_proxy_layer(ref);
            bvh->locations[fpki_proxy_slot(ref)] = place;
        }
        layers |= copy->layers[lane];
    }
    return layers;
}

void fpki_cluster_attach_subtree(fpki_dynamic_bvh *bvh, uint32_t cluster,
                                 const fpki_bvh_node *nodes, uint32_t prim_count) {
    fpki_cluster *self = &bvh->clusters[cluster];
    const fpki_aabb bounds = fpki_node_aabb(nodes);
    const bool is_new = self->root == FPKI_NONE;
    if (is_new) {
        self->root = fpki_node_allocate(bvh, cluster);
    }
    (void)copy_node(bvh, cluster, nodes, 0, self->root);
    fpki_mark_dirty(bvh, self->root);
    if (cluster != FPKI_TOP_CLUSTER) {
        set_home(self, bounds);
        self->count = prim_count;
        bvh->count += prim_count;
        if (is_new) {
            hang_in_top(bvh, self->root, bounds);
        }
    }
}
