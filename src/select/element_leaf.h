/* The elements of one leaf. Each has a slot, which is its bit in a mask of 64:
 *
 *   a primitive                        its place in the leaf
 *   an edge                            that, plus 16 times the corner where it starts
 *   a vertex of a mesh with indices    its place among the leaf's vertices
 *   any other vertex                   as for an edge, since each corner has a number of its own
 */
#ifndef FPK_SELECT_ELEMENT_LEAF_H
#define FPK_SELECT_ELEMENT_LEAF_H

#include "mesh/traverse.h"
#include "select/element_query.h"

enum { FPKI_MAX_LEAF_ELEMENTS = 3 * FPKI_MAX_LEAF_PRIMITIVES };

/* The leaves of a list lie anywhere in memory, so each is prefetched this many steps ahead. */
enum { FPKI_LEAF_PREFETCH_DISTANCE = 8 };

/* Returns listed leaf i, and prefetches a later one. */
FPKI_INLINE fpki_leaf fpki_read_listed_leaf(const fpki_element_query *query, uint32_t i) {
    if (i + FPKI_LEAF_PREFETCH_DISTANCE < query->leaf_count) {
        fpki_leaf_prefetch_all(query->mesh, query->leaves[i + FPKI_LEAF_PREFETCH_DISTANCE].ref);
    }
    return fpki_mesh_leaf(query->mesh, query->leaves[i].ref);
}

FPKI_INLINE bool fpki_slots_are_leaf_vertices(const fpki_element_query *query) {
    return query->kind == FPK_ELEMENT_VERTEX && query->mesh->has_indices;
}

/* These two return a bit for each primitive that is not culled, and for each of their elements. */
uint32_t fpki_unculled_primitives(const fpki_element_query *query, fpki_leaf leaf);
uint64_t fpki_leaf_elements(const fpki_element_query *query, fpki_leaf leaf);

/* Returns the caller's number for a corner's vertex. */
FPKI_INLINE uint32_t fpki_corner_number(const fpk_mesh *mesh, fpki_leaf leaf, uint32_t primitive,
                                        uint32_t corner) {
    return mesh->has_indices
               ? fpki_leaf_vertex_number(leaf, fpki_leaf_vertex_index(leaf, primitive, corner))
               : fpki_leaf_primitive_id(leaf, primitive) * leaf.corner_count + corner;
}

/* Returns an element's key, as in fpki_element_set. */
FPKI_INLINE uint64_t fpki_element_key(const fpki_element_query *query, fpki_leaf leaf,
                                      uint32_t slot) {
    if (fpki_slots_are_leaf_vertices(query)) {
        return fpki_leaf_vertex_number(leaf, slot);
    }
    if (query->kind == FPK_ELEMENT_PRIMITIVE) {
        return fpki_leaf_primitive_id(leaf, slot);
    }
    const uint32_t primitive = slot % FPKI_MAX_LEAF_PRIMITIVES;
    const uint32_t corner = slot / FPKI_MAX_LEAF_PRIMITIVES;
    const uint64_t a = fpki_corner_number(query->mesh, leaf, primitive, corner);
    if (query->kind == FPK_ELEMENT_VERTEX) {
        return a;
    }
    const uint64_t b = fpki_corner_number(query->mesh, leaf, primitive,
                                          fpki_next_corner(corner, leaf.corner_count));
    return (a < b ? a : b) << query->second_bits | (a < b ? b : a);
}

/* Gets an element's one to three corners. An edge starts at its smaller vertex number, so that the
 * triangles around it all give the same bits. */
FPKI_INLINE void fpki_element_get(const fpki_element_query *query, fpki_leaf leaf, uint32_t slot,
                                  fpki_primitive *element) {
    const uint32_t primitive = slot % FPKI_MAX_LEAF_PRIMITIVES;
    const uint32_t corner = slot / FPKI_MAX_LEAF_PRIMITIVES;
    if (query->kind == FPK_ELEMENT_VERTEX) {
        element->count = 1;
        element->corners[0] = vec3d_from(fpki_leaf_vertex(
            leaf,
            query->mesh->has_indices ? slot : fpki_leaf_vertex_index(leaf, primitive, corner)));
    } else if (query->kind == FPK_ELEMENT_EDGE) {
        const uint32_t next = fpki_next_corner(corner, leaf.corner_count);
        const size_t first = fpki_corner_number(query->mesh, leaf, primitive, corner) >
                             fpki_corner_number(query->mesh, leaf, primitive, next);
        element->count = 2;
        element->corners[first] = vec3d_from(fpki_leaf_corner(leaf, primitive, corner));
        element->corners[1 - first] = vec3d_from(fpki_leaf_corner(leaf, primitive, next));
    } else {
        fpki_leaf_get_primitive(leaf, slot, element);
    }
}

/* Asks the query's `accept` callback about a point of an element, as a hit on each of the leaf's
 * primitives that has the element, until it takes one. */
bool fpki_element_is_accepted(const fpki_element_query *query, fpki_leaf leaf, uint32_t slot,
                              vec3d point);

#endif
