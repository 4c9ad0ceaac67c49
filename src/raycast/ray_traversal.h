/* One ray's traversal of one BVH, which single rays and ray streams share. It is tuned for rays:
 * other queries use bvh/traverse.h. */
#ifndef FPK_RAYCAST_RAY_TRAVERSAL_H
#define FPK_RAYCAST_RAY_TRAVERSAL_H

#include "core/assert.h"
#include "raycast/leaf_test.h"
#include "raycast/sort_children.h"

enum {
    /* This many cache lines hold a full leaf, or a misaligned node. */
    FPKI_PREFETCH_LINES = 5,
    /* A BVH over fewer primitives soon lies in the cache, where prefetching only costs time. */
    FPKI_MIN_PRIMS_TO_PREFETCH = 8192
};

/* Maps any child reference to the address of its data. */
typedef struct fpki_prefetch_map {
    const void *nodes;
    fpki_leaf_table leaves;
    bool is_large;
} fpki_prefetch_map;

FPKI_INLINE fpki_prefetch_map fpki_prefetch_map_of_mesh(const fpk_mesh *mesh) {
    return (fpki_prefetch_map){mesh->storage.bvh.nodes, fpki_triangle_leaf_table(mesh),
                               mesh->storage.count >= FPKI_MIN_PRIMS_TO_PREFETCH};
}

FPKI_INLINE fpki_prefetch_map fpki_prefetch_map_of_scene(const fpk_scene *scene,
                                                         const fpki_bvh *bvh) {
    return (fpki_prefetch_map){bvh->nodes,
                               {scene->objects, fpki_proxy_slot(UINT32_MAX), sizeof(fpki_object)},
                               scene->object_count >= FPKI_MIN_PRIMS_TO_PREFETCH};
}

/* The reference may be empty, since a prefetch cannot fault. */
FPKI_INLINE void fpki_prefetch_child(const fpki_prefetch_map *map, fpki_node_ref ref) {
    if (!map->is_large) {
        return;
    }
    const uintptr_t node = (uintptr_t)map->nodes + (uintptr_t)ref * FPKI_NODE_REF_UNIT;
    const uintptr_t leaf =
        (uintptr_t)map->leaves.base + (uintptr_t)(ref & map->leaves.mask) * map->leaves.stride;
    /* A conditional expression here compiles to a branch, which costs a ray stream a fifth of its
     * speed. */
    const uintptr_t data = node ^ ((node ^ leaf) & (0 - (uintptr_t)(ref >> 31)));
    for (uintptr_t line = 0; line < FPKI_PREFETCH_LINES; line++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        fpki_prefetch((const void *)(data + line * FPKI_CACHE_LINE));
    }
}

typedef struct fpki_ray_stack {
    /* The first entry is the sentinel FPKI_EMPTY_REF, which ends the traversal. */
    fpki_node_ref children[FPKI_BVH_STACK_SIZE];
    float distances[FPKI_BVH_STACK_SIZE];
} fpki_ray_stack;

/* The stack is a separate object, so that the compiler can keep the other fields in registers. */
typedef struct fpki_ray_traversal {
    fpki_slab slab;
    fpki_prefetch_map map;
    double t_scale;
    uint32_t ignore_layers;
    uint32_t top; /* the number of entries */
    fpki_ray_stack *stack;
} fpki_ray_traversal;

FPKI_INLINE void fpki_ray_traversal_start(fpki_ray_traversal *traversal, fpki_ray_stack *stack,
                                          fpki_prefetch_map map, const fpki_ray_f32 *ray,
                                          fpki_t_range range) {
    fpki_slab_init(&traversal->slab, ray, range);
    traversal->map = map;
    traversal->t_scale = ray->t_scale;
    traversal->ignore_layers = 0;
    traversal->stack = stack;
    stack->children[0] = FPKI_EMPTY_REF;
    traversal->top = 1;
}

FPKI_INLINE fpki_node_ref fpki_ray_pop(fpki_ray_traversal *traversal) {
    FPKI_ASSERT(traversal->top > 0);
    return traversal->stack->children[--traversal->top];
}

FPKI_INLINE void fpki_ray_push_sorted(fpki_ray_traversal *traversal, const fpki_bvh_node *node,
                                      fpki_t_intervals intervals) {
    FPKI_ASSERT(traversal->top + FPKI_BVH_WIDTH <= FPKI_BVH_STACK_SIZE);
    traversal->top += fpki_store_far_to_near(intervals.near, intervals.far, node->children,
                                             traversal->stack->distances + traversal->top,
                                             traversal->stack->children + traversal->top);
}

