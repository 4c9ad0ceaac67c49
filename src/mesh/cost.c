/* The quality of a mesh's tree: the area of its boxes against that of its primitives. Squared
 * girths stand in for areas. A few huge primitives, such as a ground, must not hide what happens to
 * the rest, so sizes are geometric means, and no box counts for more than all typical ones. */
#include "math/vec3d.h"
#include "mesh/build.h"

/* Nodes that make a sample. */
enum { SAMPLE_SIZE = 1024 };

typedef struct geometric_mean {
    double log_sum;
    uint32_t count;
} geometric_mean;

static void include(geometric_mean *mean, fpki_aabb bounds) {
    const float extent_sum = fpki_aabb_extent_sum(bounds);
    if (extent_sum > 0) {
        mean->log_sum += log2f(extent_sum);
        mean->count++;
    }
}

static double area_of(geometric_mean mean) {
    return exp2(2 * mean.log_sum / mean.count);
}

static double capped_areas(const fpki_bvh_node *node, double cap) {
    f32x8 sums = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        sums = f32x8_add(
            sums, f32x8_sub(f32x8_load(node->planes[axis][1]), f32x8_load(node->planes[axis][0])));
    }
    float extent_sums[FPKI_BVH_WIDTH];
    f32x8_store(extent_sums, f32x8_max(sums, f32x8_splat(0))); /* an unused lane's is negative */
    double total = 0;
    for (size_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        total += fpki_min((double)extent_sums[lane] * extent_sums[lane], cap);
    }
    return total;
}

double fpki_mesh_storage_cost(const fpki_mesh_storage *storage, uint32_t corners) {
    geometric_mean boxes = {0};
    geometric_mean primitives = {0};
    for (uint32_t i = 0; i < storage->node_count; i += storage->node_count / SAMPLE_SIZE + 1) {
        const fpki_bvh_node *node = &storage->nodes[i];
        include(&boxes, fpki_node_aabb(node));
        if (fpki_is_leaf(node->children[0])) {
            const fpki_leaf leaf = fpki_leaf_at(storage->leaves, corners, node->children[0]);
            include(&primitives, fpki_leaf_bounds(leaf, corners, 0));
        }
    }
    if (primitives.count == 0) { /* points have no size, so their yardstick is the whole mesh */
        include(&primitives, fpki_node_aabb(storage->nodes));
    }
    if (boxes.count == 0) {
        return 0;
    }
    const double cap = area_of(boxes) * storage->node_count;
    double total = 0;
    for (uint32_t i = 0; i < storage->node_count; i++) {
        total += capped_areas(&storage->nodes[i], cap);
    }
    return total / area_of(primitives);
}
