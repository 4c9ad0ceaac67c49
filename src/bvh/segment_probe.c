#include "bvh/segment_probe.h"

#include "math/simd_f32.h"

#include <float.h>

fpki_segment_probe fpki_segment_probe_make(fpki_segment segment, double tolerance) {
    const double from[3] = {segment.a.x, segment.a.y, segment.a.z};
    const double to[3] = {segment.b.x, segment.b.y, segment.b.z};
    fpki_segment_probe probe = {.tolerance = tolerance};
    for (size_t axis = 0; axis < 3; axis++) {
        /* Rounding keeps the order of numbers, so these need no margin against floats. */
        probe.min[axis] = (float)fpki_max(fpki_min(from[axis], to[axis]) - tolerance, -FLT_MAX);
        probe.max[axis] = (float)fpki_min(fpki_max(from[axis], to[axis]) + tolerance, FLT_MAX);
        probe.origin[axis] = from[axis];
        const double step = to[axis] - from[axis];
        probe.reciprocals[axis] = fabs(step) > tolerance ? 1 / step : 0;
    }
    return probe;
}

/* The slab test, on the axes along which the segment runs. Returns a negative number for a miss. */
static double entry_fraction(const fpki_segment_probe *probe, const fpki_bvh_node *node,
                             uint32_t lane) {
    double entry = 0;
    double exit = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (probe->reciprocals[axis] != 0) {
            const double low = node->planes[axis][0][lane] - probe->origin[axis] - probe->tolerance;
            const double high =
                node->planes[axis][1][lane] - probe->origin[axis] + probe->tolerance;
            const double first = low * probe->reciprocals[axis];
            const double second = high * probe->reciprocals[axis];
            entry = fpki_max(entry, fpki_min(first, second));
            exit = fpki_min(exit, fpki_max(first, second));
        }
    }
    return entry <= exit ? entry : -1;
}

uint32_t fpki_segment_probe_test(void *query, const fpki_bvh_node *node, uint32_t lanes,
                                 float limit, float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    const fpki_segment_probe *probe = query;
    for (size_t axis = 0; axis < 3; axis++) {
        lanes &= f32x8_le(f32x8_load(node->planes[axis][0]), f32x8_splat(probe->max[axis])) &
                 f32x8_le(f32x8_splat(probe->min[axis]), f32x8_load(node->planes[axis][1]));
    }
    for (uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
        const uint32_t lane = fpki_lowest_bit(rest);
        const double entry = entry_fraction(probe, node, lane);
        keys[lane] = (float)entry - FLT_EPSILON;
        lanes &= ~((uint32_t)(entry < 0) << lane);
    }
    return lanes;
}
