/* The space behind a rectangle or a lasso, and what lies in it. */
#ifndef FPK_SELECT_REGION_VOLUME_H
#define FPK_SELECT_REGION_VOLUME_H

#include "geometry/lasso.h"
#include "spatial/instance_traverse.h"

typedef struct fpki_region {
    fpki_window window;      /* the rectangle; around a lasso, its bounds */
    const fpki_lasso *lasso; /* NULL for a rectangle */
} fpki_region;

/* A region's volume, in the world or in one object's space. */
typedef struct fpki_volume {
    fpki_cuts cuts;
    const fpki_lasso *lasso;
    /* For a lasso: a point is at the pixel center + (x, y) / w, by these three planes. */
    vec2d center;
    plane3d screen[3];
    fpki_sieve screen_sieves[3];
} fpki_volume;

typedef struct fpki_verdict {
    uint32_t touching; /* the lanes that may hold something inside the volume */
    uint32_t inside;   /* those that hold nothing else */

} fpki_verdict;

void fpki_volume_make(const fpki_stage *stage, fpki_tree_kind kind, const fpki_region *region,
                      fpki_volume *volume);

/* False if none of the body is in the volume. */
bool fpki_volume_pull_back(const fpki_volume *world, const fpki_body *body, fpki_volume *local);

/* Narrows a verdict on the lasso's bounds to one on the lasso. */
fpki_verdict fpki_volume_sift_by_lasso(const fpki_volume *volume, const fpki_node *node,
                                       fpki_verdict verdict);

/* It heeds a range of cuts and the lasso, and narrows the range to the cuts that cross a lane. */
FPKI_INLINE fpki_verdict fpki_volume_sift(const fpki_volume *volume, fpki_cut_range *cuts,
                                          const fpki_node *node, uint32_t lanes) {
    const fpki_cut_range heeded = *cuts;
    uint32_t crossed = 0;
    for (uint8_t i = heeded.begin; i < heeded.end; i++) {
        const fpki_sieve *sieve = &volume->cuts.sieves[i];
        lanes &= ~fpki_negative_lanes(fpki_sieve_highest(sieve, node));
        const uint32_t crossed_here = lanes & fpki_negative_lanes(fpki_sieve_lowest(sieve, node));
        cuts->begin = crossed == 0 ? i : cuts->begin;
        cuts->end =
            crossed_here != 0 || crossed == 0 ? (uint8_t)(i + (crossed_here != 0)) : cuts->end;
        crossed |= crossed_here;
    }
    const fpki_verdict verdict = {lanes, lanes & ~crossed};
    return volume->lasso != NULL ? fpki_volume_sift_by_lasso(volume, node, verdict) : verdict;
}

/* For a polygon between the near and far planes. With a swell, the answer may be FPKI_ACROSS where
 * it is not. */
fpki_overlap fpki_volume_lasso_overlap(const fpki_volume *volume, const fpki_polygon *polygon,
                                       const fpki_swell *swell);

#endif
