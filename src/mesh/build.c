/* From the caller's arrays to a new tree. */
#include "mesh/build.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "raycast/dispatch.h"

enum { PRIMITIVES_A_JOB = 8192 };

/* The id of a primitive with a corner that is not finite. */
#define LEFT_OUT UINT32_MAX

typedef struct item_maker {
    const fpki_mesh_source *source;
    fpki_prim_ref *prims;
    fpki_atomic bad_index, too_large, left_out;
} item_maker;

static FPKI_NOINLINE void note_unusable(item_maker *maker, uint32_t primitive) {
    const fpki_mesh_source *source = maker->source;
    maker->prims[primitive].id = LEFT_OUT;
    for (size_t corner = 0; corner < source->corners; corner++) {
        const uint32_t index =
            fpki_source_index(source, (size_t)primitive * source->corners + corner);
        if (index >= source->vertex_count) {
            (void)fpki_atomic_exchange(&maker->bad_index, 1);
            return;
        }
        const f32x4 vertex = fpki_source_vertex(source, index);
        if (!fpki_vertex_is_usable(vertex)) {
            const bool finite = f32x4_le(f32x4_abs(vertex), f32x4_splat(FLT_MAX)) == 0xF;
            (void)fpki_atomic_exchange(finite ? &maker->too_large : &maker->left_out, 1);
        }
    }
}

FPKI_INLINE bool make_item(const fpki_mesh_source *source, uint32_t primitive,
                           fpki_prim_ref *prim) {
    fpki_aabb bounds = fpki_aabb_empty();
    for (size_t corner = 0; corner < source->corners; corner++) {
        const uint32_t index =
            fpki_source_index(source, (size_t)primitive * source->corners + corner);
        if (index >= source->vertex_count) {
            return false;
        }
        const f32x4 vertex = fpki_source_vertex(source, index);
        if (!fpki_vertex_is_usable(vertex)) {
            return false;
        }
        bounds = f32x8_max(bounds, fpki_aabb_make(vertex, vertex));
    }
    fpki_prim_ref_set(prim, fpki_aabb_pad(bounds), primitive | FPKI_NUMBER_MARK);
    return true;
}

static void make_items(void *data, uint32_t begin, uint32_t end) {
    item_maker *maker = data;
    const fpki_mesh_source source = *maker->source;
    for (uint32_t primitive = begin; primitive < end; primitive++) {
        if (!make_item(&source, primitive, &maker->prims[primitive])) {
            note_unusable(maker, primitive);
        }
    }
}

static fpk_status gather_items(const fpki_mesh_source *source, const fpk_jobs *jobs,
                               fpki_prim_ref *prims, uint32_t *count) {
    item_maker maker = {source, prims, 0, 0, 0};
    fpki_for_ranges(jobs, source->primitive_count, PRIMITIVES_A_JOB, make_items, &maker);
    if (fpki_atomic_load(&maker.bad_index) != 0) {
        return FPK_ERROR_INDEX_OUT_OF_RANGE;
    }
    if (fpki_atomic_load(&maker.too_large) != 0) {
        return FPK_ERROR_TOO_LARGE;
    }
    *count = source->primitive_count;
    if (fpki_atomic_load(&maker.left_out) != 0) {
        *count = 0;
        for (uint32_t i = 0; i < source->primitive_count; i++) {
            if (prims[i].id != LEFT_OUT) {
                prims[(*count)++] = prims[i];
            }
        }
    }
    return FPK_OK;
}

static size_t leaf_floats(uint32_t count, uint32_t corners) {
    return count * fpki_leaf_rows(corners) + FPKI_BVH_WIDTH;
}

/* The builder needs room for the worst case; the mesh keeps only what was used. */
static bool build_nodes(const fpk_mesh *mesh, fpki_prim_ref *prims, fpki_mesh_storage *storage) {
    const size_t most = fpki_bvh_max_nodes(storage->count, FPKI_LEAF_RANGE);
    fpki_bvh_node *nodes = fpki_allocate(&mesh->allocator, most, sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    const fpki_bvh_build_desc build = {
        prims, storage->count, FPKI_LEAF_RANGE, FPKI_BVH_MAX_DEPTH, mesh->jobs, nodes};
    storage->node_count = fpki_kernels_in_use()->build_tree(&build);
    storage->nodes = fpki_allocate(&mesh->allocator, storage->node_count, sizeof *nodes);
    if (storage->nodes != NULL) {
        memcpy(storage->nodes, nodes, storage->node_count * sizeof *nodes);
        storage->bvh = fpki_bvh_make(storage->nodes, 0);
    }
    fpki_release(&mesh->allocator, nodes, most, sizeof *nodes);
    return storage->nodes != NULL;
}

static bool build_from_items(const fpk_mesh *mesh, const fpki_mesh_source *source,
                             fpki_prim_ref *prims, fpki_mesh_storage *storage) {
    if (!build_nodes(mesh, prims, storage)) {
        return false;
    }
    const size_t floats = leaf_floats(storage->count, source->corners);
    storage->leaves = fpki_allocate(&mesh->allocator, floats, sizeof(float));
    if (storage->leaves == NULL) {
        return false;
    }
    memset(storage->leaves + floats - FPKI_BVH_WIDTH, 0, FPKI_BVH_WIDTH * sizeof(float));
    fpki_mesh_storage_pack(storage, source, prims, &mesh->jobs);
    storage->built_cost = mesh->deformable ? fpki_mesh_storage_cost(storage, source->corners) : 0;
    return true;
}

fpk_status fpki_mesh_storage_build(const fpk_mesh *mesh, const fpki_mesh_source *source,
                                   fpki_mesh_storage *storage) {
    *storage = (fpki_mesh_storage){.bvh = fpki_bvh_make(NULL, FPKI_EMPTY_REF)};
    fpki_prim_ref *prims = fpki_allocate(&mesh->allocator, source->primitive_count, sizeof *prims);
    if (prims == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    fpk_status status = gather_items(source, &mesh->jobs, prims, &storage->count);
    if (status == FPK_OK && storage->count > 0 && !build_from_items(mesh, source, prims, storage)) {
        fpki_mesh_storage_release(mesh, storage);
        status = FPK_ERROR_OUT_OF_MEMORY;
    }
    fpki_release(&mesh->allocator, prims, source->primitive_count, sizeof *prims);
    return status;
}

void fpki_mesh_storage_release(const fpk_mesh *mesh, fpki_mesh_storage *storage) {
    fpki_release(&mesh->allocator, storage->nodes, storage->node_count, sizeof(fpki_bvh_node));
    fpki_release(&mesh->allocator, storage->leaves, leaf_floats(storage->count, mesh->corners),
                 sizeof(float));
    *storage = (fpki_mesh_storage){.bvh = fpki_bvh_make(NULL, FPKI_EMPTY_REF)};
}

size_t fpki_mesh_storage_bytes(const fpk_mesh *mesh) {
    const fpki_mesh_storage *storage = &mesh->storage;
    return storage->count == 0 ? 0
                               : storage->node_count * sizeof(fpki_bvh_node) +
                                     leaf_floats(storage->count, mesh->corners) * sizeof(float);
}
