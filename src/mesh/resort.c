#include "mesh/resort.h"

#include "bvh/morton_sort.h"
#include "core/memory.h"
#include "mesh/build.h"
#include "mesh/graft.h"
#include "mesh/lanes.h"
#include "mesh/pieces.h"
#include "mesh/replace.h"
#include "mesh/sorted_build.h"
#include "mesh/wear.h"

enum {
    /* An AABB is large if its size has an exponent of this much more than the mean. */
    LARGE_EXPONENT = 5,
    PREFETCH_DISTANCE = 16 /* in pieces */
};

/* A surface's leaves are single pieces, and so stay as they were. They are recorded as worn, which
 * has later updates rebuild them. */
#define SURFACE_LEAF_WEAR 2.0F

/* ---- Sorting AABBs by their centres. */

/* The arrays share one allocation, which starts with the points. */
typedef struct sorter {
    const fpk_mesh *mesh;
    fpki_morton_point *points, *scratch;
    uint16_t *depths; /* until the sort, the biased exponents of the AABBs' sizes */
    uint32_t count, capacity;
} sorter;

enum { BYTES_PER_POINT = 2 * sizeof(fpki_morton_point) + sizeof(uint16_t) };

/* Returns false if memory ran out. */
static bool create_sorter(sorter *order, const fpk_mesh *mesh, uint32_t capacity) {
    *order = (sorter){.mesh = mesh,
                      .points = fpki_allocate(&mesh->allocator, capacity, BYTES_PER_POINT),
                      .capacity = capacity};
    if (order->points == NULL) {
        return false;
    }
    order->scratch = order->points + capacity;
    order->depths = (void *)(order->scratch + capacity);
    return true;
}

static void release_sorter(const sorter *order) {
    fpki_release(&order->mesh->allocator, order->points, order->capacity, BYTES_PER_POINT);
}

/* An empty AABB is that of holes, which gather far from the rest. */
FPKI_INLINE void add_point(sorter *order, fpki_aabb bounds, uint32_t id) {
    if (FPKI_UNLIKELY(fpki_aabb_extent_sum(bounds) < 0)) {
        const f32x4 far_corner = f32x4_splat(FPKI_MISSING_COORDINATE);
        bounds = fpki_aabb_make(far_corner, far_corner);
    }
    fpki_morton_point *point = &order->points[order->count];
    f32x4_store(point,
                f32x4_mul(f32x4_sub(f32x8_high(bounds), f32x8_low(bounds)), f32x4_splat(0.5F)));
    point->id = id;
    const float size = fpki_aabb_extent_sum(bounds);
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    order->depths[order->count++] = (uint8_t)(bits >> (FLT_MANT_DIG - 1));
}

/* Moves the large AABBs to the end, and returns the number of the others. They are sorted apart,
 * so that a ground plane does not inflate the AABBs of what stands on it. */
static uint32_t move_large_last(const sorter *order) {
    const uint16_t *exponents = order->depths;
    uint64_t sum = 0;
    uint64_t count = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        sum += exponents[i];
        count += exponents[i] != 0;
    }
    const uint64_t limit = (count > 0 ? sum / count : 0) + LARGE_EXPONENT;
    uint32_t end = order->count;
    for (uint32_t i = end; i-- > 0;) {
        if (exponents[i] > limit) {
            const fpki_morton_point large = order->points[i];
            order->points[i] = order->points[--end];
            order->points[end] = large;
        }
    }
    return end;
}

static void sort_points(const sorter *order) {
    const uint32_t small_count = move_large_last(order);
    fpki_morton_sort(order->points, small_count, order->scratch, order->depths);
    fpki_morton_sort(order->points + small_count, order->count - small_count, order->scratch,
                     order->depths + small_count);
}

/* Calls `visit` with each leaf's location. */
FPKI_INLINE void for_each_leaf(const fpk_mesh *mesh, void (*visit)(void *data, uint32_t location),
                               void *data) {
    for (uint32_t index = 0; index < mesh->storage.node_count; index++) {
        for (uint32_t lanes = fpki_leaf_child_lanes(&mesh->storage.nodes[index]); lanes != 0;
             lanes &= lanes - 1) {
            visit(data, index * FPKI_WIDE_BVH_WIDTH + fpki_lowest_bit(lanes));
        }
    }
}

/* ---- Whole leaves. A point's ID is its leaf's location. */

static void add_leaf(void *data, uint32_t location) {
    sorter *order = data;
    add_point(order, fpki_location_aabb(order->mesh, location), location);
}

static void write_old_leaf(void *data, uint32_t leaf, fpki_wide_node *node, uint32_t lane) {
    const sorter *order = data;
    const uint32_t location = order->points[leaf].id;
    fpki_set_lane_ref(node, lane, fpki_location_ref(order->mesh, location));
    fpki_set_lane_aabb(node, lane, fpki_location_aabb(order->mesh, location));
}

bool fpki_resort_leaves(fpk_mesh *mesh) {
    sorter order;
    if (!create_sorter(&order, mesh, mesh->storage.node_count * FPKI_WIDE_BVH_WIDTH)) {
        return false;
    }
    for_each_leaf(mesh, add_leaf, &order);
    sort_points(&order);
    const fpki_sorted_leaves leaves = {order.count, order.depths, write_old_leaf, &order};
    fpki_mesh_storage built = {0};
    const fpki_graft graft = {.built = &built, .leaf_wear = fpki_kept_leaf_wear(mesh, 0)};
    const bool succeeds =
        fpki_build_over_sorted(mesh, &leaves, &built) && fpki_graft_reserve(mesh, &graft);
    if (succeeds) {
        fpki_graft_apply(mesh, &graft);
        fpki_wear_record_build(mesh, FPKI_LOWER_TIER);
    }
    fpki_mesh_storage_release(mesh, &built);
    release_sorter(&order);
    return succeeds;
}

