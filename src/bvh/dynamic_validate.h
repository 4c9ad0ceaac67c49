/* The validator of a dynamic BVH: see bvh/validate.h. */
#ifndef FPK_BVH_DYNAMIC_VALIDATE_H
#define FPK_BVH_DYNAMIC_VALIDATE_H

#include "bvh/dynamic_data.h"

/* Checks a committed BVH as fpki_bvh_validate does, and also its parent links, layer masks, cluster
 * counts and proxy locations. `slot_count` is the length of `locations`. */
const char *fpki_dynamic_bvh_validate(const fpki_dynamic_bvh *bvh, uint32_t slot_count);

#endif
