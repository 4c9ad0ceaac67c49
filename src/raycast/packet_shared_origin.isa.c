/* The origin and a triangle's edge span a plane, and a ray's side of that plane is linear in the
 * ray's two slopes. So the bundle's range of slopes culls whole triangles, each remaining triangle
 * tests eight rays at a time, and the rays that hit it share its setup in double and its face data.
 */
#include "raycast/packet_shared_origin.h"

/* The three edge planes of each triangle of a leaf. A ray's edge function is
 * z + x * slope[0] + y * slope[1]. */
typedef struct edge_planes {
    float x[3][FPKI_LANES], y[3][FPKI_LANES], z[3][FPKI_LANES];
    float error[FPKI_LANES];
} edge_planes;

typedef struct slope_range {
    f32x8 middle, half;
} slope_range;

/* Returns the bundle's range of slopes on an axis. The frustum's inverses bound each component of
 * the direction, and so their ratios. */
FPKI_INLINE slope_range slope_range_on(const fpki_packet *packet, size_t axis) {
    const uint32_t dominant_axis = packet->dominant_axis;
    const float shallowest =
        -packet->frustum.inverse[dominant_axis] / packet->frustum_far_inverse[axis];
    const float ratio = -packet->frustum_far_inverse[dominant_axis] / packet->frustum.inverse[axis];
    const float steepest = fabsf(ratio) < 1 ? ratio : copysignf(1, ratio);
    return (slope_range){f32x8_splat(0.5F * (shallowest + steepest)),
                         f32x8_splat(0.500001F * fabsf(steepest - shallowest))};
}

/* An edge function's error is under 2^-18 * (the largest coordinate involved) * (the longest edge).
 */
FPKI_INLINE f32x8 edge_function_error(const vec3x8 edges[3], vec3x8 offset, float origin_norm) {
    const f32x8 longest = f32x8_add(f32x8_add(vec3x8_max_norm(edges[0]), vec3x8_max_norm(edges[1])),
                                    f32x8_splat(FPKI_UNDERFLOW_MARGIN));
    const f32x8 size =
        f32x8_add(f32x8_add(vec3x8_max_norm(offset), f32x8_splat(origin_norm)), longest);
    return f32x8_madd(f32x8_mul(size, longest), f32x8_splat(0x1p-18F), f32x8_splat(0x1p-120F));
}

/* Computes the edge planes of the eight triangles from `first` on, and returns those that some ray
 * of the bundle may hit. */
FPKI_INLINE uint32_t compute_edge_planes(edge_planes *planes, const fpki_packet *packet,
                                         const slope_range slopes[2], fpki_leaf leaf,
                                         uint32_t first, uint32_t first_ray) {
    const uint32_t *axes = fpki_rotated_axes(packet->dominant_axis);
    const vec3x8 origin = {f32x8_splat(packet->origin[axes[0]][first_ray]),
                           f32x8_splat(packet->origin[axes[1]][first_ray]),
                           f32x8_splat(packet->origin[axes[2]][first_ray])};
    const vec3x8 corners[3] = {fpki_leaf_corners(leaf, first, 0, axes),
                               fpki_leaf_corners(leaf, first, 1, axes),
                               fpki_leaf_corners(leaf, first, 2, axes)};
    const vec3x8 edges[3] = {vec3x8_sub(corners[1], corners[0]), vec3x8_sub(corners[2], corners[1]),
                             vec3x8_sub(corners[0], corners[2])};
    const f32x8 error =
        edge_function_error(edges, vec3x8_sub(corners[0], origin), packet->origin_norm[first_ray]);
    f32x8_store(planes->error, error);

    uint32_t above = 0;
    uint32_t below = 0;
    for (size_t i = 0; i < 3; i++) {
        const vec3x8 normal = vec3x8_cross(vec3x8_sub(corners[i], origin), edges[i]);
        const f32x8 z = f32x8_negate(normal.z); /* negated, as a packet's slopes are */
        f32x8_store(planes->x[i], normal.x);
        f32x8_store(planes->y[i], normal.y);
        f32x8_store(planes->z[i], z);
        const f32x8 side =
            f32x8_madd(normal.x, slopes[0].middle, f32x8_madd(normal.y, slopes[1].middle, z));
        const f32x8 uncertainty =
            f32x8_madd(f32x8_abs(normal.x), slopes[0].half,
                       f32x8_madd(f32x8_abs(normal.y), slopes[1].half, f32x8_add(error, error)));
        above |= f32x8_lt(uncertainty, side);
        below |= f32x8_lt(side, f32x8_negate(uncertainty));
    }
    return ((above & below) ^ 0xFF) & fpki_leaf_lanes(leaf) >> first;
}

FPKI_INLINE fpki_ray_mask rays_inside_edges(const edge_planes *planes, uint32_t lane,
                                            const fpki_packet *packet, fpki_ray_mask rays) {
    fpki_ray_mask outside = 0;
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        rest = fpki_without_group(rest, first);
        const f32x8 x_slopes = f32x8_load(&packet->slope[0][first]);
        const f32x8 y_slopes = f32x8_load(&packet->slope[1][first]);
        f32x8 sides[3];
        for (size_t i = 0; i < 3; i++) {
            sides[i] = f32x8_madd(f32x8_splat(planes->x[i][lane]), x_slopes,
                                  f32x8_madd(f32x8_splat(planes->y[i][lane]), y_slopes,
                                             f32x8_splat(planes->z[i][lane])));
        }
        outside |= (fpki_ray_mask)fpki_signs_disagree(sides[0], sides[1], sides[2],
                                                      f32x8_splat(planes->error[lane]))
                   << first;
    }
    return rays & ~outside;
}