/* ---- Pieces. A point's ID is its piece's place in the list. */

typedef struct planned_leaf {
    uint32_t first_piece;
    fpki_node_ref ref;
    uint8_t piece_count;
    fpki_leaf_size size;
} planned_leaf;

typedef struct repacker {
    sorter order;
    fpki_piece *pieces;
    /* After the sort, these take the place of its scratch array and of its points. */
    fpki_piece *sorted_pieces;
    planned_leaf *leaves;
    uint32_t leaf_count;
    fpki_mesh_storage built;
} repacker;

_Static_assert(sizeof(fpki_piece) <= sizeof(fpki_morton_point) &&
                   sizeof(planned_leaf) <= sizeof(fpki_morton_point),
               "the sorter's arrays must have room");

/* A piece's first primitive stands for it. That is a hole only if all are. */
static void add_pieces(void *data, uint32_t location) {
    repacker *work = data;
    const fpk_mesh *mesh = work->order.mesh;
    const fpki_node_ref ref = fpki_location_ref(mesh, location);
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, ref);
    const uint32_t begin = work->order.count;
    const uint32_t end = begin + fpki_find_pieces(mesh, ref, work->pieces + begin);
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t first = fpki_lowest_bit(work->pieces[i].primitives);
        add_point(&work->order,
                  first < leaf.count ? fpki_leaf_primitive_aabb(leaf, first) : fpki_aabb_empty(),
                  i);
    }
}

/* Takes the largest cell of pieces that fits. */
static planned_leaf plan_leaf(const repacker *work, uint32_t first) {
    const uint32_t remaining = work->order.count - first;
    fpki_leaf_size sums[FPKI_MAX_LEAF_PRIMITIVES + 1] = {{0}};
    uint32_t limit = 0;
    for (; limit < remaining; limit++) {
        const fpki_leaf_size sum =
            fpki_leaf_size_sum(sums[limit], work->sorted_pieces[first + limit].size);
        if (!fpki_fits_in_leaf(sum, work->order.mesh->corner_count)) {
            break;
        }
        sums[limit + 1] = sum;
    }
    const uint32_t count = fpki_morton_cell_length(work->order.depths + first, limit, remaining);
    return (planned_leaf){.first_piece = first, .piece_count = (uint8_t)count, .size = sums[count]};
}

/* Divides the pieces into leaves, and leaves the depths as the leaves'. Returns the units that they
 * take. */
static size_t plan_leaves(repacker *work) {
    const sorter *order = &work->order;
    work->sorted_pieces = (void *)order->scratch;
    for (uint32_t i = 0; i < order->count; i++) {
        work->sorted_pieces[i] = work->pieces[order->points[i].id];
    }
    work->leaves = (void *)order->points;
    size_t units = 0;
    for (uint32_t first = 0; first < order->count; work->leaf_count++) {
        planned_leaf leaf = plan_leaf(work, first);
        leaf.ref = FPKI_LEAF_BIT | (uint32_t)units;
        units += fpki_leaf_units(order->mesh, leaf.size);
        work->leaves[work->leaf_count] = leaf;
        order->depths[work->leaf_count] = order->depths[first];
        first += leaf.piece_count;
    }
    return units;
}

static void write_new_leaf(void *data, uint32_t index, fpki_wide_node *node, uint32_t lane) {
    repacker *work = data;
    const fpk_mesh *mesh = work->order.mesh;
    const planned_leaf leaf = work->leaves[index];
    const uint32_t ahead = leaf.first_piece + PREFETCH_DISTANCE;
    for (uint32_t i = ahead; i < ahead + leaf.piece_count && i < work->order.count; i++) {
        fpki_leaf_prefetch_all(mesh, work->sorted_pieces[i].leaf);
    }
    fpki_set_lane_ref(node, lane, leaf.ref);
    fpki_set_lane_aabb(node, lane,
                       fpki_join_pieces(mesh, work->sorted_pieces + leaf.first_piece,
                                        leaf.piece_count, leaf.size, &work->built, leaf.ref));
}

static bool repack(const fpk_mesh *mesh, repacker *work) {
    for_each_leaf(mesh, add_pieces, work);
    sort_points(&work->order);
    const size_t units = plan_leaves(work);
    const fpki_sorted_leaves leaves = {work->leaf_count, work->order.depths, write_new_leaf, work};
    return units < FPKI_LEAF_BIT && fpki_leaf_array_allocate(mesh, &work->built, units) &&
           fpki_build_over_sorted(mesh, &leaves, &work->built);
}

bool fpki_resort_pieces(fpk_mesh *mesh) {
    repacker work = {.built = {.count = mesh->storage.count}};
    if (create_sorter(&work.order, mesh, mesh->primitive_count)) {
        work.pieces = fpki_allocate(&mesh->allocator, mesh->primitive_count, sizeof *work.pieces);
    }
    const bool succeeds = work.pieces != NULL && repack(mesh, &work);
    fpki_release(&mesh->allocator, work.pieces, mesh->primitive_count, sizeof *work.pieces);
    release_sorter(&work.order);
    if (!succeeds) {
        fpki_mesh_storage_release(mesh, &work.built);
        return false;
    }
    return fpki_replace_storage(mesh, &work.built,
                                fpki_mesh_is_surface(mesh) ? SURFACE_LEAF_WEAR : 1);
}
