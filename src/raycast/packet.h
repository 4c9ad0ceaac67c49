/* A party's rays in one tree's space, as rows of floats. The tests are those of slab.h and leaf.h,
 * across rays. */
#ifndef FPK_RAYCAST_PACKET_H
#define FPK_RAYCAST_PACKET_H

#include "raycast/packet_hits.h"

typedef struct fpki_packet {
    /* The caller fills in these, for whole groups. */
    _Alignas(32) float origin[3][FPKI_PACKET_SIZE];
    float direction[3][FPKI_PACKET_SIZE];

    float inverse[3][FPKI_PACKET_SIZE];
    float near_offset[3][FPKI_PACKET_SIZE], far_offset[3][FPKI_PACKET_SIZE];
    float origin_size[FPKI_PACKET_SIZE], clamp_margin[FPKI_PACKET_SIZE];

    /* These are for one bundle: the rays that share their signs and their longest axis. */
    float slope[2][FPKI_PACKET_SIZE], offset[2][FPKI_PACKET_SIZE];
    fpki_slab frustum; /* passes each box that any of them may hit */
    float frustum_far_inverse[4];
    uint32_t dominant_axis;

    fpki_ray_mask backward[3]; /* on each axis */
    fpki_ray_mask along[3];    /* by longest axis */
    fpki_packet_hits *results;
} fpki_packet;

/* Returns the lanes whose sizes are ordinary. */
FPKI_INLINE uint32_t fpki_packet_prepare_group(fpki_packet *packet, uint32_t first,
                                               float max_abs_coord) {
    f32x8 origin[3];
    f32x8 direction[3];
    for (size_t axis = 0; axis < 3; axis++) {
        origin[axis] = f32x8_load(&packet->origin[axis][first]);
        direction[axis] = f32x8_load(&packet->direction[axis][first]);
    }
    const f32x8 longest = f32x8_max_norm(direction[0], direction[1], direction[2]);
    const f32x8 origin_size = f32x8_max_norm(origin[0], origin[1], origin[2]);
    const f32x8 both = f32x8_add(origin_size, f32x8_splat(max_abs_coord));
    const f32x8 least = f32x8_splat(FPKI_MIN_DIRECTION);
    const f32x8 clamp_margin = f32x8_mul(both, f32x8_splat(FPKI_CLAMP_MARGIN));
    uint32_t undecided = 0xFF;
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 sign = f32x8_sign(direction[axis]);
        const f32x8 length = f32x8_abs(direction[axis]);
        const f32x8 inverse = f32x8_div(f32x8_or(f32x8_splat(1), sign), f32x8_max(length, least));
        const f32x8 margin = f32x8_or(
            f32x8_madd(f32x8_abs(origin[axis]), f32x8_splat(FPKI_SLAB_MARGIN), clamp_margin), sign);
        const f32x8 back = f32x8_negate(origin[axis]);
        f32x8_store(&packet->inverse[axis][first], inverse);
        f32x8_store(&packet->near_offset[axis][first], f32x8_mul(f32x8_sub(back, margin), inverse));
        f32x8_store(&packet->far_offset[axis][first], f32x8_mul(f32x8_add(back, margin), inverse));
        const uint32_t along = f32x8_le(longest, length) & undecided;
        undecided ^= along;
        packet->along[axis] |= (fpki_ray_mask)along << first;
        packet->backward[axis] |= (fpki_ray_mask)f32x8_signs(sign) << first;
    }
    f32x8_store(&packet->clamp_margin[first], clamp_margin);
    f32x8_store(&packet->origin_size[first],
                f32x8_add(origin_size, f32x8_splat(FPKI_UNDERFLOW_MARGIN)));
    return f32x8_le(f32x8_splat(FPKI_MIN_UNSCALED), f32x8_min(longest, both)) &
           f32x8_le(f32x8_max(longest, both), f32x8_splat(FPKI_MAX_UNSCALED));
}

