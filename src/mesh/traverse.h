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
    fpki_keep_calls();
    fpki_leaf_prefetch_all(mesh, leaf);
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

/* Returns the lanes that have a corner inside each plane, or within rounding of it. This is tighter
 * than the node test, since a slanted plane crosses many AABBs whose primitives it misses. */
FPKI_INLINE uint32_t fpki_lanes_inside_planes(const fpk_mesh *mesh, const vec3x8 corners[3],
                                              const fpki_primitive_filter *filter) {
    const float margin = 4 * FPKI_SLAB_MARGIN * mesh->local_bounds.max_abs_coord;
    uint32_t outside = 0;
    for (uint32_t i = 0; i < filter->plane_count; i++) {
        const fpki_cull_plane *plane = &filter->planes[i];
        const float offset = plane->high_offset + margin;
        outside |=
            f32x8_negative_lanes(f32x8_max3(fpki_cull_plane_eval(plane, corners[0], offset),
                                            fpki_cull_plane_eval(plane, corners[1], offset),
                                            fpki_cull_plane_eval(plane, corners[2], offset)));
    }
    return outside ^ 0xFF;
}

/* Returns the lanes whose triangles turn their back on the eye by more than floats can err. An
 * overflow makes the margin infinite first, and the addends outweigh an underflow. */
FPKI_INLINE uint32_t fpki_certain_back_faces(const vec3x8 corners[3], const fpki_eye *eye) {
    const vec3x8 ab = vec3x8_sub(corners[1], corners[0]);
    const vec3x8 ac = vec3x8_sub(corners[2], corners[0]);
    const vec3x8 position = vec3x8_splat(vec3d_round(eye->position));
    const float scale = (float)-eye->weight;
    const vec3x8 to_eye =
        vec3x8_madd(corners[0], vec3x8_splat((fpk_vec3){scale, scale, scale}), position);
    const f32x8 tiny = f32x8_splat(0x1p-50F);
    const f32x8 area = f32x8_madd(f32x8_add(vec3x8_max_norm(ab), tiny),
                                  f32x8_add(vec3x8_max_norm(ac), tiny), tiny);
    const f32x8 reach =
        f32x8_add(f32x8_add(vec3x8_max_norm(to_eye), vec3x8_max_norm(position)), tiny);
    const f32x8 bound = f32x8_mul(f32x8_mul(area, f32x8_splat(8)), reach);
    return f32x8_lt(vec3x8_dot(vec3x8_cross(ab, ac), to_eye),
                    f32x8_mul(bound, f32x8_splat(-0x1p-20F)));
}

FPKI_INLINE void fpki_set_padded_rows(float rows[2][FPKI_BVH_WIDTH], f32x8 a, f32x8 b, f32x8 c) {
    const f32x8 margin = f32x8_splat(FPKI_SLAB_MARGIN);
    const f32x8 low = f32x8_min3(a, b, c);
    const f32x8 high = f32x8_max3(a, b, c);
    f32x8_store(rows[0], f32x8_sub(low, f32x8_mul(f32x8_abs(low), margin)));
    f32x8_store(rows[1], f32x8_madd(f32x8_abs(high), margin, high));
}

/* Makes a node of the padded AABBs of a leaf's eight primitives from `first` on, so that the
 * query's node test can cull and order them too. Each child's reference is its place in the leaf.
 * Returns the lanes that hold a primitive that the filter may keep. */
FPKI_INLINE uint32_t fpki_leaf_to_node(const fpk_mesh *mesh, fpki_leaf leaf, uint32_t first,
                                       const fpki_primitive_filter *filter, fpki_bvh_node *node) {
    static const uint32_t xyz[3] = {0, 1, 2};
    vec3x8 corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] =
            i == 0 || i < leaf.corner_count ? fpki_leaf_corners(leaf, first, i, xyz) : corners[0];
    }
    uint32_t lanes = fpki_leaf_lanes(leaf) >> first & 0xFF;
    if (filter->eye != NULL && leaf.corner_count == 3) {
        lanes &= ~fpki_certain_back_faces(corners, filter->eye);
        if (lanes == 0) {
            return 0;
        }
    }
    fpki_set_padded_rows(node->planes[0], corners[0].x, corners[1].x, corners[2].x);
    fpki_set_padded_rows(node->planes[1], corners[0].y, corners[1].y, corners[2].y);
    fpki_set_padded_rows(node->planes[2], corners[0].z, corners[1].z, corners[2].z);
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        node->children[lane] = first + lane;
    }
    return lanes & fpki_lanes_inside_planes(mesh, corners, filter);
}

FPKI_INLINE void fpki_leaf_get_primitive(fpki_leaf leaf, uint32_t lane, fpki_primitive *primitive) {
    primitive->count = leaf.corner_count;
    primitive->id = fpki_leaf_primitive_id(leaf, lane);
    for (uint32_t corner = 0; corner < leaf.corner_count; corner++) {
        primitive->corners[corner] = vec3d_from(fpki_leaf_corner(leaf, lane, corner));
    }
}

/* Visits those of a leaf's primitives that have a bit in `wanted`, and whose AABBs pass the test.
 */
FPKI_INLINE float fpki_leaf_visit_primitives(const fpk_mesh *mesh, fpki_leaf leaf, uint32_t wanted,
                                             const fpki_primitive_filter *filter, fpki_order order,
                                             float limit, fpki_node_test *test,
                                             fpki_primitive_visitor *visit, void *query) {
    fpki_stack_entry entries[FPKI_MAX_LEAF_PRIMITIVES];
    uint32_t count = 0;
    for (uint32_t first = 0; first < leaf.count; first += FPKI_BVH_WIDTH) {
        fpki_bvh_node node;
        const uint32_t lanes =
            fpki_leaf_to_node(mesh, leaf, first, filter, &node) & wanted >> first;
        if (lanes != 0) {
            count = fpki_test_children(&node, lanes, order, limit, test, query, entries, count);
        }
    }
    while (count > 0 && entries[count - 1].key < limit) {
        fpki_primitive primitive;
        fpki_leaf_get_primitive(leaf, entries[--count].ref, &primitive);
        if (!fpki_primitive_is_culled(&primitive, filter->eye)) {
            limit = visit(query, &primitive, limit);
        }
    }
    return limit;
}

/* Visits each primitive whose own AABB passes the node test too, and returns the final limit. */
FPKI_INLINE float fpki_mesh_traverse_primitives(const fpk_mesh *mesh, fpki_primitive_filter filter,
                                                fpki_order order, float limit, fpki_node_test *test,
                                                fpki_primitive_visitor *visit, void *query) {
    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, &mesh->storage.bvh, mesh, 0);
    fpki_node_ref ref = 0;
    while (fpki_bvh_next_leaf(&it, order, limit, test, query, fpki_prefetch_mesh_leaf, &ref)) {
        limit = fpki_leaf_visit_primitives(mesh, fpki_mesh_leaf(mesh, ref), UINT32_MAX, &filter,
                                           order, limit, test, visit, query);
    }
    return limit;
}

#endif
