/* The half-spaces that bound a query, in the world or in one object's space. */
#ifndef FPK_SPATIAL_CLIP_PLANES_H
#define FPK_SPATIAL_CLIP_PLANES_H

#include "bvh/cull_plane.h"
#include "scene/instance.h"

/* The section planes, the near and far planes, and four sides. */
enum { FPKI_MAX_CUTS = FPK_MAX_CLIP_PLANES + 6 };

typedef struct fpki_cuts {
    uint32_t count;
    uint32_t section_count; /* these come first */
    plane3d planes[FPKI_MAX_CUTS];
    fpki_sieve sieves[FPKI_MAX_CUTS];
} fpki_cuts;

typedef struct fpki_cut_range {
    uint8_t begin, end;
} fpki_cut_range;

FPKI_INLINE fpki_cut_range fpki_cuts_from(const fpki_cuts *cuts, uint32_t first) {
    return (fpki_cut_range){(uint8_t)first, (uint8_t)cuts->count};
}

/* A rectangle on the screen, with its edges. */
typedef struct fpki_window {
    vec2d min, max;
} fpki_window;

FPKI_INLINE bool fpki_window_contains(const fpki_window *window, vec2d p) {
    return p.x >= window->min.x && p.x <= window->max.x && p.y >= window->min.y &&
           p.y <= window->max.y;
}

FPKI_INLINE vec2d fpki_window_corner(const fpki_window *window, uint32_t corner) {
    return (vec2d){corner == 1 || corner == 2 ? window->max.x : window->min.x,
                   corner >= 2 ? window->max.y : window->min.y};
}

void fpki_window_sides(const fpki_window *window, const fpki_lens *lens, plane3d sides[4]);

/* In the world, for the objects of one tree. `window` may be NULL, for no sides. */
void fpki_cuts_make(const fpki_stage *stage, fpki_tree_kind kind, const fpki_window *window,
                    fpki_cuts *cuts);

/* Keeps the planes that may cut the body, in its space. False if one cuts all of it away. */
bool fpki_cuts_pull_back(const fpki_cuts *world, const fpki_body *body, fpki_cuts *local);

/* For each box, the least over some of the cuts of its lowest or its highest point's height. It is
 * negative if a cut may take some of the box, or takes all of it. */
FPKI_INLINE f32x8 fpki_cuts_least(const fpki_cuts *cuts, uint32_t begin, uint32_t end,
                                  const fpki_node *node,
                                  f32x8 (*height)(const fpki_sieve *, const fpki_node *)) {
    f32x8 least = f32x8_splat(FLT_MAX);
    for (uint32_t i = begin; i < end; i++) {
        least = f32x8_min(height(&cuts->sieves[i], node), least);
    }
    return least;
}

#endif
