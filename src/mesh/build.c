#include "mesh/build.h"

#include "bvh/wide_collapse.h"
#include "core/memory.h"
#include "mesh/cost.h"
#include "mesh/pack.h"
#include "mesh/runs.h"

enum { MIN_RUNS_FOR_JOBS = 4096 };

/* Returns false if memory ran out. */
static bool build_nodes_and_leaves(const fpk_mesh *mesh, const fpki_leaf_planner *planner,
                                   const fpki_run_list *list, fpki_mesh_storage *storage) {
    const fpk_jobs *jobs = list->count >= MIN_RUNS_FOR_JOBS ? &mesh->jobs : &(const fpk_jobs){0};
    const fpki_wide_build_desc desc = {list->runs, list->count, fpki_plan_leaf, planner, *jobs};
    const uint32_t root = fpki_wide_builder()->build(&desc);
    const fpki_binary_node *tree = (const void *)list->runs;
    storage->count = list->primitive_count;
    fpki_wide_collapse collapse;
    storage->node_count = fpki_wide_collapse_count(&collapse, tree, root, jobs);
    if (storage->node_count <= FPKI_LEAF_BIT / FPKI_WIDE_NODE_UNITS) {
        storage->nodes =
            fpki_allocate(&mesh->allocator, storage->node_count, sizeof(fpki_wide_node));
    }
    if (storage->nodes == NULL) {
        return false;
    }
    fpki_wide_collapse_write(&collapse, storage->nodes);
    return fpki_mesh_pack(mesh, storage, planner, list->runs);
}

fpk_status fpki_mesh_rebuild(fpk_mesh *mesh, const fpki_mesh_source *source) {
    /* The runs and the planner's corner indices share one allocation. */
    const size_t scratch_size = sizeof(fpki_prim_ref) + sizeof(uint16_t);
    fpki_run_list list = {
        .runs = fpki_allocate(&mesh->allocator, source->primitive_count, scratch_size)};
    if (list.runs == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    /* A deformable mesh shares vertices by number, since equal positions may part. That is also the
     * quicker way for a welded mesh, which is known by having about half as many vertices as
     * triangles. */
    const bool is_welded = source->vertex_count < source->primitive_count / 16 * 9;
    fpki_leaf_planner planner = {.source = source,
                                 .shares_by_number = mesh->deformable || is_welded,
                                 .corner_indices =
                                     (uint16_t *)(list.runs + source->primitive_count)};
    fpki_mesh_storage storage = {.bvh = fpki_bvh_make(NULL, FPKI_EMPTY_REF)};
    fpk_status status = fpki_find_runs(source, &mesh->jobs, &list);
    planner.is_soup = status == FPK_OK && fpki_source_is_soup(source);
    if (status == FPK_OK && list.count > 0 &&
        !build_nodes_and_leaves(mesh, &planner, &list, &storage)) {
        fpki_mesh_storage_release(mesh, &storage);
        status = FPK_ERROR_OUT_OF_MEMORY;
    }
    fpki_release(&mesh->allocator, list.runs, source->primitive_count, scratch_size);
    if (status == FPK_OK) {
        fpki_mesh_storage_release(mesh, &mesh->storage);
        mesh->storage = storage;
        mesh->storage.built_cost = mesh->deformable && storage.count > 0 ? fpki_mesh_cost(mesh) : 0;
    }
    return status;
}

void fpki_mesh_storage_release(const fpk_mesh *mesh, const fpki_mesh_storage *storage) {
    fpki_release(&mesh->allocator, storage->nodes, storage->node_count, sizeof(fpki_wide_node));
    fpki_leaf_array_release(mesh, storage);
}
