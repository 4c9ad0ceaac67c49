/* An operand that is compared with all the objects of a scene, and its test of the scene's nodes.
 */
#ifndef FPK_SPATIAL_SCENE_OPERAND_H
#define FPK_SPATIAL_SCENE_OPERAND_H

#include "spatial/box_gap.h"

typedef struct fpki_scene_operand {
    const fpk_scene *scene;
    const fpk_query *query;
    const fpki_clip_planes *planes; /* the query's, in world space */
    const fpki_operand *operand;
} fpki_scene_operand;

/* Compares all of one operand with the nodes of a BVH, for the general traversal. */
typedef struct fpki_reach_test {
    fpki_gap_test gaps;
    fpki_projected_box box;
    const fpki_operand *owner; /* of the BVH */
} fpki_reach_test;

FPKI_INLINE void fpki_reach_test_make(const fpki_operand *operand, const fpki_operand *owner,
                                      fpki_reach_test *test) {
    fpki_gap_test_make(operand, owner, &test->gaps);
    fpki_project_box(&test->gaps, 0, &operand->box, &test->box);
    test->owner = owner;
}

/* `query` must start with an fpki_reach_test, and the limit come from fpki_gap_limit. */
FPKI_INLINE uint32_t fpki_test_reach(void *query, const fpki_bvh_node *node, uint32_t lanes,
                                     float limit, float keys[FPKI_BVH_WIDTH]) {
    const fpki_reach_test *test = query;
    return fpki_lanes_within(&test->gaps, &test->box, node,
                             fpki_operand_kept_lanes(test->owner, node, lanes), limit, keys);
}

#endif
