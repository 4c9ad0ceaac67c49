#include "scene/filter.h"

const fpk_query fpki_default_query = {0};

fpk_ray fpk_ray_make(fpk_vec3 origin, fpk_vec3 direction) {
    return (fpk_ray){origin, 0.0F, direction, INFINITY};
}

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

fpki_t_range fpki_clipped_range(const fpk_ray *ray, const fpk_query *query) {
    const fpki_t_range whole = fpki_ray_range(ray);
    double first = whole.min;
    double last = whole.max;
    for (size_t i = 0; i < query->clip_plane_count; i++) {
        const vec3d normal = vec3d_from(query->clip_planes[i].normal);
        const double height =
            vec3d_dot(normal, vec3d_from(ray->origin)) + query->clip_planes[i].offset;
        const double climb = vec3d_dot(normal, vec3d_from(ray->direction));
        if (climb > 0) {
            first = fpki_max(first, -height / climb);
        } else if (climb < 0) {
            last = fpki_min(last, -height / climb);
        } else if (height < 0) {
            last = -1;
        }
    }
    /* Rounded as a hit's t is, so that a surface that lies in a plane is kept. */
    return (fpki_t_range){(float)first, (float)last};
}
