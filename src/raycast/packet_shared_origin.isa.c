/* The origin and an edge span a plane, and the side that a ray lies on is linear in its two slopes.
 * So the bundle's range of slopes rules out whole triangles, those that are left test eight rays at
 * a time, and the rays that hit one share most of the exact test and of the answer. */
#include "raycast/packet_shared_origin.h"

/* For each triangle of a leaf. A ray's side of an edge is z + x * slope[0] + y * slope[1]. */
typedef struct edge_planes {
    float x[3][FPKI_BVH_WIDTH], y[3][FPKI_BVH_WIDTH], z[3][FPKI_BVH_WIDTH];
    float error[FPKI_BVH_WIDTH];
} edge_planes;

typedef struct slope_range {
    f32x8 middle, half;
} slope_range;

/* The hull's inverses bound each part of the direction, and so their ratios. */
FPKI_INLINE slope_range slopes_on(const fpki_packet *packet, uint32_t axis) {
    const uint32_t along = packet->dominant_axis;
    const float gentlest = -packet->frustum.inverse[along] / packet->frustum_far_inverse[axis];
    const float ratio = -packet->frustum_far_inverse[along] / packet->frustum.inverse[axis];
    const float steepest = fabsf(ratio) < 1 ? ratio : copysignf(1, ratio);
    return (slope_range){f32x8_splat(0.5F * (gentlest + steepest)),
                         f32x8_splat(0.500001F * fabsf(steepest - gentlest))};
}

/* A side is off by under 2^-18 * (the largest coordinate involved) * (the longest edge). */
FPKI_INLINE f32x8 side_error(const vec3x8 edges[3], vec3x8 offset, float origin_size) {
    const f32x8 longest = f32x8_add(f32x8_add(vec3x8_max_norm(edges[0]), vec3x8_max_norm(edges[1])),
                                    f32x8_splat(FPKI_UNDERFLOW_MARGIN));
    const f32x8 size =
        f32x8_add(f32x8_add(vec3x8_max_norm(offset), f32x8_splat(origin_size)), longest);
    return f32x8_madd(f32x8_mul(size, longest), f32x8_splat(0x1p-18F), f32x8_splat(0x1p-120F));
}

/* Returns the triangles that some ray of the bundle may hit. */
FPKI_INLINE uint32_t find_planes(edge_planes *planes, const fpki_packet *packet, fpki_leaf leaf,
                                 uint32_t leader) {
    const uint32_t x_axis = fpki_axis_after(packet->dominant_axis);
    const uint32_t y_axis = fpki_axis_after(x_axis);
    const vec3x8 origin = {f32x8_splat(packet->origin[x_axis][leader]),
                           f32x8_splat(packet->origin[y_axis][leader]),
                           f32x8_splat(packet->origin[packet->dominant_axis][leader])};
    fpki_triangle8 triangles;
    fpki_triangle8_load(&triangles, leaf, packet->dominant_axis);
    const vec3x8 *corners = triangles.corners;
    const vec3x8 edges[3] = {vec3x8_sub(corners[1], corners[0]), vec3x8_sub(corners[2], corners[1]),
                             vec3x8_sub(corners[0], corners[2])};
    const f32x8 error =
        side_error(edges, vec3x8_sub(corners[0], origin), packet->origin_size[leader]);
    f32x8_store(planes->error, error);

    const slope_range across = slopes_on(packet, x_axis);
    const slope_range up = slopes_on(packet, y_axis);
    uint32_t above = 0;
    uint32_t below = 0;
    for (size_t i = 0; i < 3; i++) {
        const vec3x8 normal = vec3x8_cross(vec3x8_sub(corners[i], origin), edges[i]);
        const f32x8 z = f32x8_negate(normal.z); /* as a packet's slopes are */
        f32x8_store(planes->x[i], normal.x);
        f32x8_store(planes->y[i], normal.y);
        f32x8_store(planes->z[i], z);
        const f32x8 side = f32x8_madd(normal.x, across.middle, f32x8_madd(normal.y, up.middle, z));
        const f32x8 doubt =
            f32x8_madd(f32x8_abs(normal.x), across.half,
                       f32x8_madd(f32x8_abs(normal.y), up.half, f32x8_add(error, error)));
        above |= f32x8_lt(doubt, side);
        below |= f32x8_lt(side, f32x8_negate(doubt));
    }
    return ~(above & below) & triangles.lanes;
}

