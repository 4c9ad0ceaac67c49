/* Traversal keys for wide points and lines. Any number of them may cover the cursor, and depth then
 * decides, so an AABB that may cover it has the key -1 / t. That is below every distance in pixels,
 * and lets one limit prune by either. */
#ifndef FPK_SELECT_DEPTH_ORDER_H
#define FPK_SELECT_DEPTH_ORDER_H

#include "select/cursor_space.h"

typedef struct fpki_depth_order {
    plane3d min_t; /* its value is at most a point's t, and is t on the cursor's ray */
    fpki_cull_plane cull_plane;
    float t_per_unit; /* of the cull plane's value */
} fpki_depth_order;

fpki_depth_order fpki_depth_order_make(const fpki_camera_frame *frame, vec2d cursor);
fpki_depth_order fpki_depth_order_to_local(const fpki_depth_order *world,
                                           const fpki_instance *instance);

/* Returns the limit that passes only what covers the cursor, up to that t. */
float fpki_depth_order_limit(float t);

/* Turns the keys of fpki_cursor_test_aabbs into those for contents that are drawn with that radius,
 * and returns the lanes whose new keys are below the limit. */
uint32_t fpki_depth_order_rekey(const fpki_depth_order *order, const fpki_bvh_node *node,
                                float pixel_radius, float limit, float keys[FPKI_BVH_WIDTH]);

#endif
