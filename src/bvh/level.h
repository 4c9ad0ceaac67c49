/* Lists the AABBs of one level of a BVH, for debug views. */
#ifndef FPK_BVH_LEVEL_H
#define FPK_BVH_LEVEL_H

#include "bvh/node.h"

/* Appends the AABBs as fpk_mesh_get_tree_level describes them, and adds their number to *count. */
void fpki_bvh_append_level(const fpki_bvh *bvh, uint32_t level, fpk_box *boxes, size_t capacity,
                           size_t *count);

#endif
