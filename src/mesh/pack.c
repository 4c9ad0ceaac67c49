#include "mesh/pack.h"

#include "core/jobs.h"

enum { NODES_PER_JOB = 64 };

typedef struct packer {
    const fpk_mesh *mesh;
    fpki_mesh_storage *storage;
    const fpki_mesh_source *source;
    const fpki_leaf_planner *planner; /* NULL in a refit, as is the next */
    const fpki_prim_ref *runs;
    fpki_spin_lock lock; /* guards `bounds` */
    fpki_aabb bounds;    /* of the vertices so far */
} packer;

static uint16_t tag_of(const packer *work, uint32_t first_run) {
    return ((const fpki_binary_node *)(const void *)work->runs)[first_run].leaf_tag;
}

/* The functions below see the nodes as an array of their halves. */
static fpki_bvh_node *half_at(const fpki_mesh_storage *storage, uint32_t index) {
    return &storage->nodes[index / 2].halves[index % 2];
}

static uint32_t leaf_lanes(const fpki_bvh_node *half) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        lanes |= (uint32_t)fpki_is_leaf(half->children[lane]) << lane;
    }
    return lanes;
}

/* Gives each leaf its reference, in the order of the nodes, and returns the units that they take.
 * Until the leaf is written, its lane's first plane holds the index of its first run. */
static size_t place_leaves(const packer *work) {
    size_t units = 0;
    for (uint32_t i = 0; i < 2 * work->storage->node_count; i++) {
        fpki_bvh_node *half = half_at(work->storage, i);
        for (uint32_t lanes = leaf_lanes(half); lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fpki_lowest_bit(lanes);
            const uint32_t first_run = half->children[lane] & ~FPKI_LEAF_BIT;
            memcpy(&half->planes[0][0][lane], &first_run, sizeof first_run);
            half->children[lane] = FPKI_LEAF_BIT | (uint32_t)units;
            units += fpki_leaf_units(work->mesh, fpki_planned_size(tag_of(work, first_run)));
        }
    }
    return units;
}

/* Writes the leaves of one half, and returns their exact AABB. All their contents are fetched
 * first, so that the cache misses overlap. */
static fpki_aabb pack_half(const packer *work, fpki_bvh_node *half) {
    const uint32_t leaves = leaf_lanes(half);
    fpki_leaf_contents contents[FPKI_BVH_WIDTH];
    for (uint32_t lanes = leaves; lanes != 0 && work->planner != NULL; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        uint32_t first_run = 0;
        memcpy(&first_run, &half->planes[0][0][lane], sizeof first_run);
        fpki_planned_contents(work->planner, work->runs + first_run, tag_of(work, first_run),
                              &contents[lane]);
    }
    fpki_aabb all = fpki_aabb_empty();
    for (uint32_t lanes = leaves; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_node_ref ref = half->children[lane];
        const fpki_aabb bounds =
            work->planner != NULL
                ? fpki_leaf_write(work->mesh, work->storage, ref, &contents[lane], work->source)
                : fpki_leaf_refit(work->storage, ref, work->source);
        fpki_set_child_aabb(half, lane, fpki_aabb_pad(bounds));
        all = f32x8_max(all, bounds);
    }
    return all;
}

static void pack_nodes(void *data, uint32_t begin, uint32_t end) {
    packer *work = data;
    fpki_aabb bounds = fpki_aabb_empty();
    for (uint32_t i = 2 * begin; i < 2 * end; i++) {
        bounds = f32x8_max(bounds, pack_half(work, half_at(work->storage, i)));
    }
    fpki_spin_lock_acquire(&work->lock);
    work->bounds = f32x8_max(work->bounds, bounds);
    fpki_spin_lock_release(&work->lock);
}

/* Children come after their parents in the array, so a backward pass is bottom-up. */
static void refit_inner_nodes(fpki_mesh_storage *storage) {
    for (uint32_t i = 2 * storage->node_count; i-- > 0;) {
        fpki_bvh_node *half = half_at(storage, i);
        for (uint32_t lanes = f32x8_signs(f32x8_load(half->children)) ^ 0xFF; lanes != 0;
             lanes &= lanes - 1) {
            const uint32_t lane = fpki_lowest_bit(lanes);
            const fpki_wide_node *child =
                &storage->nodes[half->children[lane] / FPKI_WIDE_NODE_UNITS];
            fpki_set_child_aabb(half, lane, fpki_wide_node_aabb(child));
        }
    }
}

static void pack_all(packer *work) {
    fpki_mesh_storage *storage = work->storage;
    work->bounds = fpki_aabb_empty();
    fpki_for_ranges(&work->mesh->jobs, storage->node_count, NODES_PER_JOB, pack_nodes, work);
    refit_inner_nodes(storage);
    storage->bvh = fpki_wide_bvh_make(storage->nodes);
    /* Rounding again drops the sign of a zero, which depends on the order of the jobs. */
    const fpk_box box = fpki_aabb_to_box(work->bounds);
    storage->bounds = (fpk_box){vec3d_round(vec3d_from(box.min)), vec3d_round(vec3d_from(box.max))};
}

bool fpki_mesh_pack(const fpk_mesh *mesh, fpki_mesh_storage *storage,
                    const fpki_leaf_planner *planner, const fpki_prim_ref *runs) {
    packer work = {.mesh = mesh,
                   .storage = storage,
                   .source = planner->source,
                   .planner = planner,
                   .runs = runs};
    if (!fpki_leaf_array_allocate(mesh, storage, place_leaves(&work))) {
        return false;
    }
    pack_all(&work);
    return true;
}

void fpki_mesh_refit(fpk_mesh *mesh, const fpki_mesh_source *source) {
    pack_all(&(packer){.mesh = mesh, .storage = &mesh->storage, .source = source});
}
