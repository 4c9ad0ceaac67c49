/* Tests one point of a batch against eight triangles at a time, by its barycentric weights. */
#ifndef FPK_SELECT_POINT_TRIANGLES_H
#define FPK_SELECT_POINT_TRIANGLES_H

#include "math/vec3x8.h"
#include "select/point_view.h"

/* The weights of corners 1 and 2, and the linear depth, as linear functions of the offset from
 * corner 0. */
typedef struct fpki_occluding_triangles {
    f32x8 x, y;
    f32x8 weights[2][2]; /* by corner, and then by axis */
    f32x8 slopes[2];     /* of the linear depth, by axis, negated */
    /* Each weight is raised by the margin, so the three add up to `total`. A ray may hit only if
     * none is then negative, and does if all are over `inside`, which is twice the margin. A lane
     * with no triangle, or a culled one, has a total of minus infinity. */
    f32x8 margin, total, inside;
    /* With these as corner 0's depth, the plane may hide a point behind it, and certainly does. */
    f32x8 may_hide, hides;
    f32x8 far_depths; /* a point beyond this, and inside the triangle, is certainly hidden */
} fpki_occluding_triangles;

/* What the triangles of one leaf or polygon share. */
typedef struct fpki_triangle_errors {
    float pixels, depth; /* above the rounding of their corners, and of the points behind them */
    float facing;        /* if not 0, the sign of a front face's area; back faces are culled */
} fpki_triangle_errors;

FPKI_INLINE f32x8 fpki_sum_of_sizes(f32x8 a, f32x8 b) {
    return f32x8_add(f32x8_abs(a), f32x8_abs(b));
}

/* Sets the slopes and the two depths. The rises are from corner 0 to the others, and `rounding` is
 * above the error that arithmetic adds to a weight. A lane with a negative `sharpness` has no
 * trusted plane, so it may hide any point and certainly hides none.
 *
 * Weights that pass the margin name a point of the true plane that is within four times the error
 * in pixels of the tested one. If the tolerance spans that, the slope cannot make the plane hide,
 * which spares the rays of the vertices on steep faces. */
FPKI_INLINE void fpki_set_occluding_planes(const fpki_point_view *view,
                                           const fpki_triangle_errors *errors, f32x8 depth,
                                           const f32x8 rises[2], f32x8 rounding, f32x8 sharpness,
                                           fpki_occluding_triangles *triangles) {
    const f32x8 is_blurred = f32x8_sign_mask(sharpness);
    for (size_t axis = 0; axis < 2; axis++) {
        triangles->slopes[axis] =
            f32x8_andnot(is_blurred, f32x8_msub(f32x8_negate(rises[0]), triangles->weights[0][axis],
                                                f32x8_mul(rises[1], triangles->weights[1][axis])));
    }
    const f32x8 slope = fpki_sum_of_sizes(triangles->slopes[0], triangles->slopes[1]);
    const f32x8 error =
        f32x8_madd(fpki_sum_of_sizes(rises[0], rises[1]), rounding, f32x8_splat(errors->depth));
    const float doubt = 4 * errors->pixels <= view->tolerated_pixels ? 0 : 2 * errors->pixels;
    const f32x8 before = f32x8_madd(slope, f32x8_splat(doubt), error);
    const f32x8 behind = f32x8_madd(slope, f32x8_splat(2 * (errors->pixels + view->hiding_pixels)),
                                    f32x8_add(error, f32x8_splat(view->hiding_depth)));
    triangles->may_hide =
        f32x8_select(is_blurred, f32x8_splat(-INFINITY), f32x8_sub(depth, before));
    triangles->hides = f32x8_add(depth, behind);
    triangles->far_depths =
        f32x8_add(triangles->hides, f32x8_max3(rises[0], rises[1], f32x8_splat(0)));
}

