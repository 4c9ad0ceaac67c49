#include "mesh/bounds.h"

#include "mesh/traverse.h"

typedef struct aabb_query {
    fpki_aabb found;
    fpki_aabb threshold; /* a child that can hold an extreme corner reaches this on some side */
} aabb_query;

/* Padding can round neighbouring floats to one value, so comparing a child with the padded result
 * could miss a corner one ulp further out. The threshold is the padding of that next float. */
static fpki_aabb threshold_beyond(fpki_aabb found) {
    float sides[8];
    f32x8_store(sides, found);
    for (size_t i = 0; i < 8; i++) {
        sides[i] = nextafterf(sides[i], INFINITY);
    }
    return fpki_aabb_pad(f32x8_load(sides));
}

static uint32_t test_outside_aabb(void *data, const fpki_bvh_node *node, uint32_t lanes,
                                  float limit, float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const aabb_query *query = data;
    float threshold[8];
    f32x8_store(threshold, query->threshold);
    uint32_t outside = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        outside |= f32x8_le(f32x8_load(node->planes[axis][0]), f32x8_splat(-threshold[axis])) |
                   f32x8_le(f32x8_splat(threshold[4 + axis]), f32x8_load(node->planes[axis][1]));
    }
    return lanes & outside;
}

static float extend_aabb(void *data, fpki_leaf leaf, float limit) {
    aabb_query *query = data;
    const fpki_aabb before = query->found;
    for (size_t lane = 0; lane < leaf.count; lane++) {
        query->found = f32x8_max(query->found, fpki_leaf_primitive_aabb(leaf, lane));
    }
    if (!fpki_aabb_contains(before, query->found)) {
        query->threshold = f32x8_max(query->threshold, threshold_beyond(query->found));
    }
    return limit;
}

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
    for (size_t corner = 0; corner < leaf.corner_count; corner++) {
        for (size_t lane = 0; lane < leaf.count; lane++) {
            const vec3d offset =
                vec3d_sub(vec3d_from(fpki_leaf_corner(leaf, lane, corner)), query->center);
            radius_squared = fpki_max(radius_squared, vec3d_dot(offset, offset));
        }
    }
    query->radius_squared = radius_squared;
    return limit;
}

void fpki_mesh_compute_bounds(fpk_mesh *mesh) {
    const fpki_bvh *bvh = &mesh->storage.bvh;
    if (bvh->root == FPKI_EMPTY_REF) {
        mesh->bounds = bvh->bounds;
        mesh->local_bounds = (fpki_box_sphere){.radius = 0};
        return;
    }
    /* Only the children that touch the root's padded AABB can hold an extreme corner. */
    aabb_query aabb = {fpki_aabb_empty(), fpki_aabb_from_box(&bvh->bounds)};
    (void)fpki_mesh_traverse(mesh, FPKI_UNORDERED, INFINITY, test_outside_aabb, extend_aabb, &aabb);
    mesh->bounds = fpki_aabb_to_box(aabb.found);
    mesh->local_bounds = fpki_box_sphere_of_box(bvh->bounds);
    /* A tight sphere would cost a deformable mesh more at each update than it saves in queries. */
    if (!mesh->deformable) {
        sphere_query sphere = {vec3d_from(mesh->local_bounds.center), 0};
        (void)fpki_mesh_traverse(mesh, FPKI_UNORDERED, INFINITY, test_outside_sphere, extend_sphere,
                                 &sphere);
        mesh->local_bounds.radius = (float)sqrt(sphere.radius_squared);
    }
}
