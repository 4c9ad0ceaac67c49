/* Sizes a dynamic BVH's arrays for a number of proxies. `room` is how many it should be able to
 * take, in any order and in motion, with no array moving; 0 asks for no more than it uses. */
#ifndef FPK_BVH_DYNAMIC_RESIZE_H
#define FPK_BVH_DYNAMIC_RESIZE_H

#include "bvh/dynamic_data.h"

/* Returns whether the arrays have that room, and no more that is worth giving back. */
bool fpki_dynamic_bvh_fits(const fpki_dynamic_bvh *bvh, uint32_t room);

/* Takes a copy of a BVH's header, whose `locations` the caller has replaced by a copy, and gives it
 * arrays of its own with that room. The original is only read. A copy that is much smaller has all
 * its proxies pending, as edits to commit. If memory runs out, it returns false, and the header is
 * fit only to be released. */
bool fpki_dynamic_bvh_copy(fpki_dynamic_bvh *bvh, uint32_t room);

#endif
