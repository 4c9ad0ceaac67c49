/* The volume of space behind a screen region: a rectangle's frustum, or a lasso's part of it. */
#ifndef FPK_SELECT_REGION_VOLUME_H
#define FPK_SELECT_REGION_VOLUME_H

#include "geometry/lasso.h"
#include "geometry/polygon.h"
#include "select/context.h"

typedef struct fpki_region {
    fpki_window window;      /* the rectangle, or the lasso's bounds */
    const fpki_lasso *lasso; /* NULL for a rectangle */
} fpki_region;

FPKI_INLINE bool fpki_region_contains(const fpki_region *region, vec2d point) {
    return fpki_window_contains(&region->window, point) &&
           (region->lasso == NULL || fpki_lasso_contains(region->lasso, point));
}

/* A region's volume, in world space or in one instance's local space. */
typedef struct fpki_region_volume {
    fpki_clip_planes clip;
    const fpki_lasso *lasso;
    /* For a lasso only. The planes give x, y and w, and a point is at the pixel
     * center + (x, y) / w. */
    vec2d center;
    plane3d screen[3];
    fpki_cull_plane screen_cull_planes[3];
} fpki_region_volume;

void fpki_volume_make(const fpki_select_context *context, fpki_bvh_kind kind,
                      const fpki_region *region, fpki_region_volume *volume);

/* Returns false if none of the instance is in the volume. */
bool fpki_volume_to_local(const fpki_region_volume *world, const fpki_instance *instance,
                          fpki_region_volume *local);

/* Narrows a classification against the clip planes to one against the lasso. */
fpki_classification fpki_volume_classify_by_lasso(const fpki_region_volume *volume,
                                                  const fpki_bvh_node *node,
                                                  fpki_classification classes);

/* Classifies `lanes` against the lasso, and the clip planes from `first_plane` on. */
FPKI_INLINE fpki_classification fpki_volume_classify_aabbs(const fpki_region_volume *volume,
                                                           uint32_t first_plane,
                                                           const fpki_bvh_node *node,
                                                           uint32_t lanes) {
    fpki_plane_subset planes = fpki_plane_subset_from(&volume->clip, first_plane);
    const fpki_classification classes = fpki_classify_aabbs(&volume->clip, &planes, node, lanes);
    return volume->lasso != NULL ? fpki_volume_classify_by_lasso(volume, node, classes) : classes;
}

/* Classifies a polygon that lies between the near and far planes against the lasso. With an
 * `error`, which may be NULL, the result is conservative, and may be FPKI_STRADDLING falsely. */
fpki_overlap fpki_volume_lasso_overlap(const fpki_region_volume *volume,
                                       const fpki_polygon *polygon,
                                       const fpki_tessellation_error *error);

#endif