FPKI_INLINE fpki_t_intervals fpki_ray_test_node(const fpki_ray_traversal *traversal,
                                                const fpki_bvh_node *node) {
    return fpki_slab_test(&traversal->slab, traversal->slab.inverse, node,
                          traversal->ignore_layers);
}

/* Pushes the farther of two children, and returns the nearer. */
FPKI_INLINE fpki_node_ref fpki_ray_push_farther(fpki_ray_traversal *traversal,
                                                const fpki_bvh_node *node, f32x8 nears, uint32_t a,
                                                uint32_t b) {
    uint32_t near[FPKI_BVH_WIDTH]; /* non-negative floats compare as integers */
    f32x8_store(near, nears);
    const uint32_t swap = (a ^ b) & (0 - (uint32_t)(near[b] < near[a]));
    FPKI_ASSERT(traversal->top < FPKI_BVH_STACK_SIZE);
    traversal->stack->children[traversal->top] = node->children[b ^ swap];
    memcpy(&traversal->stack->distances[traversal->top++], &near[b ^ swap], sizeof(float));
    return node->children[a ^ swap];
}

/* Descends from `ref` to the next leaf, nearest child first, or returns FPKI_EMPTY_REF at the end.
 * Most nodes have two hits at most, which need no sort. Those two are prefetched before the branch,
 * so that their data arrives during a misprediction. */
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

/* The same descent for an any-hit query of a mesh, where distances do not matter. It enters the
 * last lane first: the builder puts the largest child there, as the likeliest to stop a ray. */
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
            FPKI_ASSERT(traversal->top < FPKI_BVH_STACK_SIZE);
            traversal->stack->children[traversal->top++] = ref;
            ref = node->children[fpki_lowest_bit(hits)];
            fpki_prefetch_child(&traversal->map, ref);
        }
    }
    return ref;
}

/* After a hit at t, shortens the ray and drops the stack entries beyond it. */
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

FPKI_INLINE fpki_ray_f32 fpki_ray_f32_from_world(const fpk_ray *ray, const fpki_bvh *bvh) {
    return fpki_ray_f32_make(f32x4_xyz(f32x4_load(&ray->origin)),
                             f32x4_xyz(f32x4_load(&ray->direction)), fpki_ray_f64_from(ray),
                             bvh->max_abs_coord);
}

FPKI_INLINE fpki_ray_f32 fpki_ray_f32_from_f64(fpki_ray_f64 ray, const fpki_bvh *bvh) {
    return fpki_ray_f32_make(f64x4_round(ray.origin), f64x4_round(ray.direction), ray,
                             bvh->max_abs_coord);
}

FPKI_INLINE void fpki_enter_scene(fpki_ray_traversal *traversal, fpki_ray_stack *stack,
                                  const fpki_ray_search *search, const fpki_bvh *bvh) {
    const fpki_ray_f32 ray = fpki_ray_f32_from_world(search->ray, bvh);
    fpki_ray_traversal_start(traversal, stack,
                             fpki_prefetch_map_of_scene(search->request->scene, bvh), &ray,
                             search->range);
    traversal->ignore_layers = search->request->query->ignore_layers;
}

/* A ray's traversal of a mesh, with its setup for the leaf test. */
typedef struct fpki_mesh_ray_traversal {
    fpki_shear shear;
    uint32_t dominant_axis;
    fpki_ray_traversal traversal;
} fpki_mesh_ray_traversal;

FPKI_INLINE void fpki_enter_mesh(fpki_mesh_ray_traversal *in_mesh, fpki_ray_stack *stack,
                                 const fpk_mesh *mesh, const fpki_ray_f32 *ray,
                                 fpki_t_range range) {
    fpki_ray_traversal_start(&in_mesh->traversal, stack, fpki_prefetch_map_of_mesh(mesh), ray,
                             range);
    in_mesh->dominant_axis = fpki_shear_init(&in_mesh->shear, ray);
}

FPKI_INLINE fpki_leaf fpki_ray_leaf(const fpki_mesh_ray_traversal *in_mesh, fpki_node_ref ref) {
    return fpki_triangle_leaf(&in_mesh->traversal.map.leaves, ref);
}

FPKI_INLINE uint32_t fpki_ray_filter_leaf(const fpki_mesh_ray_traversal *in_mesh, fpki_leaf leaf) {
    fpki_triangle8 triangles;
    fpki_triangle8_load(&triangles, leaf, in_mesh->dominant_axis);
    return fpki_triangle8_filter(&triangles, &in_mesh->shear);
}

#endif
