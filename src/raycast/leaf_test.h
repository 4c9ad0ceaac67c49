/* Tests a ray against the triangles of a leaf. A conservative float test culls most of them at
 * once, and the test in double decides the rest.
 *
 * The float test shears space so that the ray runs along its dominant axis, which leaves three 2D
 * edge functions (Woop, Benthin and Wald 2013). */
#ifndef FPK_RAYCAST_LEAF_TEST_H
#define FPK_RAYCAST_LEAF_TEST_H

#include "geometry/triangle.h"
#include "math/vec3x8.h"
#include "raycast/search.h"
#include "raycast/slab_test.h"

/* The sheared coordinates of a point p are p[(axis + 1 + i) % 3] + slope[i] * p[axis] + offset[i],
 * where `axis` is the dominant one. */
typedef struct fpki_shear {
    float slope[2], offset[2];
    float origin_norm;
} fpki_shear;

/* Returns (axis + 1) % 3, with no division. */
FPKI_INLINE uint32_t fpki_axis_after(uint32_t axis) {
    return 0x09U >> (2 * axis) & 3;
}

/* This is added to the origin's norm, so that the error bounds cover underflow. */
#define FPKI_UNDERFLOW_MARGIN 0x1p-100F

/* Returns the dominant axis, on which the direction is largest. */
FPKI_INLINE uint32_t fpki_shear_init(fpki_shear *shear, const fpki_ray_f32 *ray) {
    const uint32_t dominant_axis =
        fpki_lowest_bit(f32x4_le(ray->direction_norm, f32x4_abs(ray->direction)) | 4);
    float origin[4];
    float direction[4];
    f32x4_store(origin, ray->origin);
    f32x4_store(direction, ray->direction);
    uint32_t axis = dominant_axis;
    for (size_t i = 0; i < 2; i++) {
        axis = fpki_axis_after(axis);
        shear->slope[i] = -direction[axis] / direction[dominant_axis];
        shear->offset[i] = -origin[axis] - shear->slope[i] * origin[dominant_axis];
    }
    shear->origin_norm = ray->origin_norm + FPKI_UNDERFLOW_MARGIN;
    return dominant_axis;
}

/* A leaf's triangles, with the axes rotated so that z is the ray's dominant axis. */
typedef struct fpki_triangle8 {
    vec3x8 corners[3];
    f32x8 z_norm;
    uint32_t lanes;
} fpki_triangle8;

FPKI_INLINE void fpki_triangle8_load(fpki_triangle8 *triangles, fpki_leaf leaf,
                                     uint32_t dominant_axis) {
    const size_t x_axis = fpki_axis_after(dominant_axis);
    const size_t y_axis = 3 - dominant_axis - x_axis;
    for (size_t corner = 0; corner < 3; corner++) {
        triangles->corners[corner] = (vec3x8){fpki_leaf_coordinates(leaf, corner, x_axis),
                                              fpki_leaf_coordinates(leaf, corner, y_axis),
                                              fpki_leaf_coordinates(leaf, corner, dominant_axis)};
    }
    triangles->z_norm =
        f32x8_max_norm(triangles->corners[0].z, triangles->corners[1].z, triangles->corners[2].z);
    triangles->lanes = fpki_leaf_lanes(leaf);
}

/* Returns the lanes that the ray may hit. A lane is culled only if two of its edge functions differ
 * in sign by more than their error. An overflow reaches the error bound first, and then nothing is
 * culled. */
FPKI_INLINE uint32_t fpki_triangle8_filter(const fpki_triangle8 *triangles,
                                           const fpki_shear *shear) {
    f32x8 x[3];
    f32x8 y[3];
    for (size_t i = 0; i < 3; i++) {
        x[i] = f32x8_add(f32x8_madd(triangles->corners[i].z, f32x8_splat(shear->slope[0]),
                                    triangles->corners[i].x),
                         f32x8_splat(shear->offset[0]));
        y[i] = f32x8_add(f32x8_madd(triangles->corners[i].z, f32x8_splat(shear->slope[1]),
                                    triangles->corners[i].y),
                         f32x8_splat(shear->offset[1]));
    }
    const f32x8 u = f32x8_msub(x[2], y[0], f32x8_mul(y[2], x[0]));
    const f32x8 v = f32x8_msub(x[0], y[1], f32x8_mul(y[0], x[1]));
    const f32x8 w = f32x8_msub(x[1], y[2], f32x8_mul(y[1], x[2]));

    /* A sheared coordinate's error is under d = 2^-20 * size, so an edge function's error is under
     * 4 * d * (spread + d). */
    const f32x8 spread =
        f32x8_max(f32x8_max_norm(x[0], x[1], x[2]), f32x8_max_norm(y[0], y[1], y[2]));
    const f32x8 size =
        f32x8_add(spread, f32x8_add(triangles->z_norm, f32x8_splat(shear->origin_norm)));
    const f32x8 product = f32x8_mul(f32x8_madd(size, f32x8_splat(0x1p-20F), spread), size);
    const f32x8 error = f32x8_madd(product, f32x8_splat(0x1p-18F), f32x8_splat(0x1p-120F));
    return ~fpki_signs_disagree(u, v, w, error) & triangles->lanes;
}

FPKI_INLINE fpki_triangle_setup fpki_leaf_triangle_setup(fpki_leaf leaf, uint32_t lane,
                                                         f64x4 origin) {
    fpk_vec3 corners[3];
    fpki_leaf_triangle(leaf, lane, corners);
    return fpki_triangle_setup_make(corners, origin);
}

/* The mode is a constant in each caller, so each mode compiles to its own loop. */
typedef enum fpki_hit_mode { FPKI_CLOSEST_HIT, FPKI_ANY_HIT } fpki_hit_mode;

/* Tests `lanes` in double and offers their hits to the search. Returns true if one is the closest
 * so far. */
FPKI_INLINE bool fpki_leaf_confirm(fpki_ray_search *search, const fpki_ray_instance *instance,
                                   const fpki_ray_f64 *ray, fpki_leaf leaf, uint32_t lanes,
                                   fpki_hit_mode mode) {
    bool improved = false;
    do {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_triangle_setup setup = fpki_leaf_triangle_setup(leaf, lane, ray->origin);
        const f64x4 solution = fpki_triangle_solve(&setup, ray->direction);
        if (FPKI_UNLIKELY(!fpki_triangle_is_well_conditioned(&setup) ||
                          !fpki_is_well_inside(solution))) {
            improved |= fpki_search_triangle(search, instance, leaf, lane);
        } else {
            const uint32_t primitive = fpki_leaf_primitive_id(leaf, lane);
            improved |= fpki_search_offer(search, instance,
                                          fpki_triangle_intersection(&setup, solution, primitive));
        }
        lanes &= lanes - 1;
    } while (lanes != 0 && !(improved && mode == FPKI_ANY_HIT));
    return improved;
}

#endif
