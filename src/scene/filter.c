#include "scene/filter.h"

#include "core/reserved.h"

const fpk_query fpki_default_query = {0};

fpk_status fpki_query_check_fields(const fpk_query *query) {
    if (!fpki_is_zero(query->reserved, sizeof query->reserved / sizeof query->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    if (query->ignore_object_count > FPK_MAX_IGNORED_OBJECTS ||
        query->clip_plane_count > FPK_MAX_CLIP_PLANES) {
        return FPK_ERROR_TOO_LARGE;
    }
    if ((query->ignore_object_count > 0 && query->ignore_objects == NULL) ||
        (query->clip_plane_count > 0 && query->clip_planes == NULL)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    for (size_t i = 0; i < query->clip_plane_count; i++) {
        const fpk_plane plane = query->clip_planes[i];
        if (!isfinite(vec3d_sum_norm(vec3d_from(plane.normal)) + plane.offset)) {
            return FPK_ERROR_INVALID_ARGUMENT;
        }
    }
    return FPK_OK;
}
