/* The stack of a ray's traversal, and the order in which a node's children go on it. */
#ifndef FPK_RAYCAST_RAY_STACK_H
#define FPK_RAYCAST_RAY_STACK_H

#include "bvh/node.h"
#include "math/simd_f32.h"

/* The bits of a child's entry distance, above its reference. Distances are not negative, so entries
 * compare as they do. */
typedef uint64_t fpki_ray_entry;

/* A stack holds the children that were passed over at each level, a sentinel that ends the
 * traversal, and one spare entry, which fpki_take_nearest writes to save a branch. */
enum {
    FPKI_SCENE_RAY_STACK_SIZE = (FPKI_BVH_WIDTH - 1) * FPKI_BVH_MAX_DEPTH + 2,
    FPKI_MESH_RAY_STACK_SIZE = (FPKI_WIDE_BVH_WIDTH - 1) * FPKI_WIDE_BVH_MAX_DEPTH + 2
};

/* Returns the top of the new stack: the place of the next entry. */
FPKI_INLINE fpki_ray_entry *fpki_ray_stack_start(fpki_ray_entry *stack) {
    stack[0] = FPKI_EMPTY_REF;
    return stack + 1;
}

FPKI_INLINE fpki_node_ref fpki_ray_pop(fpki_ray_entry **top) {
    return (fpki_node_ref) * --*top;
}

FPKI_INLINE float fpki_entry_distance(fpki_ray_entry entry) {
    const uint32_t bits = (uint32_t)(entry >> 32);
    float distance = 0;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

/* Drops the entries beyond `t`, which is not negative, and returns the new top. */
FPKI_INLINE fpki_ray_entry *fpki_ray_stack_prune(fpki_ray_entry *stack, const fpki_ray_entry *top,
                                                 float t) {
    uint32_t bits = 0;
    memcpy(&bits, &t, sizeof bits);
    const fpki_ray_entry beyond = ((fpki_ray_entry)bits + 1) << 32;
    fpki_ray_entry *kept = stack + 1;
    for (const fpki_ray_entry *next = kept; next < top; next++) {
        const fpki_ray_entry entry = *next;
        *kept = entry;
        kept += entry < beyond;
    }
    return kept;
}

/* A child's place is the index of its reference, counted from the node's first one. The lanes of a
 * wide node's second half are at these places and up, which just fit a 64-bit mask. */
enum {
    FPKI_SECOND_HALF_PLACE = sizeof(fpki_bvh_node) / sizeof(fpki_node_ref),
    FPKI_PLACE_COUNT = 64
};

/* The children of a node that a ray hits. */
typedef struct fpki_node_hits {
    uint32_t distance_bits[FPKI_PLACE_COUNT]; /* of the entries, by place */
    uint64_t places;
} fpki_node_hits;

/* Returns a node's references, by place. */
FPKI_INLINE const fpki_node_ref *fpki_children_by_place(const fpki_bvh_node *node) {
    return (const fpki_node_ref *)(const void *)((const char *)node +
                                                 offsetof(fpki_bvh_node, children));
}

FPKI_INLINE fpki_ray_entry fpki_first_entry(const fpki_node_ref *children,
                                            const fpki_node_hits *hits, uint64_t places) {
    return (fpki_ray_entry)hits->distance_bits[fpki_lowest_bit(places)] << 32 |
           children[fpki_lowest_bit(places)];
}

/* Swaps the two, with no branch, unless they are in that order. */
FPKI_INLINE void fpki_order_entries(fpki_ray_entry *farther, fpki_ray_entry *nearer) {
    const fpki_ray_entry a = *farther;
    const fpki_ray_entry b = *nearer;
    *farther = a < b ? b : a;
    *nearer = a < b ? a : b;
}

/* Takes in further children, given the nearest two so far in order. It keeps the nearest two in
 * those variables, and pushes the others. Those are seldom entered, so they are only roughly in
 * order. */
FPKI_INLINE void fpki_push_farther(const fpki_node_ref *children, const fpki_node_hits *hits,
                                   uint64_t places, fpki_ray_entry *second, fpki_ray_entry *nearest,
                                   fpki_ray_entry **top) {
    fpki_ray_entry third = fpki_first_entry(children, hits, places);
    for (;;) {
        fpki_order_entries(&third, second);
        fpki_order_entries(second, nearest);
        places &= places - 1;
        if (places == 0) {
            break;
        }
        fpki_ray_entry farther = fpki_first_entry(children, hits, places);
        fpki_order_entries(&farther, &third);
        *(*top)++ = farther;
    }
    *(*top)++ = third;
}

/* Returns the entry of the nearest child that was hit, and pushes the others; or pops, if none was.
 * Up to two hits take no branch. */
FPKI_INLINE fpki_ray_entry fpki_take_nearest(const fpki_node_ref *children,
                                             const fpki_node_hits *hits, size_t half_count,
                                             fpki_ray_entry **stack_top) {
    fpki_ray_entry *top = *stack_top;
    /* The last lane's place stands in for a hit that there is not. */
    const size_t last_half_place = half_count == FPKI_MESH_HALVES ? FPKI_SECOND_HALF_PLACE : 0;
    const uint64_t any_place = (uint64_t)1 << (last_half_place + FPKI_BVH_WIDTH - 1);
    const uint64_t from_second = hits->places & (hits->places - 1);
    const uint64_t from_third = from_second & (from_second - 1);
    const uint64_t has_none = hits->places == 0;
    const uint64_t has_second = from_second != 0;
    const fpki_ray_entry first = fpki_first_entry(children, hits, hits->places | any_place);
    fpki_ray_entry nearest = first ^ ((first ^ top[-1]) & (0 - has_none));
    fpki_ray_entry second =
        fpki_first_entry(children, hits, from_second | any_place) | (has_second - 1);
    fpki_order_entries(&second, &nearest);
    if (from_third != 0) {
        fpki_push_farther(children, hits, from_third, &second, &nearest, &top);
    }
    *top = second;
    *stack_top = top + has_second - has_none;
    return nearest;
}

#endif
