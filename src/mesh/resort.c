#include "mesh/resort.h"

#include "bvh/morton_sort.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "mesh/build.h"
#include "mesh/graft.h"
#include "mesh/lanes.h"
#include "mesh/pieces.h"
#include "mesh/regroup.h"

enum { NODES_PER_JOB = 64, PREFETCH_DISTANCE = 16 };

/* A piece is large if its size has an exponent of this much more than the mean. */
enum { LARGE_EXPONENT = 5 };

/* A surface's leaves are single pieces, and so stay as they were. They are recorded as worn, which
 * has later updates rebuild them. */
#define SURFACE_LEAF_WEAR 2.0F

typedef struct planned_leaf {
    uint32_t first_piece;
    fpki_node_ref ref;
    uint8_t piece_count;
    fpki_leaf_size size;
} planned_leaf;

/* The arrays share one allocation, and each has room for one item for each primitive. */
typedef struct sorter {
    const fpk_mesh *mesh;
    fpki_morton_point *points;
    union {
        fpki_morton_point *scratch;
        fpki_piece *sorted_pieces;
    };
    fpki_piece *pieces;
    uint16_t *depths;       /* first the exponents of the pieces' sizes; last, depths by leaf */
    planned_leaf *leaves;   /* these take the place of the points */
    uint32_t *first_leaves; /* of the lowest nodes; these take the place of the unsorted pieces */
    uint32_t piece_count, leaf_count;
    fpki_mesh_storage lower; /* the leaves, and the nodes just above them */
} sorter;

enum {
    BYTES_PER_PRIMITIVE = 2 * sizeof(fpki_morton_point) + sizeof(fpki_piece) + sizeof(uint16_t)
};

/* Gives a piece the centre of its first primitive, and the biased exponent of that one's size. The
 * first is a hole only if all are, and such pieces gather far from the rest. */
FPKI_INLINE void place_piece(const sorter *work, uint32_t index, fpki_leaf leaf) {
    const uint32_t first = fpki_lowest_bit(work->pieces[index].primitives);
    const f32x4 far = f32x4_splat(FPKI_MISSING_COORDINATE);
    const fpki_aabb bounds =
        first < leaf.count ? fpki_leaf_primitive_aabb(leaf, first) : fpki_aabb_make(far, far);
    f32x4_store(&work->points[index],
                f32x4_mul(f32x4_sub(f32x8_high(bounds), f32x8_low(bounds)), f32x4_splat(0.5F)));
    work->points[index].id = index;
    const float size = fpki_aabb_extent_sum(bounds);
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    work->depths[index] = (uint8_t)(bits >> (FLT_MANT_DIG - 1));
}

static void list_pieces(sorter *work) {
    const fpki_mesh_storage *storage = &work->mesh->storage;
    for (const fpki_wide_node *node = storage->nodes; node < storage->nodes + storage->node_count;
         node++) {
        for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
            const fpki_node_ref ref = fpki_lane_ref(node, fpki_lowest_bit(lanes));
            const fpki_leaf leaf = fpki_mesh_leaf(work->mesh, ref);
            const uint32_t first = work->piece_count;
            work->piece_count += fpki_find_pieces(work->mesh, ref, work->pieces + first);
            for (uint32_t i = first; i < work->piece_count; i++) {
                place_piece(work, i, leaf);
            }
        }
    }
}

/* Moves the large pieces to the end, and returns the number of the others. They are sorted apart,
 * so that a ground plane does not inflate the AABBs of what stands on it. */
static uint32_t move_large_last(const sorter *work) {
    const uint16_t *exponents = work->depths;
    uint64_t sum = 0;
    uint64_t count = 0;
    for (uint32_t i = 0; i < work->piece_count; i++) {
        sum += exponents[i];
        count += exponents[i] != 0;
    }
    const uint64_t limit = (count > 0 ? sum / count : 0) + LARGE_EXPONENT;
    uint32_t end = work->piece_count;
    for (uint32_t i = end; i-- > 0;) {
        if (exponents[i] > limit) {
            const fpki_morton_point large = work->points[i];
            work->points[i] = work->points[--end];
            work->points[end] = large;
        }
    }
    return end;
}

