#include "geometry/triangle.h"

#include "geometry/triangle_exact.h"

/* Returns bounds on the errors of fpki_triangle_products. */
static vec3d product_errors(const fpki_triangle_setup *setup, vec3d direction) {
    const f64x4 areas = f64x4_mul(f64x4_yzx(setup->sizes), f64x4_zxy(setup->sizes));
    return vec3d_scale(f64x4_xyz(areas), FPKI_TRIPLE_PRODUCT_ERROR * vec3d_sum_norm(direction));
}

/* Returns true if two barycentric weights differ in sign by more than their error. */
static bool is_outside(vec3d products, double error) {
    const double rest = products.x - products.y - products.z;
    return fpki_min(fpki_min(products.y, products.z), rest) < -2 * error &&
           fpki_max(fpki_max(products.y, products.z), rest) > 2 * error;
}

bool fpki_intersect_triangle(const fpki_ray3d *ray, const fpk_vec3 corners[3], float t_min,
                             fpki_intersection *intersection) {
    const vec3d4 direction = vec3d4_broadcast(f64x4_from(ray->direction));
    const fpki_triangle_setup setup =
        fpki_triangle_setup_make(corners, vec3d4_broadcast(f64x4_from(ray->origin)));
    const f64x4 solution = fpki_triangle_solve(&setup, direction);
    const vec3d products = f64x4_xyz(fpki_triangle_products(&setup, direction));
    const vec3d errors = product_errors(&setup, ray->direction);
    const vec3d sizes = f64x4_xyz(setup.sizes);
    const double t = f64x4_x(solution);
    const double t_error =
        FPKI_TRIPLE_PRODUCT_ERROR * sizes.x * sizes.y * sizes.z / fabs(products.x);
    const bool divisor_is_accurate =
        vec3d_max_norm(errors) < FPKI_TOLERATED_ERROR * fabs(products.x);
    const bool t_is_accurate = divisor_is_accurate && t_error < FPKI_TOLERATED_ERROR * t;

    /* The kernels accept a well-conditioned solution without calling this function, so it must
     * accept the same ones. */
    if ((t_is_accurate || fpki_triangle_is_well_conditioned(&setup)) &&
        fpki_is_well_inside(solution)) {
        *intersection = fpki_triangle_intersection(&setup, solution, 0);
        return true;
    }
    const bool too_early =
        divisor_is_accurate && t + t_error < fpki_max(0.999 * t_min - FLT_MIN, 0);
    if (too_early || is_outside(products, vec3d_sum_norm(errors))) {
        return false;
    }
    return fpki_intersect_triangle_exactly(ray, corners, intersection);
}

bool fpki_cross_triangle(const fpki_ray3d *ray, const fpk_vec3 corners[3], float t_min,
                         fpki_intersection *intersection) {
    return fpki_intersect_triangle(ray, corners, t_min, intersection) &&
           (fpki_is_well_inside(f64x4_widen(intersection->tuv)) ||
            fpki_perturbed_ray_is_inside(ray, corners, intersection->front));
}