/* Records the clear hits, and returns the rays that need the full test: those near an edge, and
 * those that tie with their closest hit. */
FPKI_INLINE fpki_ray_mask intersect_together(fpki_packet_hits *results,
                                             const fpki_ray_instance *instance,
                                             const fpki_triangle_setup *setup, uint32_t primitive,
                                             fpki_ray_mask rays) {
    fpki_intersection intersection = fpki_triangle_intersection(setup, f64x4_splat(0), primitive);
    fpki_apply_winding(instance, &intersection);
    if (instance->culls_back_faces && !intersection.front) {
        return 0;
    }
    intersection.normal = fpki_world_normal(instance, intersection.normal);
    fpk_hit face = {0};
    fpki_hit_set_face(&face, &intersection, results->request->scene, instance->slot);
    fpki_ray_mask undecided = 0;
    for (; rays != 0; rays &= rays - 1) {
        const uint32_t i = fpki_lowest_bit(rays);
        const size_t offset = fpki_packet_batch_offset(results, i);
        const fpki_ray_f64 ray = fpki_ray_f64_from(&results->rays[offset]);
        const f64x4 solution = fpki_triangle_solve(
            setup, vec3d4_broadcast(instance->is_object
                                        ? fpki_vector_to_local(&instance->inverse, ray.direction)
                                        : ray.direction));
        const f32x4 tuv = f64x4_round(solution);
        const float t = f32x4_x(tuv);
        if (FPKI_UNLIKELY(!fpki_is_well_inside(solution) || t == results->t_max[i])) {
            undecided |= (fpki_ray_mask)1 << i;
        } else if (t < results->t_max[i] && t >= results->t_min[i]) {
            results->t_max[i] = t;
            results->hits[offset] = face;
            fpki_hit_set_point(&results->hits[offset], ray, f64x4_x(solution), tuv);
        }
    }
    return undecided;
}

static FPKI_NOINLINE void intersect_singly(fpki_packet_hits *results,
                                           const fpki_ray_instance *instance, fpki_node_ref ref,
                                           uint32_t lane, fpki_ray_mask rays) {
    for (; rays != 0; rays &= rays - 1) {
        fpki_ray_search search;
        fpki_packet_start_search(results, fpki_lowest_bit(rays), &search);
        if (fpki_search_triangle(&search, instance, ref, lane)) {
            fpki_packet_record_hit(results, fpki_lowest_bit(rays), &search);
        }
    }
}

FPKI_INLINE void intersect_triangle(const fpki_packet *packet, const fpki_ray_instance *instance,
                                    const f64x4 *origin, fpki_node_ref ref, fpki_leaf leaf,
                                    uint32_t lane, fpki_ray_mask rays) {
    const fpki_triangle_setup setup = fpki_leaf_triangle_setup(leaf, lane, origin);
    if (fpki_triangle_is_well_conditioned(&setup)) {
        rays = intersect_together(packet->results, instance, &setup,
                                  fpki_leaf_primitive_id(leaf, lane), rays);
    }
    if (FPKI_UNLIKELY(rays != 0)) {
        intersect_singly(packet->results, instance, ref, lane, rays);
    }
}

void fpki_trace_shared_origin(const fpki_packet *packet, const fpki_ray_instance *instance,
                              fpki_node_ref ref, fpki_ray_mask rays) {
    const fpki_leaf leaf = fpki_triangle_leaf(instance->mesh, ref);
    const uint32_t first_ray = fpki_lowest_bit(rays);
    const f64x4 origin =
        fpki_local_ray(instance, fpki_packet_world_ray(packet->results, first_ray)).origin;
    const uint32_t *axes = fpki_rotated_axes(packet->dominant_axis);
    const slope_range slopes[2] = {slope_range_on(packet, axes[0]),
                                   slope_range_on(packet, axes[1])};
    edge_planes planes[2];
    uint32_t lanes = 0;
    for (uint32_t first = 0; first < leaf.count; first += FPKI_LANES) {
        lanes |=
            compute_edge_planes(&planes[first / FPKI_LANES], packet, slopes, leaf, first, first_ray)
            << first;
    }
    /* All triangles are tested before any is intersected, which spares a mispredicted branch on
     * each. */
    fpki_ray_mask inside[FPKI_MAX_LEAF_PRIMITIVES];
    uint32_t hit_lanes = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        inside[lane] =
            rays_inside_edges(&planes[lane / FPKI_LANES], lane % FPKI_LANES, packet, rays);
        hit_lanes |= (uint32_t)(inside[lane] != 0) << lane;
    }
    for (; hit_lanes != 0; hit_lanes &= hit_lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(hit_lanes);
        intersect_triangle(packet, instance, &origin, ref, leaf, lane, inside[lane]);
    }
}
