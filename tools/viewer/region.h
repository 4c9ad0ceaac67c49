/* The region that is being dragged: a rectangle, a lasso or a brush stroke. */
#ifndef FASTPICK_VIEWER_REGION_H
#define FASTPICK_VIEWER_REGION_H

#include <fastpick/select.h>

#define BRUSH_RADIUS 20.0F /* logical pixels */

/* Zeroed, it is a rectangle with no points. */
struct region {
    fpk_region_shape shape;
    fpk_vec2 *points; /* in physical pixels; a rectangle has two corners */
    size_t count, capacity;
};

void region_free(struct region *region);
void region_extend(struct region *region, fpk_vec2 cursor);

/* The region must have a point. The result refers to its points. */
fpk_region region_for_query(const struct region *region, float screen_scale);

const char *region_shape_name(fpk_region_shape shape);

#endif
