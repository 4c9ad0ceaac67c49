/* An element with a vertex that is certainly inside the probe is touched. So only those at the
 * probe's surface go to GJK. */
#include "spatial/touched_elements.h"

#include "core/memory.h"
#include "spatial/leaf_hull.h"
#include "spatial/pair_traversal.h"
#include "spatial/scene_operand.h"

enum { PREFETCH_DISTANCE = 4, FIRST_LEAF_CAPACITY = 256 };

typedef struct element_tests {
    fpki_reach_test reach; /* set only if there is a probe */
    const fpki_element_overlap *overlap;
    float limit;
} element_tests;

static void start_tests(const fpki_element_overlap *overlap, element_tests *tests) {
    tests->overlap = overlap;
    tests->limit = INFINITY;
    if (overlap->probe != NULL) {
        fpki_reach_test_make(overlap->probe, &overlap->object, &tests->reach);
        tests->limit = fpki_gap_limit(&tests->reach.gaps, 0);
    }
}

static uint32_t test_node(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    element_tests *tests = data;
    return tests->overlap->probe != NULL
               ? fpki_test_reach(&tests->reach, node, lanes, limit, keys)
               : fpki_operand_kept_lanes(&tests->overlap->object, node, lanes);
}

bool fpki_list_leaves_in_reach(fpki_element_overlap *overlap) {
    element_tests tests;
    start_tests(overlap, &tests);
    const fpk_mesh *mesh = overlap->elements.mesh;
    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, &mesh->storage.bvh, mesh, 0);
    fpki_node_ref ref = 0;
    while (fpki_bvh_next_leaf(&it, FPKI_UNORDERED, tests.limit, test_node, &tests,
                              fpki_prefetch_mesh_leaf, &ref)) {
        if (overlap->leaf_count == overlap->leaf_capacity) {
            fpki_touched_leaf *leaves = fpki_grow(
                overlap->allocator, overlap->leaves, &overlap->leaf_capacity, overlap->leaf_count,
                (size_t)overlap->leaf_count + FIRST_LEAF_CAPACITY, sizeof *leaves);
            if (leaves == NULL) {
                return false;
            }
            overlap->leaves = leaves;
        }
        overlap->leaves[overlap->leaf_count++] = (fpki_touched_leaf){0, ref};
    }
    return true;
}

/* Returns those of the vertices that are certainly inside the probe, and that the planes keep. */
static uint32_t inside_vertices(const fpki_element_overlap *overlap, fpki_leaf leaf,
                                uint32_t vertices) {
    uint32_t inside = overlap->probe == NULL ? vertices : 0;
    for (uint32_t first = 0; overlap->probe != NULL && first < leaf.vertex_count;
         first += FPKI_LANES) {
        const vec3x8 points = fpki_leaf_vertices(leaf, first);
        inside |= fpki_interior_lanes(&overlap->interior, points) << first & vertices;
    }
    const fpki_clip_planes *clip = overlap->object.clip;
    for (uint32_t rest = clip != NULL ? inside : 0; rest != 0; rest &= rest - 1) {
        const uint32_t vertex = fpki_lowest_bit(rest);
        inside ^= (uint32_t)!fpki_clip_planes_keep(clip, vec3d_from(fpki_leaf_vertex(leaf, vertex)))
                  << vertex;
    }
    return inside;
}

/* Returns a bit for each of the leaf's vertices that the element has. */
FPKI_INLINE uint32_t vertices_of_element(const fpki_mesh_elements *elements, fpki_leaf leaf,
                                         uint32_t slot) {
    if (elements->kind == FPK_ELEMENT_PRIMITIVE) {
        return fpki_leaf_primitive_vertices(leaf, slot);
    }
    if (fpki_slots_are_leaf_vertices(elements)) {
        return 1U << slot;
    }
    const uint32_t lane = slot % FPKI_MAX_LEAF_PRIMITIVES;
    const uint32_t corner = slot / FPKI_MAX_LEAF_PRIMITIVES;
    const uint32_t last =
        elements->kind == FPK_ELEMENT_EDGE ? fpki_next_corner(corner, leaf.corner_count) : corner;
    return 1U << fpki_leaf_vertex_index(leaf, lane, corner) |
           1U << fpki_leaf_vertex_index(leaf, lane, last);
}

