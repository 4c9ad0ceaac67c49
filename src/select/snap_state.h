/* The state of one click's or snap's search, and the ranking of the points that it is offered. */
#ifndef FPK_SELECT_SNAP_STATE_H
#define FPK_SELECT_SNAP_STATE_H

#include "select/cap_probe.h"
#include "select/depth_order.h"
#include "select/run_cache.h"
#include "select/surface_samples.h"
#include "select/visibility.h"

#include <fastpick/select.h>

/* In a click, a point's kind is FPK_SNAP_VERTEX and a line's is FPK_SNAP_EDGE. */
typedef struct fpki_snap_candidate {
    fpk_hit hit;
    fpki_feature_point point; /* with the hit's position, before it was rounded */
    fpk_snap_kind kind;
    bool is_drawn_at_cursor; /* in front of the surface there, so it needs no other test */
    /* In pixels, to the rim of what is drawn: 0 if that covers the cursor. It is negative for the
     * pick at the cursor, which no surface beats. */
    double distance;
} fpki_snap_candidate;

typedef enum fpki_snap_pass {
    FPKI_PASS_NEAREST, /* tries each primitive's point nearest the cursor */
    FPKI_PASS_SLIDING, /* samples further along the edges on which that point is hidden */
    FPKI_PASS_IN_FRONT /* looks for a feature of the same kind directly in front of the best */
} fpki_snap_pass;

/* The cursor and the clip planes, in world space or in the current instance's. */
typedef struct fpki_search_space {
    fpki_cursor_space cursor;
    fpki_clip_planes clip;
    fpki_depth_order depth_order; /* set only if the search orders by depth */
} fpki_search_space;

typedef struct fpki_snap_state {
    const fpki_select_context *context;
    vec2d cursor;
    double radius;
    bool is_click; /* each object offers the kind that it is made of, and priority ranks first */
    bool orders_by_depth;     /* some points or lines are wide, so that many may cover the cursor */
    uint32_t only_slot;       /* the one object that is searched, or FPKI_NONE for all */
    fpki_snap_candidate pick; /* the surface under the cursor, which may be locked */
    fpki_snap_candidate best;
    /* The best rank that any point further along a hidden edge could have. */
    fpki_snap_candidate slide_bound;
    double max_t;           /* a candidate's t must be below this */
    float min_pixel_radius; /* of an object that may win the pass in front of the best */

    /* Two tests seldom fail, so at first only the winner takes them. If it fails one, the search
     * starts again and every candidate takes it. */
    bool tests_pixels;   /* whether the pixels around the point occlude it */
    bool tests_surfaces; /* whether `accept` takes a surface's point, and nothing hides it */

    /* Where what hides a surface cannot win in its place, a surface that is hidden at its nearest
     * point is looked for at the pixels in reach. */
    bool samples_surfaces;
    int32_t hidden_surface_priority; /* the highest among such surfaces, or -1 */

    /* Until the search meets a primitive or a round shape, a traversal that ends shows that none of
     * its classes is in reach. That spares a snap among ignored objects or culled faces its passes
     * for the other kinds. */
    bool has_met_shape;
    uint32_t absent_classes; /* in the main BVH */

    uint32_t flat_edge_count; /* that were in range, and each cost a lookup */

    fpki_snap_pass pass;
    fpki_bvh_kind bvh_kind;
    uint32_t classes;     /* of the shapes that the traversal looks for */
    fpk_snap_kind sought; /* the best kind that they offer */
    fpki_search_space world, local;
    const fpki_instance *instance; /* NULL between objects */
    fpk_snap_kind kind;            /* the kind of feature that the instance offers */
    bool is_short_edge; /* whether the point on offer is on a triangle's edge under a pixel long */
    uint32_t priority;  /* the instance's, or else the highest that any object may have */
    uint32_t cap_plane; /* whose cap's outline is on offer, or FPKI_NONE */
    fpki_face_cut cut;  /* that the point on offer is on, if its face is not NULL; it needs a cap */
    fpki_draw_style style; /* the instance's */
    double range; /* in pixels, within which the instance, or else any object, can still win */
    fpki_visibility visibility;
    fpki_surface_samples samples;
    fpki_run_cache runs;
} fpki_snap_state;

/* Returns a positive number if features of this priority and kind beat the best at any distance, a
 * negative one if they never do, and 0 if distance decides. */
FPKI_INLINE int fpki_snap_compare(const fpki_snap_state *state, uint32_t priority,
                                  fpk_snap_kind kind) {
    const fpki_snap_candidate *best = &state->best;
    if (!best->hit.found) {
        return 1;
    }
    if (state->is_click && priority != best->point.priority) {
        return priority > best->point.priority ? 1 : -1;
    }
    /* fpk_snap_kind lists a click's better kinds first, and a snap seeks one kind at a time. */
    return (int)best->kind - (int)kind;
}

/* Returns how many pixels from the cursor such features can still win, or -1 if they cannot. */
FPKI_INLINE double fpki_snap_winning_range(const fpki_snap_state *state, uint32_t priority,
                                           fpk_snap_kind kind) {
    const int comparison = fpki_snap_compare(state, priority, kind);
    if (comparison < 0) {
        return -1;
    }
    return comparison > 0 || state->pass == FPKI_PASS_IN_FRONT ? state->radius
                                                               : state->best.distance;
}

/* Returns a point's distance as candidates and the range measure it. A NaN stays one. */
FPKI_INLINE double fpki_snap_distance(const fpki_snap_state *state, fpki_screen_point point) {
    return fpki_max(0, point.distance - state->style.pixel_radius);
}

/* A surface needs no visibility test: whatever hid it would be as near the cursor and would win,
 * unless it was locked or a callback refused it. */
FPKI_INLINE bool fpki_snap_tests_visibility(const fpki_snap_state *state, fpk_snap_kind kind) {
    return (kind != FPK_SNAP_SURFACE || state->tests_surfaces) && !state->context->query->x_ray;
}

/* Records that a surface of the current instance is hidden where it is nearest the cursor. */
FPKI_INLINE void fpki_snap_note_hidden_surface(fpki_snap_state *state) {
    if ((int32_t)state->priority > state->hidden_surface_priority) {
        state->hidden_surface_priority = (int32_t)state->priority;
    }
}

FPKI_INLINE bool fpki_snap_is_locked(const fpki_snap_state *state, uint32_t slot) {
    return fpki_query_blocks_layer(state->context->query,
                                   state->context->scene->objects[slot].layer);
}

/* Returns the candidate for a camera ray's hit, or miss, at that distance from the cursor. */
fpki_snap_candidate fpki_snap_candidate_of_pick(const fpk_scene *scene, const fpk_hit *hit,
                                                double distance);

/* The order is total, so that the winner does not depend on the order of traversal. */
bool fpki_snap_beats_best(const fpki_snap_state *state, const fpki_snap_candidate *candidate);

/* Takes the point on offer from the current instance's space to the world. */
FPKI_INLINE fpki_feature_point fpki_snap_feature_point(const fpki_snap_state *state,
                                                       vec3d position) {
    const fpki_instance *instance = state->instance;
    return (fpki_feature_point){
        fpki_point_to_world(&instance->transform, position), instance->object->priority,
        state->is_short_edge ? instance->slot : FPKI_NONE, state->style.depth_bias};
}

/* Makes a point of the current instance the best, if it wins. Returns false if it is in range, but
 * hidden or refused by the callback, so that a point further along its edge may be worth trying.
 * A point on a cap needs no primitive. */
bool fpki_snap_offer(fpki_snap_state *state, const fpki_primitive *primitive,
                     fpki_screen_point point);

#endif
