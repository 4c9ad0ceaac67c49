/* Batch queries, which divide their rays among the query's jobs. */
#ifndef FPK_RAYCAST_PICK_BATCH_H
#define FPK_RAYCAST_PICK_BATCH_H

#include "raycast/search.h"

/* Writes `count` hits for a request that has been checked. An invalid ray is a miss, and makes the
 * result false. */
bool fpki_pick_batch(const fpki_ray_request *request, uint32_t count, fpk_hit *hits);

#endif
