/* The rule by which pixels occlude a point in a click or a snap, by casting each sample's ray
 * against every object. */
#include "select_oracle.h"

#include "support/check.h"
#include "support/oracle_intersect.h"

typedef struct sample {
    const scenario *test;
    const tracked_object *target, *other;
    fpk_ray ray;
    vec3l point, forward;
    bool may_be_in_front, is_surely_in_front, may_show_target;
} sample;

static void note_intersection(void *context, const intersection *found) {
    sample *seen = context;
    const fpk_object_desc *other = &seen->other->desc;
    const bool culled = seen->test->query.cull_back_faces && !other->two_sided;
    const vec3l position =
        vec3l_along(to_vec3l(seen->ray.origin), to_vec3l(seen->ray.direction), found->t_low);
    facet point = place_of(&seen->ray, found);
    if ((culled && found->side == SIDE_BACK) ||
        !scenario_accepts(seen->test, seen->other, found->primitive) ||
        !clip_to_view(seen->test, seen->other, &point, -1e-4L)) {
        return;
    }
    seen->may_show_target |= seen->other == seen->target;
    const bool is_in_front = other->priority > seen->target->desc.priority ||
                             vec3l_dot(vec3l_sub(seen->point, position), seen->forward) > 1e-6L;
    seen->may_be_in_front |= is_in_front;
    seen->is_surely_in_front |= is_in_front && found->certain &&
                                (!culled || found->side == SIDE_FRONT) &&
                                clip_to_view(seen->test, seen->other, &point, 1e-4L);
}

static sample cast_sample(const scenario *test, const tracked_object *object, vec3l point,
                          pixel place) {
    sample seen = {.test = test, .target = object, .point = point};
    seen.forward = vec3l_unit(vec3l_sub(to_vec3l(test->spec.target), to_vec3l(test->spec.eye)));
    require_ok(
        fpk_camera_ray(&test->camera, (fpk_vec2){(float)place.x, (float)place.y}, &seen.ray));
    for (size_t i = 0; i < test->world.count; i++) {
        seen.other = &test->world.objects[i];
        if (!scenario_filters_out(test, seen.other) && corners_of(seen.other) == 3 &&
            seen.other->desc.priority >= object->desc.priority) {
            find_surfaces(test, seen.other, &seen.ray, note_intersection, &seen);
        }
    }
    return seen;
}

static vec3l biased_point(const scenario *test, const tracked_object *object, vec3l point) {
    return vec3l_along(point, towards_eye(test, point),
                       corners_of(object) < 3 ? object->desc.depth_bias : 0);
}

tristate shows_at_pixel(const scenario *test, const tracked_object *object, vec3l point,
                        pixel place) {
    const vec3l biased = biased_point(test, object, point);
    const vec3l forward =
        vec3l_unit(vec3l_sub(to_vec3l(test->spec.target), to_vec3l(test->spec.eye)));
    if (!cast_sample(test, object, vec3l_along(biased, forward, 1e-4L), place).may_be_in_front) {
        return YES;
    }
    return cast_sample(test, object, vec3l_along(biased, forward, -1e-4L), place).is_surely_in_front
               ? NO
               : MAYBE;
}

bool pixels_may_occlude(const scenario *test, const tracked_object *object, vec3l point,
                        bool is_short_edge) {
    const pixel place = pixel_of(test, point);
    point = biased_point(test, object, point);
    for (int per_pixel = 1; per_pixel <= 64; per_pixel *= 4) {
        const real column = floorl((place.x - 0.5L) * per_pixel);
        const real row = floorl((place.y - 0.5L) * per_pixel);
        bool all_in_front = true, all_on_object = is_short_edge;
        for (int i = 0; i < 4 && (all_in_front || all_on_object); i++) {
            const sample seen = cast_sample(test, object, point,
                                            (pixel){0.5L + (column + (i & 1)) / per_pixel,
                                                    0.5L + (row + (i >> 1)) / per_pixel});
            all_in_front &= seen.may_be_in_front;
            all_on_object &= seen.may_show_target;
        }
        if (all_in_front || all_on_object) {
            return true;
        }
    }
    return false;
}
