/* Lower bounds, in floats, on a point's distance from a node's children and a leaf's primitives.
 *
 * Most are the gap along some direction: nothing in a convex hull is nearer than its lowest corner.
 * That holds for any direction, so rounding in the choice of one, as on a sliver, only loosens the
 * bound. `is_skewed` is the frame's, and a constant in each kernel. */
#ifndef FPK_SPATIAL_DISTANCE_BOUNDS_H
#define FPK_SPATIAL_DISTANCE_BOUNDS_H

#include "mesh/leaf.h"
#include "spatial/distance_frame.h"

/* A gap's error is under this part of the largest coordinate of the offsets that it comes from. */
#define FPKI_GAP_ERROR 0x1p-20F

/* Added to a direction's squared length, so that an underflow cannot make it too short. */
#define FPKI_LEAST_SQUARE 0x1p-100F

FPKI_INLINE vec3x8 vec3x8_add_scaled(vec3x8 a, vec3x8 b, f32x8 factor) {
    return vec3x8_madd(b, (vec3x8){factor, factor, factor}, a);
}

FPKI_INLINE f32x8 fpki_direction_length(vec3x8 direction) {
    return f32x8_sqrt(f32x8_add(vec3x8_dot(direction, direction), f32x8_splat(FPKI_LEAST_SQUARE)));
}

/* A gap that is negative or a NaN has the key 0. */
FPKI_INLINE f32x8 fpki_key_of_gap(f32x8 gap) {
    const f32x8 distance = f32x8_max(gap, f32x8_splat(0));
    return f32x8_mul(distance, distance);
}

/* Takes local positions to their offsets from the point. */
FPKI_INLINE vec3x8 fpki_frame_offsets(const fpki_distance_frame *frame, bool is_skewed,
                                      vec3x8 positions) {
    const vec3x8 local = vec3x8_sub(positions, vec3x8_splat(frame->anchor));
    if (!is_skewed) {
        return vec3x8_mul(local, vec3x8_splat(frame->scales));
    }
    vec3x8 offsets = vec3x8_splat(frame->shift);
    offsets = vec3x8_add_scaled(offsets, vec3x8_splat(frame->axes[0]), local.x);
    offsets = vec3x8_add_scaled(offsets, vec3x8_splat(frame->axes[1]), local.y);
    return vec3x8_add_scaled(offsets, vec3x8_splat(frame->axes[2]), local.z);
}

/* ---- Nodes. */

FPKI_INLINE vec3x8 fpki_node_corners(const fpki_bvh_node *node, size_t side) {
    return (vec3x8){f32x8_load(node->planes[0][side]), f32x8_load(node->planes[1][side]),
                    f32x8_load(node->planes[2][side])};
}

FPKI_INLINE vec3x8 vec3x8_clamp(vec3x8 v, vec3x8 low, vec3x8 high) {
    return (vec3x8){f32x8_min(f32x8_max(v.x, low.x), high.x),
                    f32x8_min(f32x8_max(v.y, low.y), high.y),
                    f32x8_min(f32x8_max(v.z, low.z), high.z)};
}

/* Under a shear an AABB is a parallelepiped. Two rounds of coordinate descent come close to its
 * nearest point, which gives the direction. */
FPKI_INLINE f32x8 fpki_skewed_aabb_keys(const fpki_distance_frame *frame, const fpki_bvh_node *node,
                                        vec3x8 start) {
    const f32x8 places[3] = {start.x, start.y, start.z};
    const vec3x8 from = fpki_frame_offsets(frame, true, start);
    vec3x8 nearest = from;
    f32x8 moves[3] = {f32x8_splat(0), f32x8_splat(0), f32x8_splat(0)};
    f32x8 room[3][2];
    for (size_t i = 0; i < 3; i++) {
        room[i][0] = f32x8_sub(f32x8_load(node->planes[i][0]), places[i]);
        room[i][1] = f32x8_sub(f32x8_load(node->planes[i][1]), places[i]);
    }
    for (size_t step = 0; step < 6; step++) {
        const size_t i = step % 3;
        const vec3x8 axis = vec3x8_splat(frame->axes[i]);
        const f32x8 wanted =
            f32x8_madd(vec3x8_dot(nearest, axis), f32x8_splat(frame->descent_rates[i]), moves[i]);
        const f32x8 move = f32x8_min(f32x8_max(wanted, room[i][0]), room[i][1]);
        nearest = vec3x8_add_scaled(nearest, axis, f32x8_sub(move, moves[i]));
        moves[i] = move;
    }
    const vec3x8 zero = vec3x8_splat((fpk_vec3){0, 0, 0});
    const vec3x8 direction =
        vec3x8_add_scaled(zero, nearest, f32x8_div(f32x8_splat(1), fpki_direction_length(nearest)));
    f32x8 gap = vec3x8_dot(from, direction);
    for (size_t i = 0; i < 3; i++) {
        const f32x8 slope = vec3x8_dot(vec3x8_splat(frame->axes[i]), direction);
        gap = f32x8_madd(slope, f32x8_select(slope, room[i][1], room[i][0]), gap);
    }
    return fpki_key_of_gap(gap);
}

