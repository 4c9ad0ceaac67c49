#include "select/visible_hiding.h"

/* This exceeds the rounding of a cosine, so that no slope is taken for steeper than it is. */
#define COSINE_ROUNDING 0x1p-20

double fpki_sloped_depth(const fpki_pixel_view *view, const fpk_ray *ray, const fpk_hit *hit) {
    const vec3d normal = vec3d_from(hit->normal);
    const double depth_per_t = fpki_depth_slope(view, ray);
    const double depth = hit->t * depth_per_t;
    const double gap =
        (fabs(vec3d_dot(normal, view->step_x)) + fabs(vec3d_dot(normal, view->step_y))) *
        (view->context->frame.perspective ? depth : 1);
    const double cosine = fabs(vec3d_dot(normal, vec3d_from(ray->direction))) + COSINE_ROUNDING;
    return depth + gap / cosine * depth_per_t;
}

typedef struct hiding_test {
    const fpki_pixel_view *view;
    fpk_ray ray;
    uint32_t priority;
    double hiding_depth;
} hiding_test;

/* An `accept` callback that takes only the hits that hide the point. */
static bool hides_point(void *data, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const hiding_test *test = data;
    const fpki_select_context *context = test->view->context;
    const uint32_t priority = context->scene->objects[fpki_slot_of(hit->object)].priority;
    const bool is_in_front =
        priority != test->priority
            ? priority > test->priority
            : (float)fpki_sloped_depth(test->view, &test->ray, hit) < test->hiding_depth;
    return is_in_front && fpki_select_accepts(context, hit);
}

bool fpki_pixel_center_hides(const fpki_pixel_view *view, vec2d center, uint32_t priority,
                             double hiding_depth) {
    const fpki_select_context *context = view->context;
    hiding_test test = {view, fpki_camera_frame_ray(&context->frame, center), priority,
                        hiding_depth};
    const float t_max = (float)fpki_min(
        hiding_depth / fpki_depth_slope(view, &test.ray) * (1 + 0x1p-20), test.ray.t_max);
    return fpki_select_ray_is_hidden(context, &test.ray, t_max, priority, hides_point, &test);
}