static void sort_pieces(const sorter *work) {
    const uint32_t small_count = move_large_last(work);
    fpki_morton_sort(work->points, small_count, work->scratch, work->depths);
    fpki_morton_sort(work->points + small_count, work->piece_count - small_count, work->scratch,
                     work->depths + small_count);
    for (uint32_t i = 0; i < work->piece_count; i++) {
        work->sorted_pieces[i] = work->pieces[work->points[i].id];
    }
}

static bool fits_in_leaf(const fpk_mesh *mesh, fpki_leaf_size size) {
    return fpki_leaf_size_is_indexed(size, mesh->corner_count)
               ? size.count <= FPKI_MAX_LEAF_PRIMITIVES &&
                     size.vertex_count <= FPKI_MAX_SHARED_VERTICES
               : size.count <= FPKI_MAX_UNINDEXED_PRIMITIVES;
}

/* Takes the largest cell of pieces that fits. */
static planned_leaf plan_leaf(const sorter *work, uint32_t first) {
    const uint32_t remaining = work->piece_count - first;
    fpki_leaf_size sums[FPKI_MAX_LEAF_PRIMITIVES + 1] = {{0}};
    uint32_t limit = 0;
    for (; limit < remaining; limit++) {
        const fpki_leaf_size size = work->sorted_pieces[first + limit].size;
        const fpki_leaf_size sum = {(uint8_t)(sums[limit].count + size.count),
                                    (uint8_t)(sums[limit].vertex_count + size.vertex_count)};
        if (!fits_in_leaf(work->mesh, sum)) {
            break;
        }
        sums[limit + 1] = sum;
    }
    const uint32_t count = fpki_morton_cell_length(work->depths + first, limit, remaining);
    return (planned_leaf){.first_piece = first, .piece_count = (uint8_t)count, .size = sums[count]};
}

/* Divides the pieces into leaves, and those into nodes. Returns the units that the leaves take. */
static size_t plan_leaves_and_nodes(sorter *work) {
    size_t units = 0;
    for (uint32_t first = 0; first < work->piece_count; work->leaf_count++) {
        planned_leaf leaf = plan_leaf(work, first);
        leaf.ref = FPKI_LEAF_BIT | (uint32_t)units;
        units += fpki_leaf_units(work->mesh, leaf.size);
        work->leaves[work->leaf_count] = leaf;
        work->depths[work->leaf_count] = work->depths[first];
        first += leaf.piece_count;
    }
    for (uint32_t first = 0; first < work->leaf_count;) {
        work->first_leaves[work->lower.node_count++] = first;
        first += fpki_morton_cell_length(work->depths + first, FPKI_WIDE_BVH_WIDTH,
                                         work->leaf_count - first);
    }
    work->first_leaves[work->lower.node_count] = work->leaf_count;
    return units;
}

static void write_lowest_nodes(void *data, uint32_t begin, uint32_t end) {
    sorter *work = data;
    uint32_t prefetched = work->leaves[work->first_leaves[begin]].first_piece;
    for (uint32_t index = begin; index < end; index++) {
        fpki_wide_node *node = &work->lower.nodes[index];
        fpki_node_clear(&node->halves[0]);
        fpki_node_clear(&node->halves[1]);
        const uint32_t first = work->first_leaves[index];
        for (uint32_t lane = 0; lane < work->first_leaves[index + 1] - first; lane++) {
            const planned_leaf leaf = work->leaves[first + lane];
            for (; prefetched < leaf.first_piece + PREFETCH_DISTANCE &&
                   prefetched < work->piece_count;
                 prefetched++) {
                fpki_leaf_prefetch_all(work->mesh, work->sorted_pieces[prefetched].leaf);
            }
            fpki_set_lane_ref(node, lane, leaf.ref);
            fpki_set_lane_aabb(node, lane,
                               fpki_join_pieces(work->mesh, work->sorted_pieces + leaf.first_piece,
                                                leaf.piece_count, leaf.size, &work->lower,
                                                leaf.ref));
        }
    }
}

