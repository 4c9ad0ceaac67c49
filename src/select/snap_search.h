/* The search behind forgiving clicks and snaps, for the best visible feature around the cursor. */
#ifndef FPK_SELECT_SNAP_SEARCH_H
#define FPK_SELECT_SNAP_SEARCH_H

#include "select/context.h"

#include <fastpick/select.h>

/* In a click, a point's kind is FPK_SNAP_VERTEX and a line's is FPK_SNAP_EDGE. */
typedef struct fpki_snap_candidate {
    fpk_hit hit;
    vec3d position; /* the hit's, before it was rounded */
    fpk_snap_kind kind;
    uint32_t priority;
    double distance; /* in pixels; negative for the pick at the cursor, which no surface beats */
} fpki_snap_candidate;

typedef struct fpki_snap_params {
    const fpki_select_context *context;
    vec2d cursor;
    double radius;
    bool is_click; /* each object offers the kind that it is made of, and priority ranks first */
    fpk_snap_kind kind;  /* what a snap looks for */
    const fpk_hit *pick; /* a snap's plain pick at the cursor; NULL for a click */
} fpki_snap_params;

/* Replaces *best, which may be a miss, with any better candidate. */
void fpki_snap_search(const fpki_snap_params *params, fpki_snap_candidate *best);

#endif
