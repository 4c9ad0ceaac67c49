/* The last few faces that were found to hide a point, each with the volume that it occludes. They
 * save a ray for each vertex behind a wall, and the traversal down to it. Each volume is smaller,
 * by a margin, than what a ray would find hidden, so no answer depends on which faces are cached.
 */
#ifndef FPK_SELECT_OCCLUDER_CACHE_H
#define FPK_SELECT_OCCLUDER_CACHE_H

#include "select/depth_tolerance.h"

enum { FPKI_OCCLUDER_CACHE_SIZE = 8, FPKI_OCCLUDER_PLANES = 5 };

typedef struct fpki_occluder {
    uint32_t count;
    uint32_t local_slot;                  /* the object in whose space `local` is */
    plane3d planes[FPKI_OCCLUDER_PLANES]; /* the depth plane, then the sides; all face inwards */
    fpki_cull_plane world[FPKI_OCCLUDER_PLANES];
    fpki_cull_plane local[FPKI_OCCLUDER_PLANES];
} fpki_occluder;

/* The occluders are valid for points of priority 0 inside the window. */
typedef struct fpki_occluder_cache {
    const fpki_select_context *context;
    fpki_window window;
    uint32_t count, next;
    uint32_t pinned_count; /* this many entries at the start are never replaced */
    fpki_occluder entries[FPKI_OCCLUDER_CACHE_SIZE];
} fpki_occluder_cache;

/* Overlays hide by their priority and not by depth, and a callback may let a ray through any part
 * of a face. The pixels cull behind those. */
FPKI_INLINE bool fpki_can_be_occluder(const fpk_query *query, const fpki_object *object) {
    return object->priority == 0 && !fpki_object_is_round(object) &&
           !fpki_query_asks_about_layer(query, object->layer);
}

/* Caches the face of a hit, if its object can be an occluder. */
void fpki_occluder_cache_add_face(fpki_occluder_cache *occluders, const fpk_hit *hit);

/* Replaces all entries with a permanent occluder that is one plane, with no sides. Its value at a
 * point must be at most the point's distance behind some face, less the depth tolerance. The caller
 * must only test points of the screen area where that holds. Those with a pixel radius lie further
 * out, so the plane spares them. */
void fpki_occluder_cache_pin_plane(fpki_occluder_cache *occluders, plane3d plane);

/* Forgets that plane, if there is one, along with the faces. */
FPKI_INLINE void fpki_occluder_cache_unpin_plane(fpki_occluder_cache *occluders) {
    if (occluders->pinned_count > 0) {
        occluders->count = occluders->next = occluders->pinned_count = 0;
    }
}

/* `max_abs_coord` and `style` are those of the point's object. */
bool fpki_occluders_hide_point(const fpki_occluder_cache *occluders, vec3d point,
                               double max_abs_coord, fpki_draw_style style);

/* Returns the lanes that are not wholly occluded. The node is of the instance's mesh or, if
 * `instance` is NULL, of the scene. `style` is fpki_node_draw_style, or the instance's own. */
uint32_t fpki_occluders_cull_aabbs(fpki_occluder_cache *occluders, const fpki_instance *instance,
                                   const fpki_bvh_node *node, fpki_draw_style style,
                                   uint32_t lanes);

#endif
