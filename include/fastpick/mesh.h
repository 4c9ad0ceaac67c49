/* Meshes: triangles, lines or points under a BVH of their own. */
#ifndef FASTPICK_MESH_H
#define FASTPICK_MESH_H

#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fpk_mesh fpk_mesh;

typedef enum fpk_index_type { FPK_INDEX_U32 = 0, FPK_INDEX_U16 } fpk_index_type;
typedef enum fpk_topology { FPK_TRIANGLES = 0, FPK_LINES, FPK_POINTS } fpk_topology;

/* An empty mesh is valid. A triangle with no area or a non-finite vertex is never hit. Lines and
 * points have no width: the screen-space queries find them, plain rays do not. */
typedef struct fpk_mesh_desc {
    const void *positions;  /* three floats a vertex, at any alignment */
    size_t position_stride; /* bytes, at least 12; default 12 */
    size_t vertex_count;
    const void *indices; /* NULL: the vertices in order, and index_count is 0 */
    size_t index_count;  /* whole primitives: a multiple of 3 for triangles, of 2 for lines */
    fpk_index_type index_type;
    fpk_topology topology;
    /* Allows fpk_mesh_update, for about 26 more bytes a triangle, or 37 with no indices. */
    bool deformable;
    fpk_allocator allocator;
    fpk_jobs jobs; /* spreads the build, and later updates */
    /* Radians. Above 0, a mesh finds and keeps its feature edges: lines, borders, and folds sharper
     * than this. Snaps then see only those and their ends, and a straight run of them is one edge
     * with one midpoint. They are found by position, and follow a deforming mesh. At pi no fold
     * counts, and an angle that is not from 0 to pi is FPK_ERROR_INVALID_ARGUMENT. */
    float crease_angle;
    /* Fronts are wound the other way. Normals, front_face and culling follow; u and v keep their
     * corners. */
    bool clockwise;
    /* Keeps the vertex numbers, which selecting vertices and edges needs. A deformable mesh, and
     * one without indices, has them anyway. */
    bool selectable;
    uint8_t reserved_1[2];
    uint64_t reserved[3];
} fpk_mesh_desc;

/* On failure *mesh is NULL. */
FPK_API fpk_status fpk_mesh_create(const fpk_mesh_desc *desc, fpk_mesh **mesh);

/* The mesh lives on while a scene uses it. NULL is ignored. */
FPK_API void fpk_mesh_release(fpk_mesh *mesh);

/* New positions for the same vertices of a deformable mesh; a stride of 0 is 12. It refits the
 * BVH, and rebuilds a share of what has degraded, memory permitting. A vertex that is not finite
 * hides its primitives until it is finite again. Each scene that uses the mesh must be idle during
 * the call, and be committed after it. Different meshes may be updated at the same time. */
FPK_API fpk_status fpk_mesh_update(fpk_mesh *mesh, const void *positions, size_t position_stride);

/* Moves `count` vertices of a deformable mesh; positions[i] is for vertices[i], and the last of a
 * repeated vertex wins. Over many calls, it costs in proportion to what moved; past about an eighth
 * of the vertices, fpk_mesh_update is faster. A number past the mesh's vertices is
 * FPK_ERROR_INDEX_OUT_OF_RANGE. Otherwise it is fpk_mesh_update. */
FPK_API fpk_status fpk_mesh_update_vertices(fpk_mesh *mesh, const uint32_t *vertices, size_t count,
                                            const void *positions, size_t position_stride);

/* The hit with the smallest t, then the smallest primitive. A miss is FPK_OK with found == false.
 * A ray that lies in a triangle's plane does not hit it. */
FPK_API fpk_status fpk_mesh_pick(const fpk_mesh *mesh, const fpk_ray *ray, const fpk_query *query,
                                 fpk_hit *hit);

/* The same answers as fpk_mesh_pick on each ray, faster. Rays may come in any order. */
FPK_API fpk_status fpk_mesh_pick_batch(const fpk_mesh *mesh, const fpk_ray *rays, size_t count,
                                       const fpk_query *query, fpk_hit *hits);

/* Every surface along the ray, in order of t, then primitive. Passing through a shared edge or
 * vertex is one crossing, and grazing one is none or two, so a closed mesh has as many exits as
 * entries. *count is how many there are; the first `capacity` are kept. With a capacity of 0,
 * `hits` may be NULL. */
FPK_API fpk_status fpk_mesh_pick_crossings(const fpk_mesh *mesh, const fpk_ray *ray,
                                           const fpk_query *query, fpk_hit *hits, size_t capacity,
                                           size_t *count);

/* Whether fpk_mesh_pick would find a hit. It stops at the first. */
FPK_API fpk_status fpk_mesh_occluded(const fpk_mesh *mesh, const fpk_ray *ray,
                                     const fpk_query *query, bool *occluded);

#ifdef __cplusplus
}
#endif
#endif
