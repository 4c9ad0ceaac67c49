/* What a triangle mesh with a crease angle keeps: a mark on each edge that may be a feature edge,
 * and a flag on each node that has a mark below it.
 *
 * An edge has no mark if its triangle is a sliver, or has a smooth twin: a triangle with the same
 * edge in the other direction, whose normal is within the crease angle. Marks only cull, and
 * feature_edges.h decides. So an edge may keep its mark in spite of a twin, and no answer changes.
 */
#ifndef FPK_MESH_EDGE_MARKS_H
#define FPK_MESH_EDGE_MARKS_H

#include "geometry/primitive.h"
#include "mesh/mesh.h"

/* A triangle is a sliver if it is thinner than this fraction of its largest coordinate. Its normal
 * is then mostly rounding, so it has no feature edges, and is no triangle's neighbour. */
#define FPKI_SLIVER_HEIGHT 0x1p-21

/* Finds a triangle's unit normal, and returns false for a sliver. */
FPKI_INLINE bool fpki_crease_normal(const fpki_primitive *triangle, fpk_vec3 *normal) {
    const vec3d *corners = triangle->corners;
    double longest_squared = 0;
    double max_abs_coord = 0;
    for (size_t i = 0; i < 3; i++) {
        const vec3d edge = vec3d_sub(corners[(i + 1) % 3], corners[i]);
        longest_squared = fpki_max(longest_squared, vec3d_dot(edge, edge));
        max_abs_coord = fpki_max(max_abs_coord, vec3d_max_norm(corners[i]));
    }
    const vec3d cross = fpki_primitive_normal(triangle);
    const double height = FPKI_SLIVER_HEIGHT * max_abs_coord;
    if (!(vec3d_dot(cross, cross) > height * height * longest_squared)) {
        return false;
    }
    *normal = vec3d_round(vec3d_normalize(cross));
    return true;
}

FPKI_INLINE bool fpki_normals_are_smooth(float chord, fpk_vec3 a, fpk_vec3 b) {
    const fpk_vec3 gap = {a.x - b.x, a.y - b.y, a.z - b.z};
    return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z <= chord * chord;
}

/* Returns the distance between two unit vectors at an angle from 0 to pi. It is 0 only for 0. */
float fpki_crease_chord(float angle);

/* The size of mesh->edge_marks. It has a byte for each triangle, by ID, with a bit for the edge
 * that starts at each corner. The nodes' flags follow, except in a deformable mesh, whose states
 * hold them. */
size_t fpki_edge_marks_bytes(const fpk_mesh *mesh);

bool fpki_node_has_marks(const fpk_mesh *mesh, uint32_t index);

/* Sets the flags of a subtree from the marks, and returns that of its root. */
bool fpki_flag_marked_nodes(fpk_mesh *mesh, uint32_t index);

/* Changes the marks of one triangle of a deformable mesh, and the flags above it. */
void fpki_set_edge_marks(fpk_mesh *mesh, uint32_t id, uint32_t marks);

#endif
