/* Branch and bound over the shape's patches. */
#include "select/nearest_on_capsule.h"

#include "spatial/instance_traverse.h"

/* A patch is flat enough once its bulge is this many pixels, and this share of the radius. */
#define FLAT_PIXELS 0x1p-14
#define FLAT_SHARE 0x1p-16
/* Keys are floats, and do not tell distances apart that differ by this share. */
#define TIED_SHARE 0x1p-19

typedef struct rim_search {
    fpki_guide guide;
    const fpki_cursor_space *cursor_space;
    const fpki_clip_planes *clip;
    plane3d sides[4];
    fpki_screen_point best;
    bool found;
} rim_search;

static bool keep_part(const rim_search *search, const fpki_capsule_patch *patch,
                      const fpki_tessellation_error *tessellation_error, fpki_polygon *polygon) {
    fpki_polygon_set(polygon, &patch->primitive);
    return fpki_polygon_clip(polygon, search->sides, 4, tessellation_error) &&
           fpki_polygon_clip(polygon, &patch->facing, 1, tessellation_error) &&
           fpki_polygon_clip(polygon, search->clip->planes, search->clip->count,
                             tessellation_error);
}

/* False if all of the piece is cut away. */
static bool try_flat(rim_search *search, const fpki_capsule_patch *patch, fpki_polygon *polygon) {
    if (!keep_part(search, patch, NULL, polygon)) {
        return false;
    }
    const fpki_screen_point spot = fpki_nearest_on_polygon(search->cursor_space, polygon);
    if (search->found ? fpki_is_nearer_cursor(search->cursor_space, spot, search->best)
                      : spot.distance <= search->best.distance) {
        search->best = spot;
        search->found = true;
        search->guide.limit = fpki_limit_above(spot.distance);
    }
    return true;
}

/* No point of a patch that is a speck on the screen is nearer than another, so a corner stands for
 * it. A distant sphere would otherwise have all its patches tie, and be opened. */
static bool try_as_speck(rim_search *search, const fpki_capsule_patch *patch, double most_pixels,
                         fpki_polygon *polygon) {
    const fpki_primitive *primitive = &patch->primitive;
    const vec2d first = fpki_cursor_offset(search->cursor_space, primitive->corners[0]);
    for (uint32_t i = 1; i < primitive->count; i++) {
        const vec2d other = fpki_cursor_offset(search->cursor_space, primitive->corners[i]);
        if (!(fabs(other.x - first.x) + fabs(other.y - first.y) <= most_pixels)) {
            return false;
        }
    }
    fpki_capsule_patch corner = *patch;
    corner.primitive.count = 1;
    return try_flat(search, &corner, polygon);
}

/* The most that swelling changes a height by. */
static double most_change(const fpki_polygon *polygon,
                          const fpki_tessellation_error *tessellation_error, plane3d plane) {
    double change = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        change = fpki_max(change, fabs(fpki_tessellation_error_along(tessellation_error,
                                                                     polygon->corners[i], plane)));
    }
    return change;
}

static float rank_patch(fpki_guide *guide, const fpki_capsule_patch *patch) {
    rim_search *search = (rim_search *)guide;
    fpki_polygon polygon;
    if (!keep_part(search, patch, &patch->tessellation_error, &polygon)) {
        return INFINITY;
    }
    const double w = fpki_polygon_plane_range(&polygon, search->cursor_space->w, NULL).low;
    if (!(w > 0)) {
        return 0;
    }
    const double distance = fpki_nearest_on_polygon(search->cursor_space, &polygon).distance;
    const fpki_tessellation_error *tessellation_error = &patch->tessellation_error;
    const vec2d shift = {most_change(&polygon, tessellation_error, search->cursor_space->x),
                         most_change(&polygon, tessellation_error, search->cursor_space->y)};
    const double error = (vec2d_length(shift) + distance * most_change(&polygon, tessellation_error,
                                                                       search->cursor_space->w)) /
                         w;
    if (error <= FLAT_PIXELS && tessellation_error->share <= FLAT_SHARE) {
        (void)try_flat(search, patch, &polygon);
        return INFINITY;
    }
    const double tie = FLAT_PIXELS + TIED_SHARE * distance;
    if (error <= tie && try_as_speck(search, patch, tie, &polygon)) {
        return INFINITY;
    }
    return (float)(distance - error);
}

bool fpki_nearest_on_capsule(const fpki_instance *instance, const fpki_cursor_space *cursor_space,
                             const fpki_clip_planes *clip, double radius, double limit,
                             fpki_screen_point *spot) {
    rim_search search = {.guide = {.rank_patch = rank_patch, .limit = fpki_limit_above(limit)},
                         .cursor_space = cursor_space,
                         .clip = clip,
                         .best.distance = limit};
    const plane3d edge = plane3d_scale(cursor_space->w, radius + 1);
    for (size_t i = 0; i < 4; i++) {
        search.sides[i] = plane3d_add_scaled(edge, i < 2 ? cursor_space->x : cursor_space->y,
                                             i % 2 == 0 ? 1 : -1);
    }
    fpki_descend_patches(&search.guide, instance);
    *spot = search.best;
    return search.found;
}