/* `corners` are in x, y and linear depth. The first `count` lanes have a triangle. */
FPKI_INLINE void fpki_occluding_triangles_make(const fpki_point_view *view,
                                               const fpki_triangle_errors *errors,
                                               const vec3x8 corners[3], uint32_t count,
                                               fpki_occluding_triangles *triangles) {
    const vec3x8 a = vec3x8_sub(corners[1], corners[0]);
    const vec3x8 b = vec3x8_sub(corners[2], corners[0]);
    const float error = errors->pixels + view->ray_error;
    const f32x8 area = f32x8_msub(a.x, b.y, f32x8_mul(a.y, b.x));
    const f32x8 size =
        f32x8_div(f32x8_splat(1), f32x8_max(f32x8_abs(area), f32x8_splat(0.25F * error * error)));
    const f32x8 inverse = f32x8_or(size, f32x8_sign(area));
    const f32x8 longest_side =
        f32x8_max3(fpki_sum_of_sizes(a.x, a.y), fpki_sum_of_sizes(b.x, b.y),
                   fpki_sum_of_sizes(f32x8_sub(a.x, b.x), f32x8_sub(a.y, b.y)));
    /* No weight changes by more than this over a pixel on each axis. */
    const f32x8 gradient = f32x8_mul(f32x8_add(longest_side, f32x8_splat(error)), size);
    const f32x8 rounding = f32x8_mul(f32x8_mul(longest_side, gradient), f32x8_splat(0x1p-20F));
    triangles->x = corners[0].x;
    triangles->y = corners[0].y;
    triangles->weights[0][0] = f32x8_mul(b.y, inverse);
    triangles->weights[0][1] = f32x8_negate(f32x8_mul(b.x, inverse));
    triangles->weights[1][0] = f32x8_negate(f32x8_mul(a.y, inverse));
    triangles->weights[1][1] = f32x8_mul(a.x, inverse);
    triangles->margin = f32x8_madd(gradient, f32x8_splat(error), rounding);
    const f32x8 sharpness = f32x8_sub(f32x8_splat(0.25F), triangles->margin);
    fpki_set_occluding_planes(view, errors, corners[0].z, (const f32x8[2]){a.z, b.z}, rounding,
                              sharpness, triangles);
    /* Adding 0 clears the sign of a product of -0, so that nothing is culled without a facing. */
    const f32x8 is_back = f32x8_madd(area, f32x8_splat(errors->facing), f32x8_splat(0));
    const f32x8 is_unused =
        f32x8_or(f32x8_andnot(sharpness, is_back),
                 f32x8_sub(f32x8_splat((float)count - 0.5F), f32x8_lane_numbers()));
    triangles->total = f32x8_select(is_unused, f32x8_splat(-INFINITY),
                                    f32x8_madd(triangles->margin, f32x8_splat(3), f32x8_splat(1)));
    triangles->inside = f32x8_select(sharpness, f32x8_splat(INFINITY),
                                     f32x8_add(triangles->margin, triangles->margin));
    triangles->far_depths =
        f32x8_select(f32x8_or(is_unused, sharpness), f32x8_splat(-INFINITY), triangles->far_depths);
}

/* A point as the triangles see it. What a caller does not read costs nothing once this is inlined.
 */
typedef struct fpki_point_in_triangles {
    f32x8 least_weight;
    f32x8 is_outside; /* negative where that weight is, and found sooner */
    f32x8 depth;      /* corner 0's, if the plane were moved to the point */
} fpki_point_in_triangles;

FPKI_INLINE fpki_point_in_triangles fpki_locate_point(const fpki_occluding_triangles *triangles,
                                                      vec3x8 point) {
    const f32x8 x = f32x8_sub(point.x, triangles->x);
    const f32x8 y = f32x8_sub(point.y, triangles->y);
    const f32x8 u = f32x8_madd(x, triangles->weights[0][0],
                               f32x8_madd(y, triangles->weights[0][1], triangles->margin));
    const f32x8 v = f32x8_madd(x, triangles->weights[1][0],
                               f32x8_madd(y, triangles->weights[1][1], triangles->margin));
    const f32x8 w = f32x8_sub(f32x8_sub(triangles->total, u), v);
    return (fpki_point_in_triangles){
        f32x8_min3(u, v, w), f32x8_or(f32x8_or(u, v), w),
        f32x8_madd(x, triangles->slopes[0], f32x8_madd(y, triangles->slopes[1], point.z))};
}

#endif
