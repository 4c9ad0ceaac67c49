#include "select/cursor_space.h"

/* Some scale for all four keeps the quotients of their heights in pixels. */
static void make_sieves(fpki_cursor_space *cursor_space) {
    const double xs[3] = {cursor_space->x.normal.x, cursor_space->x.normal.y,
                          cursor_space->x.normal.z};
    const double ys[3] = {cursor_space->y.normal.x, cursor_space->y.normal.y,
                          cursor_space->y.normal.z};
    const double scale = fpki_cull_plane_scale(vec3d_max_norm(cursor_space->x.normal) +
                                               vec3d_max_norm(cursor_space->y.normal) +
                                               vec3d_max_norm(cursor_space->w.normal));
    for (size_t axis = 0; axis < 3; axis++) {
        const double length = vec2d_length((vec2d){xs[axis], ys[axis]});
        cursor_space->across[axis] =
            length * scale > 0x1p-100
                ? fpki_cull_plane_scaled(
                      plane3d_add_scaled(plane3d_scale(cursor_space->x, ys[axis]), cursor_space->y,
                                         -xs[axis]),
                      scale / length)
                : fpki_cull_plane_scaled(cursor_space->x, scale);
    }
    cursor_space->w_cull_plane = fpki_cull_plane_scaled(cursor_space->w, scale);
    cursor_space->depth_cull_plane = fpki_cull_plane_make(cursor_space->depth);
}

void fpki_cursor_space_make(const fpki_camera_frame *frame, vec2d cursor,
                            fpki_cursor_space *cursor_space) {
    cursor_space->x = plane3d_add_scaled(frame->x, frame->w, -cursor.x);
    cursor_space->y = plane3d_add_scaled(frame->y, frame->w, -cursor.y);
    cursor_space->w = frame->w;
    cursor_space->depth = frame->near_plane;
    make_sieves(cursor_space);
}

void fpki_cursor_space_to_local(const fpki_cursor_space *world, const fpki_instance *instance,
                                fpki_cursor_space *local) {
    local->x = fpki_plane_to_local(instance, world->x);
    local->y = fpki_plane_to_local(instance, world->y);
    local->w = fpki_plane_to_local(instance, world->w);
    local->depth = fpki_plane_to_local(instance, world->depth);
    make_sieves(local);
}

uint32_t fpki_cursor_test_aabbs(const fpki_cursor_space *cursor_space, const fpki_bvh_node *node,
                                uint32_t lanes, float limit, float *keys) {
    f32x8 gap = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        const fpki_cull_plane *cull_plane = &cursor_space->across[axis];
        gap = f32x8_max3(fpki_cull_plane_min(cull_plane, node),
                         f32x8_negate(fpki_cull_plane_max(cull_plane, node)), gap);
    }
    const f32x8 w = fpki_cull_plane_max(&cursor_space->w_cull_plane, node);
    const f32x8 distance = f32x8_div(gap, w);
    lanes &= f32x8_lt(f32x8_splat(0), w) & f32x8_lt(distance, f32x8_splat(limit));
    f32x8_store(keys, distance);
    uint32_t under_cursor = lanes & f32x8_le(gap, f32x8_splat(0));
    if ((under_cursor & (under_cursor - 1)) != 0) {
        const f32x8 depth = f32x8_max(fpki_cull_plane_min(&cursor_space->depth_cull_plane, node),
                                      f32x8_splat(0x1p-100F));
        float order[FPKI_BVH_WIDTH];
        f32x8_store(order, f32x8_div(f32x8_splat(-1), depth));
        for (; under_cursor != 0; under_cursor &= under_cursor - 1) {
            keys[fpki_lowest_bit(under_cursor)] = order[fpki_lowest_bit(under_cursor)];
        }
    }
    return lanes;
}

