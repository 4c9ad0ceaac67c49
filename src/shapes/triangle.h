/* The one test that decides whether a ray meets a triangle: Moller and Trumbore's (1997), in
 * double, with a bound on its error. What the bound leaves open is settled exactly, so edges and
 * vertices belong to every triangle that shares them, and nothing leaks. */
#ifndef FPK_SHAPES_TRIANGLE_H
#define FPK_SHAPES_TRIANGLE_H

#include "shapes/crossing.h"

/* Like fpki_cross_triangle, in exact arithmetic: about a hundred times slower. */
bool fpki_cross_triangle_exactly(const fpki_local_ray *ray, const fpk_vec3 corners[3],
                                 fpki_crossing *crossing);

/* Fills in all but the primitive. It may leave out a crossing that is before `t_min`. */
FPKI_INLINE bool fpki_cross_triangle(const fpki_local_ray *ray, const fpk_vec3 corners[3],
                                     float t_min, fpki_crossing *crossing) {
    const vec3d v0 = vec3d_from(corners[0]);
    const vec3d edge1 = vec3d_sub(vec3d_from(corners[1]), v0);
    const vec3d edge2 = vec3d_sub(vec3d_from(corners[2]), v0);
    const vec3d offset = vec3d_sub(ray->origin, v0);
    const vec3d normal = vec3d_cross(edge1, edge2);
    const vec3d moment = vec3d_cross(offset, ray->direction);

    const double det = -vec3d_dot(ray->direction, normal);
    const double inverse = 1.0 / det;
    const double u = vec3d_dot(edge2, moment) * inverse;
    const double v = -vec3d_dot(edge1, moment) * inverse;
    const double t = vec3d_dot(offset, normal) * inverse;

    /* A triple product is off by under 2^-49 of the product of its vectors' sum norms. */
    const double unit = 0x1p-49 * fabs(inverse);
    const double side1 = vec3d_sum_norm(edge1);
    const double side2 = vec3d_sum_norm(edge2);
    const double distance = vec3d_sum_norm(offset);
    const double span = side1 + side2;
    const double error = vec3d_sum_norm(ray->direction) * span * (distance + span) * unit;
    const double t_error = distance * side1 * side2 * unit;

    /* A det of 0 gives NaNs, which fail each test and so reach the exact one. */
    const double w = 1.0 - u - v;
    const double least = fpki_min(fpki_min(u, v), w);
    if (error < 0x1p-26 && least > 2 * error && t * 0x1p-26 > t_error) {
        *crossing = (fpki_crossing){normal, t, (float)t, (float)u, (float)v, 0, det > 0};
        return true;
    }
    const bool outside = least < -2 * error && fpki_max(fpki_max(u, v), w) > 2 * error;
    const bool too_early = error < 0x1p-26 && t + t_error < fpki_max(0.999 * t_min - FLT_MIN, 0);
    if (outside || too_early) {
        return false;
    }
    return fpki_cross_triangle_exactly(ray, corners, crossing);
}

#endif
