/* The public sweep. */
#include "spatial/sweep_traversal.h"

#include <fastpick/spatial.h>

fpk_status fpk_scene_sweep(const fpk_scene *scene, const fpk_object_desc *probe, fpk_vec3 motion,
                           const fpk_query *query, fpk_hit *hit) {
    if (hit == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(hit, 0, sizeof *hit);
    fpki_probe checked;
    fpk_status status = fpki_scene_check(scene, &query);
    status = status == FPK_OK ? fpki_probe_make(probe, &checked) : status;
    if (status != FPK_OK) {
        return status;
    }
    if (!isfinite(vec3d_sum_norm(vec3d_from(motion)))) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    static fpki_sweep_kernel *const kernels[] = {FPKI_EACH_ISA(fpki_sweep_scene)};
    if (!fpki_probe_is_empty(&checked)) {
        kernels[fpki_isa_index()](scene, query, &checked, vec3d_from(motion), hit);
    }
    return FPK_OK;
}
