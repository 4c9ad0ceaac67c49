#include "mesh/overlap.h"

#include "mesh/leaf.h"

enum {
    SAMPLE_SIZE = 64,
    /* A count stops at about this many, so that a pile of primitives costs little. */
    MAX_COUNT = 256
};

/* Returns the centre of the primitive with that many before it, not counting holes, and adds its
 * depth. */
static f32x4 find_sample(const fpk_mesh *mesh, uint32_t rank, uint32_t *depth) {
    const fpki_wide_node *node = mesh->storage.nodes;
    for (uint32_t lane = 0;;) {
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const uint32_t count = fpki_lane_count(mesh, node, lane);
        if (rank >= count) {
            rank -= count;
            lane++;
            continue;
        }
        ++*depth;
        if (fpki_is_leaf(ref)) {
            const fpki_aabb bounds = fpki_leaf_primitive_aabb(fpki_mesh_leaf(mesh, ref), rank);
            return f32x4_mul(f32x4_sub(f32x8_high(bounds), f32x8_low(bounds)), f32x4_splat(0.5F));
        }
        node = &mesh->storage.nodes[fpki_lane_node(node, lane)];
        lane = 0;
    }
}

static void count_around(const fpk_mesh *mesh, uint32_t index, fpki_aabb point, uint32_t *count) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH && *count < MAX_COUNT; lane++) {
        if (fpki_aabb_contains(fpki_lane_aabb(node, lane), point)) {
            ++*count;
            if (fpki_is_node(fpki_lane_ref(node, lane))) {
                count_around(mesh, fpki_lane_node(node, lane), point, count);
            }
        }
    }
}

float fpki_mesh_overlap(const fpk_mesh *mesh) {
    const uint64_t total = mesh->deformation->states[0].count;
    uint32_t depths = 0;
    uint32_t counts = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE && total > 0; i++) {
        const f32x4 point =
            find_sample(mesh, (uint32_t)((2 * i + 1) * total / SAMPLE_SIZE / 2), &depths);
        uint32_t count = 0;
        count_around(mesh, 0, fpki_aabb_make(point, point), &count);
        counts += count;
    }
    return total > 0 ? (float)counts / (float)depths : 1;
}
