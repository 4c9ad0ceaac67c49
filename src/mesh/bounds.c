#include "mesh/bounds.h"

#include "mesh/deformation.h"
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
    float padded;
} face_query;

static uint32_t lanes_on_face(const fpki_wide_node *node, face_query face) {
    const f32x8 plane = f32x8_splat(face.side == 0 ? -face.padded : face.padded);
    return f32x8_eq(f32x8_load(node->halves[0].planes[face.axis][face.side]), plane) |
           f32x8_eq(f32x8_load(node->halves[1].planes[face.axis][face.side]), plane)
               << FPKI_BVH_WIDTH;
}

static float largest_in_leaf(fpki_leaf leaf, face_query face) {
    const bool has_holes = fpki_leaf_stored_count(leaf) != leaf.count;
    uint32_t vertices = has_holes ? 0 : (1U << leaf.vertex_count) - 1;
    for (size_t i = 0; has_holes && i < leaf.count; i++) {
        vertices |= fpki_leaf_primitive_vertices(leaf, i);
    }
    float largest = -INFINITY;
    for (; vertices != 0; vertices &= vertices - 1) {
        const fpk_vec3 vertex = fpki_leaf_vertex(leaf, fpki_lowest_bit(vertices));
        const float stored = (const float[]){vertex.x, vertex.y, vertex.z}[face.axis];
        const float coordinate = face.side == 0 ? -stored : stored;
        largest = coordinate > largest ? coordinate : largest;
    }
    return largest;
}

/* Returns whether a larger coordinate has the same padded face, as a few near each power of 2 do.
 */
static bool may_be_exceeded(float largest, face_query face) {
    const fpki_aabb next = fpki_aabb_pad(f32x8_splat(nextafterf(largest, INFINITY)));
    return largest != 0 && f32x4_x(f32x8_low(next)) <= face.padded;
}

/* The search nearly always ends at the first leaf. Where it cannot, a deformable mesh remembers
 * each node's result, so that the next update searches only what it moved. */
static float largest_below(fpk_mesh *mesh, uint32_t index, face_query face) {
    fpki_mesh_node_state *state =
        mesh->deformation != NULL ? &mesh->deformation->states[index] : NULL;
    const size_t slot = 2 * face.axis + face.side;
    if (state != NULL && (state->known_faces >> slot & 1) != 0) {
        return state->exact_faces[slot];
    }
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    float largest = -INFINITY;
    for (uint32_t lanes = lanes_on_face(node, face); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const float found = fpki_is_node(ref)
                                ? largest_below(mesh, fpki_lane_node(node, lane), face)
                                : largest_in_leaf(fpki_mesh_leaf(mesh, ref), face);
        if (found > largest) {
            largest = found;
            if (!may_be_exceeded(largest, face)) {
                break;
            }
        }
    }
    if (state != NULL) {
        state->exact_faces[slot] = largest;
        state->known_faces |= (uint8_t)(1U << slot);
    }
    return largest;
}

static fpk_box exact_bounds(fpk_mesh *mesh) {
    float faces[2][4];
    f32x8_store(faces, fpki_aabb_from_box(&mesh->storage.bvh.bounds));
    for (size_t i = 0; i < 6; i++) {
        const face_query face = {i / 2, i % 2, faces[i % 2][i / 2]};
        faces[face.side][face.axis] = largest_below(mesh, 0, face);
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
