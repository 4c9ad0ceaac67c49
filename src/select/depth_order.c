#include "select/depth_order.h"

/* A t is clamped to this range, so that its key is a normal float. */
#define MIN_T 0x1p-100F
#define MAX_T 0x1p100F
/* Covers the rounding of a key. */
#define KEY_MARGIN 0x1p-19F

static fpki_depth_order order_by(plane3d min_t) {
    const double scale = fpki_cull_plane_scale(vec3d_max_norm(min_t.normal));
    /* A unit that is too small for a float leaves every key at the nearest. */
    const float t_per_unit = 1 / scale >= FLT_MIN ? (float)fpki_min(1 / scale, FLT_MAX) : 0;
    return (fpki_depth_order){min_t, fpki_cull_plane_scaled(min_t, scale), t_per_unit};
}

fpki_depth_order fpki_depth_order_make(const fpki_camera_frame *frame, vec2d cursor) {
    if (!frame->perspective) {
        return order_by(plane3d_scale(frame->near_plane,
                                      1 / vec3d_dot(frame->near_plane.normal, frame->direction)));
    }
    const fpki_ray3d ray = fpki_camera_frame_ray3d(frame, cursor);
    return order_by((plane3d){ray.direction, -vec3d_dot(ray.direction, ray.origin)});
}

fpki_depth_order fpki_depth_order_to_local(const fpki_depth_order *world,
                                           const fpki_instance *instance) {
    return order_by(fpki_plane_to_local(&instance->transform, world->min_t));
}

float fpki_depth_order_limit(float t) {
    return -(1 - KEY_MARGIN) / fminf(fmaxf(t, MIN_T), MAX_T);
}

uint32_t fpki_depth_order_rekey(const fpki_depth_order *order, const fpki_bvh_node *node,
                                float pixel_radius, float limit, float keys[FPKI_BVH_WIDTH]) {
    const f32x8 gap = f32x8_madd(f32x8_load(keys), f32x8_splat(1 - KEY_MARGIN),
                                 f32x8_splat(-pixel_radius - 0x1p-30F));
    const f32x8 t =
        f32x8_mul(fpki_cull_plane_min(&order->cull_plane, node), f32x8_splat(order->t_per_unit));
    const f32x8 clamped = f32x8_min(f32x8_max(t, f32x8_splat(MIN_T)), f32x8_splat(MAX_T));
    float depth_keys[FPKI_BVH_WIDTH];
    f32x8_store(depth_keys, f32x8_div(f32x8_splat(-1), clamped));
    f32x8_store(keys, gap);
    for (uint32_t rest = f32x8_le(gap, f32x8_splat(0)); rest != 0; rest &= rest - 1) {
        keys[fpki_lowest_bit(rest)] = depth_keys[fpki_lowest_bit(rest)];
    }
    return f32x8_lt(f32x8_load(keys), f32x8_splat(limit));
}
