#include "select/cursor_space.h"

/* The separating planes and w share one scale, so that the quotient of their values is in pixels.
 */
static void make_cull_planes(fpki_cursor_space *space) {
    const double xs[3] = {space->x.normal.x, space->x.normal.y, space->x.normal.z};
    const double ys[3] = {space->y.normal.x, space->y.normal.y, space->y.normal.z};
    const double scale =
        fpki_cull_plane_scale(vec3d_max_norm(space->x.normal) + vec3d_max_norm(space->y.normal) +
                              vec3d_max_norm(space->w.normal));
    for (size_t axis = 0; axis < 3; axis++) {
        const double length = vec2d_length((vec2d){xs[axis], ys[axis]});
        space->separating[axis] =
            length * scale > 0x1p-100
                ? fpki_cull_plane_scaled(
                      plane3d_add_scaled(plane3d_scale(space->x, ys[axis]), space->y, -xs[axis]),
                      scale / length)
                : fpki_cull_plane_scaled(space->x, scale);
    }
    space->x_cull_plane = fpki_cull_plane_scaled(space->x, scale);
    space->y_cull_plane = fpki_cull_plane_scaled(space->y, scale);
    space->w_cull_plane = fpki_cull_plane_scaled(space->w, scale);
    space->depth_cull_plane = fpki_cull_plane_make(space->depth);
}

void fpki_cursor_space_make(const fpki_camera_frame *frame, vec2d cursor,
                            fpki_cursor_space *space) {
    space->x = plane3d_add_scaled(frame->x, frame->w, -cursor.x);
    space->y = plane3d_add_scaled(frame->y, frame->w, -cursor.y);
    space->w = frame->w;
    space->depth = frame->near_plane;
    make_cull_planes(space);
}

void fpki_cursor_space_to_local(const fpki_cursor_space *world, const fpki_instance *instance,
                                fpki_cursor_space *local) {
    local->x = fpki_plane_to_local(&instance->transform, world->x);
    local->y = fpki_plane_to_local(&instance->transform, world->y);
    local->w = fpki_plane_to_local(&instance->transform, world->w);
    local->depth = fpki_plane_to_local(&instance->transform, world->depth);
    make_cull_planes(local);
}

/* Returns a lower bound on the length of (x, y) over each AABB, from the plane through the cursor's
 * ray that faces the AABB's centre. For an AABB that is small beside its distance this is the
 * Euclidean distance, where the separating planes alone would keep a hexagon around the cursor. */
static f32x8 radial_gap(const fpki_cursor_space *space, const fpki_bvh_node *node) {
    const fpki_cull_plane *x_plane = &space->x_cull_plane;
    const fpki_cull_plane *y_plane = &space->y_cull_plane;
    f32x8 centers[3];
    f32x8 halves[3];
    f32x8 terms = f32x8_splat(fabsf(x_plane->low_offset) + fabsf(y_plane->low_offset) + 0x1p-60F);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 low = f32x8_mul(f32x8_load(node->planes[axis][0]), f32x8_splat(0.5F));
        const f32x8 high = f32x8_mul(f32x8_load(node->planes[axis][1]), f32x8_splat(0.5F));
        centers[axis] = f32x8_add(high, low);
        halves[axis] = f32x8_sub(high, low);
        const float weight = fabsf(x_plane->normal[axis]) + fabsf(y_plane->normal[axis]);
        terms = f32x8_madd(f32x8_add(f32x8_abs(centers[axis]), halves[axis]), f32x8_splat(weight),
                           terms);
    }
    const vec3x8 center = {centers[0], centers[1], centers[2]};
    const f32x8 x = fpki_cull_plane_eval(x_plane, center, x_plane->low_offset);
    const f32x8 y = fpki_cull_plane_eval(y_plane, center, y_plane->low_offset);
    const f32x8 squared = f32x8_madd(x, x, f32x8_mul(y, y));
    f32x8 gap = squared;
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 slope = f32x8_madd(x, f32x8_splat(x_plane->normal[axis]),
                                       f32x8_mul(y, f32x8_splat(y_plane->normal[axis])));
        gap = f32x8_sub(gap, f32x8_mul(f32x8_abs(slope), halves[axis]));
    }
    /* An overflow gives a NaN, which the caller drops. The addend outweighs an underflow. */
    const f32x8 length = f32x8_sqrt(f32x8_add(squared, f32x8_splat(0x1p-100F)));
    return f32x8_madd(terms, f32x8_splat(-3 * FPKI_SLAB_MARGIN), f32x8_div(gap, length));
}

