/* A sphere or a capsule against a lasso, in closed form. */
#ifndef FPK_SELECT_REGION_LASSO_ROUND_H
#define FPK_SELECT_REGION_LASSO_ROUND_H

#include "select/region_volume.h"

/* Classifies a round instance against a lasso's world-space volume. `window` holds the instance on
 * the screen, and may be infinite. Returns false, and leaves the shape to its patches, if a
 * section, near or far plane reaches it, or if it is flat and seen edge on. */
bool fpki_round_lasso_overlap(const fpki_region_volume *volume, const fpki_instance *instance,
                              const fpki_window *window, fpki_overlap *overlap);

#endif
