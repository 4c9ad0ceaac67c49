/* What a deformable mesh keeps besides its nodes and leaves, so that an update can find the leaves
 * of a vertex, and the subtrees that have degraded. No query reads it, and all of it follows from
 * the nodes and leaves, except the record of how they were when new. */
#ifndef FPK_MESH_DEFORMATION_H
#define FPK_MESH_DEFORMATION_H

#include "mesh/lanes.h"
#include "mesh/mesh.h"
#include "mesh/source.h"

/* Wear is measured apart for three tiers of AABBs, since each has a repair of its own. */
typedef enum fpki_tier {
    FPKI_LEAF_TIER,
    FPKI_LOWER_TIER, /* nodes of up to FPKI_MAX_LOWER_SIZE primitives */
    FPKI_UPPER_TIER,
    FPKI_TIER_COUNT
} fpki_tier;

enum { FPKI_MAX_LOWER_SIZE = 1024 };

/* The sizes that those of a fresh BVH's AABBs follow from. An AABB's size is its extent sum. */
typedef struct fpki_scale {
    float primitive; /* the mean size of a primitive's AABB, from a sample */
    float width;     /* in a surface, the mean square root of a triangle's area; else 0 */
    float mesh;      /* the size of the bulk of the mesh */
} fpki_scale;

/* The root mean square size of some AABBs when they were built, and the scale at that time. */
typedef struct fpki_baseline {
    float size;
    fpki_scale scale;
} fpki_baseline;

/* A tier as it was when it was last built whole. */
typedef struct fpki_tier_record {
    fpki_baseline baseline;
    float aabb_count;
    uint32_t primitive_count; /* without holes */
} fpki_tier_record;

/* Sums over some AABBs that are not empty. Areas are squared sizes, in units of the mesh's size. */
typedef struct fpki_tier_areas {
    float count, actual, expected;
    float worst_ratio; /* of actual to expected, in any subtree that can be repaired */
} fpki_tier_areas;

typedef struct fpki_node_wear {
    fpki_scale scale;
    fpki_baseline own, leaves;              /* of the node's AABB, and of its leaves' */
    float own_actual, own_expected;         /* areas, which count towards the parent's sums */
    fpki_tier_areas tiers[FPKI_TIER_COUNT]; /* of everything below the node */
} fpki_node_wear;

typedef struct fpki_mesh_node_state {
    uint32_t parent;       /* a location; in a free node, the index of the next free one */
    uint32_t stored_count; /* of primitives in the subtree, holes included */
    uint32_t count;        /* the same without holes */
    uint16_t leaves_count; /* the part of `count` that is in the node's own leaves */
    uint16_t moved_lanes;  /* 0 between updates */
    uint16_t height;       /* in nodes, itself included */
    uint8_t known_faces;   /* a bit for each of exact_faces that is up to date */
    bool has_marks;        /* on any edge in the subtree: see mesh/edge_marks.h */
    uint16_t marked_count; /* of triangles with a mark, in the node's own leaves */
    fpki_node_wear wear;
    float exact_faces[6]; /* of the subtree's AABB with no padding: see mesh/bounds.c */
} fpki_mesh_node_state;

/* A location is a node's index times FPKI_WIDE_BVH_WIDTH, plus a lane. */
typedef struct fpki_deformation {
    fpki_mesh_node_state *states; /* by node; node 0 is the root */
    uint32_t *locations;          /* of each primitive's leaf */
    /* These two are NULL in a mesh with no indices. The primitives that use vertex v are those
     * from users[first_users[v]] up to users[first_users[v + 1]]. */
    uint32_t *first_users, *users;

    uint32_t first_free_node, free_node_count; /* a free node has no children */
    size_t unused_leaf_units;                  /* in the gaps between leaves */
    size_t wanted_leaf_units; /* that rebuilds took from the end, or had no room for, since room was
                                 last made */
    size_t swept_leaf_units;  /* up to where gaps have been closed; a leaf or a gap starts there */
    fpki_mesh_storage
        next_leaves;       /* the longer array that the leaves are about to move to, if any */
    size_t touched_bytes;  /* of that array */
    int32_t repair_budget; /* in primitives to rebuild; negative after a repair that cost more */
    uint32_t turn;         /* counts through the order in which the tiers are repaired */
    uint32_t sort_count;   /* of whole sorts that were tried */
    uint32_t sort_delay; /* the large updates that must pass before a failed sort is tried again */
    float mesh_size;     /* the unit of the areas */
    fpki_tier_record records[FPKI_UPPER_TIER]; /* of the two lower tiers */
} fpki_deformation;

