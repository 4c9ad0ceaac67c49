/* The volume of space behind a screen region: a rectangle's frustum, or a lasso's part of it. */
#ifndef FPK_SELECT_REGION_VOLUME_H
#define FPK_SELECT_REGION_VOLUME_H

#include "geometry/polygon.h"
#include "select/context.h"
#include "select/region.h"
#include "select/region_lasso_culling.h"

#define fpki_volume_make FPKI_PER_ISA(fpki_volume_make)
#define fpki_volume_to_local FPKI_PER_ISA(fpki_volume_to_local)
#define fpki_volume_lasso_overlap FPKI_PER_ISA(fpki_volume_lasso_overlap)

/* A region's volume, in world space or in one instance's local space. */
typedef struct fpki_region_volume {
    fpki_clip_planes clip;
    fpk_vec3 origin; /* of the tests in floats; it is set only in world space */
    const fpki_lasso *lasso;
    /* These are for a lasso only. The projection has no cull planes. */
    fpki_projection screen;
    fpki_lasso_culling culling;
} fpki_region_volume;

void fpki_volume_make(const fpki_select_context *context, fpki_bvh_kind kind,
                      const fpki_region *region, fpki_region_volume *volume);

/* Returns how many planes of a world-space volume come before the four sides of its window: the
 * section planes, and the near and far planes. */
FPKI_INLINE uint32_t fpki_volume_cutting_planes(const fpki_region_volume *volume) {
    return volume->clip.count - 4;
}

/* Returns false if none of the instance is in the volume. `window` holds the instance on the
 * screen, and may be infinite. */
bool fpki_volume_to_local(const fpki_region_volume *world, const fpki_instance *instance,
                          const fpki_window *window, fpki_region_volume *local);

/* Classifies a polygon that lies between the near and far planes against the lasso. With an
 * `error`, which may be NULL, the result is conservative, and may be FPKI_STRADDLING falsely. */
fpki_overlap fpki_volume_lasso_overlap(const fpki_region_volume *volume,
                                       const fpki_polygon *polygon,
                                       const fpki_tessellation_error *error);

#endif
