/* Branch and bound over the shape's patches. */
#include "select/rim.h"

#include "select/descent.h"

/* A patch is flat enough once its bulge is this many pixels, and this share of the radius. */
#define FLAT_PIXELS 0x1p-14
#define FLAT_SHARE 0x1p-16

typedef struct rim_search {
    fpki_guide guide;
    const fpki_aim *aim;
    const fpki_cuts *cuts;
    plane3d sides[4];
    double pixel_rate, w_rate; /* the most that (x, y) and w change over a radius */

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

static void try_flat(rim_search *search, const fpki_patch *patch, fpki_polygon *polygon) {
    if (keep_part(search, patch, NULL, polygon)) {
        const fpki_spot spot = fpki_aim_nearest(search->aim, polygon);
        if (search->found ? fpki_aim_prefers(search->aim, spot, search->best)
                          : spot.distance <= search->best.distance) {
            search->best = spot;
            search->found = true;
            search->guide.limit = fpki_limit_above(spot.distance);
        }
    }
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
    const double error = patch->swell.share * (search->pixel_rate + distance * search->w_rate) / w;
    if (error <= FLAT_PIXELS && patch->swell.share <= FLAT_SHARE) {
        try_flat(search, patch, &polygon);
        return INFINITY;
    }
    return (float)(distance - error);
}

bool fpki_nearest_on_round(const fpki_body *body, const fpki_aim *aim, const fpki_cuts *cuts,
                           double radius, double limit, fpki_spot *spot) {
    const double size = fpki_body_capsule(body).radius;
    rim_search search = {.guide = {.rank_patch = rank_patch, .limit = fpki_limit_above(limit)},
                         .aim = aim,
                         .cuts = cuts,
                         .pixel_rate = size * vec2d_length((vec2d){vec3d_length(aim->x.normal),
                                                                   vec3d_length(aim->y.normal)}),
                         .w_rate = size * vec3d_length(aim->w.normal),

                         .best.distance = limit};
    const plane3d edge = plane3d_scale(aim->w, radius + 1);
    for (size_t i = 0; i < 4; i++) {
        search.sides[i] = plane3d_along(edge, i < 2 ? aim->x : aim->y, i % 2 == 0 ? 1 : -1);
    }
    fpki_descend_patches(&search.guide, body);
    *spot = search.best;
    return search.found;
}
