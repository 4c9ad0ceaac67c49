/* Tests whether a point of an object is visible. It is if a pick there would rank no surface before
 * it and, in a click or a snap, if the pixels around it do not occlude it either. Both tests first
 * move it towards the eye by its object's depth bias. None of them heeds x_ray. */
#ifndef FPK_SELECT_VISIBILITY_H
#define FPK_SELECT_VISIBILITY_H

#include "select/cursor_space.h"
#include "select/occluder_cache.h"
#include "select/pixel_occlusion.h"

/* Casts the point's own ray. `point` is in the instance's local space, and between the near and far
 * planes. */
bool fpki_is_point_hidden(const fpki_select_context *context, const fpki_instance *instance,
                          vec3d point);

enum { FPKI_VISIBILITY_CACHE_SIZE = 16 };

typedef struct fpki_cached_visibility {
    vec3d point;
    uint32_t slot;
    bool hidden;
} fpki_cached_visibility;

/* What one click or snap has learnt about the occluders around its cursor. */
typedef struct fpki_visibility {
    fpki_occluder_cache occluders;
    fpki_depth_cache depths;
    double width; /* of the window, before any pixel radius widens it */
    uint32_t occluded_ray_count;
    fpk_hit last_occluder; /* what the latest of those rays hit */
    /* Recent results by hash, since a vertex is tested once for each face around it. */
    fpki_cached_visibility recent[FPKI_VISIBILITY_CACHE_SIZE];
} fpki_visibility;

/* Prepares for tests of points inside the window, or within their pixel radius of it. */
void fpki_visibility_init(fpki_visibility *visibility, const fpki_select_context *context,
                          fpki_window window);

/* A feature's point in world space, with what the pixels' rule needs to know of it. */
typedef struct fpki_feature_point {
    vec3d position;
    uint32_t priority;
    uint32_t short_edge_slot; /* as in fpki_occludee */
    float depth_bias;
} fpki_feature_point;

/* Returns the near plane's value at the point, once the bias has moved it. */
double fpki_biased_depth(const fpki_camera_frame *frame, const fpki_feature_point *point);

/* Applies the pixels' rule in full. */
bool fpki_is_occluded_by_pixels(const fpki_select_context *context,
                                const fpki_feature_point *point);

/* Returns true only if that rule holds, and if the search's own samples show it cheaply. */
bool fpki_visibility_culls_point(fpki_visibility *visibility, const fpki_feature_point *point);

/* Returns true if the point's own ray finds it hidden, and may if the pixels around it occlude it.
 * So a point that passes is visible only once fpki_is_occluded_by_pixels has passed it too. A
 * sphere or a capsule hides a point of its own only if that is on a cap. */
bool fpki_visibility_rules_out(fpki_visibility *visibility, const fpki_instance *instance,
                               vec3d point, bool is_on_cap);

/* The AABBs of a node, as a search around the cursor meets them. */
typedef struct fpki_aabbs_in_reach {
    const fpki_bvh_node *node;
    const fpki_instance *instance; /* whose mesh has the node; NULL for the scene's main BVH */
    const fpki_cursor_space *space;
    vec2d cursor;
    double radius;         /* beyond which their contents do not matter */
    fpki_draw_style style; /* fpki_node_draw_style, or the instance's own */
    bool seeks_triangle_edges;
} fpki_aabbs_in_reach;

/* Returns the lanes that may have a visible point within the radius. */
uint32_t fpki_visibility_cull_aabbs(fpki_visibility *visibility, const fpki_aabbs_in_reach *aabbs,
                                    uint32_t lanes);

#endif
