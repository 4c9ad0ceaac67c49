/* The point of a segment, a triangle or a tetrahedron that is nearest (0, 0, 0), in double. */
#ifndef FPK_GEOMETRY_SIMPLEX_H
#define FPK_GEOMETRY_SIMPLEX_H

#include "math/vec3d.h"

typedef struct fpki_simplex_point {
    vec3d point;
    double weights[4]; /* barycentric; exactly 0 for a corner that is not needed */
} fpki_simplex_point;

/* Takes one to four corners, which may coincide or be in line. Inside an edge or a face, the point
 * is perpendicular to it to the last bits however near it is, so it serves as a normal. */
fpki_simplex_point fpki_nearest_on_simplex(const vec3d *corners, uint32_t count);

#endif
