/* A mesh: a tree whose leaves hold their primitives' corners, in struct-of-arrays rows. */
#ifndef FPK_MESH_MESH_H
#define FPK_MESH_MESH_H

#include "bvh/build.h"
#include "core/atomic.h"
#include "geometry/box_sphere.h"

#include <fastpick/mesh.h>

/* The part of a mesh that a rebuild replaces. */
typedef struct fpki_mesh_storage {
    fpki_bvh bvh;
    float *leaves; /* see fpki_leaf */
    fpki_bvh_node *nodes;
    uint32_t node_count;
    uint32_t count;    /* primitives in the leaves: those with finite corners */
    double built_cost; /* of the tree when it was new, to tell when refits have spoilt it */
} fpki_mesh_storage;

struct fpki_subscription;

struct fpk_mesh {
    fpki_mesh_storage storage;
    uint32_t corners; /* of a primitive: 3, 2 or 1 */
    fpki_box_sphere local_bounds;
    fpk_box bounds; /* exact, unlike the tree's */
    uint32_t primitive_count;
    uint32_t vertex_count;
    bool deformable;
    uint32_t *indices; /* kept by a deformable mesh that was given any */
    fpk_allocator allocator;
    fpk_jobs jobs;
    fpki_atomic references;
    fpki_atomic subscriptions_lock;
    struct fpki_subscription *subscriptions; /* the scenes to tell of an update */
};

/* A leaf of n primitives is rows of n values, with no padding: x, y and z of each corner in turn,
 * then the primitives' numbers. A load of eight from any row stays inside the array. */
typedef struct fpki_leaf {
    const float *rows;
    size_t count;
} fpki_leaf;

/* Loads run over into the numbers. This bit keeps them from reading as slow subnormal floats. */
#define FPKI_NUMBER_MARK 0x40000000U

FPKI_INLINE size_t fpki_leaf_rows(uint32_t corners) {
    return 3 * (size_t)corners + 1;
}

FPKI_INLINE fpki_leaf fpki_leaf_at(const float *leaves, uint32_t corners, fpki_node_ref ref) {
    return (fpki_leaf){leaves + fpki_range_leaf_first(ref) * fpki_leaf_rows(corners),
                       fpki_range_leaf_count(ref)};
}

FPKI_INLINE fpk_vec3 fpki_leaf_corner(fpki_leaf leaf, size_t lane, size_t corner) {
    const float *x = leaf.rows + 3 * corner * leaf.count + lane;
    return (fpk_vec3){x[0], x[leaf.count], x[2 * leaf.count]};
}

FPKI_INLINE void fpki_leaf_triangle(fpki_leaf leaf, size_t lane, fpk_vec3 corners[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        corners[corner] = fpki_leaf_corner(leaf, lane, corner);
    }
}

FPKI_INLINE fpki_aabb fpki_leaf_bounds(fpki_leaf leaf, uint32_t corners, size_t lane) {
    fpki_aabb bounds = fpki_aabb_empty();
    for (size_t corner = 0; corner < corners; corner++) {
        const fpk_vec3 p = fpki_leaf_corner(leaf, lane, corner);
        const f32x4 point = f32x4_set(p.x, p.y, p.z, 0);
        bounds = f32x8_max(bounds, fpki_aabb_make(point, point));
    }
    return bounds;
}

FPKI_INLINE uint32_t fpki_leaf_primitive_id(fpki_leaf leaf, uint32_t corners, size_t lane) {
    uint32_t marked = 0;
    memcpy(&marked, leaf.rows + 3 * leaf.count * corners + lane, sizeof marked);
    return marked ^ FPKI_NUMBER_MARK;
}

/* Whether a plain ray can hit anything in it. */
FPKI_INLINE bool fpki_mesh_has_surface(const fpk_mesh *mesh) {
    return mesh->corners == 3 && mesh->storage.bvh.root != FPKI_EMPTY_REF;
}

#endif
