/* Moves a deformable mesh's vertices, and brings its AABBs, counts and wear up to date. Neither
 * call allocates. A vertex that a primitive uses must be usable, or else not finite. */
#ifndef FPK_MESH_REFIT_H
#define FPK_MESH_REFIT_H

#include "mesh/deformation.h"

void fpki_mesh_refit(fpk_mesh *mesh, const fpki_mesh_source *source);

/* Vertex i of `moved` is the new position of the mesh's vertex numbers[i]. */
void fpki_mesh_refit_vertices(fpk_mesh *mesh, const uint32_t *numbers, size_t count,
                              const fpki_mesh_source *moved);

#endif
