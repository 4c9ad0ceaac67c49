/* Leaves are taken in the BVH's order. Most edges have their twin in the same leaf, and the others
 * wait for it in a cache, by a hash of their ends' positions. At any time those are the edges
 * around the part that is done, so the cache needs about the square root of the mesh's size. An
 * edge with no twin is evicted in time, and keeps its mark. */
#include "mesh/edge_pairing.h"

#include "core/jobs.h"
#include "core/memory.h"
#include "mesh/edge_marks.h"
#include "mesh/lanes.h"

enum {
    WAYS = 4,
    STACK_SET_COUNT = 64,
    SETS_PER_ROOT = 12, /* for each unit of the square root of the triangles */
    /* From this size, each child of the root is a task, whatever the number of workers. */
    MIN_TRIANGLES_FOR_TASKS = 1 << 16
};

typedef struct open_edge {
    fpk_vec3 normal;
    uint32_t place; /* the triangle's ID times 4, plus the corner */
} open_edge;

/* An edge's key is the difference of its ends' hashes, so its twin's is the negative. No key is 0,
 * which is an empty way. The newest edge is first. */
typedef struct cache_set {
    uint64_t keys[WAYS];
    open_edge edges[WAYS];
} cache_set;

typedef struct edge_cache {
    const fpk_mesh *mesh;
    cache_set *sets;
    uint32_t set_count;
} edge_cache;

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32;
}

static uint64_t hash_position(fpk_vec3 position) {
    const float coordinates[3] = {position.x + 0.0F, position.y + 0.0F,
                                  position.z + 0.0F}; /* no -0 */
    uint32_t bits[3];
    memcpy(bits, coordinates, sizeof bits);
    return mix(mix((uint64_t)bits[0] << 32 | bits[1]) + bits[2]);
}

/* Twins that fold keep their marks, and need wait no longer. A triangle that lies on its twin, as
 * in a double-sided sheet, may have a smooth one too, so this returns false for those. */
static bool settle_twins(const fpk_mesh *mesh, open_edge a, open_edge b) {
    if (!fpki_normals_are_smooth(mesh->crease_chord, a.normal, b.normal)) {
        return vec3d_dot(vec3d_from(a.normal), vec3d_from(b.normal)) > -0.999;
    }
    mesh->edge_marks[a.place / 4] &= (uint8_t) ~(1U << a.place % 4);
    mesh->edge_marks[b.place / 4] &= (uint8_t) ~(1U << b.place % 4);
    return true;
}

FPKI_INLINE void pair_or_wait(const edge_cache *cache, uint64_t key, open_edge edge) {
    const uint64_t undirected = key >> 63 != 0 ? 0 - key : key;
    cache_set *set = &cache->sets[(undirected & UINT32_MAX) * cache->set_count >> 32];
    for (size_t way = 0; way < WAYS && set->keys[way] != 0; way++) {
        if (set->keys[way] + key == 0 && settle_twins(cache->mesh, set->edges[way], edge)) {
            for (; way + 1 < WAYS; way++) {
                set->keys[way] = set->keys[way + 1];
                set->edges[way] = set->edges[way + 1];
            }
            set->keys[WAYS - 1] = 0;
            return;
        }
    }
    for (size_t way = WAYS - 1; way > 0; way--) {
        set->keys[way] = set->keys[way - 1];
        set->edges[way] = set->edges[way - 1];
    }
    set->keys[0] = key;
    set->edges[0] = edge;
}

/* The triangles of one leaf that are not slivers. */
typedef struct leaf_faces {
    fpk_vec3 normals[FPKI_MAX_LEAF_PRIMITIVES];
    uint8_t vertices[FPKI_MAX_LEAF_PRIMITIVES][4]; /* the first is repeated */
    uint32_t ids[FPKI_MAX_LEAF_PRIMITIVES];
    uint8_t places[FPKI_MAX_LEAF_PRIMITIVES]; /* in the leaf */
    uint32_t count;
} leaf_faces;

static void read_faces(fpki_leaf leaf, leaf_faces *faces) {
    faces->count = 0;
    for (uint32_t i = 0; i < leaf.count; i++) {
        fpki_primitive triangle;
        uint8_t *vertices = faces->vertices[faces->count];
        for (size_t corner = 0; corner < 3; corner++) {
            vertices[corner] = (uint8_t)fpki_leaf_vertex_index(leaf, i, corner);
            triangle.corners[corner] = vec3d_from(fpki_leaf_vertex(leaf, vertices[corner]));
        }
        vertices[3] = vertices[0];
        faces->ids[faces->count] = fpki_leaf_primitive_id(leaf, i);
        faces->places[faces->count] = (uint8_t)i;
        faces->count += fpki_crease_normal(&triangle, &faces->normals[faces->count]);
    }
}

/* Returns four bits for each face, with one set for each edge that has no smooth twin in the leaf.
 */
static uint64_t pair_within_leaf(float chord, fpki_leaf leaf, const leaf_faces *faces) {
    uint64_t open = faces->count > 0 ? 0x7777777777777777U >> (64 - 4 * faces->count) : 0;
    if (!fpki_leaf_is_indexed(leaf)) {
        return open;
    }
    /* One more than the bit of the edge from one vertex to another, or else 0. */
    uint8_t edges[FPKI_MAX_SHARED_VERTICES][FPKI_MAX_SHARED_VERTICES] = {{0}};
    for (uint32_t face = 0; face < faces->count; face++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint8_t *ends = &faces->vertices[face][corner];
            const uint32_t stored = edges[ends[1]][ends[0]];
            const uint32_t twin = (stored - 1) % 64;
            const uint64_t is_paired =
                (uint64_t)(stored != 0) &
                fpki_normals_are_smooth(chord, faces->normals[face],
                                        faces->normals[stored != 0 ? twin / 4 : face]);
            open &= ~(is_paired << twin | is_paired << (4 * face + corner));
            edges[ends[0]][ends[1]] = (uint8_t)(4 * face + corner + 1);
        }
    }
    return open;
}