/* Returns the rays that can travel in it; the others need rescaling, and go alone. */
FPKI_INLINE fpki_ray_mask fpki_packet_prepare(fpki_packet *packet, fpki_ray_mask rays,
                                              float max_abs_coord) {
    memset(packet->backward, 0, sizeof packet->backward);
    memset(packet->along, 0, sizeof packet->along);
    fpki_ray_mask ordinary = 0;
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        ordinary |= (fpki_ray_mask)fpki_packet_prepare_group(packet, first, max_abs_coord) << first;
        rest = fpki_without_group(rest, first);
    }
    return rays & ordinary;
}

/* The extremes of a bundle's rays, with each axis mirrored so that they all run forward. */
typedef struct fpki_bundle_limits {
    f32x8 ahead[3], negated_behind[3]; /* origins, with their margins */
    f32x8 negated_least_inverse[3], most_inverse[3];
} fpki_bundle_limits;

FPKI_INLINE void fpki_bundle_limits_add(fpki_bundle_limits *limits, const fpki_packet *packet,
                                        uint32_t first, uint32_t lanes) {
    static const uint32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    const f32x8 skipped = f32x8_nan_unless(lane_bits, lanes);
    const f32x8 clamp_margin = f32x8_load(&packet->clamp_margin[first]);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 inverse = f32x8_load(&packet->inverse[axis][first]);
        const f32x8 size = f32x8_or(f32x8_abs(inverse), skipped);
        const f32x8 origin = f32x8_or(
            f32x8_xor(f32x8_load(&packet->origin[axis][first]), f32x8_sign(inverse)), skipped);
        const f32x8 margin =
            f32x8_madd(f32x8_abs(origin), f32x8_splat(FPKI_SLAB_MARGIN), clamp_margin);
        limits->ahead[axis] = f32x8_max(f32x8_add(margin, origin), limits->ahead[axis]);
        limits->negated_behind[axis] =
            f32x8_max(f32x8_sub(margin, origin), limits->negated_behind[axis]);
        limits->negated_least_inverse[axis] =
            f32x8_max(f32x8_negate(size), limits->negated_least_inverse[axis]);
        limits->most_inverse[axis] = f32x8_max(size, limits->most_inverse[axis]);
    }
}

FPKI_INLINE f32x4 fpki_largest_by_axis(const f32x8 values[3]) {
    return f32x8_reduce_max3(values[0], values[1], values[2]);
}

/* No ray enters a slab before the foremost origin does at the highest speed, or leaves it after
 * the hindmost does at the lowest (interval arithmetic: Boulos, Wald and Shirley 2006). */
FPKI_INLINE void fpki_packet_set_frustum(fpki_packet *packet, const fpki_bundle_limits *limits,
                                         uint32_t leader) {
    const f32x4 sign =
        f32x4_sign(f32x4_set(packet->direction[0][leader], packet->direction[1][leader],
                             packet->direction[2][leader], 0));
    const f32x4 negated_least = fpki_largest_by_axis(limits->negated_least_inverse);
    const f32x4 most = fpki_largest_by_axis(limits->most_inverse);
    fpki_slab *frustum = &packet->frustum;
    f32x4_store(frustum->inverse, f32x4_xor(f32x4_negate(negated_least), sign));
    f32x4_store(frustum->near_offset,
                f32x4_mul(fpki_largest_by_axis(limits->ahead), negated_least));
    f32x4_store(packet->frustum_far_inverse, f32x4_xor(most, sign));
    f32x4_store(frustum->far_offset, f32x4_mul(fpki_largest_by_axis(limits->negated_behind), most));
    frustum->t_min = 0;
    frustum->t_max = INFINITY;
    fpki_slab_set_rows(frustum, f32x4_signs(sign));
}

