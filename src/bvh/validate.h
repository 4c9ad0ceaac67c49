/* Checks a BVH's invariants, for tests and fuzzers. Every validator in the library returns NULL if
 * they hold, and else a static description of the first that does not. */
#ifndef FPK_BVH_VALIDATE_H
#define FPK_BVH_VALIDATE_H

#include "bvh/node.h"

typedef struct fpki_bvh_validation {
    size_t node_size;      /* in bytes */
    uint32_t array_length; /* in nodes, used or not */
    uint32_t node_count;   /* exactly this many must be reachable */
    uint32_t max_depth;
    bool allows_empty_aabbs; /* of children that hold nothing for queries to find */
    /* Makes the owner's checks on one child that is not empty. A reference to an inner node is
     * known to be in range by then. */
    const char *(*check_child)(void *context, const fpki_bvh_node *node, uint32_t lane);
    void *context;
} fpki_bvh_validation;

/* Checks references, depth and containment. A corrupt BVH cannot make it read out of bounds or
 * loop. */
const char *fpki_bvh_validate(const fpki_bvh *bvh, const fpki_bvh_validation *validation);

#endif
