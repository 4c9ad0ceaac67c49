/* The elements of a leaf that a selection may take: see spatial/mesh_elements.h for their slots. */
#ifndef FPK_SELECT_ELEMENT_LEAF_H
#define FPK_SELECT_ELEMENT_LEAF_H

#include "select/element_query.h"

/* The leaves of a list lie anywhere in memory, so each is prefetched this many steps ahead. The
 * cache lines reach the vertices' numbers, which come last. */
enum { FPKI_LEAF_PREFETCH_DISTANCE = 8, FPKI_LEAF_PREFETCH_LINES = 6 };

/* Returns listed leaf i, and prefetches a later one. */
FPKI_INLINE fpki_leaf fpki_read_listed_leaf(const fpki_element_query *query, uint32_t i) {
    if (i + FPKI_LEAF_PREFETCH_DISTANCE < query->leaf_count) {
        fpki_prefetch_bytes(fpki_leaf_start(&query->elements.mesh->storage,
                                            query->leaves[i + FPKI_LEAF_PREFETCH_DISTANCE].ref),
                            (size_t)FPKI_LEAF_PREFETCH_LINES * FPKI_CACHE_LINE);
    }
    return fpki_mesh_leaf(query->elements.mesh, query->leaves[i].ref);
}

/* Returns whether the leaf's elements are just its vertices, with none culled or in a hole. */
FPKI_INLINE bool fpki_elements_are_all_vertices(const fpki_element_query *query, fpki_leaf leaf) {
    return fpki_slots_are_leaf_vertices(&query->elements) && !query->instance.culls_back_faces &&
           leaf.count == fpki_leaf_stored_count(leaf);
}

/* These two return a bit for each primitive that is not culled, and for each of their elements. */
uint32_t fpki_unculled_primitives(const fpki_element_query *query, fpki_leaf leaf);
uint64_t fpki_leaf_elements(const fpki_element_query *query, fpki_leaf leaf);

/* Asks the query's `accept` callback about a point of an element, as a hit on each of the leaf's
 * primitives that has the element, until it takes one. */
bool fpki_element_is_accepted(const fpki_element_query *query, fpki_leaf leaf, uint32_t slot,
                              vec3d point);

#endif
