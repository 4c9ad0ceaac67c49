/* Casts a whole probe against one fixed convex set. A mesh probe searches its own BVH for that, as
 * if the set moved the other way. */
#ifndef FPK_SPATIAL_PROBE_CAST_H
#define FPK_SPATIAL_PROBE_CAST_H

#include "core/isa.h"
#include "spatial/moving_probe.h"

#define fpki_cast_probe FPKI_PER_ISA(fpki_cast_probe)
#define fpki_mesh_probe_entry_time FPKI_PER_ISA(fpki_mesh_probe_entry_time)

/* Returns whether they touch on the way, and then writes the first contact. A path with a margin is
 * a thin probe's own motion, and a part that only grazes the set does not count. */
bool fpki_cast_probe(const fpki_moving_probe *moving, const fpki_linear_path *path,
                     const fpki_convex_set *fixed, fpki_contact *contact);

/* Returns a time before which no leaf of a mesh probe reaches the set, or `limit`. */
float fpki_mesh_probe_entry_time(const fpki_moving_probe *moving, const fpki_convex_set *fixed,
                                 float limit);

#endif
