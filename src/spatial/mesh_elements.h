/* The vertices, edges or primitives of a mesh. In its leaf each has a slot, a bit in a mask of 64:
 *
 *   a primitive                        its place in the leaf
 *   an edge                            that, plus 16 times the corner where it starts
 *   a vertex of a mesh with indices    its place among the leaf's vertices
 *   any other vertex                   as for an edge, since each corner has a number of its own
 */
#ifndef FPK_SPATIAL_MESH_ELEMENTS_H
#define FPK_SPATIAL_MESH_ELEMENTS_H

#include "mesh/traverse.h"
#include "spatial/element_set.h"

enum { FPKI_MAX_LEAF_ELEMENTS = 3 * FPKI_MAX_LEAF_PRIMITIVES };

typedef struct fpki_mesh_elements {
    const fpk_mesh *mesh;
    fpk_element_kind kind;
    uint32_t second_bits; /* as in fpki_element_set */
} fpki_mesh_elements;

/* Checks the handle, and that the object is a mesh with the numbers that a valid `kind` needs. */
fpk_status fpki_mesh_elements_make(const fpk_scene *scene, fpk_object object, fpk_element_kind kind,
                                   fpki_mesh_elements *elements);

/* Makes a set with room for `additions` of them. Returns false if memory ran out. */
bool fpki_mesh_elements_make_set(const fpki_mesh_elements *elements, const fpk_allocator *allocator,
                                 uint64_t additions, fpki_element_set *set);

/* Returns the slots of the elements of those primitives that have a bit in `lanes`. */
uint64_t fpki_elements_of_primitives(const fpki_mesh_elements *elements, fpki_leaf leaf,
                                     uint32_t lanes);

FPKI_INLINE bool fpki_slots_are_leaf_vertices(const fpki_mesh_elements *elements) {
    return elements->kind == FPK_ELEMENT_VERTEX && elements->mesh->has_indices;
}

/* Returns the caller's number for a corner's vertex. */
FPKI_INLINE uint32_t fpki_corner_number(const fpk_mesh *mesh, fpki_leaf leaf, uint32_t primitive,
                                        uint32_t corner) {
    return mesh->has_indices
               ? fpki_leaf_vertex_number(leaf, fpki_leaf_vertex_index(leaf, primitive, corner))
               : fpki_leaf_primitive_id(leaf, primitive) * leaf.corner_count + corner;
}

/* Returns an element's key, as in fpki_element_set. */
FPKI_INLINE uint64_t fpki_element_key(const fpki_mesh_elements *elements, fpki_leaf leaf,
                                      uint32_t slot) {
    if (fpki_slots_are_leaf_vertices(elements)) {
        return fpki_leaf_vertex_number(leaf, slot);
    }
    if (elements->kind == FPK_ELEMENT_PRIMITIVE) {
        return fpki_leaf_primitive_id(leaf, slot);
    }
    const uint32_t primitive = slot % FPKI_MAX_LEAF_PRIMITIVES;
    const uint32_t corner = slot / FPKI_MAX_LEAF_PRIMITIVES;
    const uint64_t a = fpki_corner_number(elements->mesh, leaf, primitive, corner);
    if (elements->kind == FPK_ELEMENT_VERTEX) {
        return a;
    }
    const uint64_t b = fpki_corner_number(elements->mesh, leaf, primitive,
                                          fpki_next_corner(corner, leaf.corner_count));
    return (a < b ? a : b) << elements->second_bits | (a < b ? b : a);
}

FPKI_INLINE void fpki_add_leaf_elements(const fpki_mesh_elements *elements, fpki_leaf leaf,
                                        uint64_t slots, fpki_element_set *set) {
    for (; slots != 0; slots &= slots - 1) {
        fpki_element_set_add(set, fpki_element_key(elements, leaf, fpki_lowest_bit(slots)));
    }
}

/* Gets an element's one to three corners. An edge starts at its smaller vertex number, so that the
 * triangles around it all give the same bits. */
FPKI_INLINE void fpki_element_get(const fpki_mesh_elements *elements, fpki_leaf leaf, uint32_t slot,
                                  fpki_primitive *element) {
    const uint32_t primitive = slot % FPKI_MAX_LEAF_PRIMITIVES;
    const uint32_t corner = slot / FPKI_MAX_LEAF_PRIMITIVES;
    if (elements->kind == FPK_ELEMENT_VERTEX) {
        element->count = 1;
        element->corners[0] = vec3d_from(fpki_leaf_vertex(
            leaf,
            elements->mesh->has_indices ? slot : fpki_leaf_vertex_index(leaf, primitive, corner)));
    } else if (elements->kind == FPK_ELEMENT_EDGE) {
        const uint32_t next = fpki_next_corner(corner, leaf.corner_count);
        const size_t first = fpki_corner_number(elements->mesh, leaf, primitive, corner) >
                             fpki_corner_number(elements->mesh, leaf, primitive, next);
        element->count = 2;
        element->corners[first] = vec3d_from(fpki_leaf_corner(leaf, primitive, corner));
        element->corners[1 - first] = vec3d_from(fpki_leaf_corner(leaf, primitive, next));
    } else {
        fpki_leaf_get_primitive(leaf, slot, element);
    }
}

#endif
