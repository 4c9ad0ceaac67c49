/* The points at which VISIBLE tries an element, in the instance's local space: its centre, and one
 * for each pixel of a line or a triangle. */
#ifndef FPK_SELECT_ELEMENT_SAMPLES_H
#define FPK_SELECT_ELEMENT_SAMPLES_H

#include "select/element_leaf.h"
#include "select/element_overlap.h"

FPKI_INLINE vec3d fpki_element_center(const fpki_primitive *element) {
    if (element->count == 1) {
        return element->corners[0];
    }
    const vec3d sum = vec3d_add(element->corners[0], element->corners[1]);
    return element->count == 2 ? vec3d_scale(sum, 0.5)
                               : vec3d_scale(vec3d_add(sum, element->corners[2]), 1.0 / 3);
}

/* One element of a listed leaf. */
typedef struct fpki_element_ref {
    fpki_leaf leaf;
    uint32_t slot;
    bool is_in_region; /* wholly, as its leaf is known to be */
} fpki_element_ref;

/* Returns whether a sample is in the region and accepted, so that it counts unless it is hidden. */
FPKI_INLINE bool fpki_sample_counts(const fpki_element_query *query, const fpki_element_ref *ref,
                                    vec3d point) {
    return (ref->is_in_region || fpki_element_point_is_in_region(query, point)) &&
           (!fpki_element_query_asks_accept(query) ||
            fpki_element_is_accepted(query, ref->leaf, ref->slot, point));
}

/* The part of a line that is in the frustum, cut into equal steps of under a pixel. */
typedef struct fpki_line_samples {
    vec3d ends[2];
    double w[2];
    uint32_t count; /* 0 if the line's centre is its only sample */
} fpki_line_samples;

fpki_line_samples fpki_line_samples_make(const fpki_element_query *query,
                                         const fpki_primitive *line);

/* Returns the middle of step i. */
FPKI_INLINE vec3d fpki_line_sample(const fpki_line_samples *samples, uint32_t i) {
    const double before = (i + 0.5) * samples->w[0];
    const double after = (samples->count - (i + 0.5)) * samples->w[1];
    return vec3d_add_scaled(samples->ends[0], vec3d_sub(samples->ends[1], samples->ends[0]),
                            before / (before + after));
}

/* Returns whether any sample of an element counts, which decides VISIBLE if nothing hides. */
bool fpki_any_sample_counts(const fpki_element_query *query, const fpki_element_ref *ref,
                            const fpki_primitive *element);

#endif
