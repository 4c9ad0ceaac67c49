/* One ray's way through one tree, nearest box first. */
#ifndef FPK_RAYCAST_RAY_TRAVERSAL_H
#define FPK_RAYCAST_RAY_TRAVERSAL_H

#include "raycast/prefetch_map.h"
#include "raycast/slab_test.h"
#include "raycast/sort_children.h"

typedef struct fpki_stack {
    fpki_link links[FPKI_STACK_SIZE]; /* the first is FPKI_NO_LINK, which ends the walk */
    float distances[FPKI_STACK_SIZE];
} fpki_stack;

/* The stack lies apart, so that the compiler can keep the rest in registers. */
typedef struct fpki_walk {
    fpki_slab slab;
    fpki_map map;
    double t_scale;
    uint32_t ignored_layers;
    uint32_t top; /* the number of entries */
    fpki_stack *stack;
} fpki_walk;

FPKI_INLINE void fpki_walk_start(fpki_walk *walk, fpki_stack *stack, fpki_map map,
                                 const fpki_float_ray *ray, fpki_range range) {
    fpki_slab_init(&walk->slab, ray, range);
    walk->map = map;
    walk->t_scale = ray->t_scale;
    walk->ignored_layers = 0;
    walk->stack = stack;
    stack->links[0] = FPKI_NO_LINK;
    walk->top = 1;
}

FPKI_INLINE fpki_link fpki_walk_pop(fpki_walk *walk) {
    return walk->stack->links[--walk->top];
}

FPKI_INLINE void fpki_walk_push(fpki_walk *walk, const fpki_node *node, fpki_spans spans) {
    walk->top +=
        fpki_store_far_to_near(spans.near, spans.far, node->links,
                               walk->stack->distances + walk->top, walk->stack->links + walk->top);
}

FPKI_INLINE fpki_spans fpki_walk_test(const fpki_walk *walk, const fpki_node *node) {
    return fpki_slab_test(&walk->slab, walk->slab.inverse, node, walk->ignored_layers);
}

/* Stacks the farther of two children, and returns the nearer. */
FPKI_INLINE fpki_link fpki_walk_fork(fpki_walk *walk, const fpki_node *node, f32x8 nears,
                                     uint32_t a, uint32_t b) {
    uint32_t near[FPKI_WIDTH]; /* floats that are not negative sort as integers */
    f32x8_store(near, nears);
    const uint32_t swap = (a ^ b) & (0 - (uint32_t)(near[b] < near[a]));
    walk->stack->links[walk->top] = node->links[b ^ swap];
    memcpy(&walk->stack->distances[walk->top++], &near[b ^ swap], sizeof(float));
    return node->links[a ^ swap];
}

/* Goes on from `link` to the next leaf, or to FPKI_NO_LINK. Most nodes have two hits at most, and
 * those need no sort. Their data is asked for first, so that it comes while a mispredicted branch
 * is undone. */
FPKI_INLINE fpki_link fpki_walk_to_leaf(fpki_walk *walk, fpki_link link, uint32_t *node_count) {
    while (fpki_is_node(link)) {
        const fpki_node *node = fpki_node_at(walk->map.nodes, link);
        const fpki_spans spans = fpki_walk_test(walk, node);
        const uint32_t hits = f32x8_le(spans.near, spans.far);
        const uint32_t others = hits & (hits - 1);
        ++*node_count;
        if (hits == 0) {
            link = fpki_walk_pop(walk);
            continue;
        }
        const uint32_t first = fpki_lowest_bit(hits);
        link = node->links[first];
        fpki_map_prefetch(&walk->map, link);
        if (others == 0) {
            continue;
        }
        const uint32_t second = fpki_lowest_bit(others);
        fpki_map_prefetch(&walk->map, node->links[second]);
        if ((others & (others - 1)) == 0) {
            link = fpki_walk_fork(walk, node, spans.near, first, second);
        } else {
            fpki_walk_push(walk, node, spans);
            link = fpki_walk_pop(walk);
        }
    }
    return link;
}

/* The same where any hit will do, so distances do not matter. The builder puts the largest child,
 * which is the likeliest to stop a ray, in the last lane. */
FPKI_INLINE fpki_link fpki_walk_to_any_leaf(fpki_walk *walk, fpki_link link) {
    while (fpki_is_node(link)) {
        const fpki_node *node = fpki_node_at(walk->map.nodes, link);
        const fpki_spans spans = fpki_walk_test(walk, node);
        uint32_t hits = f32x8_le(spans.near, spans.far);
        if (hits == 0) {
            link = fpki_walk_pop(walk);
            continue;
        }
        link = node->links[fpki_lowest_bit(hits)];
        fpki_map_prefetch(&walk->map, link);
        while ((hits &= hits - 1) != 0) {
            walk->stack->links[walk->top++] = link;
            link = node->links[fpki_lowest_bit(hits)];
            fpki_map_prefetch(&walk->map, link);
        }
    }
    return link;
}

/* After a hit at t, forgets what lies beyond it. */
FPKI_INLINE void fpki_walk_shorten(fpki_walk *walk, float t) {
    const float end = fpki_slab_end(t, walk->t_scale);
    fpki_stack *stack = walk->stack;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < walk->top; i++) {
        const float distance = stack->distances[i];
        stack->links[kept] = stack->links[i];
        stack->distances[kept] = distance;
        kept += distance <= end;
    }
    walk->slab.t_max = end;
    walk->top = kept;
}

#endif
