/* Moves the vertices of a deformable mesh. */
#include "mesh/bounds.h"
#include "mesh/build.h"
#include "mesh/cost.h"
#include "mesh/pack.h"
#include "mesh/subscription.h"

/* A refitted BVH is rebuilt once its cost is this many times what it was when new. */
#define REBUILD_COST_RATIO 1.5

/* A refit keeps the same primitives in the BVH, so all must have been usable, and be so now. */
static bool can_refit(const fpk_mesh *mesh, const fpki_mesh_source *source) {
    if (mesh->storage.count != mesh->primitive_count || mesh->primitive_count == 0) {
        return false;
    }
    bool all_usable = true;
    for (uint32_t i = 0; i < source->vertex_count && all_usable; i++) {
        all_usable = fpki_vertex_is_usable(fpki_source_vertex(source, i));
    }
    /* An unusable vertex is harmless if no primitive uses it, which takes a slower pass to tell. */
    for (size_t i = 0; i < fpki_mesh_index_count(mesh) && !all_usable; i++) {
        if (!fpki_vertex_is_usable(fpki_source_vertex(source, fpki_source_index(source, i)))) {
            return false;
        }
    }
    return true;
}

fpk_status fpk_mesh_update(fpk_mesh *mesh, const void *positions, size_t position_stride) {
    if (mesh == NULL || !mesh->deformable) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpk_status status = fpki_check_positions(positions, position_stride, mesh->vertex_count);
    if (status != FPK_OK) {
        return status;
    }
    const fpki_mesh_source source = {.positions = positions,
                                     .stride = fpki_position_stride(position_stride),
                                     .indices = (const char *)mesh->indices,
                                     .index_type = FPK_INDEX_U32,
                                     .vertex_count = mesh->vertex_count,
                                     .primitive_count = mesh->primitive_count,
                                     .corner_count = mesh->corner_count};
    if (can_refit(mesh, &source)) {
        fpki_mesh_refit(mesh, &source);
        if (fpki_mesh_cost(mesh) > REBUILD_COST_RATIO * mesh->storage.built_cost) {
            /* Without the memory for a new BVH, the refitted one is slower but correct. */
            (void)fpki_mesh_rebuild(mesh, &source);
        }
    } else {
        status = fpki_mesh_rebuild(mesh, &source);
    }
    if (status == FPK_OK) {
        fpki_mesh_compute_bounds(mesh);
        fpki_subscription_notify(mesh);
    }
    return status;
}
