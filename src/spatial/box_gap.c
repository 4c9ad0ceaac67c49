#include "spatial/box_gap.h"

/* A bound is off by under 20 roundings of the terms that it is summed from, and this is 32. */
#define FLOAT_ERROR 0x1p-19

/* Covers the rounding of world coordinates in double, and the gaps that GJK takes for contact. */
#define DOUBLE_ERROR 0x1p-42

/* The extent of both operands becomes this. It is large so that small gaps keep their squares. */
#define SCALED_EXTENT 0x1p60

/* Returns a bound on the terms that are summed to get a point's offset from `origin`. A box is
 * taken to have some size, so that the scaled axes are finite floats. */
static double extent_from(const fpki_operand *operand, vec3d origin, double *largest_local) {
    const vec3d *axes = operand->transform.axes;
    *largest_local = fpki_max(fpki_max(vec3d_max_norm(vec3d_from(operand->box.min)),
                                       vec3d_max_norm(vec3d_from(operand->box.max))),
                              1 / SCALED_EXTENT);
    return vec3d_sum_norm(vec3d_sub(operand->transform.translation, origin)) + operand->radius +
           (vec3d_sum_norm(axes[0]) + vec3d_sum_norm(axes[1]) + vec3d_sum_norm(axes[2])) *
               *largest_local;
}

static void project_vector(const vec3d directions[FPKI_GAP_DIRECTIONS], vec3d vector,
                           float projections[FPKI_LANES]) {
    for (size_t d = 0; d < FPKI_LANES; d++) {
        projections[d] = d < FPKI_GAP_DIRECTIONS ? (float)vec3d_dot(directions[d], vector) : 0;
    }
}

void fpki_gap_test_make(const fpki_operand *first, const fpki_operand *second,
                        fpki_gap_test *test) {
    const fpki_operand *const operands[2] = {first, second};
    const vec3d directions[FPKI_GAP_DIRECTIONS] = {first->frame[0],  first->frame[1],
                                                   first->frame[2],  second->frame[0],
                                                   second->frame[1], second->frame[2]};
    const vec3d origin = first->transform.translation;
    double largest_local[2];
    const double extent = extent_from(first, origin, &largest_local[0]) +
                          extent_from(second, origin, &largest_local[1]);
    const double scale = SCALED_EXTENT / fpki_max(extent, 0x1p-500);
    double allowance = DOUBLE_ERROR * vec3d_sum_norm(origin) * scale;
    for (size_t i = 0; i < 2; i++) {
        const fpki_affine_f64 *transform = &operands[i]->transform;
        fpki_gap_side *side = &test->sides[i];
        const vec3d offset = vec3d_scale(vec3d_sub(transform->translation, origin), scale);
        project_vector(directions, offset, side->offsets);
        allowance +=
            FLOAT_ERROR * vec3d_sum_norm(offset) + (1 + FLOAT_ERROR) * operands[i]->radius * scale;
        for (size_t axis = 0; axis < 3; axis++) {
            const vec3d scaled = vec3d_scale(transform->axes[axis], scale);
            project_vector(directions, scaled, side->axes[axis]);
            side->errors[axis] = (float)(FLOAT_ERROR * vec3d_sum_norm(scaled));
            /* An axis or a local coordinate may underflow. */
            allowance += 8 * FLT_MIN * (1 + largest_local[i] + vec3d_sum_norm(scaled));
        }
    }
    test->allowance = (float)fpki_min(allowance, 4 * SCALED_EXTENT);
    test->scale = scale;
    test->magnitude = extent + vec3d_sum_norm(origin);
}
