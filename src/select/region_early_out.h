/* A quick test of a mesh instance on a rectangle's boundary, in floats and against all clip planes
 * at once. The mesh's bounding sphere and cached vertices decide most instances, at a third of the
 * cost of region_test.h. */
#ifndef FPK_SELECT_REGION_EARLY_OUT_H
#define FPK_SELECT_REGION_EARLY_OUT_H

#include "select/region_query.h"
#include "select/vertex_cache.h"

/* Up to eight clip planes, one per SIMD lane. */
typedef struct fpki_region_early_out {
    float normals[3][FPKI_LANES], offsets[FPKI_LANES];
    uint32_t lanes; /* 0 if the test does not apply to this query */
    fpk_select_mode mode;
} fpki_region_early_out;

typedef enum fpki_early_out_result {
    FPKI_REJECT,
    FPKI_ACCEPT,
    FPKI_UNDECIDED
} fpki_early_out_result;

void fpki_region_early_out_make(const fpki_region_query *query, fpki_region_early_out *early_out);

/* It may accept an object that has no geometry, which fpki_object_bitsets_list leaves out. */
fpki_early_out_result fpki_region_early_out_test(const fpki_region_early_out *early_out,
                                                 const fpk_scene *scene, uint32_t slot,
                                                 const fpki_vertex_cache *cache);

#endif
