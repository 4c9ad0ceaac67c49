/* Batch queries, which divide their rays among the query's jobs. */
#ifndef FPK_RAYCAST_PICK_BATCH_H
#define FPK_RAYCAST_PICK_BATCH_H

#include "raycast/search.h"

/* Picks up to eight rows of eight camera rays as one packet, for a request that has been checked.
 * An invalid ray is a miss, and a locked object is hit as any other. Unlike a batch it never starts
 * a stream, so it needs far less stack. */
void fpki_pick_tile(const fpki_ray_request *request, uint32_t row_count, fpk_hit *hits);

#endif
