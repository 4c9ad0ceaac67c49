/* Moves a deformable mesh's vertices, and brings its AABBs, counts and wear up to date. No
 * call allocates. A vertex that a primitive uses must be usable, or else not finite. */
#ifndef FPK_MESH_REFIT_H
#define FPK_MESH_REFIT_H

#include "mesh/deformation.h"

void fpki_mesh_refit(fpk_mesh *mesh, const fpki_mesh_source *source);

/* Vertex i of `moved` is the new position of the mesh's vertex numbers[i]. With `omits_strays`, a
 * leaf that was torn far apart keeps its old AABB. If it returns true one has, and
 * fpki_reinsert_strays must follow. */
bool fpki_mesh_refit_vertices(fpk_mesh *mesh, const uint32_t *numbers, size_t count,
                              const fpki_mesh_source *moved, bool omits_strays);

/* Refits a node whose children have changed, and each node above it. */
void fpki_refit_path(fpk_mesh *mesh, uint32_t index);

#endif
