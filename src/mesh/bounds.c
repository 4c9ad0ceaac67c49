#include "mesh/bounds.h"

#include "mesh/traverse.h"

typedef struct sphere_query {
    vec3d center;
    double radius_squared;
} sphere_query;

static double farthest_distance_squared(fpk_box box, vec3d center) {
    const vec3d below = vec3d_sub(center, vec3d_from(box.min));
    const vec3d above = vec3d_sub(vec3d_from(box.max), center);
    const vec3d offset = {fpki_max(below.x, above.x), fpki_max(below.y, above.y),
                          fpki_max(below.z, above.z)};
    return vec3d_dot(offset, offset);
}

static uint32_t test_outside_sphere(void *data, const fpki_bvh_node *node, uint32_t lanes,
                                    float limit, float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const sphere_query *query = data;
    uint32_t outside = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const double farthest =
            farthest_distance_squared(fpki_child_box(node, lane), query->center);
        outside |= (uint32_t)(farthest > query->radius_squared) << lane;
    }
    return outside;
}

static float extend_sphere(void *data, fpki_leaf leaf, float limit) {
    sphere_query *query = data;
    double radius_squared = query->radius_squared;
    for (size_t i = 0; i < leaf.vertex_count; i++) {
        const vec3d offset = vec3d_sub(vec3d_from(fpki_leaf_vertex(leaf, i)), query->center);
        radius_squared = fpki_max(radius_squared, vec3d_dot(offset, offset));
    }
    query->radius_squared = radius_squared;
    return limit;
}

void fpki_mesh_compute_bounds(fpk_mesh *mesh) {
    const fpki_bvh *bvh = &mesh->storage.bvh;
    if (bvh->root == FPKI_EMPTY_REF) {
        mesh->local_bounds = (fpki_box_sphere){.radius = 0};
        return;
    }
    mesh->local_bounds = fpki_box_sphere_of_box(bvh->bounds);
    /* A tight sphere would cost a deformable mesh more at each update than it saves in queries. */
    if (!mesh->deformable) {
        sphere_query sphere = {vec3d_from(mesh->local_bounds.center), 0};
        (void)fpki_mesh_traverse(mesh, FPKI_UNORDERED, INFINITY, test_outside_sphere, extend_sphere,
                                 &sphere);
        mesh->local_bounds.radius = (float)sqrt(sphere.radius_squared);
    }
}
