#include "measure.h"

bool measure_click(struct measure *measure) {
    if (!measure->hover.hit.found) {
        return false;
    }
    measure->end_count %= 2;
    measure->ends[measure->end_count++] = measure->hover;
    return true;
}

const struct snap *measure_far_end(const struct measure *measure) {
    if (measure->end_count == 2) {
        return &measure->ends[1];
    }
    return measure->end_count == 1 && measure->hover.hit.found ? &measure->hover : NULL;
}

vec3s measure_span(const struct measure *measure) {
    return glms_vec3_sub(to_cglm(measure_far_end(measure)->hit.position),
                         to_cglm(measure->ends[0].hit.position));
}
