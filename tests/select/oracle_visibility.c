/* Visibility, by casting a ray against every object. */
#include "select_oracle.h"

#include "support/check.h"
#include "support/oracle_intersect.h"

#include <stdlib.h>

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
    facet point = {.corners = {vec3l_along(to_vec3l(line->ray.origin), direction, found->t_low)},
                   .count = 1};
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
            find_intersections(line.other, &line.ray, test_occluder, &line);
        }
    }
    return line.seen;
}

static bool is_on_screen_in(const scenario *test, const region *area, pixel p) {
    bool inside = false;
    for (size_t i = 0; i < area->count; i++) {
        const fpk_vec2 a = area->points[i], b = area->points[(i + 1) % area->count];
        inside ^= (a.x < p.x) != (b.x < p.x) &&
                  a.y + (p.x - a.x) * ((real)b.y - a.y) / ((real)b.x - a.x) < p.y;
    }
    const fpk_rect screen = test->camera.viewport;
    return inside && p.x > screen.x && p.x < screen.x + screen.width && p.y > screen.y &&
           p.y < screen.y + screen.height;
}

static real depth_of(const scenario *test, vec3l point) {
    const camera_spec *spec = &test->spec;
    const vec3l forward = vec3l_unit(vec3l_sub(to_vec3l(spec->target), to_vec3l(spec->eye)));
    return vec3l_dot(vec3l_sub(point, to_vec3l(spec->eye)), forward);
}

/* What a hit's slope adds to its depth within a pixel on each axis, in pixels' widths, at most. */
static real slope_of(const fpk_ray *ray, const fpk_hit *hit) {
    return 1.5L / fabsl(vec3l_dot(to_vec3l(hit->normal), to_vec3l(ray->direction)));
}

/* Whether a surface at a pixel centre ranks before a point by more than its slope and two pixels'
 * width. The pick stands for them all, so only one that is nearer by both gives YES. */
static tristate pixel_center_hides(const scenario *test, const tracked_object *object, vec3l point,
                                   fpk_vec2 center) {
    fpk_ray ray;
    fpk_hit hit;
    require_ok(fpk_camera_ray(&test->camera, center, &ray));
    require_ok(fpk_scene_pick(test->world.scene, &ray, &test->query, &hit));
    if (!hit.found) {
        return NO;
    }
    const uint32_t priority = tracked_scene_find(&test->world, hit.object)->desc.priority;
    if (priority != object->desc.priority) {
        return priority > object->desc.priority ? YES : NO;
    }
    const camera_spec *spec = &test->spec;
    const real depth = depth_of(test, to_vec3l(hit.position));
    const real width =
        2 * spec->half_height / spec->viewport.height * (spec->orthographic ? 1 : depth);
    const real excess = depth_of(test, point) - depth - 2 * width;
    return excess > 1e-3L + width * slope_of(&ray, &hit) ? YES : excess > 0 ? MAYBE : NO;
}

/* A region sees a point if its own ray does, and the four pixel centres around it do not all hide
 * it. A point that is within rounding of a row or a column of centres has two such fours. */
static tristate visibility_in_region(const scenario *test, const tracked_object *object,
                                     vec3l point) {
    const tristate by_own_ray = point_visibility(test, object, point);
    const pixel place = pixel_of(test, point);
    const pixel corner = {floorl(place.x - 0.5L) + 0.5L, floorl(place.y - 0.5L) + 0.5L};
    tristate hidden = by_own_ray == NO ? NO : YES;
    for (int i = 0; i < 4 && hidden != NO; i++) {
        const fpk_vec2 center = {(float)(corner.x + (i & 1)), (float)(corner.y + (i >> 1))};
        const tristate here = pixel_center_hides(test, object, point, center);
        hidden = here < hidden ? here : hidden;
    }
    const real off_middle =
        fmaxl(fabsl(place.x - corner.x - 0.5L), fabsl(place.y - corner.y - 0.5L));
    const tristate by_pixels = off_middle > 0.49999L ? MAYBE : (tristate)(YES - hidden);
    return by_pixels < by_own_ray ? by_pixels : by_own_ray;
}

/* A line must be found if it shows for over a pixel, and may be if it shows at all. */
static tristate line_or_point_visibility(const scenario *test, const region *area,
                                         const tracked_object *object, const facet *wire) {
    const size_t samples = wire->count == 1 ? 1 : 48;
    const vec3l way = vec3l_sub(wire->corners[wire->count - 1], wire->corners[0]);
    tristate best = NO;
    pixel start = {NAN, NAN};
    for (size_t i = 0; i < samples; i++) {
        const vec3l point = vec3l_along(wire->corners[0], way, (i + 0.5L) / samples);
        const pixel place = pixel_of(test, point);
        const tristate here =
            is_on_screen_in(test, area, place) ? visibility_in_region(test, object, point) : NO;
        if (here != YES) {
            start.x = NAN;
        } else if (isnan(start.x)) {
            start = place;
        }
        if (here == YES && (samples == 1 || hypotl(place.x - start.x, place.y - start.y) > 1.1L)) {
            return YES;
        }
        best = here != NO ? MAYBE : best;
    }
    return best;
}

static tristate lines_or_points_visibility(const scenario *test, const region *area,
                                           const tracked_object *object) {
    const faceted_object shape = tessellate(test, object);
    tristate best = NO;
    for (facet *wire = shape.facets; wire < shape.facets + shape.count && best != YES; wire++) {
        if (scenario_accepts(test, object, wire->primitive) &&
            clip_to_view(test, object, wire, 0)) {
            const tristate here = line_or_point_visibility(test, area, object, wire);
            best = here > best ? here : best;
        }
    }
    free(shape.facets);
    return best;
}

/* Surfaces are defined by fpk_scene_pick, which has an oracle of its own. */
void oracle_visible(const scenario *test, const region *area, tristate *visible) {
    const tracked_scene *world = &test->world;
    for (size_t i = 0; i < world->count; i++) {
        const tracked_object *object = &world->objects[i];
        const bool is_wire = corners_of(object) < 3 && !scenario_filters_out(test, object);
        visible[i] = is_wire ? lines_or_points_visibility(test, area, object) : NO;
    }
    const fpk_rect screen = test->camera.viewport;
    size_t count = 0;
    fpk_ray *rays = camera_pixel_rays(&test->camera, 1, &count);
    for (size_t i = 0; i < count; i++) {
        const size_t column = i % (size_t)screen.width, row = i / (size_t)screen.width;
        fpk_hit hit = {0};
        if (is_on_screen_in(test, area, (pixel){screen.x + 0.5L + column, screen.y + 0.5L + row})) {
            require_ok(fpk_scene_pick(world->scene, &rays[i], &test->query, &hit));
        }
        if (hit.found) {
            visible[tracked_scene_find(world, hit.object) - world->objects] = YES;
        }
    }
    free(rays);
}
