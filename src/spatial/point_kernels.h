/* The table through which the queries of points call their per-ISA kernels. */
#ifndef FPK_SPATIAL_POINT_KERNELS_H
#define FPK_SPATIAL_POINT_KERNELS_H

#include "spatial/axis_crossings.h"
#include "spatial/closest_traversal.h"

typedef struct fpki_point_kernels {
    void (*search_closest)(fpki_closest_search *search);
    fpki_axis_crossings (*cross_on_axis)(const fpk_mesh *mesh, fpk_vec3 point, uint32_t axis);
} fpki_point_kernels;

extern const fpki_point_kernels FPKI_EACH_ISA(fpki_point_kernels);

FPKI_INLINE const fpki_point_kernels *fpki_point_kernels_in_use(void) {
    static const fpki_point_kernels *const tables[] = {FPKI_EACH_ISA(&fpki_point_kernels)};
    return tables[fpki_isa_index()];
}

#endif
