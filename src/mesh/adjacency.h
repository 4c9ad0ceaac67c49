/* Questions about a mesh's pieces, answered from its tree. A mesh keeps no table of neighbours or
 * of primitives by number, which would cost every user memory. */
#ifndef FPK_MESH_ADJACENCY_H
#define FPK_MESH_ADJACENCY_H

#include "spatial/instance_traverse.h"

/* For small tables of what is known about a mesh. No answer depends on it. */
FPKI_INLINE uint32_t fpki_mesh_hash(const fpk_mesh *mesh) {
    return (uint32_t)((uintptr_t)mesh / 64) * 0x9E3779B9U >> 16;
}

/* False if it holds only triangles with no area. */
bool fpki_mesh_has_primitives(const fpk_mesh *mesh);

/* The face of a mesh or a box that a ray hit, in the body's space. False if it cannot be told. */
bool fpki_instance_find_face(const fpki_instance *instance, const fpk_hit *hit,
                             fpki_primitive *face);

/* A triangle that has exactly that edge, in that direction. */
bool fpki_mesh_find_edge(const fpk_mesh *mesh, vec3d from, vec3d to, fpki_primitive *triangle);

/* Whether the face goes on flat past the triangle's edge from that corner to the next. It goes by
 * positions, so repeated vertices and T-junctions make no difference. */
bool fpki_edge_is_flat(const fpk_mesh *mesh, const fpki_primitive *triangle, uint32_t corner);

#endif
