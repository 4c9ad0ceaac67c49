/* Squared extent sums stand in for surface areas. A few huge primitives, such as a ground plane,
 * must not mask what happens to the rest, so typical sizes are geometric means, and no AABB counts
 * for more than all the typical ones together. */
#include "mesh/cost.h"

#include "mesh/leaf.h"

/* The typical sizes are estimated from about this many nodes. */
enum { SAMPLE_SIZE = 1024 };

typedef struct geometric_mean {
    double log_sum;
    uint32_t count;
} geometric_mean;

static void add_sample(geometric_mean *mean, fpki_aabb bounds) {
    const float extent_sum = fpki_aabb_extent_sum(bounds);
    if (extent_sum > 0) {
        mean->log_sum += log2f(extent_sum);
        mean->count++;
    }
}

static double typical_area(geometric_mean mean) {
    return exp2(2 * mean.log_sum / mean.count);
}

static double capped_areas(const fpki_bvh_node *node, double cap) {
    f32x8 sums = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        sums = f32x8_add(
            sums, f32x8_sub(f32x8_load(node->planes[axis][1]), f32x8_load(node->planes[axis][0])));
    }
    float extent_sums[FPKI_BVH_WIDTH];
    f32x8_store(extent_sums, f32x8_max(sums, f32x8_splat(0))); /* an empty lane's sum is negative */
    double total = 0;
    for (size_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        total += fpki_min((double)extent_sums[lane] * extent_sums[lane], cap);
    }
    return total;
}

double fpki_mesh_cost(const fpk_mesh *mesh) {
    const fpki_mesh_storage *storage = &mesh->storage;
    geometric_mean aabbs = {0};
    geometric_mean primitives = {0};
    for (uint32_t i = 0; i < storage->node_count; i += storage->node_count / SAMPLE_SIZE + 1) {
        const fpki_wide_node *node = &storage->nodes[i];
        add_sample(&aabbs, fpki_wide_node_aabb(node));
        const fpki_node_ref first = node->halves[0].children[0];
        if (fpki_is_leaf(first)) {
            add_sample(&primitives, fpki_leaf_primitive_aabb(fpki_mesh_leaf(mesh, first), 0));
        }
    }
    if (primitives.count == 0) { /* points have no size, so the whole mesh stands in for one */
        add_sample(&primitives, fpki_wide_node_aabb(storage->nodes));
    }
    if (aabbs.count == 0) {
        return 0;
    }
    const double cap = typical_area(aabbs) * storage->node_count;
    double total = 0;
    for (uint32_t i = 0; i < storage->node_count; i++) {
        const fpki_bvh_node *halves = storage->nodes[i].halves;
        total += capped_areas(&halves[0], cap) + capped_areas(&halves[1], cap);
    }
    return total / typical_area(primitives);
}
