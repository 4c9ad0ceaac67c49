/* The arguments of a region's selection, and the bitsets for its answer. */
#ifndef FPK_SELECT_REGION_QUERY_H
#define FPK_SELECT_REGION_QUERY_H

#include "core/isa.h"
#include "select/region_volume.h"
#include "spatial/frustum_query.h"

#include <fastpick/select.h>

typedef struct fpki_region_query {
    const fpki_select_context *context;
    const fpki_region *region;
    fpk_select_mode mode;
    fpki_object_bitsets *bitsets;
    const fpki_region_volume *volume; /* in world space, while run_query runs */
} fpki_region_query;

#endif
