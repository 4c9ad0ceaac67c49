/* The signed crossings of a triangle mesh by a line that is parallel to a coordinate axis. Such a
 * line needs no slab test, and its exact predicates are mostly in 2D. */
#ifndef FPK_SPATIAL_AXIS_CROSSINGS_H
#define FPK_SPATIAL_AXIS_CROSSINGS_H

#include "core/isa.h"
#include "geometry/axis_line.h"
#include "mesh/mesh.h"

#define fpki_cross_mesh_on_axis FPKI_PER_ISA(fpki_cross_mesh_on_axis)

/* The point is within the mesh's bounds. If it is on the surface, the counts are incomplete. */
fpki_axis_crossings fpki_cross_mesh_on_axis(const fpk_mesh *mesh, fpk_vec3 point, uint32_t axis);

#endif
