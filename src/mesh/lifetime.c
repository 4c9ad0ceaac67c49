/* The life of a mesh: create, update, release. */
#include "core/memory.h"
#include "mesh/build.h"
#include "mesh/subscription.h"
#include "scene/filter.h"

#include <fastpick/inspect.h>

/* A refitted tree is rebuilt once it costs this many times what it did when new. */
#define TOLERATED_COST 1.5

static fpk_status check_positions(const void *positions, size_t stride, size_t vertex_count) {
    if ((stride != 0 && stride < sizeof(fpk_vec3)) || (positions == NULL && vertex_count > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return vertex_count > 0 && stride > PTRDIFF_MAX / vertex_count ? FPK_ERROR_TOO_LARGE : FPK_OK;
}

static fpk_status read_desc(const fpk_mesh_desc *desc, fpki_mesh_source *source) {
    if (!fpki_is_zero(desc->reserved, sizeof desc->reserved / sizeof desc->reserved[0])) {
        return FPK_ERROR_UNSUPPORTED;
    }
    if ((uint32_t)desc->topology > FPK_POINTS || (uint32_t)desc->index_type > FPK_INDEX_U16 ||
        !fpki_allocator_is_valid(&desc->allocator)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const uint32_t corners = 3 - (uint32_t)desc->topology;
    const bool indexed = desc->indices != NULL || desc->index_count > 0;
    const size_t corner_count = indexed ? desc->index_count : desc->vertex_count;
    if (desc->vertex_count > FPK_MAX_VERTICES || corner_count / corners > FPK_MAX_PRIMITIVES) {
        return FPK_ERROR_TOO_LARGE;
    }
    if (corner_count % corners != 0 || (indexed && desc->indices == NULL)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *source =
        (fpki_mesh_source){desc->positions,
                           desc->position_stride != 0 ? desc->position_stride : sizeof(fpk_vec3),
                           desc->indices,
                           desc->index_type,
                           (uint32_t)desc->vertex_count,
                           (uint32_t)(corner_count / corners),
                           corners};
    return check_positions(desc->positions, desc->position_stride, desc->vertex_count);
}

static size_t corner_count_of(const fpk_mesh *mesh) {
    return (size_t)mesh->primitive_count * mesh->corners;
}

static fpk_status keep_indices(fpk_mesh *mesh, const fpki_mesh_source *source) {
    if (!mesh->deformable || source->indices == NULL || source->primitive_count == 0) {
        return FPK_OK;
    }
    mesh->indices = fpki_allocate(&mesh->allocator, corner_count_of(mesh), sizeof(uint32_t));
    if (mesh->indices == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < corner_count_of(mesh); i++) {
        mesh->indices[i] = fpki_source_index(source, i);
    }
    return FPK_OK;
}

static fpk_status rebuild(fpk_mesh *mesh, const fpki_mesh_source *source) {
    fpki_mesh_storage storage;
    const fpk_status status = fpki_mesh_storage_build(mesh, source, &storage);
    if (status == FPK_OK) {
        fpki_mesh_storage_release(mesh, &mesh->storage);
        mesh->storage = storage;
    }
    return status;
}

fpk_status fpk_mesh_create(const fpk_mesh_desc *desc, fpk_mesh **mesh) {
    if (mesh == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *mesh = NULL;
    fpki_mesh_source source;
    fpk_status status = desc != NULL ? read_desc(desc, &source) : FPK_ERROR_INVALID_ARGUMENT;
    if (status != FPK_OK) {
        return status;
    }
    fpk_mesh *made = fpki_allocate(&desc->allocator, 1, sizeof *made);
    if (made == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    *made = (fpk_mesh){.corners = source.corners,
                       .primitive_count = source.primitive_count,
                       .vertex_count = source.vertex_count,
                       .deformable = desc->deformable,
                       .allocator = desc->allocator,
                       .jobs = desc->jobs,
                       .references = 1};
    status = rebuild(made, &source);
    status = status == FPK_OK ? keep_indices(made, &source) : status;
    if (status != FPK_OK) {
        fpk_mesh_release(made);
        return status;
    }
    fpki_mesh_measure(made);
    *mesh = made;
    return FPK_OK;
}

void fpk_mesh_release(fpk_mesh *mesh) {
    if (mesh == NULL || fpki_atomic_add(&mesh->references, -1) > 1) {
        return;
    }
    const fpk_allocator allocator = mesh->allocator;
    fpki_mesh_storage_release(mesh, &mesh->storage);
    fpki_release(&allocator, mesh->indices, corner_count_of(mesh), sizeof(uint32_t));
    fpki_release(&allocator, mesh, 1, sizeof *mesh);
}

/* A refit keeps the same primitives in the tree, so all must have been usable, and be so now. */
static bool can_refit(const fpk_mesh *mesh, const fpki_mesh_source *source) {
    if (mesh->storage.count != mesh->primitive_count || mesh->primitive_count == 0) {
        return false;
    }
    bool usable = true;
    for (uint32_t i = 0; i < source->vertex_count && usable; i++) {
        usable = fpki_vertex_is_usable(fpki_source_vertex(source, i));
    }
    /* The slow way, since a bad vertex does no harm if no primitive uses it. */
    for (size_t i = 0; i < corner_count_of(mesh) && !usable; i++) {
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
    fpk_status status = check_positions(positions, position_stride, mesh->vertex_count);
    if (status != FPK_OK) {
        return status;
    }
    const fpki_mesh_source source = {positions,
                                     position_stride != 0 ? position_stride : sizeof(fpk_vec3),
                                     (const char *)mesh->indices,
                                     FPK_INDEX_U32,
                                     mesh->vertex_count,
                                     mesh->primitive_count,
                                     mesh->corners};
    if (can_refit(mesh, &source)) {
        fpki_mesh_storage_refit(&mesh->storage, &source, &mesh->jobs);
        if (fpki_mesh_storage_cost(&mesh->storage, mesh->corners) >
            TOLERATED_COST * mesh->storage.built_cost) {
            /* Without the memory for a new tree, the refitted one is slower but right. */
            (void)rebuild(mesh, &source);
        }
    } else {
        status = rebuild(mesh, &source);
    }
    if (status == FPK_OK) {
        fpki_mesh_measure(mesh);
        fpki_subscription_notify(mesh);
    }
    return status;
}

fpk_status fpk_mesh_get_stats(const fpk_mesh *mesh, fpk_stats *stats) {
    if (stats != NULL) {
        memset(stats, 0, sizeof *stats);
    }
    if (mesh == NULL || stats == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    stats->count = mesh->primitive_count;
    stats->node_count = mesh->storage.node_count;
    stats->bytes = sizeof *mesh + fpki_mesh_storage_bytes(mesh) +
                   (mesh->indices != NULL ? corner_count_of(mesh) * sizeof(uint32_t) : 0);
    stats->bounds = mesh->bounds;
    return FPK_OK;
}

fpk_status fpk_mesh_get_tree_level(const fpk_mesh *mesh, uint32_t level, fpk_box *boxes,
                                   size_t capacity, size_t *count) {
    if (count != NULL) {
        *count = 0;
    }
    if (mesh == NULL || count == NULL || (boxes == NULL && capacity > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_bvh_append_level(&mesh->storage.bvh, level, boxes, capacity, count);
    return FPK_OK;
}