/* Returns false if memory ran out. */
static bool build_lower(fpk_mesh *mesh, sorter *work) {
    list_pieces(work);
    sort_pieces(work);
    const size_t units = plan_leaves_and_nodes(work);
    if (units >= FPKI_LEAF_BIT || !fpki_leaf_array_allocate(mesh, &work->lower, units)) {
        return false;
    }
    work->lower.nodes =
        fpki_allocate(&mesh->allocator, work->lower.node_count, sizeof(fpki_wide_node));
    if (work->lower.nodes == NULL) {
        return false;
    }
    fpki_for_ranges(&mesh->jobs, work->lower.node_count, NODES_PER_JOB, write_lowest_nodes, work);
    return true;
}

/* Gives `lower` a new node array: the upper nodes, and then its own. Returns false if memory ran
 * out, or if the BVH would be too deep or too large. */
static bool prepend_nodes(const fpk_mesh *mesh, const fpki_mesh_storage *upper,
                          fpki_mesh_storage *lower) {
    const uint32_t count = upper->node_count + lower->node_count;
    const bool fits = fpki_subtree_height(upper->nodes, 0) < FPKI_WIDE_BVH_MAX_DEPTH &&
                      count <= FPKI_LEAF_BIT / FPKI_WIDE_NODE_UNITS;
    fpki_wide_node *nodes = fits ? fpki_allocate(&mesh->allocator, count, sizeof *nodes) : NULL;
    if (nodes == NULL) {
        return false;
    }
    memcpy(nodes + upper->node_count, lower->nodes, lower->node_count * sizeof *nodes);
    for (uint32_t index = upper->node_count; index-- > 0;) {
        fpki_wide_node *node = &nodes[index];
        *node = upper->nodes[index];
        for (uint32_t lanes = fpki_leaf_child_lanes(node); lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fpki_lowest_bit(lanes);
            const uint32_t child = upper->node_count + (fpki_lane_ref(node, lane) & ~FPKI_LEAF_BIT);
            fpki_set_lane_ref(node, lane, child * FPKI_WIDE_NODE_UNITS);
        }
        fpki_refit_node_lanes(nodes, index, fpki_node_lanes(node));
    }
    fpki_release(&mesh->allocator, lower->nodes, lower->node_count, sizeof *nodes);
    lower->nodes = nodes;
    lower->node_count = count;
    return true;
}

/* `prims` has room for a reference to each node. */
static bool add_upper_nodes(const fpk_mesh *mesh, fpki_prim_ref *prims, fpki_mesh_storage *lower) {
    for (uint32_t i = 0; i < lower->node_count; i++) {
        fpki_prim_ref_set(&prims[i], fpki_wide_node_aabb(&lower->nodes[i]), i);
    }
    fpki_mesh_storage upper = {0};
    const bool succeeds =
        lower->node_count == 1 || (fpki_build_upper_nodes(mesh, prims, lower->node_count, &upper) &&
                                   prepend_nodes(mesh, &upper, lower));
    fpki_mesh_storage_release(mesh, &upper);
    return succeeds;
}

bool fpki_resort(fpk_mesh *mesh) {
    const size_t count = mesh->primitive_count;
    void *memory = fpki_allocate(&mesh->allocator, count, BYTES_PER_PRIMITIVE);
    if (memory == NULL) {
        return false;
    }
    sorter work = {.mesh = mesh, .points = memory, .leaves = memory};
    work.scratch = work.points + count;
    work.pieces = (void *)(work.scratch + count);
    work.first_leaves = (void *)work.pieces;
    work.depths = (void *)(work.pieces + count);
    work.lower.count = mesh->storage.count;
    const bool succeeds = build_lower(mesh, &work) && add_upper_nodes(mesh, memory, &work.lower);
    fpki_release(&mesh->allocator, memory, count, BYTES_PER_PRIMITIVE);
    if (!succeeds) {
        fpki_mesh_storage_release(mesh, &work.lower);
        return false;
    }
    return fpki_replace_storage(mesh, &work.lower,
                                fpki_mesh_is_surface(mesh) ? SURFACE_LEAF_WEAR : 1);
}
