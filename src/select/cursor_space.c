#include "select/cursor_space.h"

/* Some scale for all four keeps the quotients of their heights in pixels. */
static void make_sieves(fpki_aim *aim) {
    const double xs[3] = {aim->x.normal.x, aim->x.normal.y, aim->x.normal.z};
    const double ys[3] = {aim->y.normal.x, aim->y.normal.y, aim->y.normal.z};
    const double scale =
        fpki_sieve_scale(vec3d_max_norm(aim->x.normal) + vec3d_max_norm(aim->y.normal) +
                         vec3d_max_norm(aim->w.normal));
    for (size_t axis = 0; axis < 3; axis++) {
        const double length = vec2d_length((vec2d){xs[axis], ys[axis]});
        aim->across[axis] = length * scale > 0x1p-100
                                ? fpki_sieve_scaled(plane3d_along(plane3d_scale(aim->x, ys[axis]),
                                                                  aim->y, -xs[axis]),
                                                    scale / length)
                                : fpki_sieve_scaled(aim->x, scale);
    }
    aim->w_sieve = fpki_sieve_scaled(aim->w, scale);
    aim->depth_sieve = fpki_sieve_make(aim->depth);
}

void fpki_aim_make(const fpki_lens *lens, vec2d cursor, fpki_aim *aim) {
    aim->x = plane3d_along(lens->x, lens->w, -cursor.x);
    aim->y = plane3d_along(lens->y, lens->w, -cursor.y);
    aim->w = lens->w;
    aim->depth = lens->near_plane;
    make_sieves(aim);
}

void fpki_aim_pull_back(const fpki_aim *world, const fpki_body *body, fpki_aim *local) {
    local->x = fpki_body_plane(body, world->x);
    local->y = fpki_body_plane(body, world->y);
    local->w = fpki_body_plane(body, world->w);
    local->depth = fpki_body_plane(body, world->depth);
    make_sieves(local);
}

uint32_t fpki_aim_rank(const fpki_aim *aim, const fpki_node *node, uint32_t lanes, float limit,
                       float *keys) {
    f32x8 gap = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        const fpki_sieve *sieve = &aim->across[axis];
        gap = f32x8_max3(fpki_sieve_lowest(sieve, node),
                         f32x8_negate(fpki_sieve_highest(sieve, node)), gap);
    }
    const f32x8 w = fpki_sieve_highest(&aim->w_sieve, node);
    const f32x8 distance = f32x8_div(gap, w);
    lanes &= f32x8_lt(f32x8_splat(0), w) & f32x8_lt(distance, f32x8_splat(limit));
    f32x8_store(keys, distance);
    uint32_t under_cursor = lanes & f32x8_le(gap, f32x8_splat(0));
    if ((under_cursor & (under_cursor - 1)) != 0) {
        const f32x8 depth =
            f32x8_max(fpki_sieve_lowest(&aim->depth_sieve, node), f32x8_splat(0x1p-100F));
        float order[FPKI_WIDTH];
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

fpki_stroke fpki_aim_stroke(const fpki_aim *aim, vec3d a, vec3d b) {
    /* The end in front comes first: it is all that shows of a segment that is seen end on. */
    const double rise = vec3d_dot(aim->depth.normal, vec3d_sub(b, a));
    const bool in_order = rise != 0 ? rise > 0 : sorts_before(a, b);
    fpki_stroke stroke = {.ends = {in_order ? a : b, in_order ? b : a}};
    for (size_t i = 0; i < 2; i++) {
        stroke.w[i] = plane3d_height(aim->w, stroke.ends[i]);
    }
    const vec2d from = fpki_aim_offset(aim, stroke.ends[0]);
    const vec2d to = fpki_aim_offset(aim, stroke.ends[1]);
    const vec2d way = {to.x - from.x, to.y - from.y};
    stroke.length = vec2d_length(way);
    const double along = -(from.x * way.x + from.y * way.y) / stroke.length;
    stroke.nearest = fpki_min(fpki_max(along, 0), stroke.length);
    return stroke;
}

vec3d fpki_stroke_point(const fpki_stroke *stroke, double pixels) {
    const double behind = pixels * stroke->w[0];
    const double ahead = (stroke->length - pixels) * stroke->w[1];
    if (!(behind > 0 && ahead > 0)) {
        return stroke->ends[behind > 0];
    }
    return vec3d_along(stroke->ends[0], vec3d_sub(stroke->ends[1], stroke->ends[0]),
                       behind / (behind + ahead));
}

bool fpki_aim_prefers(const fpki_aim *aim, fpki_spot a, fpki_spot b) {
    if (a.distance != b.distance) {
        return a.distance < b.distance;
    }
    return plane3d_height(aim->depth, a.point) < plane3d_height(aim->depth, b.point);
}

/* The point of the triangle that is under the cursor, if it has one. */
static bool under_cursor(const fpki_aim *aim, const vec3d corners[3], vec3d *point) {
    const vec3d xs = {plane3d_height(aim->x, corners[0]), plane3d_height(aim->x, corners[1]),
                      plane3d_height(aim->x, corners[2])};
    const vec3d ys = {plane3d_height(aim->y, corners[0]), plane3d_height(aim->y, corners[1]),
                      plane3d_height(aim->y, corners[2])};
    const vec3d weights = vec3d_cross(xs, ys);
    const double sum = weights.x + weights.y + weights.z;
    /* A face that is seen edge on has weights of mere rounding, and its edges answer for it. */
    if (!(fabs(sum) == vec3d_sum_norm(weights) &&
          fabs(sum) > 0x1p-40 * vec3d_sum_norm(xs) * vec3d_sum_norm(ys))) {
        return false;
    }
    *point = vec3d_along(corners[0], vec3d_sub(corners[1], corners[0]), weights.y / sum);
    *point = vec3d_along(*point, vec3d_sub(corners[2], corners[0]), weights.z / sum);
    return true;
}

fpki_spot fpki_aim_nearest(const fpki_aim *aim, const fpki_polygon *polygon) {
    const vec3d *corners = polygon->corners;
    fpki_spot best = {corners[0], INFINITY};
    for (uint32_t i = 2; i < polygon->count; i++) {
        const vec3d triangle[3] = {corners[0], corners[i - 1], corners[i]};
        if (under_cursor(aim, triangle, &best.point)) {
            return (fpki_spot){best.point, 0};
        }
    }
    for (uint32_t i = 0; i < fpki_edge_count(polygon->count); i++) {
        const fpki_stroke edge =
            fpki_aim_stroke(aim, corners[i], corners[fpki_next_corner(i, polygon->count)]);
        const fpki_spot spot = fpki_aim_spot(aim, fpki_stroke_point(&edge, edge.nearest));
        best = fpki_aim_prefers(aim, spot, best) ? spot : best;
    }
    return best;
}