void fpki_mark_leaf_edges(fpki_leaf leaf, float chord, uint8_t marks[FPKI_MAX_LEAF_PRIMITIVES]) {
    leaf_faces faces;
    read_faces(leaf, &faces);
    const uint64_t open = pair_within_leaf(chord, leaf, &faces);
    memset(marks, 7, leaf.count);
    for (uint32_t face = 0; face < faces.count; face++) {
        marks[faces.places[face]] = open >> 4 * face & 7;
    }
}

static void mark_leaf(const edge_cache *cache, fpki_leaf leaf) {
    leaf_faces faces;
    read_faces(leaf, &faces);
    const uint64_t open = pair_within_leaf(cache->mesh->crease_chord, leaf, &faces);
    uint64_t hashes[FPKI_MAX_LEAF_VERTICES];
    for (uint32_t i = 0; i < leaf.vertex_count; i++) {
        hashes[i] = hash_position(fpki_leaf_vertex(leaf, i));
    }
    for (uint32_t face = 0; face < faces.count; face++) {
        cache->mesh->edge_marks[faces.ids[face]] = open >> 4 * face & 7;
    }
    for (uint32_t half = 0; half < 64; half += 32) {
        for (uint32_t bits = (uint32_t)(open >> half); bits != 0; bits &= bits - 1) {
            const uint32_t bit = half + fpki_lowest_bit(bits);
            const uint8_t *ends = &faces.vertices[bit / 4][bit % 4];
            pair_or_wait(cache, hashes[ends[0]] - hashes[ends[1]],
                         (open_edge){faces.normals[bit / 4], faces.ids[bit / 4] * 4 + bit % 4});
        }
    }
}

static void mark_subtree(const edge_cache *cache, fpki_node_ref ref) {
    const fpk_mesh *mesh = cache->mesh;
    if (fpki_is_leaf(ref)) {
        mark_leaf(cache, fpki_triangle_leaf(mesh, ref));
    } else if (fpki_is_node(ref)) {
        for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
            mark_subtree(cache,
                         fpki_lane_ref(&mesh->storage.nodes[ref / FPKI_WIDE_NODE_UNITS], lane));
        }
    }
}

static void mark_with_empty_cache(const edge_cache *cache, fpki_node_ref ref) {
    memset(cache->sets, 0, cache->set_count * sizeof *cache->sets);
    mark_subtree(cache, ref);
}

/* The sets of the tasks' caches follow those of the whole mesh's. */
static edge_cache task_cache(const edge_cache *whole, uint32_t lane) {
    const uint32_t set_count = whole->set_count / 4;
    return (edge_cache){whole->mesh, whole->sets + whole->set_count + (size_t)lane * set_count,
                        set_count};
}

static void mark_child_of_root(void *data, uint32_t lane) {
    const edge_cache cache = task_cache(data, lane);
    mark_with_empty_cache(&cache, fpki_lane_ref(cache.mesh->storage.nodes, lane));
}

static void mark_in_tasks(edge_cache *whole) {
    fpki_for_each(&whole->mesh->jobs, FPKI_WIDE_BVH_WIDTH, mark_child_of_root, whole);
    memset(whole->sets, 0, whole->set_count * sizeof *whole->sets);
    const cache_set *end = task_cache(whole, FPKI_WIDE_BVH_WIDTH).sets;
    for (const cache_set *set = task_cache(whole, 0).sets; set < end; set++) {
        for (size_t way = 0; way < WAYS && set->keys[way] != 0; way++) {
            pair_or_wait(whole, set->keys[way], set->edges[way]);
        }
    }
}

static FPKI_NOINLINE void mark_on_stack(const fpk_mesh *mesh) {
    cache_set sets[STACK_SET_COUNT];
    const uint32_t wanted = mesh->primitive_count;
    mark_with_empty_cache(
        &(edge_cache){mesh, sets, wanted < STACK_SET_COUNT ? wanted : STACK_SET_COUNT}, 0);
}

static bool mark_on_heap(const fpk_mesh *mesh) {
    const bool has_tasks = mesh->primitive_count >= MIN_TRIANGLES_FOR_TASKS;
    const uint32_t set_count = SETS_PER_ROOT * (uint32_t)sqrt(mesh->primitive_count);
    const size_t total = (size_t)set_count * (has_tasks ? 1 + FPKI_WIDE_BVH_WIDTH / 4 : 1);
    edge_cache whole = {mesh, fpki_allocate(&mesh->allocator, total, sizeof(cache_set)), set_count};
    if (whole.sets == NULL) {
        return false;
    }
    if (has_tasks) {
        mark_in_tasks(&whole);
    } else {
        mark_with_empty_cache(&whole, 0);
    }
    fpki_release(&mesh->allocator, whole.sets, total, sizeof(cache_set));
    return true;
}

bool fpki_mark_all_edges(fpk_mesh *mesh) {
    memset(mesh->edge_marks, 0, fpki_edge_marks_bytes(mesh));
    if (mesh->storage.nodes == NULL) {
        return true;
    }
    const bool is_small = mesh->primitive_count <= 2 * STACK_SET_COUNT;
    const bool has_used_heap = !is_small && mark_on_heap(mesh);
    if (!has_used_heap) {
        mark_on_stack(mesh);
    }
    (void)fpki_flag_marked_nodes(mesh, 0);
    return is_small || has_used_heap;
}