static bool probe_touches(const fpki_operand *probe, const fpki_convex_set *set) {
    if (probe->mesh == NULL) {
        fpki_separation separation;
        return fpki_gjk_distance(probe->set, set, 0, &separation);
    }
    fpki_operand operand;
    fpki_operand_of_set(set, &operand);
    return fpki_operands_touch(probe, &operand);
}

static bool is_touched(const fpki_element_overlap *overlap, fpki_leaf leaf, uint32_t slot) {
    fpki_primitive element;
    fpki_convex_set set;
    fpki_element_get(&overlap->elements, leaf, slot, &element);
    return fpki_operand_cut(&overlap->object, &element, &set) &&
           (overlap->probe == NULL || probe_touches(overlap->probe, &set));
}

/* A mesh may fill little of its box. The hull is grown by the gap that may count as contact. */
static FPKI_NOINLINE bool misses_hull(const element_tests *tests, fpki_leaf leaf) {
    fpki_convex_set hull;
    fpki_leaf_hull(leaf, &tests->overlap->object.transform, &hull);
    hull.radius = FPKI_CONTACT_GAP * tests->reach.gaps.magnitude;
    return !probe_touches(tests->overlap->probe, &hull);
}

static uint32_t primitives_in_reach(element_tests *tests, fpki_leaf leaf) {
    uint32_t lanes = 0;
    for (uint32_t first = 0; first < leaf.count; first += FPKI_BVH_WIDTH) {
        fpki_bvh_node node;
        float keys[FPKI_BVH_WIDTH];
        const uint32_t used = fpki_leaf_to_node(tests->overlap->elements.mesh, leaf, first,
                                                &(fpki_primitive_filter){0}, &node);
        lanes |= test_node(tests, &node, used, tests->limit, keys) << first;
    }
    return lanes;
}

static uint64_t touched_slots(element_tests *tests, fpki_leaf leaf) {
    const fpki_element_overlap *overlap = tests->overlap;
    const fpki_mesh_elements *elements = &overlap->elements;
    const uint32_t vertices = fpki_leaf_live_vertices(leaf);
    const uint32_t inside = inside_vertices(overlap, leaf, vertices);
    if (inside == vertices) {
        return fpki_elements_of_primitives(elements, leaf, fpki_leaf_lanes(leaf));
    }
    const uint32_t lanes = primitives_in_reach(tests, leaf);
    if (lanes == 0 || (inside == 0 && overlap->probe != NULL && misses_hull(tests, leaf))) {
        return 0;
    }
    uint64_t touched = 0;
    for (uint64_t rest = fpki_elements_of_primitives(elements, leaf, lanes); rest != 0;
         rest &= rest - 1) {
        const uint32_t slot = fpki_lowest_bit(rest);
        if ((vertices_of_element(elements, leaf, slot) & inside) != 0 ||
            is_touched(overlap, leaf, slot)) {
            touched |= (uint64_t)1 << slot;
        }
    }
    return touched;
}

void fpki_mark_touched_elements(void *overlap, uint32_t begin, uint32_t end) {
    element_tests tests;
    start_tests(overlap, &tests);
    const fpk_mesh *mesh = tests.overlap->elements.mesh;
    fpki_touched_leaf *leaves = tests.overlap->leaves;
    for (uint32_t i = begin; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) {
            fpki_leaf_prefetch_all(mesh, leaves[i + PREFETCH_DISTANCE].ref);
        }
        leaves[i].slots = touched_slots(&tests, fpki_mesh_leaf(mesh, leaves[i].ref));
    }
}
