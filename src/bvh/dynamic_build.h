/* Builds the subtrees of empty clusters, on the BVH's jobs. */
#ifndef FPK_BVH_DYNAMIC_BUILD_H
#define FPK_BVH_DYNAMIC_BUILD_H

#include "bvh/dynamic_data.h"
#include "bvh/dynamic_plan.h"

typedef struct fpki_cluster_build {
    fpki_plan plan; /* the caller sets `prims` and `count` */
    uint32_t cluster;
    uint32_t first_node; /* of a chain of nodes that the subtree takes, after its root */
    bool has_new_root;
} fpki_cluster_build;

/* Builds one or more clusters, which must be empty and not the top cluster. Returns
 * false if memory ran out; then only the order of each build's primitives has changed. */
bool fpki_build_clusters(fpki_dynamic_bvh *bvh, fpki_cluster_build *builds, uint32_t count);

/* Replaces the top cluster by a finished plan, whose nodes must have been reserved. Its IDs are the
 * node indices of cluster roots, or FPKI_NONE for a lane that is to stay empty. A refit must
 * follow. */
void fpki_write_top(fpki_dynamic_bvh *bvh, const fpki_plan *plan);

#endif