static bool sorts_before(vec3d a, vec3d b) {
    if (a.x != b.x) {
        return a.x < b.x;
    }
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

fpki_screen_segment fpki_screen_segment_make(const fpki_cursor_space *cursor_space, vec3d a,
                                             vec3d b) {
    /* The end in front comes first: it is all that shows of a segment that is seen end on. */
    const double rise = vec3d_dot(cursor_space->depth.normal, vec3d_sub(b, a));
    const bool in_order = rise != 0 ? rise > 0 : sorts_before(a, b);
    fpki_screen_segment segment = {.ends = {in_order ? a : b, in_order ? b : a}};
    for (size_t i = 0; i < 2; i++) {
        segment.w[i] = plane3d_eval(cursor_space->w, segment.ends[i]);
    }
    const vec2d from = fpki_cursor_offset(cursor_space, segment.ends[0]);
    const vec2d to = fpki_cursor_offset(cursor_space, segment.ends[1]);
    const vec2d way = {to.x - from.x, to.y - from.y};
    segment.length = vec2d_length(way);
    const double along = -(from.x * way.x + from.y * way.y) / segment.length;
    segment.nearest = fpki_min(fpki_max(along, 0), segment.length);
    return segment;
}

vec3d fpki_screen_segment_point(const fpki_screen_segment *segment, double pixels) {
    const double behind = pixels * segment->w[0];
    const double ahead = (segment->length - pixels) * segment->w[1];
    if (!(behind > 0 && ahead > 0)) {
        return segment->ends[behind > 0];
    }
    return vec3d_add_scaled(segment->ends[0], vec3d_sub(segment->ends[1], segment->ends[0]),
                            behind / (behind + ahead));
}

bool fpki_is_nearer_cursor(const fpki_cursor_space *cursor_space, fpki_screen_point a,
                           fpki_screen_point b) {
    if (a.distance != b.distance) {
        return a.distance < b.distance;
    }
    return plane3d_eval(cursor_space->depth, a.point) < plane3d_eval(cursor_space->depth, b.point);
}

/* The point of the triangle that is under the cursor, if it has one. */
static bool under_cursor(const fpki_cursor_space *cursor_space, const vec3d corners[3],
                         vec3d *point) {
    const vec3d xs = {plane3d_eval(cursor_space->x, corners[0]),
                      plane3d_eval(cursor_space->x, corners[1]),
                      plane3d_eval(cursor_space->x, corners[2])};
    const vec3d ys = {plane3d_eval(cursor_space->y, corners[0]),
                      plane3d_eval(cursor_space->y, corners[1]),
                      plane3d_eval(cursor_space->y, corners[2])};
    const vec3d weights = vec3d_cross(xs, ys);
    const double sum = weights.x + weights.y + weights.z;
    /* A face that is seen edge on has weights of mere rounding, and its edges answer for it. */
    if (!(fabs(sum) == vec3d_sum_norm(weights) &&
          fabs(sum) > 0x1p-40 * vec3d_sum_norm(xs) * vec3d_sum_norm(ys))) {
        return false;
    }
    *point = vec3d_add_scaled(corners[0], vec3d_sub(corners[1], corners[0]), weights.y / sum);
    *point = vec3d_add_scaled(*point, vec3d_sub(corners[2], corners[0]), weights.z / sum);
    return true;
}

fpki_screen_point fpki_nearest_on_polygon(const fpki_cursor_space *cursor_space,
                                          const fpki_polygon *polygon) {
    const vec3d *corners = polygon->corners;
    fpki_screen_point best = {corners[0], INFINITY};
    for (uint32_t i = 2; i < polygon->count; i++) {
        const vec3d triangle[3] = {corners[0], corners[i - 1], corners[i]};
        if (under_cursor(cursor_space, triangle, &best.point)) {
            return (fpki_screen_point){best.point, 0};
        }
    }
    for (uint32_t i = 0; i < fpki_edge_count(polygon->count); i++) {
        const fpki_screen_segment edge = fpki_screen_segment_make(
            cursor_space, corners[i], corners[fpki_next_corner(i, polygon->count)]);
        const fpki_screen_point spot =
            fpki_screen_point_make(cursor_space, fpki_screen_segment_point(&edge, edge.nearest));
        best = fpki_is_nearer_cursor(cursor_space, spot, best) ? spot : best;
    }
    return best;
}
