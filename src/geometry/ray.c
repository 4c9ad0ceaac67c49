#include "geometry/ray.h"

fpk_ray fpk_ray_make(fpk_vec3 origin, fpk_vec3 direction) {
    return (fpk_ray){origin, 0.0F, direction, INFINITY};
}

fpki_t_range fpki_clip_ray(const fpk_ray *ray, const fpk_plane *planes, size_t plane_count) {
    const fpki_t_range whole = fpki_ray_range(ray);
    double t_min = whole.min;
    double t_max = whole.max;
    for (size_t i = 0; i < plane_count; i++) {
        const plane3d plane = plane3d_from(planes[i]);
        const double at_origin = plane3d_eval(plane, vec3d_from(ray->origin));
        const double slope = vec3d_dot(plane.normal, vec3d_from(ray->direction));
        if (slope > 0) {
            t_min = fpki_max(t_min, -at_origin / slope);
        } else if (slope < 0) {
            t_max = fpki_min(t_max, -at_origin / slope);
        } else if (at_origin < 0) {
            t_max = -1;
        }
    }
    /* The ends are rounded as a hit's t is, so that a surface that lies in a plane is kept. */
    return (fpki_t_range){(float)t_min, (float)t_max};
}