uint32_t fpki_cursor_test_aabbs(const fpki_cursor_space *space, const fpki_bvh_node *node,
                                uint32_t lanes, float limit, float *keys) {
    f32x8 gap = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        const fpki_cull_plane *cull_plane = &space->separating[axis];
        gap = f32x8_max3(fpki_cull_plane_min(cull_plane, node),
                         f32x8_negate(fpki_cull_plane_max(cull_plane, node)), gap);
    }
    const f32x8 w = fpki_cull_plane_max(&space->w_cull_plane, node);
    f32x8 distance = f32x8_div(gap, w);
    lanes &= f32x8_lt(f32x8_splat(0), w) & f32x8_lt(distance, f32x8_splat(limit));
    if ((lanes & f32x8_lt(f32x8_splat(limit / 2), distance)) != 0) {
        distance = f32x8_max(f32x8_div(radial_gap(space, node), w), distance);
        lanes &= f32x8_lt(distance, f32x8_splat(limit));
    }
    f32x8_store(keys, distance);
    uint32_t under_cursor = lanes & f32x8_le(gap, f32x8_splat(0));
    if ((under_cursor & (under_cursor - 1)) != 0) {
        const f32x8 depth =
            f32x8_max(fpki_cull_plane_min(&space->depth_cull_plane, node), f32x8_splat(0x1p-100F));
        float depth_keys[FPKI_BVH_WIDTH];
        f32x8_store(depth_keys, f32x8_div(f32x8_splat(-1), depth));
        for (; under_cursor != 0; under_cursor &= under_cursor - 1) {
            keys[fpki_lowest_bit(under_cursor)] = depth_keys[fpki_lowest_bit(under_cursor)];
        }
    }
    return lanes;
}

void fpki_cursor_project_aabbs(const fpki_cursor_space *space, const fpki_bvh_node *node,
                               fpki_projected_aabbs *projected) {
    const f32x8 min_w = f32x8_max(fpki_cull_plane_min(&space->w_cull_plane, node), f32x8_splat(0));
    const f32x8 max_w = fpki_cull_plane_max(&space->w_cull_plane, node);
    for (size_t axis = 0; axis < 2; axis++) {
        const fpki_cull_plane *plane = axis == 0 ? &space->x_cull_plane : &space->y_cull_plane;
        const f32x8 low = fpki_cull_plane_min(plane, node);
        const f32x8 high = fpki_cull_plane_max(plane, node);
        f32x8_store(projected->min[axis], f32x8_min(f32x8_div(low, min_w), f32x8_div(low, max_w)));
        f32x8_store(projected->max[axis],
                    f32x8_max(f32x8_div(high, min_w), f32x8_div(high, max_w)));
    }
    float depths[FPKI_BVH_WIDTH];
    f32x8_store(depths, fpki_cull_plane_min(&space->depth_cull_plane, node));
    const double scale = fpki_cull_plane_scale(vec3d_max_norm(space->depth.normal));
    for (size_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        projected->min_depth[lane] = depths[lane] / scale;
    }
}

