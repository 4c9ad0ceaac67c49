/* The table through which baseline code calls the per-ISA ray kernels. Each entry's own header says
 * what it does. */
#ifndef FPK_RAYCAST_KERNELS_H
#define FPK_RAYCAST_KERNELS_H

#include "core/isa.h"
#include "raycast/flat_shapes.h"
#include "raycast/search.h"

typedef struct fpki_ray_kernels {
    /* single_ray.h */
    void (*mesh_closest)(const fpki_ray_request *request, fpk_hit *hit);
    void (*scene_closest)(fpki_ray_search *search, fpk_hit *hit);
    bool (*mesh_occluded)(const fpki_ray_request *request);
    bool (*scene_occluded)(fpki_ray_search *search);
    bool (*instance_closest)(fpki_ray_search *search, const fpki_ray_instance *instance);
    void (*each_object)(fpki_ray_search *search, fpki_bvh_kind kind,
                        fpki_ray_instance_visitor *visit, void *context);
    void (*each_triangle)(const fpki_ray_search *search, const fpki_ray_instance *instance,
                          fpki_ray_triangle_visitor *visit, void *context);
    /* batch.h */
    bool (*batch)(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                  uint32_t row_length, fpk_hit *hits);
    /* flat_scan.h */
    void (*scan_flat)(const fpki_flat_query *flat);
} fpki_ray_kernels;

extern const fpki_ray_kernels FPKI_EACH_ISA(fpki_ray_kernels);

FPKI_INLINE const fpki_ray_kernels *fpki_ray_kernels_in_use(void) {
    static const fpki_ray_kernels *const tables[] = {FPKI_EACH_ISA(&fpki_ray_kernels)};
    return tables[fpki_isa_index()];
}

#endif
