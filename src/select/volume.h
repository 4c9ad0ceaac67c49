/* The space behind a rectangle or a lasso, and what lies in it. */
#ifndef FPK_SELECT_VOLUME_H
#define FPK_SELECT_VOLUME_H

#include "select/descent.h"
#include "select/lasso.h"

typedef struct fpki_region {
    fpki_window window;      /* the rectangle; around a lasso, its bounds */
    const fpki_lasso *lasso; /* NULL for a rectangle */
} fpki_region;

/* A region's volume, in the world or in one object's space. */
typedef struct fpki_volume {
    fpki_cuts cuts;
    const fpki_lasso *lasso;
    /* For a lasso: a point is at the pixel center + (x, y) / w, by these three planes. */
    vec2d center;
    plane3d screen[3];
    fpki_sieve screen_sieves[3];
} fpki_volume;

/* The lanes that may hold something inside the volume, and those that hold nothing else. */
typedef struct fpki_verdict {
    uint32_t touching, inside;
} fpki_verdict;

void fpki_volume_make(const fpki_stage *stage, fpki_tree_kind kind, const fpki_region *region,
                      fpki_volume *volume);

/* False if none of the body is in the volume. */
bool fpki_volume_pull_back(const fpki_volume *world, const fpki_body *body, fpki_volume *local);

/* Each key is the smaller, the further the box reaches in. */
fpki_verdict fpki_volume_sift(const fpki_volume *volume, const fpki_node *node, uint32_t lanes,
                              float *keys);

/* These take the volume in the body's space. What is culled or sectioned off does not count. */
bool fpki_volume_touches(const fpki_volume *volume, const fpki_body *body);
bool fpki_volume_encloses(const fpki_volume *volume, const fpki_body *body);

#endif
