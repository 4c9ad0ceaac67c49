/* The outlines of the current instance's caps. Their points are on the exact planes, and are
 * offered as hits on the cap of state->cap_plane. */
#ifndef FPK_SELECT_CAP_OUTLINE_H
#define FPK_SELECT_CAP_OUTLINE_H

#include "select/cap_probe.h"
#include "select/snap_edge.h"

/* The section planes that cross the instance. */
typedef struct fpki_cutting_planes {
    const fpk_query *query;
    const fpki_affine_f64 *transform;
    vec3d slack;
    uint32_t count;
    uint8_t numbers[FPK_MAX_CLIP_PLANES]; /* in the query */
} fpki_cutting_planes;

void fpki_list_cutting_planes(const fpki_snap_state *state, fpki_cutting_planes *planes);

FPKI_INLINE fpki_section fpki_cutting_section(const fpki_cutting_planes *planes, uint32_t number) {
    return fpki_section_to_local(planes->query->clip_planes[number], planes->slack,
                                 planes->transform);
}

/* Shortens a segment to what the planes keep, and returns false if that is nothing. A plane that it
 * lies in keeps all of it. */
bool fpki_clip_by_cutting_planes(const fpki_cutting_planes *planes, fpki_segment *segment);

/* Offers what the search looks for on a straight side of a cap, unless that is a vertex or a
 * midpoint. A side is also where the cap's surface is nearest a cursor that is off it. */
void fpki_snap_offer_cap_side(fpki_snap_state *state, const fpki_edge_in_reach *side);

/* A hit on a cap names no primitive. */
FPKI_INLINE void fpki_snap_offer_cap_point(fpki_snap_state *state, vec3d position) {
    fpki_snap_offer_point(state, NULL, position);
}

#endif