/* Makes mesh->deformation, with no states yet. Returns false if memory ran out. */
bool fpki_deformation_create(fpk_mesh *mesh, const fpki_mesh_source *source);
void fpki_deformation_release(fpk_mesh *mesh);
size_t fpki_deformation_bytes(const fpk_mesh *mesh);

/* Records a node as the parent of its children, and counts what is below it. The children's own
 * states must be up to date. */
void fpki_link_children(fpk_mesh *mesh, uint32_t index);

/* Brings the node's `count`, `height` and `has_marks` up to date with its children's, and forgets
 * its exact faces. */
void fpki_count_children(fpk_mesh *mesh, uint32_t index);

/* The same for `has_marks` alone. Returns whether that changed. */
bool fpki_update_has_marks(fpk_mesh *mesh, uint32_t index);

/* Returns how many triangles have an edge mark in a node's own leaves, in any mesh. */
uint32_t fpki_count_marked_in_leaves(const fpk_mesh *mesh, uint32_t index);

/* Returns the number of primitives in a lane, without holes. */
uint32_t fpki_lane_count(const fpk_mesh *mesh, const fpki_wide_node *node, uint32_t lane);

FPKI_INLINE fpki_node_ref fpki_location_ref(const fpk_mesh *mesh, uint32_t location) {
    return fpki_lane_ref(&mesh->storage.nodes[location / FPKI_WIDE_BVH_WIDTH],
                         location % FPKI_WIDE_BVH_WIDTH);
}

FPKI_INLINE fpki_aabb fpki_location_aabb(const fpk_mesh *mesh, uint32_t location) {
    return fpki_lane_aabb(&mesh->storage.nodes[location / FPKI_WIDE_BVH_WIDTH],
                          location % FPKI_WIDE_BVH_WIDTH);
}

FPKI_INLINE uint32_t fpki_parent_node(const fpk_mesh *mesh, uint32_t index) {
    return mesh->deformation->states[index].parent / FPKI_WIDE_BVH_WIDTH;
}

/* The root's depth is 1. */
FPKI_INLINE uint32_t fpki_node_depth(const fpk_mesh *mesh, uint32_t index) {
    uint32_t depth = 1;
    for (; index != 0; index = fpki_parent_node(mesh, index)) {
        depth++;
    }
    return depth;
}

/* A leaf's height is 0. */
FPKI_INLINE uint32_t fpki_ref_height(const fpk_mesh *mesh, fpki_node_ref ref) {
    return fpki_is_node(ref) ? mesh->deformation->states[ref / FPKI_WIDE_NODE_UNITS].height : 0;
}

FPKI_INLINE uint32_t fpki_mesh_nodes_in_use(const fpk_mesh *mesh) {
    return mesh->storage.node_count -
           (mesh->deformation != NULL ? mesh->deformation->free_node_count : 0);
}

/* Returns whether the mesh is mostly one surface, and so cannot scatter. By Euler's formula that
 * has half as many vertices as triangles, and a mesh of separate boxes has two thirds. */
FPKI_INLINE bool fpki_mesh_is_surface(const fpk_mesh *mesh) {
    return mesh->corner_count == 3 && mesh->vertex_count < mesh->primitive_count * 0.65;
}

#endif
