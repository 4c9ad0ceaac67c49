/* A line meets every layer of the mesh, in no order that matters. So this traversal is
 * breadth-first and keeps the leaves for last: cache misses overlap, and few branches depend on a
 * test. */
#include "spatial/axis_crossings.h"

#include "bvh/traverse.h"
#include "raycast/leaf_test.h"

/* Past this many waiting nodes the newest goes first, so that a stack's bound holds for the rest.
 */
enum { MAX_BREADTH = 64, RING_SIZE = 256, LEAVES_PER_BATCH = 32 };
_Static_assert(MAX_BREADTH + 2 * FPKI_WIDE_BVH_WIDTH + FPKI_BVH_STACK_SIZE <= RING_SIZE,
               "the ring must hold every waiting node");

typedef struct axis_line {
    fpk_vec3 point;
    float across[2]; /* the point's coordinates on the other two axes */
    fpki_shear shear;
} axis_line;

typedef struct ref_ring {
    fpki_node_ref refs[RING_SIZE];
    uint32_t begin, end;
} ref_ring;

FPKI_INLINE uint32_t children_on_line(const axis_line *line, const fpki_bvh_node *node) {
    f32x8 outside[2];
    for (size_t i = 0; i < 2; i++) {
        const float(*sides)[FPKI_BVH_WIDTH] = node->planes[line->shear.axes[i]];
        const f32x8 place = f32x8_splat(line->across[i]);
        outside[i] = f32x8_max(f32x8_sub(f32x8_load(sides[0]), place),
                               f32x8_sub(place, f32x8_load(sides[1])));
    }
    return f32x8_le(f32x8_max(outside[0], outside[1]), f32x8_splat(0));
}

/* Takes three children a round, whether or not there are that many, to spare a branch on each. */
FPKI_INLINE void append_children(ref_ring *ring, const fpki_bvh_node halves[2], uint32_t lanes) {
    uint32_t end = ring->end;
    ring->end += fpki_count_bits(lanes);
    do {
        for (size_t i = 0; i < 3; i++) {
            const uint32_t lane = fpki_lowest_bit(lanes | 1U << (FPKI_WIDE_BVH_WIDTH - 1));
            ring->refs[end++ % RING_SIZE] =
                halves[lane / FPKI_BVH_WIDTH].children[lane % FPKI_BVH_WIDTH];
            lanes &= lanes - 1;
        }
    } while (lanes != 0);
}

FPKI_INLINE void visit_node(const axis_line *line, const fpki_bvh_node halves[2], ref_ring *nodes,
                            ref_ring *leaves) {
    const uint32_t lanes = children_on_line(line, &halves[0]) | children_on_line(line, &halves[1])
                                                                    << FPKI_BVH_WIDTH;
    const uint32_t leaf_lanes = f32x8_signs(f32x8_load(halves[0].children)) |
                                f32x8_signs(f32x8_load(halves[1].children)) << FPKI_BVH_WIDTH;
    append_children(nodes, halves, lanes & ~leaf_lanes);
    append_children(leaves, halves, lanes & leaf_lanes);
}

FPKI_INLINE void cross_leaves(const fpk_mesh *mesh, const axis_line *line, ref_ring *leaves,
                              fpki_axis_crossings *crossings) {
    for (uint32_t i = 0; i < leaves->end; i++) {
        fpki_leaf_prefetch_all(mesh, leaves->refs[i]);
    }
    struct {
        fpki_node_ref ref;
        uint32_t lanes;
    } candidates[LEAVES_PER_BATCH + FPKI_WIDE_BVH_WIDTH];
    uint32_t count = 0;
    for (uint32_t i = 0; i < leaves->end; i++) {
        const fpki_node_ref ref = leaves->refs[i];
        const uint32_t lanes = fpki_filter_leaf(fpki_triangle_leaf(mesh, ref), &line->shear);
        candidates[count].ref = ref;
        candidates[count].lanes = lanes;
        count += lanes != 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        const fpki_leaf leaf = fpki_triangle_leaf(mesh, candidates[i].ref);
        for (uint32_t lanes = candidates[i].lanes; lanes != 0; lanes &= lanes - 1) {
            fpk_vec3 corners[3];
            fpki_leaf_triangle(leaf, fpki_lowest_bit(lanes), corners);
            fpki_cross_triangle_on_axis(&line->point, line->shear.axes, corners, crossings);
        }
    }
    leaves->end = 0;
}

fpki_axis_crossings fpki_cross_mesh_on_axis(const fpk_mesh *mesh, fpk_vec3 point, uint32_t axis) {
    const uint32_t *axes = fpki_rotated_axes(axis);
    const float x = fpki_coordinate(&point, axes[0]);
    const float y = fpki_coordinate(&point, axes[1]);
    const float norm = (float)vec3d_max_norm(vec3d_from(point)) + FPKI_UNDERFLOW_MARGIN;
    const axis_line line = {point, {x, y}, {{0, 0}, {-x, -y}, norm, axes}};
    const fpki_bvh *bvh = &mesh->storage.bvh;
    fpki_axis_crossings crossings = {{0, 0}, 0, false};
    ref_ring nodes;
    ref_ring leaves;
    nodes.refs[0] = bvh->root;
    nodes.end = bvh->root != FPKI_EMPTY_REF;
    nodes.begin = leaves.begin = leaves.end = 0;
    while (nodes.begin != nodes.end && !crossings.on_surface) {
        while (nodes.begin != nodes.end && leaves.end < LEAVES_PER_BATCH) {
            const uint32_t next =
                FPKI_UNLIKELY(nodes.end - nodes.begin > MAX_BREADTH) ? --nodes.end : nodes.begin++;
            visit_node(&line, fpki_node_at(bvh->nodes, nodes.refs[next % RING_SIZE]), &nodes,
                       &leaves);
        }
        cross_leaves(mesh, &line, &leaves, &crossings);
    }
    return crossings;
}
