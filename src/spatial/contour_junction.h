/* Which segment continues which, where more than two meet at a point. */
#ifndef FPK_SPATIAL_CONTOUR_JUNCTION_H
#define FPK_SPATIAL_CONTOUR_JUNCTION_H

#include "math/vec3d.h"
#include "spatial/contour_ends.h"

typedef struct fpki_junction {
    uint64_t *items; /* the numbers of the ends that meet, in any order */
    uint32_t count;
    uint64_t *scratch; /* for as many */
} fpki_junction;

/* Sets each end's partner, so that solids that touch keep contours of their own. Of an odd number,
 * one gets `none`. `normal` is the plane's, in world space. The items are overwritten. */
void fpki_junction_pair_ends(const fpki_junction *junction, const fpki_contour_end *ends,
                             vec3d normal, uint32_t none, uint32_t *partners);

#endif
