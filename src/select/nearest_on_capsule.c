/* The answer is on the shape's outline, unless that point is clipped away or the shape is under the
 * cursor. Those cases take a branch and bound over its patches. */
#include "select/nearest_on_capsule.h"

#include "select/capsule_outline.h"
#include "spatial/capsule_patches.h"

/* A patch counts as flat once its tessellation error is under both this many pixels and this
 * fraction of the radius. */
#define FLAT_PIXELS 0x1p-14
#define FLAT_RELATIVE_ERROR 0x1p-16
/* Keys are floats, so they cannot order distances that differ by less than this fraction. */
#define KEY_PRECISION 0x1p-19

typedef struct capsule_search {
    const fpki_cursor_space *space;
    const fpki_clip_planes *clip;
    plane3d sides[4]; /* of a square just larger than the radius */
    fpki_screen_point best;
    bool found;
} capsule_search;

static bool clip_patch(const capsule_search *search, const fpki_capsule_patch *patch,
                       const fpki_tessellation_error *error, fpki_polygon *polygon) {
    fpki_polygon_set(polygon, &patch->primitive);
    return fpki_polygon_clip(polygon, search->sides, 4, error) &&
           fpki_polygon_clip(polygon, &patch->front_side, 1, error) &&
           fpki_polygon_clip(polygon, search->clip->planes, search->clip->count, error);
}

/* Treats the patch as the surface, and keeps its nearest point if that is the best. Returns false
 * if the patch is wholly clipped away. */
static bool try_flat(capsule_search *search, const fpki_capsule_patch *patch,
                     fpki_polygon *polygon) {
    if (!clip_patch(search, patch, NULL, polygon)) {
        return false;
    }
    const fpki_screen_point nearest = fpki_nearest_on_polygon(search->space, polygon);
    if (search->found ? fpki_is_nearer_cursor(search->space, nearest, search->best)
                      : nearest.distance <= search->best.distance) {
        search->best = nearest;
        search->found = true;
    }
    return true;
}

/* All points of a patch under `max_pixels` in size are equally near, so one corner stands for it.
 * Otherwise all the patches of a distant sphere would tie, and be subdivided. */
static bool try_as_point(capsule_search *search, const fpki_capsule_patch *patch, double max_pixels,
                         fpki_polygon *polygon) {
    const fpki_primitive *primitive = &patch->primitive;
    const vec2d first = fpki_cursor_offset(search->space, primitive->corners[0]);
    for (uint32_t i = 1; i < primitive->count; i++) {
        const vec2d other = fpki_cursor_offset(search->space, primitive->corners[i]);
        if (!(fabs(other.x - first.x) + fabs(other.y - first.y) <= max_pixels)) {
            return false;
        }
    }
    fpki_capsule_patch corner = *patch;
    corner.primitive.count = 1;
    return try_flat(search, &corner, polygon);
}

/* Returns the most that the tessellation error can change a plane's value on the polygon. */
static double max_change(const fpki_polygon *polygon, const fpki_tessellation_error *error,
                         plane3d plane) {
    double change = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        change = fpki_max(change,
                          fabs(fpki_tessellation_error_along(error, polygon->corners[i], plane)));
    }
    return change;
}

/* Returns a lower bound on the patch's distance, or INFINITY if it needs no subdivision. */
static float search_patch(capsule_search *search, const fpki_capsule_patch *patch) {
    fpki_polygon polygon;
    if (!clip_patch(search, patch, &patch->error, &polygon)) {
        return INFINITY;
    }
    const double w = fpki_polygon_plane_range(&polygon, search->space->w, NULL).low;
    if (!(w > 0)) {
        return 0;
    }
    const double distance = fpki_nearest_on_polygon(search->space, &polygon).distance;
    const fpki_tessellation_error *error = &patch->error;
    const vec2d shift = {max_change(&polygon, error, search->space->x),
                         max_change(&polygon, error, search->space->y)};
    const double pixel_error =
        (vec2d_length(shift) + distance * max_change(&polygon, error, search->space->w)) / w;
    if (pixel_error <= FLAT_PIXELS && error->relative <= FLAT_RELATIVE_ERROR) {
        (void)try_flat(search, patch, &polygon);
        return INFINITY;
    }
    const double tie = FLAT_PIXELS + KEY_PRECISION * distance;
    if (pixel_error <= tie && try_as_point(search, patch, tie, &polygon)) {
        return INFINITY;
    }
    return (float)(distance - pixel_error);
}

static float test_patch(void *query, const fpki_capsule_patch *patch, float *limit) {
    capsule_search *search = query;
    const float key = search_patch(search, patch);
    *limit = fpki_limit_above(search->best.distance);
    return key;
}

bool fpki_nearest_on_capsule(const fpki_select_context *context, const fpki_instance *instance,
                             const fpki_cursor_space *space, const fpki_clip_planes *clip,
                             double radius, double limit, fpki_screen_point *nearest) {
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    const fpki_outline_result result = fpki_nearest_on_outline(&capsule, space, limit, nearest);
    if (result == FPKI_OUTLINE_TOO_FAR) {
        return false;
    }
    if (result == FPKI_OUTLINE_FOUND && fpki_clip_planes_keep(clip, nearest->position)) {
        return nearest->distance <= limit;
    }
    capsule_search search = {.space = space, .clip = clip, .best.distance = limit};
    const plane3d edge = plane3d_scale(space->w, radius + 1);
    for (size_t i = 0; i < 4; i++) {
        search.sides[i] =
            plane3d_add_scaled(edge, i < 2 ? space->x : space->y, i % 2 == 0 ? 1 : -1);
    }
    (void)fpki_traverse_capsule_patches(instance, &context->eye, fpki_limit_above(limit),
                                        test_patch, &search);
    *nearest = search.best;
    return search.found;
}
