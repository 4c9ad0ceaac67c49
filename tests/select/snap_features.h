/* The snap oracle's list of all that a scene offers a snap, found by trying every primitive against
 * every other. Its meshes have no slivers, and no transform flattens an object. */
#ifndef SELECT_SNAP_FEATURES_H
#define SELECT_SNAP_FEATURES_H

#include "facets.h"

/* What the oracle is told of a mesh, beside its geometry. */
typedef struct mesh_facts {
    float crease_angle;
    bool is_solid;
} mesh_facts;

typedef struct feature {
    vec3l a, b; /* equal for a point */
    const tracked_object *object;
    fpk_snap_kind kind;
    uint32_t primitive;
    bool on_cap;
    bool certain;      /* else rounding decides whether it counts */
    bool may_be_short; /* the pixels' rule for a triangle's short edges applies */
    bool is_sample;    /* of a round outline */
} feature;

typedef struct feature_list {
    const scenario *test;
    feature *items;
    size_t count, capacity;
} feature_list;

/* `facts` has an entry for each of the scenario's shapes. The caller frees the items. */
feature_list list_features(const scenario *test, const mesh_facts *facts);

/* ---- Its parts. */

void add_feature(feature_list *list, feature added);

/* Adds a copy of `like` that is a point. */
void add_point_feature(feature_list *list, feature like, fpk_snap_kind kind, vec3l point);

real gap_to_segment(vec3l point, vec3l a, vec3l b);

/* Widens the edge to the straight run that it is part of, among the list's edges from `first` on.
 */
feature straight_run_of(const feature_list *list, size_t first, feature edge);

/* Adds all the edges of a mesh or a box, whatever the query. */
void add_edges(feature_list *list, const faceted_object *shape, float crease_angle);

/* `edges` holds the object's own. */
void add_cap_features(feature_list *list, const faceted_object *shape, const feature_list *edges);

/* Adds those of the edges in the list. `shapes` holds the objects that take part. */
void add_intersections(feature_list *list, const faceted_object *shapes, size_t shape_count,
                       const mesh_facts *facts);

bool has_caps(const scenario *test, const tracked_object *object, const mesh_facts *facts);

#endif