FPKI_INLINE fpki_ray_mask rays_through(const edge_planes *planes, uint32_t lane,
                                       const fpki_packet *packet, fpki_ray_mask rays) {
    fpki_ray_mask outside = 0;
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        rest = fpki_without_group(rest, first);
        const f32x8 across = f32x8_load(&packet->slope[0][first]);
        const f32x8 up = f32x8_load(&packet->slope[1][first]);
        f32x8 sides[3];
        for (size_t i = 0; i < 3; i++) {
            sides[i] = f32x8_madd(
                f32x8_splat(planes->x[i][lane]), across,
                f32x8_madd(f32x8_splat(planes->y[i][lane]), up, f32x8_splat(planes->z[i][lane])));
        }
        outside |= (fpki_ray_mask)fpki_signs_disagree(sides[0], sides[1], sides[2],
                                                      f32x8_splat(planes->error[lane]))
                   << first;
    }
    return rays & ~outside;
}

/* Records the plain hits, and returns the rays that graze an edge or tie with their best hit. */
FPKI_INLINE fpki_ray_mask hit_together(fpki_packet_hits *results, const fpki_ray_instance *target,
                                       const fpki_triangle_setup *setup, uint32_t primitive,
                                       fpki_ray_mask rays) {
    fpki_intersection intersection = fpki_triangle_intersection(setup, f64x4_splat(0), primitive);
    if (target->front_only && !intersection.front) {
        return 0;
    }
    intersection.normal = fpki_world_normal(target, intersection.normal);
    fpk_hit face = {0};
    fpki_hit_set_face(&face, &intersection, results->request->scene, target->slot);
    fpki_ray_mask doubtful = 0;
    for (; rays != 0; rays &= rays - 1) {
        const uint32_t i = fpki_lowest_bit(rays);
        const size_t place = fpki_packet_batch_offset(results, i);
        const fpki_ray_f64 ray = fpki_ray_f64_from(&results->rays[place]);
        const f64x4 solution = fpki_triangle_solve(
            setup, target->is_object ? fpki_inverse_vector(&target->inverse, ray.direction)
                                     : ray.direction);
        const f32x4 tuv = f64x4_round(solution);
        const float t = f32x4_x(tuv);
        if (FPKI_UNLIKELY(!fpki_is_well_inside(solution) || t == results->t_max[i])) {
            doubtful |= (fpki_ray_mask)1 << i;
        } else if (t < results->t_max[i] && t >= results->t_min[i]) {
            results->t_max[i] = t;
            results->hits[place] = face;
            fpki_hit_set_point(&results->hits[place], ray, f64x4_x(solution), tuv);
        }
    }
    return doubtful;
}

static FPKI_NOINLINE void hit_one_by_one(fpki_packet_hits *results, const fpki_ray_instance *target,
                                         fpki_leaf leaf, uint32_t lane, fpki_ray_mask rays) {
    for (; rays != 0; rays &= rays - 1) {
        fpki_ray_search search;
        fpki_packet_start_search(results, fpki_lowest_bit(rays), &search);
        if (fpki_search_triangle(&search, target, leaf, lane)) {
            fpki_packet_record_hit(results, fpki_lowest_bit(rays), &search);
        }
    }
}

void fpki_trace_shared_origin(const fpki_packet *packet, const fpki_ray_instance *target,
                              fpki_leaf leaf, fpki_ray_mask rays) {
    const uint32_t leader = fpki_lowest_bit(rays);
    const f64x4 origin =
        fpki_local_ray(target, fpki_packet_world_ray(packet->results, leader)).origin;
    edge_planes planes;
    for (uint32_t lanes = find_planes(&planes, packet, leaf, leader); lanes != 0;
         lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        fpki_ray_mask through = rays_through(&planes, lane, packet, rays);
        if (through == 0) {
            continue;
        }
        const fpki_triangle_setup setup = fpki_leaf_triangle_setup(leaf, lane, origin);
        if (fpki_triangle_is_well_conditioned(&setup)) {
            through = hit_together(packet->results, target, &setup,
                                   fpki_leaf_primitive_id(leaf, 3, lane), through);
        }
        if (FPKI_UNLIKELY(through != 0)) {
            hit_one_by_one(packet->results, target, leaf, lane, through);
        }
    }
}