/* The keys of empty lanes are junk. */
FPKI_INLINE f32x8 fpki_aabb_keys(const fpki_distance_frame *frame, bool is_skewed,
                                 const fpki_bvh_node *node) {
    const vec3x8 nearest = vec3x8_clamp(vec3x8_splat(frame->anchor), fpki_node_corners(node, 0),
                                        fpki_node_corners(node, 1));
    if (is_skewed) {
        return fpki_skewed_aabb_keys(frame, node, nearest);
    }
    const vec3x8 offsets = fpki_frame_offsets(frame, false, nearest);
    return vec3x8_dot(offsets, offsets);
}

/* ---- Leaves. */

/* Returns whether all of a leaf's vertices lie beyond the limit, along the direction to one of
 * them. From afar this is much tighter than the AABB of a slanted patch. */
FPKI_INLINE bool fpki_leaf_is_beyond(const fpki_distance_frame *frame, bool is_skewed,
                                     fpki_leaf leaf, float limit) {
    const vec3x8 direction = fpki_frame_offsets(
        frame, is_skewed, vec3x8_splat(fpki_leaf_corner(leaf, leaf.count / 2, 0)));
    const f32x8 length = fpki_direction_length(direction);
    const f32x8 reach = f32x8_mul(f32x8_sqrt(f32x8_splat(limit)), length);
    const f32x8 error = f32x8_mul(length, f32x8_splat(FPKI_GAP_ERROR));
    uint32_t within = 0;
    for (size_t first = 0; first < leaf.vertex_count; first += FPKI_LANES) {
        const vec3x8 offsets = fpki_frame_offsets(frame, is_skewed,
                                                  (vec3x8){fpki_leaf_vertex_row(leaf, 0, first),
                                                           fpki_leaf_vertex_row(leaf, 1, first),
                                                           fpki_leaf_vertex_row(leaf, 2, first)});
        within |= f32x8_le(vec3x8_dot(offsets, direction),
                           f32x8_madd(vec3x8_max_norm(offsets), error, reach))
                  << first;
    }
    return (within & ((1U << leaf.vertex_count) - 1)) == 0;
}

FPKI_INLINE vec3x8 fpki_nearest_on_edges(vec3x8 start, vec3x8 edge) {
    const f32x8 along = f32x8_div(f32x8_negate(vec3x8_dot(start, edge)), vec3x8_dot(edge, edge));
    return vec3x8_add_scaled(start, edge,
                             f32x8_min(f32x8_max(along, f32x8_splat(0)), f32x8_splat(1)));
}

FPKI_INLINE vec3x8 fpki_shorter_of(vec3x8 a, vec3x8 b) {
    const f32x8 difference = f32x8_sub(vec3x8_dot(a, a), vec3x8_dot(b, b));
    return vec3x8_select((vec3x8){difference, difference, difference}, a, b);
}

/* Returns the direction of each triangle's nearest point, at any length. */
FPKI_INLINE vec3x8 fpki_directions_to_triangles(vec3x8 a, vec3x8 b, vec3x8 c) {
    const vec3x8 ab = vec3x8_sub(b, a);
    const vec3x8 ac = vec3x8_sub(c, a);
    const vec3x8 to_border =
        fpki_shorter_of(fpki_shorter_of(fpki_nearest_on_edges(a, ab), fpki_nearest_on_edges(a, ac)),
                        fpki_nearest_on_edges(b, vec3x8_sub(c, b)));
    const vec3x8 normal = vec3x8_cross(ab, ac);
    const vec3x8 across = vec3x8_cross(a, normal);
    const f32x8 at_b = vec3x8_dot(ac, across);
    const f32x8 at_c = f32x8_negate(vec3x8_dot(ab, across));
    const f32x8 at_a = f32x8_sub(vec3x8_dot(normal, normal), f32x8_add(at_b, at_c));
    const f32x8 outside = f32x8_or(f32x8_or(at_a, at_b), at_c);
    const f32x8 side = f32x8_sign(vec3x8_dot(a, normal));
    const vec3x8 to_face = {f32x8_xor(normal.x, side), f32x8_xor(normal.y, side),
                            f32x8_xor(normal.z, side)};
    return vec3x8_select((vec3x8){outside, outside, outside}, to_border, to_face);
}

/* Takes the local corners of eight primitives. A line repeats its last corner, and so does a point.
 */
FPKI_INLINE f32x8 fpki_primitive_keys(const fpki_distance_frame *frame, bool is_skewed,
                                      const vec3x8 corners[3], bool are_triangles) {
    const vec3x8 a = fpki_frame_offsets(frame, is_skewed, corners[0]);
    const vec3x8 b = fpki_frame_offsets(frame, is_skewed, corners[1]);
    const vec3x8 c = fpki_frame_offsets(frame, is_skewed, corners[2]);
    const vec3x8 direction = are_triangles ? fpki_directions_to_triangles(a, b, c)
                                           : fpki_nearest_on_edges(a, vec3x8_sub(b, a));
    const f32x8 lowest =
        f32x8_min3(vec3x8_dot(a, direction), vec3x8_dot(b, direction), vec3x8_dot(c, direction));
    const f32x8 size = f32x8_max3(vec3x8_max_norm(a), vec3x8_max_norm(b), vec3x8_max_norm(c));
    return fpki_key_of_gap(f32x8_madd(size, f32x8_splat(-FPKI_GAP_ERROR),
                                      f32x8_div(lowest, fpki_direction_length(direction))));
}

#endif
