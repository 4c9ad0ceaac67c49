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
    const fpki_aim *aim;
    const fpki_cuts *cuts;
    plane3d sides[4];
    fpki_spot best;
    bool found;
} rim_search;

static bool keep_part(const rim_search *search, const fpki_patch *patch, const fpki_swell *swell,
                      fpki_polygon *polygon) {
    fpki_polygon_set(polygon, &patch->piece);
    return fpki_polygon_clip(polygon, search->sides, 4, swell) &&
           fpki_polygon_clip(polygon, &patch->facing, 1, swell) &&
           fpki_polygon_clip(polygon, search->cuts->planes, search->cuts->count, swell);
}

/* False if all of the piece is cut away. */
static bool try_flat(rim_search *search, const fpki_patch *patch, fpki_polygon *polygon) {
    if (!keep_part(search, patch, NULL, polygon)) {
        return false;
    }
    const fpki_spot spot = fpki_aim_nearest(search->aim, polygon);
    if (search->found ? fpki_aim_prefers(search->aim, spot, search->best)
                      : spot.distance <= search->best.distance) {
        search->best = spot;
        search->found = true;
        search->guide.limit = fpki_limit_above(spot.distance);
    }
    return true;
}

/* No point of a patch that is a speck on the screen is nearer than another, so a corner stands for
 * it. A distant sphere would otherwise have all its patches tie, and be opened. */
static bool try_as_speck(rim_search *search, const fpki_patch *patch, double most_pixels,
                         fpki_polygon *polygon) {
    const fpki_piece *piece = &patch->piece;
    const vec2d first = fpki_aim_offset(search->aim, piece->corners[0]);
    for (uint32_t i = 1; i < piece->count; i++) {
        const vec2d other = fpki_aim_offset(search->aim, piece->corners[i]);
        if (!(fabs(other.x - first.x) + fabs(other.y - first.y) <= most_pixels)) {
            return false;
        }
    }
    fpki_patch corner = *patch;
    corner.piece.count = 1;
    return try_flat(search, &corner, polygon);
}

/* The most that swelling changes a height by. */
static double most_change(const fpki_polygon *polygon, const fpki_swell *swell, plane3d plane) {
    double change = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        change = fpki_max(change, fabs(fpki_swell_growth(swell, polygon->corners[i], plane)));
    }
    return change;
}

static float rank_patch(fpki_guide *guide, const fpki_patch *patch) {
    rim_search *search = (rim_search *)guide;
    fpki_polygon polygon;
    if (!keep_part(search, patch, &patch->swell, &polygon)) {
        return INFINITY;
    }
    const double w = fpki_polygon_heights(&polygon, search->aim->w, NULL).low;
    if (!(w > 0)) {
        return 0;
    }
    const double distance = fpki_aim_nearest(search->aim, &polygon).distance;
    const fpki_swell *swell = &patch->swell;
    const vec2d shift = {most_change(&polygon, swell, search->aim->x),
                         most_change(&polygon, swell, search->aim->y)};
    const double error =
        (vec2d_length(shift) + distance * most_change(&polygon, swell, search->aim->w)) / w;
    if (error <= FLAT_PIXELS && swell->share <= FLAT_SHARE) {
        (void)try_flat(search, patch, &polygon);
        return INFINITY;
    }
    const double tie = FLAT_PIXELS + TIED_SHARE * distance;
    if (error <= tie && try_as_speck(search, patch, tie, &polygon)) {
        return INFINITY;
    }
    return (float)(distance - error);
}

bool fpki_nearest_on_round(const fpki_body *body, const fpki_aim *aim, const fpki_cuts *cuts,
                           double radius, double limit, fpki_spot *spot) {
    rim_search search = {.guide = {.rank_patch = rank_patch, .limit = fpki_limit_above(limit)},
                         .aim = aim,
                         .cuts = cuts,
                         .best.distance = limit};
    const plane3d edge = plane3d_scale(aim->w, radius + 1);
    for (size_t i = 0; i < 4; i++) {
        search.sides[i] = plane3d_along(edge, i < 2 ? aim->x : aim->y, i % 2 == 0 ? 1 : -1);
    }
    fpki_descend_patches(&search.guide, body);
    *spot = search.best;
    return search.found;
}
