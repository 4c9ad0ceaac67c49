/* Occlusion at the screen's resolution, which bounds a snap's or a click's work behind occluders.
 *
 * A point is occluded if the four pixel centres around it all show a surface that is in front of it
 * by more than its slope can add. An edge under a pixel long is also occluded if they all show one
 * flat face of its own object, which bounds the work on a fine flat mesh. The same holds on finer
 * grids of 4, 16 and 64 samples to a pixel's side, which narrow the strip along an outline where
 * only a test of each point could tell. The rule is stated for points, so an AABB that it culls
 * holds none that a search could find. */
#ifndef FPK_SELECT_PIXEL_OCCLUSION_H
#define FPK_SELECT_PIXEL_OCCLUSION_H

#include "select/depth_cache.h"

/* A part of the screen, with the nearest depth and the priority of what may lie in it. */
typedef struct fpki_occludee {
    fpki_window window;
    double depth;
    uint32_t priority;
    /* The object's slot if all that matters in it is triangles' edges under a pixel long, else
     * FPKI_NONE. */
    uint32_t short_edge_slot;
} fpki_occludee;

/* Applies the rule to an occludee that is one point. It casts the rays that it needs, with no cache
 * or credit: four for most points that are not occluded. */
bool fpki_pixels_occlude_point(const fpki_select_context *context, const fpki_occludee *point);

/* Returns true only if the rule holds for all of the occludee that is within `radius` of the
 * cursor. It returns false where the credit is too small to tell. The cache must have started. */
bool fpki_pixels_cull(fpki_depth_cache *cache, const fpki_occludee *occludee, vec2d cursor,
                      double radius);

#endif
