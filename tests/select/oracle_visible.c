/* FPK_SELECT_VISIBLE, by picking every pixel and testing samples of every line and point. */
#include "select_oracle.h"

#include "support/check.h"

#include <stdlib.h>

/* Whether a point is on the screen, and its disc reaches the region. */
static tristate reaches_on_screen(const scenario *test, const outline *area, pixel p, real radius) {
    const fpk_rect screen = test->camera.viewport;
    return p.x > screen.x && p.x < screen.x + screen.width && p.y > screen.y &&
                   p.y < screen.y + screen.height
               ? outline_reaches(area, p, radius)
               : NO;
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
    fpk_query unlocked = test->query;
    unlocked.blocking_layers = 0;
    require_ok(fpk_scene_pick(test->world.scene, &ray, &unlocked, &hit));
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
    const vec3l biased = vec3l_along(point, towards_eye(test, point), object->desc.depth_bias);
    const real excess = depth_of(test, biased) - depth - 2 * width;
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
static tristate line_or_point_visibility(const scenario *test, const outline *area,
                                         const tracked_object *object, const facet *wire) {
    const size_t samples = wire->count == 1 ? 1 : 48;
    const vec3l way = vec3l_sub(wire->corners[wire->count - 1], wire->corners[0]);
    tristate best = NO;
    pixel start = {NAN, NAN};
    for (size_t i = 0; i < samples; i++) {
        const vec3l point = vec3l_along(wire->corners[0], way, (i + 0.5L) / samples);
        const pixel place = pixel_of(test, point);
        const tristate reaches = reaches_on_screen(test, area, place, object->desc.pixel_radius);
        const tristate seen = reaches != NO ? visibility_in_region(test, object, point) : NO;
        const tristate here = seen < reaches ? seen : reaches;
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

static tristate lines_or_points_visibility(const scenario *test, const outline *area,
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
void oracle_visible(const scenario *test, const outline *area, tristate *visible) {
    const tracked_scene *world = &test->world;
    for (size_t i = 0; i < world->count; i++) {
        const tracked_object *object = &world->objects[i];
        const bool is_wire = corners_of(object) < 3 && !scenario_filters_out(test, object) &&
                             !scenario_locks(test, object);
        visible[i] = is_wire ? lines_or_points_visibility(test, area, object) : NO;
    }
    const fpk_rect screen = test->camera.viewport;
    size_t count = 0;
    fpk_ray *rays = camera_pixel_rays(&test->camera, 1, &count);
    for (size_t i = 0; i < count; i++) {
        const size_t column = i % (size_t)screen.width, row = i / (size_t)screen.width;
        fpk_hit hit = {0};
        const tristate inside =
            outline_reaches(area, (pixel){screen.x + 0.5L + column, screen.y + 0.5L + row}, 0);
        if (inside != NO) {
            require_ok(fpk_scene_pick(world->scene, &rays[i], &test->query, &hit));
        }
        if (hit.found) {
            tristate *seen = &visible[tracked_scene_find(world, hit.object) - world->objects];
            *seen = inside > *seen ? inside : *seen;
        }
    }
    free(rays);
}
