#include "select/region_query.h"

static fpki_classification refine_by_lasso(void *data, const fpki_bvh_node *node,
                                           fpki_classification classes) {
    const fpki_region_query *query = data;
    return fpki_volume_classify_by_lasso(query->volume, node, classes);
}

void fpki_region_query_run(fpki_region_query query,
                           void (*test_candidates)(void *data, fpki_slot_reader *candidates),
                           bool accepts_inside) {
    fpki_region_volume volume;
    query.volume = &volume;
    for (fpki_bvh_kind kind = FPKI_MAIN_BVH; kind < FPKI_BVH_KINDS; kind++) {
        fpki_volume_make(query.context, kind, query.region, &volume);
        const fpki_frustum_query frustum = {.filter = query.context->query,
                                            .kind = kind,
                                            .clip = &volume.clip,
                                            .refine = volume.lasso != NULL ? refine_by_lasso : NULL,
                                            .test_candidates = test_candidates,
                                            .context = &query,
                                            .accepts_inside = accepts_inside};
        fpki_frustum_query_run(&frustum, query.bitsets);
    }
}
