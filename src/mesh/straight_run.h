/* Joins pieces that lie end to end on one line into one edge, whatever else meets them there. */
#ifndef FPK_MESH_STRAIGHT_RUN_H
#define FPK_MESH_STRAIGHT_RUN_H

#include "geometry/section.h"
#include "mesh/mesh.h"

/* Returns how far from its line a run may stray: more than floats round, and than the six decimals
 * of a text file do in a mesh of unit size. */
FPKI_INLINE double fpki_run_tolerance(const fpk_mesh *mesh) {
    return 0x1p-20 * mesh->local_bounds.max_abs_coord;
}

/* Returns the run that holds a piece of a feature edge or, if `section` is not NULL, a triangle's
 * cut by that plane. A fine curve may be straight at each joint, but is not as a whole, and each of
 * its pieces is a run. */
fpki_segment fpki_find_straight_run(const fpk_mesh *mesh, const fpki_section *section,
                                    fpki_segment piece);

#endif