fpki_screen_segment fpki_screen_segment_make(const fpki_cursor_space *space, vec3d a, vec3d b) {
    /* The end in front comes first, since it is all that shows of a segment seen end on. */
    const double depth_change = vec3d_dot(space->depth.normal, vec3d_sub(b, a));
    const bool in_order = depth_change != 0 ? depth_change > 0 : vec3d_sorts_before(a, b);
    fpki_screen_segment segment = {.ends = {in_order ? a : b, in_order ? b : a}};
    for (size_t i = 0; i < 2; i++) {
        segment.w[i] = plane3d_eval(space->w, segment.ends[i]);
    }
    const vec2d from = fpki_cursor_offset(space, segment.ends[0]);
    const vec2d to = fpki_cursor_offset(space, segment.ends[1]);
    const vec2d step = {to.x - from.x, to.y - from.y};
    segment.length = vec2d_length(step);
    const double along = -(from.x * step.x + from.y * step.y) / segment.length;
    segment.nearest = fpki_min(fpki_max(along, 0), segment.length);
    return segment;
}

vec3d fpki_screen_segment_point(const fpki_screen_segment *segment, double pixels) {
    const double weight_1 = pixels * segment->w[0];
    const double weight_0 = (segment->length - pixels) * segment->w[1];
    if (!(weight_1 > 0 && weight_0 > 0)) {
        return segment->ends[weight_1 > 0];
    }
    return vec3d_add_scaled(segment->ends[0], vec3d_sub(segment->ends[1], segment->ends[0]),
                            weight_1 / (weight_1 + weight_0));
}

bool fpki_is_nearer_cursor(const fpki_cursor_space *space, fpki_screen_point a,
                           fpki_screen_point b) {
    if (a.distance != b.distance) {
        return a.distance < b.distance;
    }
    return plane3d_eval(space->depth, a.position) < plane3d_eval(space->depth, b.position);
}

/* Finds the triangle's point under the cursor, and returns false if it has none. */
static bool under_cursor(const fpki_cursor_space *space, const vec3d corners[3], vec3d *point) {
    const vec3d xs = {plane3d_eval(space->x, corners[0]), plane3d_eval(space->x, corners[1]),
                      plane3d_eval(space->x, corners[2])};
    const vec3d ys = {plane3d_eval(space->y, corners[0]), plane3d_eval(space->y, corners[1]),
                      plane3d_eval(space->y, corners[2])};
    const vec3d weights = vec3d_cross(xs, ys);
    const double sum = weights.x + weights.y + weights.z;
    /* The weights of a face seen edge on are only rounding error, so its edges are tested instead.
     */
    if (!(fabs(sum) == vec3d_sum_norm(weights) &&
          fabs(sum) > 0x1p-40 * vec3d_sum_norm(xs) * vec3d_sum_norm(ys))) {
        return false;
    }
    *point = vec3d_add_scaled(corners[0], vec3d_sub(corners[1], corners[0]), weights.y / sum);
    *point = vec3d_add_scaled(*point, vec3d_sub(corners[2], corners[0]), weights.z / sum);
    return true;
}

fpki_screen_point fpki_nearest_on_polygon(const fpki_cursor_space *space,
                                          const fpki_polygon *polygon) {
    const vec3d *corners = polygon->corners;
    fpki_screen_point best = {corners[0], INFINITY};
    for (uint32_t i = 2; i < polygon->count; i++) {
        const vec3d triangle[3] = {corners[0], corners[i - 1], corners[i]};
        if (under_cursor(space, triangle, &best.position)) {
            return (fpki_screen_point){best.position, 0};
        }
    }
    for (uint32_t i = 0; i < fpki_edge_count(polygon->count); i++) {
        const fpki_screen_segment edge = fpki_screen_segment_make(
            space, corners[i], corners[fpki_next_corner(i, polygon->count)]);
        const fpki_screen_point nearest =
            fpki_screen_point_make(space, fpki_screen_segment_point(&edge, edge.nearest));
        best = fpki_is_nearer_cursor(space, nearest, best) ? nearest : best;
    }
    return best;
}
