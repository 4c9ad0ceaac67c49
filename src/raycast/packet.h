/* A packet's rays in the space of one BVH, as struct-of-arrays floats. The tests are those of
 * slab_test.h and leaf_test.h, with one ray per lane. */
#ifndef FPK_RAYCAST_PACKET_H
#define FPK_RAYCAST_PACKET_H

#include "raycast/leaf_confirm.h"
#include "raycast/leaf_test.h"
#include "raycast/packet_hits.h"

typedef struct fpki_packet {
    /* The caller sets origin and direction, for whole groups; fpki_packet_prepare derives the
     * arrays below them. */
    _Alignas(32) float origin[3][FPKI_PACKET_SIZE];
    float direction[3][FPKI_PACKET_SIZE];

    float inverse[3][FPKI_PACKET_SIZE];
    float near_offset[3][FPKI_PACKET_SIZE], far_offset[3][FPKI_PACKET_SIZE];
    float origin_norm[FPKI_PACKET_SIZE], clamp_margin[FPKI_PACKET_SIZE];

    /* A packet is traversed one bundle at a time: the rays that share their direction signs and
     * their dominant axis. These fields are the current bundle's. */
    float slope[2][FPKI_PACKET_SIZE], offset[2][FPKI_PACKET_SIZE];
    fpki_slab frustum; /* passes every AABB that any ray of the bundle may hit */
    float frustum_far_inverse[4];
    uint32_t dominant_axis;

    fpki_ray_mask backward[3]; /* the rays with a negative direction, on each axis */
    fpki_ray_mask dominant[3]; /* the rays that have each axis as their dominant one */
    fpki_packet_hits *results;
} fpki_packet;

/* Prepares one group, and returns its lanes that need no rescaling. */
FPKI_INLINE uint32_t fpki_packet_prepare_group(fpki_packet *packet, uint32_t first,
                                               float max_abs_coord) {
    f32x8 origin[3];
    f32x8 direction[3];
    for (size_t axis = 0; axis < 3; axis++) {
        origin[axis] = f32x8_load(&packet->origin[axis][first]);
        direction[axis] = f32x8_load(&packet->direction[axis][first]);
    }
    const f32x8 direction_norm = f32x8_max_norm(direction[0], direction[1], direction[2]);
    const f32x8 origin_norm = f32x8_max_norm(origin[0], origin[1], origin[2]);
    const f32x8 max_coord = f32x8_add(origin_norm, f32x8_splat(max_abs_coord));
    const f32x8 min_direction = f32x8_splat(FPKI_MIN_DIRECTION);
    const f32x8 clamp_margin = f32x8_mul(max_coord, f32x8_splat(FPKI_CLAMP_MARGIN));
    uint32_t undecided = 0xFF;
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 sign = f32x8_sign(direction[axis]);
        const f32x8 length = f32x8_abs(direction[axis]);
        const f32x8 inverse =
            f32x8_div(f32x8_or(f32x8_splat(1), sign), f32x8_max(length, min_direction));
        const f32x8 margin = f32x8_or(
            f32x8_madd(f32x8_abs(origin[axis]), f32x8_splat(FPKI_SLAB_MARGIN), clamp_margin), sign);
        const f32x8 negated_origin = f32x8_negate(origin[axis]);
        f32x8_store(&packet->inverse[axis][first], inverse);
        f32x8_store(&packet->near_offset[axis][first],
                    f32x8_mul(f32x8_sub(negated_origin, margin), inverse));
        f32x8_store(&packet->far_offset[axis][first],
                    f32x8_mul(f32x8_add(negated_origin, margin), inverse));
        const uint32_t dominant = f32x8_le(direction_norm, length) & undecided;
        undecided ^= dominant;
        packet->dominant[axis] |= (fpki_ray_mask)dominant << first;
        packet->backward[axis] |= (fpki_ray_mask)f32x8_signs(sign) << first;
    }
    f32x8_store(&packet->clamp_margin[first], clamp_margin);
    f32x8_store(&packet->origin_norm[first],
                f32x8_add(origin_norm, f32x8_splat(FPKI_UNDERFLOW_MARGIN)));
    return f32x8_le(f32x8_splat(FPKI_MIN_UNSCALED), f32x8_min(direction_norm, max_coord)) &
           f32x8_le(f32x8_max(direction_norm, max_coord), f32x8_splat(FPKI_MAX_UNSCALED));
}

/* Returns the rays that can be traced in the packet. The others need rescaling, and are traced
 * singly. */
FPKI_INLINE fpki_ray_mask fpki_packet_prepare(fpki_packet *packet, fpki_ray_mask rays,
                                              float max_abs_coord) {
    memset(packet->backward, 0, sizeof packet->backward);
    memset(packet->dominant, 0, sizeof packet->dominant);
    fpki_ray_mask unscaled = 0;
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        unscaled |= (fpki_ray_mask)fpki_packet_prepare_group(packet, first, max_abs_coord) << first;
        rest = fpki_without_group(rest, first);
    }
    return rays & unscaled;
}

/* The intervals of a bundle's origins and inverse directions, with each axis mirrored so that all
 * directions are positive. Minima are negated, so that max accumulates them all. */
