/* The rule by which a pixel centre hides a point of a line or of a point cloud: its ray meets a
 * surface that has a higher priority, or has the same priority and a sloped depth under the point's
 * hiding depth. Any surface on the ray will do, so whatever is drawn there bounds the answer. */
#ifndef FPK_SELECT_VISIBLE_HIDING_H
#define FPK_SELECT_VISIBLE_HIDING_H

#include "select/visible_view.h"

/* Returns a hit's depth, plus what the surface's slope adds within a pixel on each axis. The bottom
 * of a groove is deeper than the pixel centres around it, but not than their sloped depths. */
double fpki_sloped_depth(const fpki_pixel_view *view, const fpk_ray *ray, const fpk_hit *hit);

/* Returns a point's depth, less two pixels' width and the rounding of a line on a face. */
FPKI_INLINE double fpki_hiding_depth(const fpki_pixel_view *view, double depth) {
    return depth * view->hiding_scale - view->hiding_offset;
}

/* Applies the rule with a ray. */
bool fpki_pixel_center_hides(const fpki_pixel_view *view, vec2d center, uint32_t priority,
                             double hiding_depth);

#endif
