/* The node test of a click or a snap: it keeps the AABBs that are in range of the cursor, inside
 * the clip planes, and not known to be hidden. */
#ifndef FPK_SELECT_SNAP_NODE_TEST_H
#define FPK_SELECT_SNAP_NODE_TEST_H

#include "scene/shape_class.h"
#include "select/snap_creases.h"

/* The last pass compares the points themselves, and not the rims of what is drawn. */
static inline fpki_draw_style fpki_snap_style_in_pass(const fpki_snap_state *state,
                                                      fpki_draw_style style) {
    return (fpki_draw_style){state->pass == FPKI_PASS_IN_FRONT ? 0 : style.pixel_radius,
                             style.depth_bias};
}

/* Returns a style that nothing sought below the node exceeds. */
static inline fpki_draw_style fpki_snap_style_below(const fpki_snap_state *state,
                                                    const fpki_bvh_node *node) {
    if (state->instance != NULL) {
        return state->style;
    }
    return (state->classes & (FPKI_CLASS_POINTS | FPKI_CLASS_LINES)) != 0
               ? fpki_snap_style_in_pass(
                     state, fpki_node_draw_style(state->context->scene, state->bvh_kind, node))
               : (fpki_draw_style){0, 0};
}

/* Returns the lanes that may hold a point or a line that is drawn at the cursor, in front of the
 * surface there. No occluder may cull them. */
static inline uint32_t fpki_lanes_drawn_at_cursor(const fpki_snap_state *state,
                                                  const fpki_aabbs_in_reach *aabbs, uint32_t lanes,
                                                  const float *keys) {
    const fpki_snap_candidate *pick = &state->pick;
    if (aabbs->style.pixel_radius == 0 || state->priority < pick->point.priority) {
        return 0;
    }
    lanes &= f32x8_lt(f32x8_load(keys), f32x8_splat(0));
    if (lanes == 0 || !pick->hit.found || state->priority > pick->point.priority) {
        return lanes;
    }
    const fpki_camera_frame *frame = &state->context->frame;
    plane3d behind = aabbs->space->depth;
    behind.offset -=
        fpki_biased_depth(frame, &pick->point) + fpki_max_depth_bias(frame, aabbs->style);
    const fpki_cull_plane cull_plane = fpki_cull_plane_make(behind);
    return lanes & ~f32x8_lt(f32x8_splat(0), fpki_cull_plane_min(&cull_plane, aabbs->node));
}

/* Returns whether the pixels' rule for short edges applies to all that is sought in the instance.
 */
static inline bool fpki_snap_seeks_triangle_edges(const fpki_snap_state *state) {
    return (state->kind & (FPK_SNAP_VERTEX | FPK_SNAP_SURFACE)) == 0 &&
           state->instance->corner_count == 3 && state->cap_plane == FPKI_NONE &&
           !fpki_snap_follows_creases(state);
}

static inline uint32_t fpki_snap_test_node(void *query, const fpki_bvh_node *node, uint32_t lanes,
                                           float limit, float keys[FPKI_BVH_WIDTH]) {
    fpki_snap_state *state = query;
    const bool in_scene = state->instance == NULL;
    if (in_scene &&
        !fpki_node_has_shape_class(state->context->scene, state->bvh_kind, node, state->classes)) {
        return 0;
    }
    const fpki_search_space *here = in_scene ? &state->world : &state->local;
    const fpki_draw_style style = fpki_snap_style_below(state, node);
    const float reach =
        state->orders_by_depth ? fpki_limit_above(fpki_max(limit, 0) + style.pixel_radius) : limit;
    lanes = fpki_cursor_test_aabbs(&here->cursor, node, lanes, reach, keys);
    if (lanes != 0 && state->orders_by_depth) {
        lanes &= fpki_depth_order_rekey(&here->depth_order, node, style.pixel_radius, limit, keys);
    }
    if (lanes != 0 && here->clip.count > 0) {
        lanes &= ~f32x8_negative_lanes(
            fpki_clip_planes_min(&here->clip, 0, here->clip.count, node, fpki_cull_plane_max));
    }
    /* The priorities in a node of overlays are unknown, and so is what would hide them. */
    if (lanes == 0 || (in_scene && state->bvh_kind == FPKI_OVERLAY_BVH) ||
        !fpki_snap_tests_visibility(state, state->kind)) {
        return lanes;
    }
    const fpki_aabbs_in_reach aabbs = {node,
                                       state->instance,
                                       &here->cursor,
                                       state->cursor,
                                       reach,
                                       style,
                                       !in_scene && fpki_snap_seeks_triangle_edges(state)};
    const uint32_t drawn = fpki_lanes_drawn_at_cursor(state, &aabbs, lanes, keys);
    return drawn | fpki_visibility_cull_aabbs(&state->visibility, &aabbs, lanes & ~drawn);
}

#endif
