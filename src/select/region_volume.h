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
typedef struct fpki_region_volume {
    fpki_clip_planes clip;
    const fpki_lasso *lasso;
    /* For a lasso: a point is at the pixel center + (x, y) / w, by these three planes. */
    vec2d center;
    plane3d screen[3];
    fpki_cull_plane screen_cull_planes[3];
} fpki_region_volume;

typedef struct fpki_classification {
    uint32_t touching; /* the lanes that may hold something inside the volume */
    uint32_t inside;   /* those that hold nothing else */

} fpki_classification;

void fpki_volume_make(const fpki_select_context *view, fpki_bvh_kind kind,
                      const fpki_region *region, fpki_region_volume *volume);

/* False if none of the body is in the volume. */
bool fpki_volume_to_local(const fpki_region_volume *world, const fpki_instance *instance,
                          fpki_region_volume *local);

/* Narrows a verdict on the lasso's bounds to one on the lasso. */
fpki_classification fpki_volume_classify_by_lasso(const fpki_region_volume *volume,
                                                  const fpki_bvh_node *node,
                                                  fpki_classification classes);

/* It heeds a range of cuts and the lasso, and narrows the range to the cuts that cross a lane. */
FPKI_INLINE fpki_classification fpki_volume_classify_aabbs(const fpki_region_volume *volume,
                                                           fpki_plane_subset *clip,
                                                           const fpki_bvh_node *node,
                                                           uint32_t lanes) {
    const fpki_plane_subset heeded = *clip;
    uint32_t crossed = 0;
    for (uint8_t i = heeded.begin; i < heeded.end; i++) {
        const fpki_cull_plane *cull_plane = &volume->clip.cull_planes[i];
        lanes &= ~fpki_negative_lanes(fpki_cull_plane_max(cull_plane, node));
        const uint32_t crossed_here =
            lanes & fpki_negative_lanes(fpki_cull_plane_min(cull_plane, node));
        clip->begin = crossed == 0 ? i : clip->begin;
        clip->end =
            crossed_here != 0 || crossed == 0 ? (uint8_t)(i + (crossed_here != 0)) : clip->end;
        crossed |= crossed_here;
    }
    const fpki_classification classes = {lanes, lanes & ~crossed};
    return volume->lasso != NULL ? fpki_volume_classify_by_lasso(volume, node, classes) : classes;
}

/* For a polygon between the near and far planes. With a swell, the answer may be FPKI_STRADDLING
 * where it is not. */
fpki_overlap fpki_volume_lasso_overlap(const fpki_region_volume *volume,
                                       const fpki_polygon *polygon,
                                       const fpki_tessellation_error *tessellation_error);

#endif
