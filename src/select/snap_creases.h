/* What a snap finds on a mesh with a crease angle: its feature edges, and the ends and midpoints of
 * their straight runs. */
#ifndef FPK_SELECT_SNAP_CREASES_H
#define FPK_SELECT_SNAP_CREASES_H

#include "geometry/section.h"
#include "select/snap_state.h"

/* Returns whether the search sees only the feature edges of the current instance. */
FPKI_INLINE bool fpki_snap_follows_creases(const fpki_snap_state *state) {
    return !state->is_click && state->kind != FPK_SNAP_SURFACE &&
           fpki_mesh_has_creases(state->instance->object->mesh);
}

void fpki_snap_offer_creases(fpki_snap_state *state, const fpki_primitive *primitive);

/* fpki_find_straight_run in the current instance's mesh, through the cache. `section` is that of
 * state->cap_plane, or NULL. */
fpki_segment fpki_snap_find_run(fpki_snap_state *state, const fpki_section *section,
                                fpki_segment piece);

/* Finds a run's midpoint on one of its pieces, and returns false if it is on another. */
bool fpki_midpoint_on_piece(fpki_segment run, fpki_segment piece, double tolerance,
                            vec3d *midpoint);

#endif
