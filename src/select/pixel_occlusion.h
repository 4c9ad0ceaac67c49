/* Occlusion at the screen's resolution, which bounds the work behind any occluder.
 *
 * A point is occluded if the four pixel centres around it all show a surface in front of it. An
 * edge under a pixel long is also occluded if they all show one flat face of its own object, which
 * bounds the work on a fine flat mesh. The same holds on finer grids of 4, 16 and 64 samples to a
 * pixel's side, which narrow the strip along an outline where only a test of each point could tell.
 * The rule is stated for points, so an AABB that it culls holds none that a search could find. */
#ifndef FPK_SELECT_PIXEL_OCCLUSION_H
#define FPK_SELECT_PIXEL_OCCLUSION_H

#include "select/depth_sample.h"

enum {
    FPKI_PIXEL_CACHE_SIZE = 487,
    /* The unit of work is this fraction of a ray. */
    FPKI_WORK_PER_RAY = 8
};

/* A cell of one of the grids, in steps. An empty cache entry has a side of 0. */
typedef struct fpki_grid_square {
    int32_t x, y, side;
} fpki_grid_square;

typedef struct fpki_cached_sample {
    fpki_grid_square square; /* whose first corner it is */
    fpki_depth_sample sample;
} fpki_cached_sample;

typedef struct fpki_cached_cell {
    fpki_grid_square square;
    fpki_depth_cell cell;
} fpki_cached_cell;

typedef struct fpki_pixel_occlusion {
    const fpki_select_context *context;
    /* Work that culling could have saved, less the rays that culling has cast. It starts negative,
     * so a search that meets little casts none. */
    int64_t credit;
    uint32_t free_pixel_count; /* pixel centres that can still be sampled without credit */
    bool has_started;
    fpki_cached_sample samples[FPKI_PIXEL_CACHE_SIZE];
    fpki_cached_cell cells[FPKI_PIXEL_CACHE_SIZE];
} fpki_pixel_occlusion;

/* A part of the screen, with the nearest depth and the priority of what may lie in it. */
typedef struct fpki_occludee {
    fpki_window window;
    double depth;
    uint32_t priority;
    /* The object's slot if all that matters in it is triangles' edges under a pixel long, else
     * FPKI_NONE. */
    uint32_t short_edge_slot;
} fpki_occludee;

void fpki_pixel_occlusion_init(fpki_pixel_occlusion *occlusion, const fpki_select_context *context);

/* Records work that was spent on a point that turned out not to count. */
void fpki_pixels_add_wasted_work(fpki_pixel_occlusion *occlusion, uint32_t work);

/* Applies the rule to an occludee that is one point. It casts the rays that it needs, with no cache
 * or credit: four for most points that are not occluded. */
bool fpki_pixels_occlude_point(const fpki_select_context *context, const fpki_occludee *point);

/* Returns true only if the rule holds for all of the occludee that is within `radius` of the
 * cursor. It returns false where the credit is too small to tell. Call it only once has_started. */
bool fpki_pixels_cull(fpki_pixel_occlusion *occlusion, const fpki_occludee *occludee, vec2d cursor,
                      double radius);

#endif
