/* Runs the frustum query for a screen region, on both of a scene's BVHs. */
#ifndef FPK_SELECT_REGION_QUERY_H
#define FPK_SELECT_REGION_QUERY_H

#include "select/region_volume.h"
#include "spatial/frustum_query.h"

#include <fastpick/select.h>

typedef struct fpki_region_query {
    const fpki_select_context *context;
    const fpki_region *region;
    fpk_select_mode mode;
    fpki_object_bitsets *bitsets;
    const fpki_region_volume *volume; /* in world space, while fpki_region_query_run runs */
} fpki_region_query;

/* The last two arguments are as in fpki_frustum_query. The context is an fpki_region_query. */
void fpki_region_query_run(fpki_region_query query,
                           void (*test_candidates)(void *data, fpki_slot_reader *candidates),
                           bool accepts_inside);

#endif
