/* Builds the subtrees of empty clusters, on the BVH's jobs. */
#ifndef FPK_BVH_DYNAMIC_BUILD_H
#define FPK_BVH_DYNAMIC_BUILD_H

#include "bvh/dynamic_data.h"
#include "bvh/dynamic_plan.h"

typedef struct fpki_cluster_build {
    /* The caller sets `prims` and `count`. The top cluster's IDs are cluster roots' indices. */
    fpki_plan plan;
    uint32_t cluster;
    uint32_t first_node; /* of a chain of nodes that the subtree takes, after its root */
    bool has_new_root;
} fpki_cluster_build;

/* Builds one or more clusters, which must be empty unless the top cluster is built alone. Returns
 * false if memory ran out; then only the order of each build's primitives has changed. */
bool fpki_build_clusters(fpki_dynamic_bvh *bvh, fpki_cluster_build *builds, uint32_t count);

#endif
