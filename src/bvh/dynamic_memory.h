/* The arrays of a dynamic BVH. An operation reserves what it needs first, so that it cannot fail
 * halfway. Each reserve function returns false if memory ran out, and then changes nothing. */
#ifndef FPK_BVH_DYNAMIC_MEMORY_H
#define FPK_BVH_DYNAMIC_MEMORY_H

#include "bvh/dynamic_data.h"

/* Each of these makes room for `count` more entries than are in use. */
bool fpki_reserve_nodes(fpki_dynamic_bvh *bvh, size_t count);
bool fpki_reserve_clusters(fpki_dynamic_bvh *bvh, size_t count);
bool fpki_reserve_cells(fpki_dynamic_bvh *bvh, size_t count);
bool fpki_reserve_pending(fpki_dynamic_bvh *bvh, size_t count);

/* Makes room for moving `count` proxies from their clusters to the pending list. In a commit that
 * has no edits, that includes the room to put them back if memory runs out later. */
bool fpki_reserve_for_dissolve(fpki_dynamic_bvh *bvh, size_t count);

void fpki_release_pending(fpki_dynamic_bvh *bvh);
void fpki_dynamic_bvh_release(fpki_dynamic_bvh *bvh);
uint64_t fpki_dynamic_bvh_bytes(const fpki_dynamic_bvh *bvh);

#endif
