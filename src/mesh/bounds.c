/* The size of a mesh. */
#include "math/vec3d.h"
#include "mesh/build.h"

/* It looks only in the boxes that reach past what it has found. */
static fpki_aabb widen_to_corners(const fpk_mesh *mesh, fpki_node_ref ref, fpki_aabb found) {
    if (!fpki_is_node(ref)) {
        const fpki_leaf leaf = fpki_leaf_at(mesh->storage.leaves, mesh->corners, ref);
        for (size_t lane = 0; lane < leaf.count; lane++) {
            found = f32x8_max(found, fpki_leaf_bounds(leaf, mesh->corners, lane));
        }
        return found;
    }
    const fpki_bvh_node *node = fpki_node_at(mesh->storage.nodes, ref);
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH && node->children[lane] != FPKI_EMPTY_REF;
         lane++) {
        if (!fpki_aabb_contains(fpki_aabb_pad(found), fpki_child_aabb(node, lane))) {
            found = widen_to_corners(mesh, node->children[lane], found);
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
static double widen_ball(const fpk_mesh *mesh, fpki_node_ref ref, vec3d center, double found) {
    if (!fpki_is_node(ref)) {
        const fpki_leaf leaf = fpki_leaf_at(mesh->storage.leaves, mesh->corners, ref);
        for (size_t corner = 0; corner < mesh->corners; corner++) {
            for (size_t lane = 0; lane < leaf.count; lane++) {
                const vec3d offset =
                    vec3d_sub(vec3d_from(fpki_leaf_corner(leaf, lane, corner)), center);
                found = fpki_max(found, vec3d_dot(offset, offset));
            }
        }
        return found;
    }
    const fpki_bvh_node *node = fpki_node_at(mesh->storage.nodes, ref);
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH && node->children[lane] != FPKI_EMPTY_REF;
         lane++) {
        if (farthest_squared(fpki_child_box(node, lane), center) > found) {
            found = widen_ball(mesh, node->children[lane], center, found);
        }
    }
    return found;
}

void fpki_mesh_measure(fpk_mesh *mesh) {
    const fpki_bvh *bvh = &mesh->storage.bvh;
    if (bvh->root == FPKI_EMPTY_REF) {
        mesh->bounds = bvh->bounds;
        mesh->local_bounds = (fpki_box_sphere){.radius = 0};
        return;
    }
    mesh->bounds = fpki_aabb_to_box(widen_to_corners(mesh, bvh->root, fpki_aabb_empty()));
    mesh->local_bounds = fpki_box_sphere_of_box(bvh->bounds);
    /* A tight ball would cost a deforming mesh more at each update than it saves. */
    if (!mesh->deformable) {
        mesh->local_bounds.radius =
            (float)sqrt(widen_ball(mesh, bvh->root, vec3d_from(mesh->local_bounds.center), 0));
    }
}
