/* Offers a search the points of one straight edge, in the current instance's space. */
#ifndef FPK_SELECT_SNAP_EDGE_H
#define FPK_SELECT_SNAP_EDGE_H

#include "select/snap_state.h"

/* An edge, with the part of it that the clip planes keep. */
typedef struct fpki_edge_in_reach {
    fpki_segment whole;
    fpki_screen_segment kept;
    fpki_screen_point nearest;
} fpki_edge_in_reach;

/* Returns false if the planes keep none of the segment. */
bool fpki_snap_keep_edge(const fpki_snap_state *state, fpki_segment segment,
                         fpki_edge_in_reach *edge);

/* The same, and also if none of it is in range. */
FPKI_INLINE bool fpki_snap_reach_edge(const fpki_snap_state *state, fpki_segment segment,
                                      fpki_edge_in_reach *edge) {
    return !fpki_segment_is_beyond(&state->local.cursor, segment,
                                   state->range + state->style.pixel_radius) &&
           fpki_snap_keep_edge(state, segment, edge) &&
           fpki_snap_distance(state, edge->nearest) <= state->range;
}

/* Offers the edge's point nearest the cursor or, if that is hidden, points further along it. */
void fpki_snap_offer_nearest(fpki_snap_state *state, const fpki_primitive *primitive,
                             const fpki_edge_in_reach *edge);

/* Returns whether a point is in range, and no plane clips it. */
FPKI_INLINE bool fpki_snap_reaches(const fpki_snap_state *state, fpki_screen_point point) {
    return fpki_snap_distance(state, point) <= state->range &&
           fpki_clip_planes_keep(&state->local.clip, point.position);
}

/* Offers a point if the search reaches it. */
FPKI_INLINE void fpki_snap_offer_point(fpki_snap_state *state, const fpki_primitive *primitive,
                                       vec3d position) {
    const fpki_screen_point point = fpki_screen_point_make(&state->local.cursor, position);
    if (fpki_snap_reaches(state, point)) {
        (void)fpki_snap_offer(state, primitive, point);
    }
}

/* Counts the lookups that an edge cost in vain, so that many hidden ones start the culling. */
FPKI_INLINE void fpki_snap_note_lookups(fpki_snap_state *state) {
    fpki_depth_cache_add_wasted_work(&state->visibility.depths, FPKI_WORK_PER_RAY);
}

#endif
