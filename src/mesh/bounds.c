/* The size of a mesh. */
#include "math/vec3d.h"
#include "mesh/build.h"

/* It looks only in the boxes that reach past what it has found. */
static fpki_bounds widen_to_corners(const fpk_mesh *mesh, fpki_link link, fpki_bounds found) {
    if (!fpki_is_node(link)) {
        const fpki_leaf leaf = fpki_leaf_at(mesh->geometry.leaves, mesh->corners, link);
        for (size_t lane = 0; lane < leaf.count; lane++) {
            found = f32x8_max(found, fpki_leaf_bounds(leaf, mesh->corners, lane));
        }
        return found;
    }
    const fpki_node *node = fpki_node_at(mesh->geometry.nodes, link);
    for (uint32_t lane = 0; lane < FPKI_WIDTH && node->links[lane] != FPKI_NO_LINK; lane++) {
        if (!fpki_bounds_holds(fpki_bounds_pad(found), fpki_lane_bounds(node, lane))) {
            found = widen_to_corners(mesh, node->links[lane], found);
        }
    }
    return found;
}

static double farthest_squared(fpk_box box, vec3d center) {
    const vec3d below = vec3d_sub(center, vec3d_from(box.min));
    const vec3d above = vec3d_sub(vec3d_from(box.max), center);
    const vec3d offset = {fpki_max(below.x, above.x), fpki_max(below.y, above.y),
                          fpki_max(below.z, above.z)};
    return vec3d_dot(offset, offset);
}

/* The squared radius of a ball that holds the subtree, or `found` if that is larger. */
static double widen_ball(const fpk_mesh *mesh, fpki_link link, vec3d center, double found) {
    if (!fpki_is_node(link)) {
        const fpki_leaf leaf = fpki_leaf_at(mesh->geometry.leaves, mesh->corners, link);
        for (size_t corner = 0; corner < mesh->corners; corner++) {
            for (size_t lane = 0; lane < leaf.count; lane++) {
                const vec3d offset =
                    vec3d_sub(vec3d_from(fpki_leaf_corner(leaf, lane, corner)), center);
                found = fpki_max(found, vec3d_dot(offset, offset));
            }
        }
        return found;
    }
    const fpki_node *node = fpki_node_at(mesh->geometry.nodes, link);
    for (uint32_t lane = 0; lane < FPKI_WIDTH && node->links[lane] != FPKI_NO_LINK; lane++) {
        if (farthest_squared(fpki_lane_box(node, lane), center) > found) {
            found = widen_ball(mesh, node->links[lane], center, found);
        }
    }
    return found;
}

void fpki_mesh_measure(fpk_mesh *mesh) {
    const fpki_tree *tree = &mesh->geometry.tree;
    if (tree->root == FPKI_NO_LINK) {
        mesh->bounds = tree->bounds;
        mesh->extent = (fpki_extent){.radius = 0};
        return;
    }
    mesh->bounds = fpki_bounds_box(widen_to_corners(mesh, tree->root, fpki_bounds_empty()));
    mesh->extent = fpki_extent_of_box(tree->bounds);
    /* A tight ball would cost a deforming mesh more at each update than it saves. */
    if (!mesh->deformable) {
        mesh->extent.radius =
            (float)sqrt(widen_ball(mesh, tree->root, vec3d_from(mesh->extent.center), 0));
    }
}
