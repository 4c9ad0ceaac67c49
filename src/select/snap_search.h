/* The search behind a forgiving click and a snap: the best visible thing around the cursor. */
#ifndef FPK_SELECT_SNAP_SEARCH_H
#define FPK_SELECT_SNAP_SEARCH_H

#include "scene/instance.h"

#include <fastpick/select.h>

/* To a click, a point is a vertex and a line is an edge. */
typedef struct fpki_snap_candidate {
    fpk_hit hit;
    vec3d position; /* the hit's, before it was rounded */
    fpk_snap_kind kind;
    uint32_t priority;
    double distance; /* in pixels; negative for the pick at the cursor, which no surface beats */
} fpki_snap_candidate;

typedef struct fpki_snap_params {
    const fpki_select_context *view;
    vec2d cursor;
    double radius;
    bool is_click;       /* each object offers what it is made of, and priority comes first */
    fpk_snap_kind kind;  /* what a snap looks for */
    const fpk_hit *pick; /* a snap's, at the cursor; NULL for a click */
} fpki_snap_params;

/* Replaces *best, which may be a miss, with anything better. */
void fpki_snap_search(const fpki_snap_params *params, fpki_snap_candidate *best);

#endif
