/* Where a segment meets an edge or a face, within a tolerance. Each test gives a fraction of the
 * segment, which is exactly 0 or 1 within the tolerance of an end. */
#ifndef FPK_GEOMETRY_MEETING_H
#define FPK_GEOMETRY_MEETING_H

#include "geometry/segment.h"

/* At a smaller angle than this, in radians, things run along each other and meet in no one point.
 */
#define FPKI_MIN_MEETING_ANGLE 1e-3

/* Moves a fraction to an end that is within the tolerance, and returns false if it is beyond one.
 */
bool fpki_settle_fraction(fpki_segment segment, double tolerance, double *fraction);

bool fpki_segment_meets_edge(fpki_segment segment, fpki_segment edge, double tolerance,
                             double *fraction);

/* The face is a triangle or a parallelogram, with some area. */
bool fpki_segment_meets_face(fpki_segment segment, const fpki_primitive *face, double tolerance,
                             double *fraction);

#endif
