/* Straight segments in space, in double. */
#ifndef FPK_GEOMETRY_SEGMENT_H
#define FPK_GEOMETRY_SEGMENT_H

#include "geometry/primitive.h"

typedef struct fpki_segment {
    vec3d a, b;
} fpki_segment;

/* Returns the edge that starts at `corner`. */
FPKI_INLINE fpki_segment fpki_primitive_edge(const fpki_primitive *primitive, uint32_t corner) {
    return (fpki_segment){primitive->corners[corner],
                          primitive->corners[fpki_next_corner(corner, primitive->count)]};
}

/* Gives a segment one direction, so that the faces that share it compute the same bits. */
FPKI_INLINE fpki_segment fpki_segment_sorted(fpki_segment segment) {
    return vec3d_sorts_before(segment.b, segment.a) ? (fpki_segment){segment.b, segment.a}
                                                    : segment;
}

FPKI_INLINE vec3d fpki_segment_vector(fpki_segment segment) {
    return vec3d_sub(segment.b, segment.a);
}

/* A fraction is clamped to the segment, and gives the very bits of an end there. A NaN gives a. */
FPKI_INLINE vec3d fpki_segment_point(fpki_segment segment, double fraction) {
    if (!(fraction > 0 && fraction < 1)) {
        return fraction >= 1 ? segment.b : segment.a;
    }
    return vec3d_add_scaled(segment.a, fpki_segment_vector(segment), fraction);
}

/* Projects a point on the segment's line. */
FPKI_INLINE double fpki_segment_fraction(fpki_segment segment, vec3d point) {
    const vec3d vector = fpki_segment_vector(segment);
    return vec3d_dot(vec3d_sub(point, segment.a), vector) / vec3d_dot(vector, vector);
}

FPKI_INLINE vec3d fpki_segment_nearest(fpki_segment segment, vec3d point) {
    return fpki_segment_point(segment, fpki_segment_fraction(segment, point));
}

FPKI_INLINE bool fpki_points_are_within(vec3d a, vec3d b, double tolerance) {
    const vec3d gap = vec3d_sub(a, b);
    return vec3d_dot(gap, gap) <= tolerance * tolerance;
}

FPKI_INLINE bool fpki_segment_is_within(fpki_segment segment, vec3d point, double tolerance) {
    return fpki_points_are_within(fpki_segment_nearest(segment, point), point, tolerance);
}

FPKI_INLINE double fpki_segment_max_abs_coord(fpki_segment segment) {
    return fpki_max(vec3d_max_norm(segment.a), vec3d_max_norm(segment.b));
}

#endif
