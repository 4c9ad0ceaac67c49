#include "geometry/ray.h"

fpk_ray fpk_ray_make(fpk_vec3 origin, fpk_vec3 direction) {
    return (fpk_ray){origin, 0.0F, direction, INFINITY};
}

fpki_line_span fpki_clip_line(const fpk_ray *ray, const fpk_plane *planes, size_t plane_count,
                              vec3d slack) {
    fpki_line_span span = {{-INFINITY, 0}, {INFINITY, 0}};
    for (uint32_t i = 0; i < plane_count; i++) {
        const plane3d plane = plane3d_widen(plane3d_from(planes[i]), slack);
        const double at_origin = plane3d_eval(plane, vec3d_from(ray->origin));
        const double slope = vec3d_dot(plane.normal, vec3d_from(ray->direction));
        if (slope == 0) {
            span.out.t = at_origin < 0 ? -INFINITY : span.out.t;
            continue;
        }
        const fpki_span_end end = {-at_origin / slope, i};
        if (slope > 0 && end.t > span.in.t) {
            span.in = end;
        } else if (slope < 0 && end.t < span.out.t) {
            span.out = end;
        }
    }
    return span;
}
