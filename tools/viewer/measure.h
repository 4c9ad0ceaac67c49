/* The measure tool: the distance between two snapped points. */
#ifndef FASTPICK_VIEWER_MEASURE_H
#define FASTPICK_VIEWER_MEASURE_H

#include "snap.h"

/* Zeroed, it is off. */
struct measure {
    bool on;
    struct snap hover; /* what a click would take */
    struct snap ends[2];
    size_t end_count;
};

/* The first click takes one end and the second the other; the next starts again. One that snaps to
 * nothing does nothing, and returns false. */
bool measure_click(struct measure *measure);

/* The second end, or else the hover once there is a first end. NULL if there is neither. */
const struct snap *measure_far_end(const struct measure *measure);
/* From the first end to that one, which must be there. */
vec3s measure_span(const struct measure *measure);

#endif
