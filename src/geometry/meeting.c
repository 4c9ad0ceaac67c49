#include "geometry/meeting.h"

bool fpki_settle_fraction(fpki_segment segment, double tolerance, double *fraction) {
    const double margin = tolerance / vec3d_length(fpki_segment_vector(segment));
    const double end = *fraction < 0.5 ? 0 : 1;
    *fraction = fabs(*fraction - end) <= margin ? end : *fraction;
    return *fraction >= 0 && *fraction <= 1;
}

/* At a shallow angle, the lines may cross well past an end that is on the other segment. */
static bool meets_at_an_end(fpki_segment segment, fpki_segment edge, double tolerance,
                            double *fraction) {
    for (size_t i = 0; i < 2; i++) {
        *fraction = (double)i;
        if (fpki_segment_is_within(edge, i == 0 ? segment.a : segment.b, tolerance)) {
            return true;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        const vec3d end = i == 0 ? edge.a : edge.b;
        *fraction = fpki_segment_fraction(segment, end);
        if (fpki_segment_is_within(segment, end, tolerance)) {
            return true;
        }
    }
    return false;
}

bool fpki_segment_meets_edge(fpki_segment segment, fpki_segment edge, double tolerance,
                             double *fraction) {
    const vec3d along = fpki_segment_vector(segment);
    const vec3d other = fpki_segment_vector(edge);
    const vec3d normal = vec3d_cross(along, other);
    const vec3d offset = vec3d_sub(edge.a, segment.a);
    const double normal_squared = vec3d_dot(normal, normal);
    const double gap = vec3d_dot(offset, normal);
    if (gap * gap > tolerance * tolerance * normal_squared) {
        return false;
    }
    /* Rounding alone turns a short piece of a straight line by more than the least angle. */
    const double length = vec3d_length(along);
    const double other_length = vec3d_length(other);
    if (!(sqrt(normal_squared) > fpki_max(FPKI_MIN_MEETING_ANGLE * length * other_length,
                                          tolerance * fpki_max(length, other_length)))) {
        return false;
    }
    if (meets_at_an_end(segment, edge, tolerance, fraction)) {
        return true;
    }
    *fraction = vec3d_dot(vec3d_cross(offset, other), normal) / normal_squared;
    const double on_edge = vec3d_dot(vec3d_cross(offset, along), normal) / normal_squared;
    return *fraction >= 0 && *fraction <= 1 && on_edge >= 0 && on_edge <= 1;
}

static bool is_on_face(const fpki_primitive *face, vec3d normal, vec3d point, double tolerance) {
    bool is_inside = true;
    for (uint32_t i = 0; i < face->count; i++) {
        const fpki_segment edge = fpki_primitive_edge(face, i);
        if (vec3d_dot(vec3d_cross(fpki_segment_vector(edge), vec3d_sub(point, edge.a)), normal) <
            0) {
            if (fpki_segment_is_within(edge, point, tolerance)) {
                return true;
            }
            is_inside = false;
        }
    }
    return is_inside;
}

bool fpki_segment_meets_face(fpki_segment segment, const fpki_primitive *face, double tolerance,
                             double *fraction) {
    const vec3d normal = vec3d_normalize(fpki_primitive_normal(face));
    const double at_a = vec3d_dot(normal, vec3d_sub(segment.a, face->corners[0]));
    const double at_b = vec3d_dot(normal, vec3d_sub(segment.b, face->corners[0]));
    const double nearer = fpki_min(fabs(at_a), fabs(at_b));
    if (!(fpki_max(fabs(at_a), fabs(at_b)) > tolerance) ||
        (nearer > tolerance && at_a * at_b > 0) ||
        !(fabs(at_a - at_b) >
          FPKI_MIN_MEETING_ANGLE * vec3d_length(fpki_segment_vector(segment)))) {
        return false;
    }
    *fraction = nearer > tolerance ? at_a / (at_a - at_b) : (double)(fabs(at_b) < fabs(at_a));
    return is_on_face(face, normal, fpki_segment_point(segment, *fraction), tolerance);
}
