/* The part of a cap's outline that lies on a mesh's or a box's faces. */
#ifndef FPK_SELECT_CAP_FACES_H
#define FPK_SELECT_CAP_FACES_H

#include "bvh/traverse.h"
#include "select/cap_outline.h"

/* `section` is that of state->cap_plane. `test` is the search's node test, and takes the state. */
void fpki_snap_offer_cut_faces(fpki_snap_state *state, const fpki_cutting_planes *planes,
                               const fpki_section *section, fpki_node_test *test);

/* Returns whether a point of a face is in the slack beyond one of the instance's caps. The cap's
 * outline then stands for it. */
bool fpki_is_beyond_cap(const fpki_snap_state *state, const fpki_primitive *face, vec3d point);

#endif
