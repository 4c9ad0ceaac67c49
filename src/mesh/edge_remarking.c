#include "mesh/edge_remarking.h"

#include "geometry/segment.h"
#include "mesh/adjacency.h"
#include "mesh/deformation.h"
#include "mesh/edge_marks.h"
#include "mesh/lookup.h"
#include "mesh/traverse.h"

enum { ALL_EDGES = 7 };

/* One edge of a triangle that moves. */
typedef struct moved_edge {
    fpk_mesh *mesh;
    fpki_primitive triangle;
    fpk_vec3 normal;
    uint32_t corner;
} moved_edge;

/* Returns false for a hole or a sliver. */
static bool read_triangle(moved_edge *moved, uint32_t id) {
    const fpk_mesh *mesh = moved->mesh;
    const fpki_leaf leaf =
        fpki_triangle_leaf(mesh, fpki_location_ref(mesh, mesh->deformation->locations[id]));
    for (uint32_t i = 0; i < leaf.count; i++) {
        if (fpki_leaf_primitive_id(leaf, i) == id) {
            fpki_leaf_get_primitive(leaf, i, &moved->triangle);
            return fpki_crease_normal(&moved->triangle, &moved->normal);
        }
    }
    return false;
}

/* Returns the bit of the other triangle's edge that is a smooth twin, or 0. */
static uint32_t smooth_twin_bit(const moved_edge *moved, const fpki_primitive *other) {
    const fpki_segment edge = fpki_primitive_edge(&moved->triangle, moved->corner);
    const uint32_t corner = fpki_find_corner_of_edge(other, edge.b, edge.a);
    fpk_vec3 normal;
    return corner < 3 && fpki_crease_normal(other, &normal) &&
                   fpki_normals_are_smooth(moved->mesh->crease_chord, moved->normal, normal)
               ? 1U << corner
               : 0;
}

/* Any triangle with the edge may depend on another, in either direction, so all are marked. */
static bool mark_if_on_edge(const fpki_primitive *other, void *context) {
    const moved_edge *moved = context;
    const fpki_segment edge = fpki_primitive_edge(&moved->triangle, moved->corner);
    const uint32_t bits = (1U << fpki_find_corner_of_edge(other, edge.a, edge.b) |
                           1U << fpki_find_corner_of_edge(other, edge.b, edge.a)) &
                          ALL_EDGES;
    if (bits != 0) {
        fpki_set_edge_marks(moved->mesh, other->id, moved->mesh->edge_marks[other->id] | bits);
    }
    return false;
}

static bool unmark_if_smooth_twin(const fpki_primitive *other, void *context) {
    const moved_edge *moved = context;
    const uint32_t bit = smooth_twin_bit(moved, other);
    if (bit != 0) {
        const uint8_t *marks = moved->mesh->edge_marks;
        const uint32_t id = moved->triangle.id;
        fpki_set_edge_marks(moved->mesh, other->id, marks[other->id] & ~bit);
        fpki_set_edge_marks(moved->mesh, id, marks[id] & ~(1U << moved->corner));
    }
    return bit != 0;
}

static void visit_neighbours(moved_edge *moved, uint32_t edges, fpki_primitive_predicate *visit) {
    for (; edges != 0; edges &= edges - 1) {
        moved->corner = fpki_lowest_bit(edges);
        const fpki_segment edge = fpki_primitive_edge(&moved->triangle, moved->corner);
        (void)fpki_mesh_any_around_edge(moved->mesh, edge.a, edge.b, visit, moved);
    }
}

/* An edge with a mark is no other's reason to have none, so it needs no search. */
static void mark_triangle(fpk_mesh *mesh, uint32_t id) {
    moved_edge moved = {.mesh = mesh};
    if (mesh->edge_marks[id] != ALL_EDGES && read_triangle(&moved, id)) {
        visit_neighbours(&moved, mesh->edge_marks[id] ^ ALL_EDGES, mark_if_on_edge);
    }
    fpki_set_edge_marks(mesh, id, ALL_EDGES);
}

static void pair_triangle(fpk_mesh *mesh, uint32_t id) {
    moved_edge moved = {.mesh = mesh};
    if (mesh->edge_marks[id] != 0 && read_triangle(&moved, id)) {
        visit_neighbours(&moved, mesh->edge_marks[id], unmark_if_smooth_twin);
    } else {
        fpki_set_edge_marks(mesh, id, 0);
    }
}

static void for_each_user(fpk_mesh *mesh, const uint32_t *numbers, size_t count,
                          void (*visit)(fpk_mesh *mesh, uint32_t id)) {
    const fpki_deformation *data = mesh->deformation;
    for (size_t n = 0; n < count; n++) {
        if (data->users == NULL) {
            visit(mesh, numbers[n] / 3);
            continue;
        }
        for (uint32_t i = data->first_users[numbers[n]]; i < data->first_users[numbers[n] + 1];
             i++) {
            visit(mesh, data->users[i]);
        }
    }
}

void fpki_mark_edges_around(fpk_mesh *mesh, const uint32_t *numbers, size_t count) {
    for_each_user(mesh, numbers, count, mark_triangle);
}

void fpki_pair_edges_around(fpk_mesh *mesh, const uint32_t *numbers, size_t count) {
    for_each_user(mesh, numbers, count, pair_triangle);
}
