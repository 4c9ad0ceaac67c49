/* Finds a mesh's primitives by position, through its BVH. A mesh keeps no table of primitives by
 * ID or of neighbours, which would cost every user memory. Faces with no area are never found. */
#ifndef FPK_MESH_LOOKUP_H
#define FPK_MESH_LOOKUP_H

#include "geometry/primitive.h"
#include "mesh/mesh.h"

typedef bool fpki_primitive_predicate(const fpki_primitive *primitive, void *context);

/* Returns whether the predicate accepts any primitive whose AABB is within `tolerance` of the point
 * on each axis. It stops at the first. */
bool fpki_mesh_any_near(const fpk_mesh *mesh, vec3d point, double tolerance,
                        fpki_primitive_predicate *accepts, void *context);

/* The same for the primitives whose AABBs contain both of two vertices. Among long thin triangles,
 * far fewer do than contain one point. */
bool fpki_mesh_any_around_edge(const fpk_mesh *mesh, vec3d from, vec3d to,
                               fpki_primitive_predicate *accepts, void *context);

/* Returns false if the mesh is empty, or has only triangles with no area. */
bool fpki_mesh_has_primitives(const fpk_mesh *mesh);

/* Finds the primitive with that ID, given a point within `tolerance` of it. */
bool fpki_mesh_find_primitive(const fpk_mesh *mesh, uint32_t id, vec3d point, double tolerance,
                              fpki_primitive *primitive);

#endif
