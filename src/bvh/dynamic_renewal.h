/* Makes new cells from a sample of the proxies' present positions. Sampling and splitting take time
 * in proportion to the whole BVH, so they are spread over commits while the old cells stay in use.
 */
#ifndef FPK_BVH_DYNAMIC_RENEWAL_H
#define FPK_BVH_DYNAMIC_RENEWAL_H

#include "bvh/dynamic_data.h"

/* Starts a renewal or goes on with one, for about `steps` steps, each the work of taking one sample
 * through one split. The last call retires every cluster. Returns false if memory ran out, and may
 * then be called again. */
bool fpki_renew_cells(fpki_dynamic_bvh *bvh, int64_t steps);

#endif
