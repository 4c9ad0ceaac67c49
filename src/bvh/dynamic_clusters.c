/* A cluster of a dynamic tree: a subtree that takes in members, wears, and is replaced whole. */
#include "bvh/dynamic_clusters.h"

#include "core/memory.h"

/* As shares of a cluster's size: the move that counts as a leap, or as leaving home; and the
 * growth which says that its cell was cut for another crowd. */
#define LEAP_SHARE 0.25F
#define CHURN_GROWTH 1.5F

bool fpki_cluster_create(fpki_dynamic *tree, uint32_t cell, uint32_t *cluster) {
    if (tree->free_cluster != FPKI_NONE) {
        *cluster = tree->free_cluster;
        tree->free_cluster = tree->clusters[*cluster].next;
    } else {
        fpki_cluster *clusters =
            fpki_grow(&tree->allocator, tree->clusters, &tree->cluster_capacity, tree->cluster_end,
                      (size_t)tree->cluster_end + 1, sizeof *clusters);
        if (clusters == NULL) {
            return false;
        }
        tree->clusters = clusters;
        *cluster = tree->cluster_end++;
    }
    tree->clusters[*cluster] = (fpki_cluster){.root = FPKI_NONE, .cell = cell};
    return true;
}

void fpki_cluster_destroy(fpki_dynamic *tree, uint32_t cluster) {
    if (tree->clusters[cluster].root != FPKI_NONE) {
        fpki_node_drop(tree, tree->clusters[cluster].root);
    }
    tree->clusters[cluster].next = tree->free_cluster;
    tree->free_cluster = cluster;
}

void fpki_cluster_mark_worn(fpki_dynamic *tree, uint32_t cluster) {
    if (tree->clusters[cluster].worn) {
        return;
    }
    tree->clusters[cluster].worn = true;
    tree->clusters[cluster].next = FPKI_NONE;
    if (tree->worn_count++ == 0) {
        tree->first_worn = cluster;
    } else {
        tree->clusters[tree->last_worn].next = cluster;
    }
    tree->last_worn = cluster;
}

void fpki_cluster_review(fpki_dynamic *tree, uint32_t cluster, fpki_bounds bounds) {
    fpki_cluster *self = &tree->clusters[cluster];
    /* A crowd that moves as one wears nothing, but ends up in other clusters' cells. */
    const fpki_bounds home = f32x8_add(f32x8_load(&self->home), f32x8_splat(self->leap));
    if (fpki_wear_exceeds(self, 1) || !fpki_bounds_holds(home, bounds)) {
        fpki_cluster_mark_worn(tree, cluster);
    }
    const float girth = fpki_bounds_girth(bounds);
    if (girth > CHURN_GROWTH * self->girth) {
        tree->churn += self->girth > 0;
        self->girth = girth;
    }
}

static void set_home(fpki_cluster *cluster, fpki_bounds bounds) {
    fpki_item_set(&cluster->home, bounds, 0);
    cluster->leap = LEAP_SHARE * cluster->home.size;
}

/* The top tree may take a node for it. */
static void hang_in_top(fpki_dynamic *tree, uint32_t root, fpki_bounds bounds) {
    if (!tree->top_is_incomplete &&
        !fpki_cluster_insert(tree, FPKI_TOP, fpki_link_to(root), bounds)) {
        tree->top_is_incomplete = true;
    }
}

typedef struct choice {
    uint32_t nearest; /* the lane whose box grows least */
    uint32_t unused;  /* FPKI_NONE if the node is full */
    bool snug;        /* the nearest grows by under half */
} choice;

static choice choose_lane(const fpki_node *node, fpki_bounds bounds) {
    const fpk_box box = fpki_bounds_box(bounds);
    const float mins[3] = {box.min.x, box.min.y, box.min.z};
    const float maxes[3] = {box.max.x, box.max.y, box.max.z};
    f32x8 girths = f32x8_splat(0);
    f32x8 grown = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 min = f32x8_load(node->planes[axis][0]);
        const f32x8 max = f32x8_load(node->planes[axis][1]);
        girths = f32x8_add(girths, f32x8_sub(max, min));
        grown = f32x8_add(grown, f32x8_sub(f32x8_max(max, f32x8_splat(maxes[axis])),
                                           f32x8_min(min, f32x8_splat(mins[axis]))));
    }
    /* Of two boxes that grow alike, the smaller is better. An unused lane costs infinity. */
    float costs[FPKI_WIDTH];
    f32x8_store(costs, f32x8_sub(grown, f32x8_mul(girths, f32x8_splat(0.9F))));
    choice best = {0, FPKI_NONE, false};
    for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
        best.nearest = costs[lane] < costs[best.nearest] ? lane : best.nearest;
        best.unused = node->links[lane] == FPKI_NO_LINK ? lane : best.unused;
    }
    best.snug = (f32x8_le(grown, f32x8_mul(girths, f32x8_splat(1.5F))) >> best.nearest & 1) != 0;
    return best;
}

static bool is_own_node(const fpki_dynamic *tree, uint32_t cluster, fpki_link link) {
    return fpki_is_node(link) && tree->states[fpki_linked_node(link)].cluster == cluster;
}

/* Puts a new node in a member's place, with that member in its first lane. */
static uint32_t push_down(fpki_dynamic *tree, uint32_t cluster, fpki_place place) {
    const fpki_node *parent = &tree->nodes[place / FPKI_WIDTH].node;
    const fpki_bounds bounds = fpki_lane_bounds(parent, place % FPKI_WIDTH);
    const uint32_t node = fpki_node_take(tree, cluster);
    fpki_hang(tree, node * FPKI_WIDTH, parent->links[place % FPKI_WIDTH], bounds);
    fpki_hang(tree, place, fpki_link_to(node), bounds);
    return node;
}