typedef struct fpki_bundle_limits {
    f32x8 max_origin[3], negated_min_origin[3]; /* origins, with their margins */
    f32x8 negated_min_inverse[3], max_inverse[3];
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
        limits->max_origin[axis] = f32x8_max(f32x8_add(margin, origin), limits->max_origin[axis]);
        limits->negated_min_origin[axis] =
            f32x8_max(f32x8_sub(margin, origin), limits->negated_min_origin[axis]);
        limits->negated_min_inverse[axis] =
            f32x8_max(f32x8_negate(size), limits->negated_min_inverse[axis]);
        limits->max_inverse[axis] = f32x8_max(size, limits->max_inverse[axis]);
    }
}

FPKI_INLINE f32x4 fpki_max_on_each_axis(const f32x8 values[3]) {
    return f32x8_reduce_max3(values[0], values[1], values[2]);
}

/* Sets the frustum by interval arithmetic (Boulos, Wald and Shirley 2006). No ray enters a slab
 * earlier than the foremost origin does at the highest speed, or leaves it later than the hindmost
 * does at the lowest. */
FPKI_INLINE void fpki_packet_set_frustum(fpki_packet *packet, const fpki_bundle_limits *limits,
                                         uint32_t first_ray) {
    const f32x4 sign =
        f32x4_sign(f32x4_set(packet->direction[0][first_ray], packet->direction[1][first_ray],
                             packet->direction[2][first_ray], 0));
    const f32x4 negated_min = fpki_max_on_each_axis(limits->negated_min_inverse);
    const f32x4 max = fpki_max_on_each_axis(limits->max_inverse);
    fpki_slab *frustum = &packet->frustum;
    f32x4_store(frustum->inverse, f32x4_xor(f32x4_negate(negated_min), sign));
    f32x4_store(frustum->near_offset,
                f32x4_mul(fpki_max_on_each_axis(limits->max_origin), negated_min));
    f32x4_store(packet->frustum_far_inverse, f32x4_xor(max, sign));
    f32x4_store(frustum->far_offset,
                f32x4_mul(fpki_max_on_each_axis(limits->negated_min_origin), max));
    frustum->t_min = 0;
    frustum->t_max = INFINITY;
    frustum->rows = fpki_slab_rows(f32x4_signs(sign));
}

FPKI_INLINE void fpki_packet_shear_group(fpki_packet *packet, uint32_t first) {
    const uint32_t dominant_axis = packet->dominant_axis;
    const f32x8 inverse = f32x8_load(&packet->inverse[dominant_axis][first]);
    const f32x8 depth = f32x8_load(&packet->origin[dominant_axis][first]);
    for (size_t i = 0; i < 2; i++) {
        const uint32_t axis = fpki_rotated_axes(dominant_axis)[i];
        const f32x8 slope = f32x8_mul(f32x8_load(&packet->direction[axis][first]), inverse);
        f32x8_store(&packet->slope[i][first], f32x8_negate(slope));
        f32x8_store(&packet->offset[i][first],
                    f32x8_msub(slope, depth, f32x8_load(&packet->origin[axis][first])));
    }
}

/* Prepares and returns the bundle that the first of `rays` belongs to. */
FPKI_INLINE fpki_ray_mask fpki_packet_prepare_bundle(fpki_packet *packet, fpki_ray_mask rays) {
    const uint32_t first_ray = fpki_lowest_bit(rays);
    fpki_bundle_limits limits;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fpki_ray_mask backward = packet->backward[axis];
        rays &= (backward >> first_ray & 1) != 0 ? backward : ~backward;
        if ((packet->dominant[axis] >> first_ray & 1) != 0) {
            rays &= packet->dominant[axis];
            packet->dominant_axis = axis;
        }
        limits.max_origin[axis] = limits.negated_min_origin[axis] = f32x8_splat(-INFINITY);
        limits.negated_min_inverse[axis] = limits.max_inverse[axis] = f32x8_splat(-INFINITY);
    }
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        fpki_bundle_limits_add(&limits, packet, first, (uint32_t)(rest >> first));
        fpki_packet_shear_group(packet, first);
        rest = fpki_without_group(rest, first);
    }
    fpki_packet_set_frustum(packet, &limits, first_ray);
    return rays;
}

/* Returns those of the bundle's `rays` that may hit one child's AABB. With `first_hit_only`, it
 * stops at the first group that hits, and returns the later groups untested. */
FPKI_INLINE fpki_ray_mask fpki_packet_test_aabb(const fpki_packet *packet, fpki_ray_mask rays,
                                                const fpki_bvh_node *node, uint32_t lane,
                                                bool first_hit_only) {
    f32x8 near_plane[3];
    f32x8 far_plane[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t row = packet->frustum.rows[axis];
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
        if (first_hit_only && (rest >> first & inside) != 0) {
            break;
        }
        rest = fpki_without_group(rest, (uint32_t)first);
    }
    return rays & ~missed;
}

FPKI_INLINE fpki_shear fpki_packet_shear(const fpki_packet *packet, uint32_t ray) {
    return (fpki_shear){{packet->slope[0][ray], packet->slope[1][ray]},
                        {packet->offset[0][ray], packet->offset[1][ray]},
                        packet->origin_norm[ray],
                        fpki_rotated_axes(packet->dominant_axis)};
}

#endif
