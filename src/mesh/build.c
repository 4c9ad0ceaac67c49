/* From the caller's arrays to a new tree. */
#include "mesh/build.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "raycast/dispatch.h"

enum { PRIMITIVES_A_JOB = 8192 };

/* The id of a primitive with a corner that is not finite. */
#define LEFT_OUT UINT32_MAX

typedef struct item_maker {
    const fpki_source *source;
    fpki_item *items;
    fpki_atomic bad_index, too_large, left_out;
} item_maker;

static FPKI_NOINLINE void note_unusable(item_maker *maker, uint32_t primitive) {
    const fpki_source *source = maker->source;
    maker->items[primitive].id = LEFT_OUT;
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

FPKI_INLINE bool make_item(const fpki_source *source, uint32_t primitive, fpki_item *item) {
    fpki_bounds bounds = fpki_bounds_empty();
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
        bounds = f32x8_max(bounds, fpki_bounds_between(vertex, vertex));
    }
    fpki_item_set(item, fpki_bounds_pad(bounds), primitive | FPKI_NUMBER_MARK);
    return true;
}

static void make_items(void *data, uint32_t begin, uint32_t end) {
    item_maker *maker = data;
    const fpki_source source = *maker->source;
    for (uint32_t primitive = begin; primitive < end; primitive++) {
        if (!make_item(&source, primitive, &maker->items[primitive])) {
            note_unusable(maker, primitive);
        }
    }
}

static fpk_status gather_items(const fpki_source *source, const fpk_jobs *jobs, fpki_item *items,
                               uint32_t *count) {
    item_maker maker = {source, items, 0, 0, 0};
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
            if (items[i].id != LEFT_OUT) {
                items[(*count)++] = items[i];
            }
        }
    }
    return FPK_OK;
}

static size_t leaf_floats(uint32_t count, uint32_t corners) {
    return count * fpki_leaf_rows(corners) + FPKI_WIDTH;
}

/* The builder needs room for the worst case; the mesh keeps only what was used. */
static bool build_nodes(const fpk_mesh *mesh, fpki_item *items, fpki_geometry *geometry) {
    const size_t most = fpki_most_nodes(geometry->count, FPKI_LEAF_RUN);
    fpki_node *nodes = fpki_allocate(&mesh->allocator, most, sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    const fpki_build build = {items,          geometry->count, FPKI_LEAF_RUN,
                              FPKI_MAX_DEPTH, mesh->jobs,      nodes};
    geometry->node_count = fpki_kernels_in_use()->build_tree(&build);
    geometry->nodes = fpki_allocate(&mesh->allocator, geometry->node_count, sizeof *nodes);
    if (geometry->nodes != NULL) {
        memcpy(geometry->nodes, nodes, geometry->node_count * sizeof *nodes);
        geometry->tree = fpki_tree_make(geometry->nodes, 0);
    }
    fpki_release(&mesh->allocator, nodes, most, sizeof *nodes);
    return geometry->nodes != NULL;
}

static bool build_from_items(const fpk_mesh *mesh, const fpki_source *source, fpki_item *items,
                             fpki_geometry *geometry) {
    if (!build_nodes(mesh, items, geometry)) {
        return false;
    }
    const size_t floats = leaf_floats(geometry->count, source->corners);
    geometry->leaves = fpki_allocate(&mesh->allocator, floats, sizeof(float));
    if (geometry->leaves == NULL) {
        return false;
    }
    memset(geometry->leaves + floats - FPKI_WIDTH, 0, FPKI_WIDTH * sizeof(float));
    fpki_geometry_pack(geometry, source, items, &mesh->jobs);
    geometry->built_cost = mesh->deformable ? fpki_geometry_cost(geometry, source->corners) : 0;
    return true;
}

fpk_status fpki_geometry_build(const fpk_mesh *mesh, const fpki_source *source,
                               fpki_geometry *geometry) {
    *geometry = (fpki_geometry){.tree = fpki_tree_make(NULL, FPKI_NO_LINK)};
    fpki_item *items = fpki_allocate(&mesh->allocator, source->primitive_count, sizeof *items);
    if (items == NULL) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    fpk_status status = gather_items(source, &mesh->jobs, items, &geometry->count);
    if (status == FPK_OK && geometry->count > 0 &&
        !build_from_items(mesh, source, items, geometry)) {
        fpki_geometry_release(mesh, geometry);
        status = FPK_ERROR_OUT_OF_MEMORY;
    }
    fpki_release(&mesh->allocator, items, source->primitive_count, sizeof *items);
    return status;
}

void fpki_geometry_release(const fpk_mesh *mesh, fpki_geometry *geometry) {
    fpki_release(&mesh->allocator, geometry->nodes, geometry->node_count, sizeof(fpki_node));
    fpki_release(&mesh->allocator, geometry->leaves, leaf_floats(geometry->count, mesh->corners),
                 sizeof(float));
    *geometry = (fpki_geometry){.tree = fpki_tree_make(NULL, FPKI_NO_LINK)};
}

size_t fpki_geometry_bytes(const fpk_mesh *mesh) {
    const fpki_geometry *geometry = &mesh->geometry;
    return geometry->count == 0 ? 0
                                : geometry->node_count * sizeof(fpki_node) +
                                      leaf_floats(geometry->count, mesh->corners) * sizeof(float);
}