/* Widens the boxes on its way, so that the next member sees this one. */
static fpki_place find_place(fpki_dynamic *tree, uint32_t cluster, fpki_bounds bounds) {
    const uint32_t most_depth = cluster == FPKI_TOP ? FPKI_TOP_DEPTH : FPKI_CLUSTER_DEPTH;
    uint32_t index = tree->clusters[cluster].root;
    for (uint32_t depth = 1;; depth++) {
        fpki_node *node = &tree->nodes[index].node;
        const choice lanes = choose_lane(node, bounds);
        const fpki_link link = node->links[lanes.nearest];
        const bool descends = is_own_node(tree, cluster, link);
        if (lanes.unused != FPKI_NONE && !(descends && lanes.snug)) {
            return index * FPKI_WIDTH + lanes.unused;
        }
        if (!descends && depth == most_depth) {
            return FPKI_NOWHERE;
        }
        index = descends ? fpki_linked_node(link)
                         : push_down(tree, cluster, index * FPKI_WIDTH + lanes.nearest);
        fpki_lane_set_bounds(node, lanes.nearest,
                             f32x8_max(fpki_lane_bounds(node, lanes.nearest), bounds));
    }
}

bool fpki_cluster_insert(fpki_dynamic *tree, uint32_t cluster, fpki_link member,
                         fpki_bounds bounds) {
    fpki_cluster *self = &tree->clusters[cluster];
    if (self->root == FPKI_NONE) {
        self->root = fpki_node_take(tree, cluster);
        self->wear = 0;
        if (cluster != FPKI_TOP) {
            fpki_mark_stale(tree, self->root);
            hang_in_top(tree, self->root, bounds);
        }
    }
    const fpki_place place = find_place(tree, cluster, bounds);
    if (place == FPKI_NOWHERE) {
        return false;
    }
    fpki_hang(tree, place, member, bounds);
    self->wear += FPKI_TRAFFIC_WEAR;
    if (cluster != FPKI_TOP) {
        set_home(self, self->count == 0 ? bounds : f32x8_max(f32x8_load(&self->home), bounds));
        self->count++;
        tree->count++;
    }
    return true;
}

static void dissolve_node(fpki_dynamic *tree, uint32_t cluster, uint32_t index) {
    const fpki_node *node = &tree->nodes[index].node;
    for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
        const fpki_link link = node->links[lane];
        if (fpki_is_leaf(link)) {
            fpki_item_set(&tree->waiting[tree->waiting_count++], fpki_lane_bounds(node, lane),
                          link & ~FPKI_LEAF);
        } else if (fpki_is_node(link)) {
            tree->states[fpki_linked_node(link)].parent = FPKI_NOWHERE;
            if (is_own_node(tree, cluster, link)) {
                dissolve_node(tree, cluster, fpki_linked_node(link));
                fpki_node_drop(tree, fpki_linked_node(link));
            }
        }
    }
}

void fpki_cluster_dissolve(fpki_dynamic *tree, uint32_t cluster) {
    fpki_cluster *self = &tree->clusters[cluster];
    if (self->root != FPKI_NONE) {
        dissolve_node(tree, cluster, self->root);
        for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
            fpki_clear_lane(tree, self->root * FPKI_WIDTH + lane);
        }
        tree->states[self->root].growth = 0;
    }
    tree->count -= self->count;
    self->count = 0;
    self->wear = 0;
}

/* Returns the layers below. */
static uint32_t copy_node(fpki_dynamic *tree, uint32_t cluster, const fpki_node *nodes,
                          fpki_link source, uint32_t index) {
    fpki_layered_node *copy = &tree->nodes[index];
    copy->node = *fpki_node_at(nodes, source);
    tree->states[index].built_girth = fpki_bounds_girth(fpki_node_bounds(&copy->node));
    uint32_t layers = 0;
    for (uint32_t lane = 0; lane < FPKI_WIDTH && copy->node.links[lane] != FPKI_NO_LINK; lane++) {
        const fpki_link link = copy->node.links[lane];
        const fpki_place place = index * FPKI_WIDTH + lane;
        if (fpki_is_node(link)) {
            const uint32_t child = fpki_node_take(tree, cluster);
            tree->states[child].parent = place;
            copy->node.links[lane] = fpki_link_to(child);
            copy->layers[lane] = copy_node(tree, cluster, nodes, link, child);
        } else if (cluster == FPKI_TOP) {
            fpki_hang(tree, place, fpki_link_to(link & ~FPKI_LEAF),
                      fpki_lane_bounds(&copy->node, lane));
        } else {
            copy->layers[lane] = 1U << fpki_id_layer(link);
            tree->places[fpki_id_slot(link)] = place;
        }
        layers |= copy->layers[lane];
    }
    return layers;
}

void fpki_cluster_graft(fpki_dynamic *tree, uint32_t cluster, const fpki_node *nodes,
                        uint32_t item_count) {
    fpki_cluster *self = &tree->clusters[cluster];
    const fpki_bounds bounds = fpki_node_bounds(nodes);
    const bool is_new = self->root == FPKI_NONE;
    if (is_new) {
        self->root = fpki_node_take(tree, cluster);
    }
    (void)copy_node(tree, cluster, nodes, 0, self->root);
    fpki_mark_stale(tree, self->root);
    if (cluster != FPKI_TOP) {
        set_home(self, bounds);
        self->count = item_count;
        tree->count += item_count;
        if (is_new) {
            hang_in_top(tree, self->root, bounds);
        }
    }
}
