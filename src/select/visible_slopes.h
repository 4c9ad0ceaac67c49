/* Eight triangles on the screen, and bounds on their slopes, by which they are drawn at the sloped
 * depths of visible_hiding.h. */
#ifndef FPK_SELECT_VISIBLE_SLOPES_H
#define FPK_SELECT_VISIBLE_SLOPES_H

#include "math/simd_f32.h"

typedef struct fpki_screen_triangles {
    f32x8 x[3], y[3]; /* in pixels from the tile's middle */
    f32x8 depths[3];  /* upper bounds */
    /* In pixels: a ray's error, plus twice a corner's, plus 2^-19 of the largest coordinate. */
    f32x8 error;
    f32x8 linear_error; /* see fpki_linear_error */
} fpki_screen_triangles;

/* What is linear on the screen is the depth in an orthographic view, and -1 / depth in perspective.
 * This function goes from the depth to that, and back. */
FPKI_INLINE f32x8 fpki_linear_depth(f32x8 depth, bool perspective) {
    return perspective ? f32x8_div(f32x8_splat(-1), depth) : depth;
}

/* Returns how far a linear depth can be too high, once `error` has been added to its depth. */
FPKI_INLINE float fpki_linear_error(float depth, float error, bool perspective) {
    return perspective ? 4 * error / depth / depth : 2 * error;
}

/* Returns a bound on what each triangle's linear depth gains within a pixel on each axis. It is
 * infinite or a NaN for a triangle whose area is lost in rounding. */
FPKI_INLINE f32x8 fpki_linear_slopes(const fpki_screen_triangles *triangles,
                                     const f32x8 linear[3]) {
    f32x8 x[2];
    f32x8 y[2];
    f32x8 rises[2];
    f32x8 extent = f32x8_mul(triangles->error, f32x8_splat(8));
    for (size_t i = 0; i < 2; i++) {
        x[i] = f32x8_sub(triangles->x[i + 1], triangles->x[0]);
        y[i] = f32x8_sub(triangles->y[i + 1], triangles->y[0]);
        rises[i] = f32x8_sub(linear[i + 1], linear[0]);
        extent = f32x8_add(extent, f32x8_add(f32x8_abs(x[i]), f32x8_abs(y[i])));
    }
    const f32x8 error = f32x8_add(triangles->error, triangles->error);
    const f32x8 area = f32x8_abs(f32x8_msub(x[0], y[1], f32x8_mul(x[1], y[0])));
    f32x8 sum = f32x8_add(f32x8_abs(f32x8_msub(rises[0], y[1], f32x8_mul(rises[1], y[0]))),
                          f32x8_abs(f32x8_msub(rises[0], x[1], f32x8_mul(rises[1], x[0]))));
    sum = f32x8_madd(triangles->linear_error, extent, sum);
    sum = f32x8_madd(f32x8_add(f32x8_abs(rises[0]), f32x8_abs(rises[1])), error, sum);
    return f32x8_div(sum, f32x8_max(f32x8_sub(area, f32x8_mul(extent, error)), f32x8_splat(0)));
}

/* The sum stops at the linear depth of infinity. */
FPKI_INLINE f32x8 fpki_add_slopes(f32x8 linear, f32x8 slopes, bool perspective) {
    return f32x8_min(f32x8_add(linear, slopes), f32x8_splat(perspective ? -0.0F : INFINITY));
}

/* Returns a bound on the sloped depths all over each triangle. */
FPKI_INLINE f32x8 fpki_farthest_sloped_depths(const fpki_screen_triangles *triangles,
                                              bool perspective) {
    f32x8 linear[3];
    for (size_t i = 0; i < 3; i++) {
        linear[i] = fpki_linear_depth(triangles->depths[i], perspective);
    }
    return fpki_linear_depth(fpki_add_slopes(f32x8_max3(linear[0], linear[1], linear[2]),
                                             fpki_linear_slopes(triangles, linear), perspective),
                             perspective);
}

#endif
