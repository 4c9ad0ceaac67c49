/* Puts newly built nodes in a deformable mesh, in place of one subtree. */
#ifndef FPK_MESH_GRAFT_H
#define FPK_MESH_GRAFT_H

#include "mesh/deformation.h"

/* A leaf or a node of the mesh that keeps its contents, but gets a new parent. */
typedef struct fpki_kept_child {
    fpk_box box;
    fpki_node_ref ref;
} fpki_kept_child;

typedef struct fpki_graft {
    uint32_t target;    /* the node whose subtree is replaced; it keeps its index */
    uint32_t kept_size; /* the nodes below it with up to this many primitives are not replaced */
    const fpki_mesh_storage *built;
    /* If not NULL, the new nodes' leaf references are places in this list. Otherwise they refer to
     * the mesh's own leaf array, and have their AABBs. */
    const fpki_kept_child *kept;
    float leaf_wear; /* of the new nodes' leaves; 1 if they are new too */
} fpki_graft;

/* Makes room for the nodes. Returns false if memory ran out, or if the BVH would be too deep. */
bool fpki_graft_reserve(fpk_mesh *mesh, const fpki_graft *graft);
void fpki_graft_apply(fpk_mesh *mesh, const fpki_graft *graft);

#endif
