
#include "mesh/build.h"

#include "bvh/build.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "mesh/cost.h"
#include "mesh/leaf.h"
#include "mesh/pack.h"

enum { PRIMITIVES_PER_JOB = 8192 };

/* Marks a primitive that is left out of the BVH, because a corner is not finite. */
#define SKIPPED_ID UINT32_MAX

typedef struct prim_gatherer {
    const fpki_mesh_source *source;
    fpki_prim_ref *prims;
    fpki_atomic has_bad_index, has_too_large, has_skipped;
} prim_gatherer;

static FPKI_NOINLINE void record_unusable(prim_gatherer *gatherer, uint32_t primitive) {
    const fpki_mesh_source *source = gatherer->source;
    gatherer->prims[primitive].id = SKIPPED_ID;
    for (size_t corner = 0; corner < source->corner_count; corner++) {
        const uint32_t index =
            fpki_source_index(source, (size_t)primitive * source->corner_count + corner);
        if (index >= source->vertex_count) {
            (void)fpki_atomic_exchange(&gatherer->has_bad_index, 1);
            return;
        }
        const f32x4 vertex = fpki_source_vertex(source, index);
        if (!fpki_vertex_is_usable(vertex)) {
            const bool finite = f32x4_is_finite(vertex);
            (void)fpki_atomic_exchange(finite ? &gatherer->has_too_large : &gatherer->has_skipped,
                                       1);
        }
    }
}

FPKI_INLINE bool make_prim_ref(const fpki_mesh_source *source, uint32_t primitive,
                               fpki_prim_ref *prim) {
    fpki_aabb bounds = fpki_aabb_empty();
    for (size_t corner = 0; corner < source->corner_count; corner++) {
        const uint32_t index =
            fpki_source_index(source, (size_t)primitive * source->corner_count + corner);
        if (index >= source->vertex_count) {
            return false;
        }
        const f32x4 vertex = fpki_source_vertex(source, index);
        if (!fpki_vertex_is_usable(vertex)) {
            return false;
        }
        bounds = f32x8_max(bounds, fpki_aabb_make(vertex, vertex));
    }
    fpki_prim_ref_set(prim, fpki_aabb_pad(bounds), primitive);
    return true;
}

static void make_prim_refs(void *data, uint32_t begin, uint32_t end) {
    prim_gatherer *gatherer = data;
    const fpki_mesh_source source = *gatherer->source;
    for (uint32_t primitive = begin; primitive < end; primitive++) {
        if (!make_prim_ref(&source, primitive, &gatherer->prims[primitive])) {
            record_unusable(gatherer, primitive);
        }
    }
}

static fpk_status gather_prims(const fpki_mesh_source *source, const fpk_jobs *jobs,
                               fpki_prim_ref *prims, uint32_t *count) {
    prim_gatherer gatherer = {source, prims, 0, 0, 0};
    fpki_for_ranges(jobs, source->primitive_count, PRIMITIVES_PER_JOB, make_prim_refs, &gatherer);
    if (fpki_atomic_load(&gatherer.has_bad_index) != 0) {
        return FPK_ERROR_INDEX_OUT_OF_RANGE;
    }
    if (fpki_atomic_load(&gatherer.has_too_large) != 0) {
        return FPK_ERROR_TOO_LARGE;
    }
    *count = source->primitive_count;
    if (fpki_atomic_load(&gatherer.has_skipped) != 0) {
        *count = 0;
        for (uint32_t i = 0; i < source->primitive_count; i++) {
            if (prims[i].id != SKIPPED_ID) {
                prims[(*count)++] = prims[i];
            }
        }
    }
    return FPK_OK;
}

/* The builder needs room for its worst case, so the nodes are copied to an array of the exact size.
 */
static bool build_nodes(const fpk_mesh *mesh, fpki_prim_ref *prims, fpki_mesh_storage *storage) {
    const size_t max_nodes = fpki_bvh_max_nodes(storage->count, FPKI_LEAF_RANGE);
    fpki_bvh_node *nodes = fpki_allocate(&mesh->allocator, max_nodes, sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    const fpki_bvh_build_desc build = {
        prims, storage->count, FPKI_LEAF_RANGE, FPKI_BVH_MAX_DEPTH, mesh->jobs, nodes};
    storage->node_count = fpki_builder()->build(&build);
    storage->nodes = fpki_allocate(&mesh->allocator, storage->node_count, sizeof *nodes);
    if (storage->nodes != NULL) {
        memcpy(storage->nodes, nodes, storage->node_count * sizeof *nodes);
        storage->bvh = fpki_bvh_make(storage->nodes, 0);
    }
    fpki_release(&mesh->allocator, nodes, max_nodes, sizeof *nodes);
    return storage->nodes != NULL;
}

static bool build_storage(const fpk_mesh *mesh, const fpki_mesh_source *source,
                          fpki_prim_ref *prims, fpki_mesh_storage *storage) {
    if (!build_nodes(mesh, prims, storage) ||
        !fpki_leaf_array_allocate(&mesh->allocator, storage, source->corner_count)) {
        return false;
    }
    fpki_mesh_pack(storage, source, prims, &mesh->jobs);
    storage->built_cost = mesh->deformable ? fpki_mesh_cost(storage, source->corner_count) : 0;
    return true;
}

fpk_status fpki_mesh_rebuild(fpk_mesh *mesh, const fpki_mesh_source *source) {
    fpki_prim_ref *prims = fpki_allocate(&mesh->allocator, source->primitive_count, sizeof *prims);
    if (prims == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    fpki_mesh_storage storage = {.bvh = fpki_bvh_make(NULL, FPKI_EMPTY_REF)};
    fpk_status status = gather_prims(source, &mesh->jobs, prims, &storage.count);
    if (status == FPK_OK && storage.count > 0 && !build_storage(mesh, source, prims, &storage)) {
        fpki_mesh_storage_release(mesh, &storage);
        status = FPK_ERROR_OUT_OF_MEMORY;
    }
    fpki_release(&mesh->allocator, prims, source->primitive_count, sizeof *prims);
    if (status == FPK_OK) {
        fpki_mesh_storage_release(mesh, &mesh->storage);
        mesh->storage = storage;
    }
    return status;
}

void fpki_mesh_storage_release(const fpk_mesh *mesh, const fpki_mesh_storage *storage) {
    fpki_release(&mesh->allocator, storage->nodes, storage->node_count, sizeof(fpki_bvh_node));
    fpki_leaf_array_release(&mesh->allocator, storage, mesh->corner_count);
}
