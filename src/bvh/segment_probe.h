/* A node test for the AABBs that come near a segment. */
#ifndef FPK_BVH_SEGMENT_PROBE_H
#define FPK_BVH_SEGMENT_PROBE_H

#include "bvh/node.h"
#include "geometry/segment.h"

typedef struct fpki_segment_probe {
    float min[3], max[3]; /* the AABB of all that is within the tolerance */
    double origin[3], reciprocals[3];
    double tolerance;
} fpki_segment_probe;

/* The segment may be a point. */
fpki_segment_probe fpki_segment_probe_make(fpki_segment segment, double tolerance);

/* An fpki_node_test whose query starts with a probe. It passes the AABBs that are within the
 * tolerance on each axis. A key is a lower bound on the fraction of the segment where that begins.
 */
uint32_t fpki_segment_probe_test(void *query, const fpki_bvh_node *node, uint32_t lanes,
                                 float limit, float keys[FPKI_BVH_WIDTH]);

#endif
