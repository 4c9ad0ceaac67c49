/* Visibility, by casting a ray against every object. */
#include "select_oracle.h"

#include "support/check.h"
#include "support/oracle_intersect.h"

typedef struct visibility_ray {
    const scenario *test;
    const tracked_object *target, *other;
    fpk_ray ray;
    real distance, bias;
    tristate seen;
} visibility_ray;

/* A point up to 2^-17 of this length behind a surface counts as lying on it. */
static real depth_scale(const visibility_ray *line) {
    const camera_spec *spec = &line->test->spec;
    const real size =
        2 * spec->half_height * fmaxl(1, spec->viewport.width / spec->viewport.height);
    return spec->orthographic ? fminl(line->distance, line->distance / 16 + size) : line->distance;
}

static void test_occluder(void *context, const intersection *found) {
    visibility_ray *line = context;
    const fpk_object_desc *other = &line->other->desc;
    const bool culled = line->test->query.cull_back_faces && !other->two_sided;
    const vec3l direction = to_vec3l(line->ray.direction);
    facet point = place_of(&line->ray, found);
    if ((culled && found->side == SIDE_BACK) ||
        !scenario_accepts(line->test, line->other, found->primitive) ||
        !clip_to_view(line->test, line->other, &point, -1e-4L)) {
        return;
    }
    bool certain = found->certain && (!culled || found->side == SIDE_FRONT) &&
                   clip_to_view(line->test, line->other, &point, 1e-4L);
    if (other->priority == line->target->desc.priority) {
        const real slope =
            found->normal_error < 1e-3L ? fabsl(vec3l_dot(found->normal, direction)) : 1;
        const real gap = (line->distance - line->bias - found->t_low) * slope;
        if (gap < 4e-6L * depth_scale(line) + 5e-7L) {
            return;
        }
        certain = certain && found->normal_error < 1e-3L && gap > 2e-5L * (depth_scale(line) + 1);
    }
    line->seen = certain || line->seen == NO ? NO : MAYBE;
}

tristate point_visibility(const scenario *test, const tracked_object *object, vec3l point) {
    const pixel place = pixel_of(test, point);
    visibility_ray line = {.test = test, .target = object, .seen = YES};
    require(fpk_camera_ray(&test->camera, (fpk_vec2){(float)place.x, (float)place.y}, &line.ray) ==
                FPK_OK,
            "a point in view has no ray");
    line.distance = vec3l_distance(point, to_vec3l(line.ray.origin));
    line.bias = corners_of(object) < 3 ? object->desc.depth_bias : 0;
    for (size_t i = 0; i < test->world.count && line.seen != NO; i++) {
        line.other = &test->world.objects[i];
        if (!scenario_filters_out(test, line.other) && corners_of(line.other) == 3 &&
            line.other->desc.priority >= object->desc.priority) {
            find_surfaces(test, line.other, &line.ray, test_occluder, &line);
        }
    }
    return line.seen;
}
