/* Moves proxies that are few beside their BVH. Their paths then seldom meet, and most moves change
 * no AABB beyond the next two, so each path is refitted at once and only as far as it changes. */
#ifndef FPK_BVH_DYNAMIC_MOVE_H
#define FPK_BVH_DYNAMIC_MOVE_H

#include "bvh/dynamic_data.h"

enum { FPKI_MOVE_BLOCK_SIZE = 32 };

/* A new AABB that has yet to be written to its BVH. */
typedef struct fpki_proxy_move {
    fpki_aabb bounds;
    fpki_dynamic_bvh *bvh;
    uint32_t slot;
} fpki_proxy_move;

/* Has the effect of fpki_dynamic_bvh_move on up to FPKI_MOVE_BLOCK_SIZE proxies in turn. */
void fpki_move_and_refit(const fpki_proxy_move *moves, size_t count);

#endif
