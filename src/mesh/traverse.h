/* The general traversal of a mesh, by leaf or by primitive: see bvh/traverse.h. Everything here is
 * in the mesh's local space. */
#ifndef FPK_MESH_TRAVERSE_H
#define FPK_MESH_TRAVERSE_H

#include "bvh/cull_plane.h"
#include "bvh/traverse.h"
#include "geometry/primitive.h"
#include "mesh/leaf.h"

/* A visitor returns the new limit: `limit` to go on, a smaller one to prune, or FPKI_STOP. */
typedef float fpki_leaf_visitor(void *query, fpki_leaf leaf, float limit);
typedef float fpki_primitive_visitor(void *query, const fpki_primitive *primitive, float limit);

static inline void fpki_prefetch_mesh_leaf(const void *mesh, fpki_node_ref leaf) {
    fpki_leaf_prefetch_all(fpki_mesh_leaf(mesh, leaf));
}

/* Visits each leaf that passes the node test, and returns the final limit. */
FPKI_INLINE float fpki_mesh_traverse(const fpk_mesh *mesh, fpki_order order, float limit,
                                     fpki_node_test *test, fpki_leaf_visitor *visit, void *query) {
    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, &mesh->storage.bvh, mesh, 0);
    fpki_node_ref ref = 0;
    while (fpki_bvh_next_leaf(&it, order, limit, test, query, fpki_prefetch_mesh_leaf, &ref)) {
        limit = visit(query, fpki_mesh_leaf(mesh, ref), limit);
    }
    return limit;
}

/* The primitives that a traversal skips, besides faces with no area. A zeroed filter skips only
 * those. */
typedef struct fpki_primitive_filter {
    const fpki_eye *eye;           /* if not NULL, the faces that turn their back on it */
    const fpki_cull_plane *planes; /* primitives wholly outside one of these may be skipped */
    uint32_t plane_count;
} fpki_primitive_filter;

/* Returns the primitives that have a corner inside each plane, or within rounding of it. This is
 * tighter than the node test, since a slanted plane crosses many AABBs whose primitives it misses.
 */
FPKI_INLINE uint32_t fpki_leaf_lanes_inside_planes(const fpk_mesh *mesh, fpki_leaf leaf,
                                                   const fpki_primitive_filter *filter) {
    const float margin = 4 * FPKI_SLAB_MARGIN * mesh->local_bounds.max_abs_coord;
    uint32_t lanes = fpki_leaf_lanes(leaf);
    for (uint32_t i = 0; i < filter->plane_count; i++) {
        const fpki_cull_plane *plane = &filter->planes[i];
        f32x8 highest = f32x8_splat(-INFINITY);
        for (size_t corner = 0; corner < leaf.corner_count; corner++) {
            highest =
                f32x8_max(highest, fpki_cull_plane_eval(plane, fpki_leaf_corners(leaf, corner),
                                                        plane->high_offset + margin));
        }
        lanes &= ~f32x8_negative_lanes(highest);
    }
    return lanes;
}

/* Makes a node of the primitives' padded AABBs, so that the query's node test can cull and order
 * them too. Each child's reference is its lane. */
FPKI_INLINE void fpki_leaf_to_node(fpki_leaf leaf, fpki_bvh_node *node) {
    const f32x8 margin = f32x8_splat(FPKI_SLAB_MARGIN);
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8 low = fpki_leaf_coordinates(leaf, 0, axis);
        f32x8 high = low;
        for (size_t corner = 1; corner < leaf.corner_count; corner++) {
            const f32x8 row = fpki_leaf_coordinates(leaf, corner, axis);
            low = f32x8_min(low, row);
            high = f32x8_max(high, row);
        }
        f32x8_store(node->planes[axis][0], f32x8_sub(low, f32x8_mul(f32x8_abs(low), margin)));
        f32x8_store(node->planes[axis][1], f32x8_madd(f32x8_abs(high), margin, high));
    }
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        node->children[lane] = lane;
    }
}

FPKI_INLINE void fpki_leaf_get_primitive(fpki_leaf leaf, uint32_t lane, fpki_primitive *primitive) {
    primitive->count = leaf.corner_count;
    primitive->id = fpki_leaf_primitive_id(leaf, lane);
    for (uint32_t corner = 0; corner < leaf.corner_count; corner++) {
        primitive->corners[corner] = vec3d_from(fpki_leaf_corner(leaf, lane, corner));
    }
}

/* Visits each primitive whose own AABB passes the node test too, and returns the final limit. */
FPKI_INLINE float fpki_mesh_traverse_primitives(const fpk_mesh *mesh, fpki_primitive_filter filter,
                                                fpki_order order, float limit, fpki_node_test *test,
                                                fpki_primitive_visitor *visit, void *query) {
    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, &mesh->storage.bvh, mesh, 0);
    fpki_node_ref ref = 0;
    while (fpki_bvh_next_leaf(&it, order, limit, test, query, fpki_prefetch_mesh_leaf, &ref)) {
        const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
        const uint32_t lanes = fpki_leaf_lanes_inside_planes(mesh, leaf, &filter);
        if (lanes == 0) {
            continue;
        }
        fpki_bvh_node node;
        fpki_leaf_to_node(leaf, &node);
        fpki_stack_entry entries[FPKI_BVH_WIDTH];
        uint32_t count = fpki_test_children(&node, lanes, order, limit, test, query, entries);
        while (count > 0 && entries[count - 1].key < limit) {
            fpki_primitive primitive;
            fpki_leaf_get_primitive(leaf, entries[--count].ref, &primitive);
            if (!fpki_primitive_is_culled(&primitive, filter.eye)) {
                limit = visit(query, &primitive, limit);
            }
        }
    }
    return limit;
}

#endif
