/* The test that decides whether a ray hits a triangle: Moller and Trumbore (1997) in double, with a
 * bound on its error. Cases within that bound go to exact arithmetic, so an edge or a vertex
 * belongs to every triangle that shares it, and meshes are watertight. */
#ifndef FPK_GEOMETRY_TRIANGLE_H
#define FPK_GEOMETRY_TRIANGLE_H

#include "geometry/intersection.h"

/* Returns whether the ray hits, and then fills in all of *intersection but the primitive. A hit
 * before `t_min` may be reported as a miss. */
bool fpki_intersect_triangle(const fpki_ray3d *ray, const fpk_vec3 corners[3], float t_min,
                             fpki_intersection *intersection);

/* The same test, except that a hit on an edge or a vertex counts only if it still would with the
 * ray's origin moved by an infinitesimal step, which is the same for every triangle. */
bool fpki_cross_triangle(const fpki_ray3d *ray, const fpk_vec3 corners[3], float t_min,
                         fpki_intersection *intersection);

/* The part of the test that depends only on the triangle and the ray's origin, so rays from one
 * origin can share it.
 *
 * The test is Cramer's rule for t * direction = offset + u * edge1 + v * edge2, where offset runs
 * from the origin to the first corner. Those three vectors take one lane each. The functions below
 * take the ray's origin and direction in every lane. */
typedef struct fpki_triangle_setup {
    vec3d4 cofactors; /* the first is the triangle's normal */
    f64x4 volume;     /* the determinant, in three lanes */
    f64x4 sizes;      /* the vectors' sum norms */
} fpki_triangle_setup;

/* A triple product's error is under this fraction of the product of its vectors' sum norms. */
#define FPKI_TRIPLE_PRODUCT_ERROR 0x1p-50
/* A quotient is right to a float's last bit if its terms have at most this relative error. */
#define FPKI_TOLERATED_ERROR 0x1p-27

FPKI_INLINE f64x4 fpki_offset_and_edges(float v0, float v1, float v2, f64x4 origin) {
    const f64x4 corners = f64x4_widen(f32x4_set(v0, v1, v2, 0));
    return f64x4_sub(corners, f64x4_with_x(F64X4_SHUFFLE(corners, 0, 0, 0, 3), origin));
}

FPKI_INLINE fpki_triangle_setup fpki_triangle_setup_make(const fpk_vec3 corners[3], vec3d4 origin) {
    const vec3d4 basis = {
        fpki_offset_and_edges(corners[0].x, corners[1].x, corners[2].x, origin.x),
        fpki_offset_and_edges(corners[0].y, corners[1].y, corners[2].y, origin.y),
        fpki_offset_and_edges(corners[0].z, corners[1].z, corners[2].z, origin.z)};
    const vec3d4 cofactors = vec3d4_cofactors(basis);
    return (fpki_triangle_setup){
        cofactors, vec3d4_dot(basis, cofactors),
        f64x4_add(f64x4_add(f64x4_abs(basis.x), f64x4_abs(basis.y)), f64x4_abs(basis.z))};
}

/* Returns whether rounding is harmless to every ray from the origin. The largest of a ray's three
 * products is at least |volume| * |direction| / (the sum of the sizes), and on a hit that product
 * is the divisor. */
FPKI_INLINE bool fpki_triangle_is_well_conditioned(const fpki_triangle_setup *setup) {
    const f64x4 next = f64x4_yzx(setup->sizes);
    const f64x4 last = f64x4_zxy(setup->sizes);
    const f64x4 error =
        f64x4_mul(f64x4_add(f64x4_add(setup->sizes, next), last), f64x4_mul(next, last));
    return f64x4_le(f64x4_mul(error, f64x4_splat(FPKI_TRIPLE_PRODUCT_ERROR / FPKI_TOLERATED_ERROR)),
                    f64x4_abs(setup->volume)) == 0xF;
}

/* Returns the divisor, then the numerators of u and v. */
FPKI_INLINE f64x4 fpki_triangle_products(const fpki_triangle_setup *setup, vec3d4 direction) {
    return vec3d4_dot(setup->cofactors, direction);
}

/* Returns t, u and v. A ray in the triangle's plane gets NaNs. */
FPKI_INLINE f64x4 fpki_triangle_solve(const fpki_triangle_setup *setup, vec3d4 direction) {
    const f64x4 products = fpki_triangle_products(setup, direction);
    return f64x4_div(f64x4_with_x(products, setup->volume), F64X4_SHUFFLE(products, 0, 0, 0, 0));
}

/* Returns whether a solution has t > 0, and is too far inside the edges for the tolerated error to
 * matter. */
FPKI_INLINE bool fpki_is_well_inside(f64x4 solution) {
    const f32x4 tuv = f64x4_round(solution);
    const float margin = 0x1p-22F;
    return f32x4_le(f32x4_set(FLT_MIN, margin, margin, 0), tuv) == 0xF &&
           f32x4_x(f32x4_add(F32X4_BROADCAST(tuv, 1), F32X4_BROADCAST(tuv, 2))) < 1 - margin;
}

/* The solution must have t >= 0. */
FPKI_INLINE fpki_intersection fpki_triangle_intersection(const fpki_triangle_setup *setup,
                                                         f64x4 solution, uint32_t primitive) {
    const vec3d4 *normal = &setup->cofactors;
    return (fpki_intersection){{f64x4_x(normal->x), f64x4_x(normal->y), f64x4_x(normal->z)},
                               f64x4_x(solution),
                               f64x4_round(solution),
                               primitive,
                               f64x4_x(setup->volume) < 0,
                               false};
}

#endif
