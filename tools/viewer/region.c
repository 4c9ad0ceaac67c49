#include "region.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

#define POINT_SPACING 3.0F /* physical pixels */

void region_free(struct region *region) {
    free(region->points);
}

void region_extend(struct region *region, fpk_vec2 cursor) {
    const size_t most = region->shape == FPK_REGION_RECT ? 2 : FPK_MAX_LASSO_POINTS;
    const fpk_vec2 *points = region->points;
    size_t count = region->count;
    /* The last point follows the cursor until it is far enough from the one before to stay. */
    if (count >= most ||
        (count >= 2 && hypotf(points[count - 1].x - points[count - 2].x,
                              points[count - 1].y - points[count - 2].y) < POINT_SPACING)) {
        count--;
    }
    region->points = reserve(region->points, &region->capacity, count + 1, sizeof cursor);
    region->points[count] = cursor;
    region->count = count + 1;
}

fpk_region region_for_query(const struct region *region, float screen_scale) {
    const fpk_vec2 from = region->points[0];
    const fpk_vec2 to = region->points[region->count - 1];
    return (fpk_region){.shape = region->shape,
                        .radius = BRUSH_RADIUS * screen_scale,
                        .rect = {from.x, from.y, to.x - from.x, to.y - from.y},
                        .points = region->points,
                        .point_count = region->count};
}

const char *region_shape_name(fpk_region_shape shape) {
    static const char *const names[] = {[FPK_REGION_RECT] = "rectangle",
                                        [FPK_REGION_LASSO] = "lasso",
                                        [FPK_REGION_BRUSH] = "brush"};
    return names[shape];
}
