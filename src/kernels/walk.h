/* One ray's way through one tree, nearest box first. */
#ifndef FPK_KERNELS_WALK_H
#define FPK_KERNELS_WALK_H

#include "kernels/slab.h"
#include "simd/sort.h"

typedef struct fpki_walk {
    fpki_slab slab;
    const void *nodes;
    double t_scale;
    uint32_t ignored_layers;
    uint32_t top;                     /* the number of entries */
    fpki_link links[FPKI_STACK_SIZE]; /* the first is FPKI_NO_LINK, which ends the walk */
    float distances[FPKI_STACK_SIZE];
} fpki_walk;

FPKI_INLINE void fpki_walk_start(fpki_walk *walk, const fpki_tree *tree, const fpki_float_ray *ray,
                                 fpki_range range, uint32_t ignored_layers) {
    fpki_slab_init(&walk->slab, ray, range);
    walk->nodes = tree->nodes;
    walk->t_scale = ray->t_scale;
    walk->ignored_layers = ignored_layers;
    walk->links[0] = FPKI_NO_LINK;
    walk->top = 1;
}

FPKI_INLINE fpki_link fpki_walk_pop(fpki_walk *walk) {
    return walk->links[--walk->top];
}

FPKI_INLINE void fpki_walk_push(fpki_walk *walk, const fpki_node *node, fpki_spans spans) {
    walk->top += fpki_store_far_to_near(spans.near, spans.far, node->links,
                                        walk->distances + walk->top, walk->links + walk->top);
}

FPKI_INLINE fpki_spans fpki_walk_test(const fpki_walk *walk, const fpki_node *node) {
    return fpki_slab_test(&walk->slab, walk->slab.inverse, node, walk->ignored_layers);
}

/* Goes on from `link` to the next leaf, or to FPKI_NO_LINK. Most nodes have two hits at most, and
 * those need no sort. */
FPKI_INLINE fpki_link fpki_walk_to_leaf(fpki_walk *walk, fpki_link link, uint32_t *node_count) {
    while (fpki_is_node(link)) {
        const fpki_node *node = fpki_node_at(walk->nodes, link);
        const fpki_spans spans = fpki_walk_test(walk, node);
        const uint32_t hits = f32x8_le(spans.near, spans.far);
        const uint32_t others = hits & (hits - 1);
        ++*node_count;
        if (hits == 0) {
            link = fpki_walk_pop(walk);
        } else if (others == 0) {
            link = node->links[fpki_lowest_bit(hits)];
        } else if ((others & (others - 1)) == 0) {
            float near[FPKI_WIDTH];
            f32x8_store(near, spans.near);
            const uint32_t a = fpki_lowest_bit(hits);
            const uint32_t b = fpki_lowest_bit(others);
            const uint32_t nearer = near[a] < near[b] ? a : b;
            const uint32_t farther = a ^ b ^ nearer;
            walk->links[walk->top] = node->links[farther];
            walk->distances[walk->top++] = near[farther];
            link = node->links[nearer];
        } else {
            fpki_walk_push(walk, node, spans);
            link = fpki_walk_pop(walk);
        }
    }
    return link;
}

/* After a hit at t, forgets what lies beyond it. */
FPKI_INLINE void fpki_walk_shorten(fpki_walk *walk, float t) {
    const float end = fpki_slab_end(t, walk->t_scale);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < walk->top; i++) {
        const float distance = walk->distances[i];
        walk->links[kept] = walk->links[i];
        walk->distances[kept] = distance;
        kept += distance <= end;
    }
    walk->slab.t_max = end;
    walk->top = kept;
}

#endif
