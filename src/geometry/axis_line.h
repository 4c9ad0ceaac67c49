/* The exact test of a triangle against a line through a point, parallel to a coordinate axis. */
#ifndef FPK_GEOMETRY_AXIS_LINE_H
#define FPK_GEOMETRY_AXIS_LINE_H

#include "math/vec3d.h"

#include <string.h>

typedef struct fpki_axis_crossings {
    /* Exits less entries of the two rays from the point: down the axis, and up it. For a closed
     * mesh each is the winding number. */
    int32_t windings[2];
    uint32_t count;
    bool on_surface;
} fpki_axis_crossings;

FPKI_INLINE float fpki_coordinate(const fpk_vec3 *point, uint32_t axis) {
    float value = 0;
    memcpy(&value, (const char *)point + axis * sizeof value, sizeof value);
    return value;
}

/* Adds the triangle to *crossings. `axes` is a rotation of 0, 1, 2 that ends with the line's axis.
 * A line through an edge or a vertex counts as moved aside by an infinitesimal step, which is the
 * same for every triangle. */
void fpki_cross_triangle_on_axis(const fpk_vec3 *point, const uint32_t axes[3],
                                 const fpk_vec3 corners[3], fpki_axis_crossings *crossings);

#endif
