/* The convex hull of a leaf's vertices, which fits a surface far better than an AABB does. */
#ifndef FPK_SPATIAL_LEAF_HULL_H
#define FPK_SPATIAL_LEAF_HULL_H

#include "geometry/convex_set.h"
#include "mesh/leaf.h"

_Static_assert((int)FPKI_MAX_LEAF_VERTICES <= (int)FPKI_MAX_CORNERS, "a set must hold a leaf");

/* Returns a bit for each vertex of the primitives that are not holes. */
FPKI_INLINE uint32_t fpki_leaf_live_vertices(fpki_leaf leaf) {
    if (leaf.count == fpki_leaf_stored_count(leaf)) {
        return (1U << leaf.vertex_count) - 1;
    }
    uint32_t vertices = 0;
    for (uint32_t lane = 0; lane < leaf.count; lane++) {
        vertices |= fpki_leaf_primitive_vertices(leaf, lane);
    }
    return vertices;
}

/* Loads the eight vertices from `first` on. Lanes past the last hold junk. */
FPKI_INLINE vec3x8 fpki_leaf_vertices(fpki_leaf leaf, uint32_t first) {
    return (vec3x8){fpki_leaf_vertex_row(leaf, 0, first), fpki_leaf_vertex_row(leaf, 1, first),
                    fpki_leaf_vertex_row(leaf, 2, first)};
}

/* GJK reads a set's polygon only through its support function, so the corners need no order. */
FPKI_INLINE void fpki_leaf_hull(fpki_leaf leaf, const fpki_affine_f64 *transform,
                                fpki_convex_set *hull) {
    uint32_t count = 0;
    uint32_t rest = fpki_leaf_live_vertices(leaf);
    do {
        hull->polygon.corners[count++] = fpki_point_to_world(
            transform, vec3d_from(fpki_leaf_vertex(leaf, fpki_lowest_bit(rest))));
        rest &= rest - 1;
    } while (rest != 0);
    hull->polygon.count = count;
    hull->inner_point = hull->polygon.corners[0];
    hull->radius = 0;
}

#endif
