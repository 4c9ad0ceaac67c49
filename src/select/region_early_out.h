/* A first look at a mesh instance on a rectangle's border, in floats and at all the cuts at once.
 * The mesh's ball and its known witnesses settle most, at a third of the cost of a search. */
#ifndef FPK_SELECT_REGION_EARLY_OUT_H
#define FPK_SELECT_REGION_EARLY_OUT_H

#include "select/region_test.h"

#include <fastpick/select.h>

/* A cut a lane. */
typedef struct fpki_region_early_out {
    float normals[3][FPKI_BVH_WIDTH], offsets[FPKI_BVH_WIDTH];
    uint32_t lanes; /* 0 if a glance can settle nothing */
    fpk_select_mode mode;
} fpki_region_early_out;

typedef enum fpki_early_out_result {
    FPKI_REJECT,
    FPKI_ACCEPT,
    FPKI_UNDECIDED
} fpki_early_out_result;

void fpki_region_early_out_make(const fpki_select_context *view, const fpki_region_volume *world,
                                fpk_select_mode mode, fpki_region_early_out *early_out);

/* It may take an object that has no geometry. */
fpki_early_out_result fpki_region_early_out_test(const fpki_region_early_out *early_out,
                                                 const fpki_object *object,
                                                 const fpki_vertex_cache *cache);

#endif
