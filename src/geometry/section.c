#include "geometry/section.h"

bool fpki_section_cut_edge(const fpki_section *section, fpki_segment edge, vec3d *point) {
    const double at_a = plane3d_eval(section->plane, edge.a);
    const double at_b = plane3d_eval(section->plane, edge.b);
    const double high = fpki_max(at_a, at_b);
    const double low = fpki_min(at_a, at_b);
    if (!(high > section->tolerance && low <= section->tolerance)) {
        return false;
    }
    const fpki_segment leaving = at_a > at_b ? edge : (fpki_segment){edge.b, edge.a};
    *point = fpki_segment_point(leaving, high / (high - low));
    return true;
}

bool fpki_section_cut_face(const fpki_section *section, const fpki_primitive *face,
                           fpki_segment *cut) {
    vec3d points[2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < face->count && count < 2; i++) {
        count += fpki_section_cut_edge(section, fpki_primitive_edge(face, i), &points[count]);
    }
    if (count < 2 || vec3d_equal(points[0], points[1])) {
        return false;
    }
    *cut = (fpki_segment){points[0], points[1]};
    return true;
}
