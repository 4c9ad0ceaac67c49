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

/* One face of the exact AABB. Coordinates are negated for a lower face, so the largest is wanted.
 * Padding keeps their order, so it lies in a leaf whose padded face is the root's. */
typedef struct face_query {
    size_t axis, side;
    float padded, largest;
} face_query;

static uint32_t test_on_face(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                             float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const face_query *query = data;
    return lanes & f32x8_eq(f32x8_load(node->planes[query->axis][query->side]),
                            f32x8_splat(query->side == 0 ? -query->padded : query->padded));
}

/* Stops once no larger coordinate could have the same padded face. That is nearly always at the
 * first leaf, even if all of them lie on the face. */
static float extend_face(void *data, fpki_leaf leaf, float limit) {
    face_query *query = data;
    for (size_t i = 0; i < leaf.count; i++) {
        float faces[2][4];
        f32x8_store(faces, fpki_leaf_primitive_aabb(leaf, i));
        query->largest = fmaxf(query->largest, faces[query->side][query->axis]);
    }
    if (query->largest == 0) {
        return FPKI_STOP;
    }
    const fpki_aabb next = fpki_aabb_pad(f32x8_splat(nextafterf(query->largest, INFINITY)));
    return f32x4_x(f32x8_low(next)) > query->padded ? FPKI_STOP : limit;
}

static fpk_box exact_bounds(const fpk_mesh *mesh) {
    float faces[2][4];
    f32x8_store(faces, fpki_aabb_from_box(&mesh->storage.bvh.bounds));
    for (size_t i = 0; i < 6; i++) {
        face_query query = {i / 2, i % 2, faces[i % 2][i / 2], -INFINITY};
        (void)fpki_mesh_traverse(mesh, FPKI_UNORDERED, INFINITY, test_on_face, extend_face, &query);
        faces[query.side][query.axis] = query.largest;
    }
    /* Rounding again drops the sign of a zero, which depends on the BVH. */
    const fpk_box box = fpki_aabb_to_box(f32x8_load(faces));
    return (fpk_box){vec3d_round(vec3d_from(box.min)), vec3d_round(vec3d_from(box.max))};
}

void fpki_mesh_compute_bounds(fpk_mesh *mesh) {
    fpki_bvh *bvh = &mesh->storage.bvh;
    if (mesh->storage.count == 0) {
        *bvh = fpki_bvh_make(NULL, FPKI_EMPTY_REF);
        mesh->storage.bounds = (fpk_box){{0, 0, 0}, {0, 0, 0}};
        mesh->local_bounds = (fpki_box_sphere){.radius = 0};
        return;
    }
    *bvh = fpki_wide_bvh_make(mesh->storage.nodes);
    mesh->storage.bounds = exact_bounds(mesh);
    mesh->local_bounds = fpki_box_sphere_of_box(bvh->bounds);
    /* A tight sphere would cost a deformable mesh more at each update than it saves in queries. */
    if (!mesh->deformable) {
        sphere_query sphere = {vec3d_from(mesh->local_bounds.center), 0};
        (void)fpki_mesh_traverse(mesh, FPKI_UNORDERED, INFINITY, test_outside_sphere, extend_sphere,
                                 &sphere);
        mesh->local_bounds.radius = (float)sqrt(sphere.radius_squared);
    }
}
