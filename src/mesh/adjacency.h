/* What lies across a triangle's edge. Neighbours are found by position, so repeated vertices make
 * no difference. */
#ifndef FPK_MESH_ADJACENCY_H
#define FPK_MESH_ADJACENCY_H

#include "geometry/primitive.h"
#include "mesh/mesh.h"

/* Faces that meet at less than this angle, in radians, are coplanar. The decimals of a text file
 * bend a flat face by as much. */
#define FPKI_FLAT_ANGLE 1e-3
/* A vertex's rounding error, as a fraction of its largest coordinate. */
#define FPKI_VERTEX_ROUNDING 0x1p-22
/* Rounding can tilt a thin triangle far, but never excuses a fold of more radians than this. */
#define FPKI_MAX_ROUNDING_ANGLE 0.1

/* Returns the corner at which the triangle has exactly that edge, in that direction, or else 3. */
FPKI_INLINE uint32_t fpki_find_corner_of_edge(const fpki_primitive *triangle, vec3d from,
                                              vec3d to) {
    uint32_t corner = 0;
    while (corner < 3 && !(vec3d_equal(triangle->corners[corner], from) &&
                           vec3d_equal(triangle->corners[fpki_next_corner(corner, 3)], to))) {
        corner++;
    }
    return corner;
}

/* Finds a triangle that has exactly that edge, in that direction. */
bool fpki_mesh_find_edge(const fpk_mesh *mesh, vec3d from, vec3d to, fpki_primitive *triangle);

/* Returns whether a coplanar triangle continues the face across the edge that starts at `corner`,
 * as at a quad's diagonal. A neighbour across a T-junction counts. */
bool fpki_edge_is_flat(const fpk_mesh *mesh, const fpki_primitive *triangle, uint32_t corner);

#endif
