#include "spatial/pair_kernels.h"

const fpki_pair_kernels FPKI_PER_ISA(fpki_pair_kernels) = {
    .find_nearest_pair = fpki_find_nearest_pair,
    .find_nearest_object = fpki_find_nearest_object,
    .list_candidates = fpki_list_candidates,
    .touches_object = fpki_touches_object,
    .keeps_geometry = fpki_keeps_geometry,
    .list_leaves_in_reach = fpki_list_leaves_in_reach,
    .mark_touched_elements = fpki_mark_touched_elements,
};
