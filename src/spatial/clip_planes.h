/* The half-spaces that bound a query, in the world or in one object's space. */
#ifndef FPK_SPATIAL_CLIP_PLANES_H
#define FPK_SPATIAL_CLIP_PLANES_H

#include "bvh/cull_plane.h"
#include "scene/instance.h"

/* The section planes, the near and far planes, and four sides. */
enum { FPKI_MAX_QUERY_PLANES = FPK_MAX_CLIP_PLANES + 6 };

typedef struct fpki_clip_planes {
    uint32_t count;
    uint32_t section_count; /* these come first */
    plane3d planes[FPKI_MAX_QUERY_PLANES];
    fpki_cull_plane cull_planes[FPKI_MAX_QUERY_PLANES];
} fpki_clip_planes;

typedef struct fpki_plane_subset {
    uint8_t begin, end;
} fpki_plane_subset;

FPKI_INLINE fpki_plane_subset fpki_plane_subset_from(const fpki_clip_planes *clip, uint32_t first) {
    return (fpki_plane_subset){(uint8_t)first, (uint8_t)clip->count};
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

void fpki_camera_frame_side_planes(const fpki_window *window, const fpki_camera_frame *frame,
                                   plane3d sides[4]);

/* In the world, for the objects of one tree. `window` may be NULL, for no sides. */
void fpki_view_clip_planes(const fpki_select_context *view, fpki_bvh_kind kind,
                           const fpki_window *window, fpki_clip_planes *clip);

/* Keeps the planes that may cut the body, in its space. False if one cuts all of it away. */
bool fpki_clip_planes_to_local(const fpki_clip_planes *world, const fpki_instance *instance,
                               fpki_clip_planes *local);

/* For each box, the least over some of the cuts of its lowest or its highest point's height. It is
 * negative if a cut may take some of the box, or takes all of it. */
FPKI_INLINE f32x8 fpki_clip_planes_min(const fpki_clip_planes *clip, uint32_t begin, uint32_t end,
                                       const fpki_bvh_node *node,
                                       f32x8 (*height)(const fpki_cull_plane *,
                                                       const fpki_bvh_node *)) {
    f32x8 least = f32x8_splat(FLT_MAX);
    for (uint32_t i = begin; i < end; i++) {
        least = f32x8_min(height(&clip->cull_planes[i], node), least);
    }
    return least;
}

#endif
