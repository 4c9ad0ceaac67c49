/* Finds the objects in a frustum, or in any convex volume of planes. Subtrees wholly inside are
 * accepted by their AABBs, and the objects on the boundary go to a test of their geometry. */
#ifndef FPK_SPATIAL_FRUSTUM_QUERY_H
#define FPK_SPATIAL_FRUSTUM_QUERY_H

#include "spatial/clip_planes.h"
#include "spatial/object_bitset.h"

typedef struct fpki_frustum_query {
    const fpk_query *filter;
    fpki_bvh_kind kind;
    const fpki_clip_planes *clip;
    /* If not NULL, narrows the planes' classification to a smaller volume, such as a lasso's. */
    fpki_classification (*refine)(void *context, const fpki_bvh_node *node,
                                  fpki_classification classes);
    /* Sets the `selected` bit of each candidate that belongs. It runs on any worker, and each call
     * has whole words of the bitsets to itself. */
    void (*test_candidates)(void *context, fpki_slot_reader *candidates);
    void *context;
    bool accepts_inside; /* an object whose AABB is inside the volume needs no further test */
} fpki_frustum_query;

/* Adds the objects of one BVH of the bitsets' scene to bitsets->selected. */
void fpki_frustum_query_run(const fpki_frustum_query *query, fpki_object_bitsets *bitsets);

#endif
