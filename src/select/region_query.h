/* Runs the frustum query for a screen region, on both of a scene's BVHs. */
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

typedef struct fpki_region_kernels {
    /* For FPK_SELECT_TOUCHING and FPK_SELECT_ENCLOSED. */
    void (*run_query)(fpki_region_query query);
} fpki_region_kernels;

extern const fpki_region_kernels FPKI_EACH_ISA(fpki_region_kernels);

#endif
