/* Where a section plane cuts edges and faces. A vertex that is within rounding of the plane lies
 * in it, so a plane through a mesh's vertices cuts off no slivers. */
#ifndef FPK_GEOMETRY_SECTION_H
#define FPK_GEOMETRY_SECTION_H

#include "geometry/segment.h"
#include "math/plane.h"

typedef struct fpki_section {
    plane3d plane;
    double tolerance; /* in the plane's values */
} fpki_section;

/* Finds where an edge leaves the side that is kept. The point has the same bits whichever end is
 * given first. */
bool fpki_section_cut_edge(const fpki_section *section, fpki_segment edge, vec3d *point);

/* Finds the side of a face's kept part that lies in the plane. */
bool fpki_section_cut_face(const fpki_section *section, const fpki_primitive *face,
                           fpki_segment *cut);

#endif