FPKI_INLINE void fpki_packet_shear_group(fpki_packet *packet, uint32_t first) {
    const uint32_t along = packet->dominant_axis;
    const f32x8 inverse = f32x8_load(&packet->inverse[along][first]);
    const f32x8 depth = f32x8_load(&packet->origin[along][first]);
    uint32_t axis = along;
    for (size_t i = 0; i < 2; i++) {
        axis = fpki_axis_after(axis);
        const f32x8 rise = f32x8_mul(f32x8_load(&packet->direction[axis][first]), inverse);
        f32x8_store(&packet->slope[i][first], f32x8_negate(rise));
        f32x8_store(&packet->offset[i][first],
                    f32x8_msub(rise, depth, f32x8_load(&packet->origin[axis][first])));
    }
}

/* Gets the bundle of the set's first ray ready, and returns it. */
FPKI_INLINE fpki_ray_mask fpki_packet_take_bundle(fpki_packet *packet, fpki_ray_mask rays) {
    const uint32_t leader = fpki_lowest_bit(rays);
    fpki_bundle_limits limits;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fpki_ray_mask backward = packet->backward[axis];
        rays &= (backward >> leader & 1) != 0 ? backward : ~backward;
        if ((packet->along[axis] >> leader & 1) != 0) {
            rays &= packet->along[axis];
            packet->dominant_axis = axis;
        }
        limits.ahead[axis] = limits.negated_behind[axis] = f32x8_splat(-INFINITY);
        limits.negated_least_inverse[axis] = limits.most_inverse[axis] = f32x8_splat(-INFINITY);
    }
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        fpki_bundle_limits_add(&limits, packet, first, (uint32_t)(rest >> first));
        fpki_packet_shear_group(packet, first);
        rest = fpki_without_group(rest, first);
    }
    fpki_packet_set_frustum(packet, &limits, leader);
    return rays;
}

/* Those of the bundle's `rays` that may hit one of a node's boxes. With `lazily`, it stops at the
 * first group that does, and keeps the later ones untested. */
FPKI_INLINE fpki_ray_mask fpki_packet_test_aabb(const fpki_packet *packet, fpki_ray_mask rays,
                                                const fpki_bvh_node *node, uint32_t lane,
                                                bool lazily) {
    f32x8 near_plane[3];
    f32x8 far_plane[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t row = packet->frustum.near_rows[axis];
        const float *planes = node->planes[0][0] + lane;
        near_plane[axis] = f32x8_splat(*(const float *)((const char *)planes + row));
        far_plane[axis] =
            f32x8_splat(*(const float *)((const char *)planes + (row ^ sizeof(f32x8))));
    }
    fpki_ray_mask missed = 0;
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const size_t first = fpki_first_group(rest);
        f32x8 near = f32x8_load(&packet->results->t_min[first]);
        f32x8 far = f32x8_load(&packet->results->t_max[first]);
        for (size_t axis = 0; axis < 3; axis++) {
            const f32x8 inverse = f32x8_load(&packet->inverse[axis][first]);
            near = f32x8_max(near, f32x8_madd(near_plane[axis], inverse,
                                              f32x8_load(&packet->near_offset[axis][first])));
            far = f32x8_min(far, f32x8_madd(far_plane[axis], inverse,
                                            f32x8_load(&packet->far_offset[axis][first])));
        }
        const uint32_t inside = f32x8_le(near, far);
        missed |= (fpki_ray_mask)(inside ^ 0xFF) << first;
        if (lazily && (rest >> first & inside) != 0) {
            break;
        }
        rest = fpki_without_group(rest, (uint32_t)first);
    }
    return rays & ~missed;
}

FPKI_INLINE fpki_shear fpki_packet_shear(const fpki_packet *packet, uint32_t ray) {
    return (fpki_shear){{packet->slope[0][ray], packet->slope[1][ray]},
                        {packet->offset[0][ray], packet->offset[1][ray]},
                        packet->origin_size[ray]};
}

#endif
