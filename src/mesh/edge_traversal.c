#include "mesh/edge_traversal.h"

#include "mesh/adjacency.h"
#include "mesh/edge_marks.h"
#include "mesh/edge_pairing.h"

typedef struct edge_traversal {
    const fpk_mesh *mesh;
    fpki_primitive_filter filter;
    fpki_order order;
    fpki_node_test *test;
    fpki_edges_visitor *visit;
    void *query;
    fpki_leaf leaf;
    uint8_t marks[FPKI_MAX_LEAF_PRIMITIVES]; /* of that leaf */
} edge_traversal;

/* Also takes the nodes that are made from a leaf's primitives, which have no flag. */
static uint32_t test_any_node(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                              float keys[FPKI_BVH_WIDTH]) {
    const edge_traversal *traversal = data;
    return traversal->test(traversal->query, node, lanes, limit, keys);
}

static uint32_t test_mesh_node(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                               float keys[FPKI_BVH_WIDTH]) {
    const fpk_mesh *mesh = ((const edge_traversal *)data)->mesh;
    const size_t offset = (size_t)((const char *)node - (const char *)mesh->storage.nodes);
    return mesh->edge_marks == NULL ||
                   fpki_node_has_marks(mesh, (uint32_t)(offset / sizeof(fpki_wide_node)))
               ? test_any_node(data, node, lanes, limit, keys)
               : 0;
}

static float visit_primitive(void *data, const fpki_primitive *primitive, float limit) {
    const edge_traversal *traversal = data;
    size_t place = 0;
    while (fpki_leaf_primitive_id(traversal->leaf, place) != primitive->id) {
        place++;
    }
    return traversal->visit(traversal->query, primitive, traversal->marks[place], limit);
}

static void read_marks(const fpk_mesh *mesh, fpki_leaf leaf, uint8_t *marks) {
    if (mesh->edge_marks != NULL) {
        for (uint32_t i = 0; i < leaf.count; i++) {
            marks[i] = mesh->edge_marks[fpki_leaf_primitive_id(leaf, i)];
        }
    } else if (leaf.corner_count == 3) {
        fpki_mark_leaf_edges(leaf, (float)(0.99 * FPKI_FLAT_ANGLE), marks);
    } else {
        memset(marks, 1, leaf.count);
    }
}

/* In a fan, the AABB of the marked edges is far smaller than the triangles'. */
static bool edges_pass_test(edge_traversal *traversal, uint32_t marked, float limit) {
    const fpki_leaf leaf = traversal->leaf;
    uint32_t vertices = 0;
    for (; marked != 0; marked &= marked - 1) {
        const uint32_t i = fpki_lowest_bit(marked);
        const uint32_t marks = traversal->marks[i];
        const uint32_t corners = marks | marks << 1 | marks >> 2;
        for (uint32_t corner = 0; corner < 3; corner++) {
            vertices |= (corners >> corner & 1) << fpki_leaf_vertex_index(leaf, i, corner);
        }
    }
    if (vertices + 1 == 1U << leaf.vertex_count) {
        return true;
    }
    fpki_aabb bounds = fpki_aabb_empty();
    for (; vertices != 0; vertices &= vertices - 1) {
        const f32x4 vertex = fpki_leaf_load_vertex(leaf, fpki_lowest_bit(vertices));
        bounds = f32x8_max(bounds, fpki_aabb_make(vertex, vertex));
    }
    fpki_bvh_node node = {.children = {0}};
    fpki_set_child_aabb(&node, 0, fpki_aabb_pad(bounds));
    float keys[FPKI_BVH_WIDTH];
    return test_any_node(traversal, &node, 1, limit, keys) != 0;
}

static float visit_leaf(void *data, fpki_leaf leaf, float limit) {
    edge_traversal *traversal = data;
    traversal->leaf = leaf;
    read_marks(traversal->mesh, leaf, traversal->marks);
    uint32_t marked = 0;
    for (uint32_t i = 0; i < leaf.count; i++) {
        marked |= (uint32_t)(traversal->marks[i] != 0) << i;
    }
    if (marked == 0 || (leaf.corner_count == 3 && !edges_pass_test(traversal, marked, limit))) {
        return limit;
    }
    return fpki_leaf_visit_primitives(traversal->mesh, leaf, marked, &traversal->filter,
                                      traversal->order, limit, test_any_node, visit_primitive,
                                      data);
}

float fpki_mesh_traverse_edges(const fpk_mesh *mesh, fpki_primitive_filter filter, fpki_order order,
                               float limit, fpki_node_test *test, fpki_edges_visitor *visit,
                               void *query) {
    edge_traversal traversal = {.mesh = mesh,
                                .filter = filter,
                                .order = order,
                                .test = test,
                                .visit = visit,
                                .query = query};
    return fpki_mesh_traverse(mesh, order, limit, test_mesh_node, visit_leaf, &traversal);
}
