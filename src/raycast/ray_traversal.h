/* One ray's way through one tree, nearest box first. */
#ifndef FPK_RAYCAST_RAY_TRAVERSAL_H
#define FPK_RAYCAST_RAY_TRAVERSAL_H

#include "raycast/prefetch_map.h"
#include "raycast/slab_test.h"
#include "raycast/sort_children.h"

typedef struct fpki_ray_stack {
    fpki_node_ref
        children[FPKI_BVH_STACK_SIZE]; /* the first is FPKI_EMPTY_REF, which ends the walk */
    float distances[FPKI_BVH_STACK_SIZE];
} fpki_ray_stack;

/* The stack lies apart, so that the compiler can keep the rest in registers. */
typedef struct fpki_ray_traversal {
    fpki_slab slab;
    fpki_prefetch_map map;
    double t_scale;
    uint32_t ignored_layers;
    uint32_t top; /* the number of entries */
    fpki_ray_stack *stack;
} fpki_ray_traversal;

FPKI_INLINE void fpki_ray_traversal_start(fpki_ray_traversal *traversal, fpki_ray_stack *stack,
                                          fpki_prefetch_map map, const fpki_ray_f32 *ray,
                                          fpki_t_range range) {
    fpki_slab_init(&traversal->slab, ray, range);
    traversal->map = map;
    traversal->t_scale = ray->t_scale;
    traversal->ignored_layers = 0;
    traversal->stack = stack;
    stack->children[0] = FPKI_EMPTY_REF;
    traversal->top = 1;
}

FPKI_INLINE fpki_node_ref fpki_ray_pop(fpki_ray_traversal *traversal) {
    return traversal->stack->children[--traversal->top];
}

FPKI_INLINE void fpki_ray_push_sorted(fpki_ray_traversal *traversal, const fpki_bvh_node *node,
                                      fpki_t_intervals intervals) {
    traversal->top += fpki_store_far_to_near(intervals.near, intervals.far, node->children,
                                             traversal->stack->distances + traversal->top,
                                             traversal->stack->children + traversal->top);
}

FPKI_INLINE fpki_t_intervals fpki_ray_test_node(const fpki_ray_traversal *traversal,
                                                const fpki_bvh_node *node) {
    return fpki_slab_test(&traversal->slab, traversal->slab.inverse, node,
                          traversal->ignored_layers);
}

/* Stacks the farther of two children, and returns the nearer. */
FPKI_INLINE fpki_node_ref fpki_ray_push_farther(fpki_ray_traversal *traversal,
                                                const fpki_bvh_node *node, f32x8 nears, uint32_t a,
                                                uint32_t b) {
    uint32_t near[FPKI_BVH_WIDTH]; /* floats that are not negative sort as integers */
    f32x8_store(near, nears);
    const uint32_t swap = (a ^ b) & (0 - (uint32_t)(near[b] < near[a]));
    traversal->stack->children[traversal->top] = node->children[b ^ swap];
    memcpy(&traversal->stack->distances[traversal->top++], &near[b ^ swap], sizeof(float));
    return node->children[a ^ swap];
}

/* Goes on from `link` to the next leaf, or to FPKI_EMPTY_REF. Most nodes have two hits at most, and
 * those need no sort. Their data is asked for first, so that it comes while a mispredicted branch
 * is undone. */
FPKI_INLINE fpki_node_ref fpki_ray_next_leaf(fpki_ray_traversal *traversal, fpki_node_ref ref,
                                             uint32_t *node_count) {
    while (fpki_is_node(ref)) {
        const fpki_bvh_node *node = fpki_node_at(traversal->map.nodes, ref);
        const fpki_t_intervals intervals = fpki_ray_test_node(traversal, node);
        const uint32_t hits = f32x8_le(intervals.near, intervals.far);
        const uint32_t others = hits & (hits - 1);
        ++*node_count;
        if (hits == 0) {
            ref = fpki_ray_pop(traversal);
            continue;
        }
        const uint32_t first = fpki_lowest_bit(hits);
        ref = node->children[first];
        fpki_prefetch_child(&traversal->map, ref);
        if (others == 0) {
            continue;
        }
        const uint32_t second = fpki_lowest_bit(others);
        fpki_prefetch_child(&traversal->map, node->children[second]);
        if ((others & (others - 1)) == 0) {
            ref = fpki_ray_push_farther(traversal, node, intervals.near, first, second);
        } else {
            fpki_ray_push_sorted(traversal, node, intervals);
            ref = fpki_ray_pop(traversal);
        }
    }
    return ref;
}

/* The same where any hit will do, so distances do not matter. The builder puts the largest child,
 * which is the likeliest to stop a ray, in the last lane. */
FPKI_INLINE fpki_node_ref fpki_ray_next_leaf_unordered(fpki_ray_traversal *traversal,
                                                       fpki_node_ref ref) {
    while (fpki_is_node(ref)) {
        const fpki_bvh_node *node = fpki_node_at(traversal->map.nodes, ref);
        const fpki_t_intervals intervals = fpki_ray_test_node(traversal, node);
        uint32_t hits = f32x8_le(intervals.near, intervals.far);
        if (hits == 0) {
            ref = fpki_ray_pop(traversal);
            continue;
        }
        ref = node->children[fpki_lowest_bit(hits)];
        fpki_prefetch_child(&traversal->map, ref);
        while ((hits &= hits - 1) != 0) {
            traversal->stack->children[traversal->top++] = ref;
            ref = node->children[fpki_lowest_bit(hits)];
            fpki_prefetch_child(&traversal->map, ref);
        }
    }
    return ref;
}

/* After a hit at t, forgets what lies beyond it. */
FPKI_INLINE void fpki_ray_shorten(fpki_ray_traversal *traversal, float t) {
    const float end = fpki_slab_end(t, traversal->t_scale);
    fpki_ray_stack *stack = traversal->stack;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < traversal->top; i++) {
        const float distance = stack->distances[i];
        stack->children[kept] = stack->children[i];
        stack->distances[kept] = distance;
        kept += distance <= end;
    }
    traversal->slab.t_max = end;
    traversal->top = kept;
}

#endif
