/* An edge of the lasso is drawn by a wedge of one plane through the eye. That plane cuts a convex
 * slice from the shape, so the edge meets the shape if one point of the slice is within the wedge,
 * or else if the nearer of the wedge's two sides passes through the shape. */
#include "select/region_lasso_round.h"

/* Two planes at a smaller angle than this, in radians, give no usable line. */
#define MIN_ANGLE 0x1p-30

/* The shape and the screen, in the instance's local space. */
typedef struct round_shape {
    vec3d ends[2];
    double radius;
    fpki_projection screen;
} round_shape;

typedef enum edge_result { EDGE_MISSES, EDGE_MEETS, EDGE_UNDECIDED } edge_result;

/* Returns the plane that is drawn as the line through a pixel, with a normal on the screen. */
static plane3d plane_through(const fpki_projection *screen, vec2d pixel, vec2d normal) {
    const vec2d offset = vec2d_sub(pixel, screen->center);
    return fpki_plane_of_screen_line(
        screen->planes, (vec3d){normal.x, normal.y, -(normal.x * offset.x + normal.y * offset.y)});
}

/* Tests the line in which two planes meet. The first has a unit normal. */
static edge_result test_line(const round_shape *shape, plane3d first, plane3d second) {
    const plane3d across =
        plane3d_add_scaled(second, first, -vec3d_dot(second.normal, first.normal));
    const double length = vec3d_length(across.normal);
    if (!(length > MIN_ANGLE * vec3d_sum_norm(second.normal))) {
        return EDGE_UNDECIDED;
    }
    vec2d ends[2]; /* as seen along the line, which is at (0, 0) */
    for (size_t i = 0; i < 2; i++) {
        ends[i] = (vec2d){plane3d_eval(first, shape->ends[i]),
                          plane3d_eval(across, shape->ends[i]) / length};
    }
    const vec2d run = vec2d_sub(ends[1], ends[0]);
    const double along = -(ends[0].x * run.x + ends[0].y * run.y) / (run.x * run.x + run.y * run.y);
    const double fraction = fpki_min(fpki_max(along, 0), 1);
    const vec2d nearest = {ends[0].x + fraction * run.x, ends[0].y + fraction * run.y};
    return vec2d_length(nearest) <= shape->radius ? EDGE_MEETS : EDGE_MISSES;
}

static edge_result test_edge(const round_shape *shape, vec2d a, vec2d b) {
    const vec2d run = vec2d_sub(b, a);
    plane3d plane = plane_through(&shape->screen, a, (vec2d){-run.y, run.x});
    const double length = vec3d_length(plane.normal);
    if (!(length > 0x1p-400)) {
        return EDGE_UNDECIDED;
    }
    plane = plane3d_scale(plane, 1 / length);
    const double heights[2] = {plane3d_eval(plane, shape->ends[0]),
                               plane3d_eval(plane, shape->ends[1])};
    if (fpki_min(heights[0], heights[1]) > shape->radius ||
        fpki_max(heights[0], heights[1]) < -shape->radius) {
        return EDGE_MISSES;
    }
    const double fraction = fpki_min(fpki_max(heights[0] / (heights[0] - heights[1]), 0), 1);
    const vec3d on_axis =
        vec3d_add_scaled(shape->ends[0], vec3d_sub(shape->ends[1], shape->ends[0]), fraction);
    const vec3d in_slice = vec3d_add_scaled(on_axis, plane.normal, -plane3d_eval(plane, on_axis));
    const plane3d start = plane_through(&shape->screen, a, run);
    if (plane3d_eval(start, in_slice) < 0) {
        return test_line(shape, plane, start);
    }
    const plane3d end = plane_through(&shape->screen, b, run);
    return plane3d_eval(end, in_slice) > 0 ? test_line(shape, plane, end) : EDGE_MEETS;
}

/* Returns whether all of the shape is on the positive side of a plane. */
static bool is_above(const round_shape *shape, plane3d plane) {
    const double height =
        fpki_min(plane3d_eval(plane, shape->ends[0]), plane3d_eval(plane, shape->ends[1]));
    return height * fabs(height) >
           shape->radius * shape->radius * vec3d_dot(plane.normal, plane.normal);
}

bool fpki_round_lasso_overlap(const fpki_region_volume *volume, const fpki_instance *instance,
                              const fpki_window *window, fpki_overlap *overlap) {
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    round_shape shape;
    shape.ends[0] = vec3d_from(capsule.a);
    shape.ends[1] = vec3d_from(capsule.b);
    shape.radius = capsule.radius;
    fpki_projection_to_local(&volume->screen, &instance->transform, &shape.screen);
    bool is_whole = is_above(&shape, shape.screen.planes[FPKI_SCREEN_W]);
    for (uint32_t i = 0; i < fpki_volume_cutting_planes(volume) && is_whole; i++) {
        is_whole =
            is_above(&shape, fpki_plane_to_local(&instance->transform, volume->clip.planes[i]));
    }
    if (!is_whole) {
        return false;
    }
    fpki_edge_reader reader;
    fpki_edge_reader_init(volume->lasso, window, &reader);
    for (const fpki_segment2 *edge = NULL; (edge = fpki_read_edge(&reader)) != NULL;) {
        const edge_result result = test_edge(&shape, vec2d_from(edge->a), vec2d_from(edge->b));
        if (result != EDGE_MISSES) {
            *overlap = FPKI_STRADDLING;
            return result == EDGE_MEETS;
        }
    }
    const vec2d pixel = fpki_project_point(&shape.screen, shape.ends[0]);
    *overlap = fpki_lasso_contains(volume->lasso, pixel) ? FPKI_INSIDE : FPKI_OUTSIDE;
    return true;
}
