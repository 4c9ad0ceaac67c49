/* Runs the frustum query for a screen region, on both of a scene's BVHs. */
#ifndef FPK_SELECT_REGION_TRAVERSAL_H
#define FPK_SELECT_REGION_TRAVERSAL_H

#include "core/isa.h"
#include "select/region_query.h"

typedef struct fpki_region_kernels {
    /* For FPK_SELECT_TOUCHING and FPK_SELECT_ENCLOSED. */
    void (*run_query)(fpki_region_query query);
} fpki_region_kernels;

extern const fpki_region_kernels FPKI_EACH_ISA(fpki_region_kernels);

#endif
