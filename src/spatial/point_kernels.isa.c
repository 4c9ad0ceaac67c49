#include "spatial/point_kernels.h"

const fpki_point_kernels FPKI_PER_ISA(fpki_point_kernels) = {
    .search_closest = fpki_search_closest,
    .cross_on_axis = fpki_cross_mesh_on_axis,
};
