/* Copies corners from the caller's arrays into the leaves, for a new tree or a refit. */
#include "core/jobs.h"
#include "mesh/build.h"

enum { NODES_A_JOB = 256, NODES_AHEAD = 4 };

typedef struct packer {
    fpki_mesh_storage *storage;
    const fpki_mesh_source *source;
    const fpki_prim_ref *prims; /* NULL in a refit: the leaves know their primitives */
} packer;

/* Returns the leaf's bounds. */
FPKI_INLINE fpki_aabb pack_leaf(const packer *work, const fpki_mesh_source *source,
                                fpki_node_ref ref) {
    const size_t first = fpki_range_leaf_first(ref);
    const size_t count = fpki_range_leaf_count(ref);
    float *rows = work->storage->leaves + first * fpki_leaf_rows(source->corners);
    float *numbers = rows + 3 * count * source->corners;
    f32x4 min = f32x4_splat(INFINITY);
    f32x4 max = f32x4_splat(-INFINITY);
    for (size_t lane = 0; lane < count; lane++) {
        if (work->prims != NULL) {
            memcpy(numbers + lane, &work->prims[first + lane].id, sizeof(uint32_t));
        }
        const size_t primitive =
            fpki_leaf_primitive_id((fpki_leaf){rows, count}, source->corners, lane);
        for (size_t corner = 0; corner < source->corners; corner++) {
            const f32x4 vertex = fpki_source_vertex(
                source, fpki_source_index(source, primitive * source->corners + corner));
            float *x = rows + 3 * corner * count + lane;
            x[0] = f32x4_x(vertex);
            x[count] = f32x4_x(F32X4_BROADCAST(vertex, 1));
            x[2 * count] = f32x4_x(F32X4_BROADCAST(vertex, 2));
            min = f32x4_min(min, vertex);
            max = f32x4_max(max, vertex);
        }
    }
    return fpki_aabb_make(min, max);
}

typedef enum fetch { FETCH_LEAVES, FETCH_INDICES } fetch;

/* Packing reads a leaf's numbers, and then their indices, which may lie anywhere. */
FPKI_INLINE void prefetch_node(const packer *work, const fpki_mesh_source *source, uint32_t index,
                               fetch wanted) {
    const size_t index_size = source->index_type == FPK_INDEX_U16 ? 2 : 4;
    const fpki_node_ref *children = work->storage->nodes[index].children;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (!fpki_is_leaf(children[lane])) {
            continue;
        }
        const fpki_leaf leaf = fpki_leaf_at(work->storage->leaves, source->corners, children[lane]);
        const fpki_prim_ref *prims =
            work->prims != NULL ? work->prims + fpki_range_leaf_first(children[lane]) : NULL;
        if (wanted == FETCH_LEAVES) {
            fpki_prefetch_bytes(leaf.rows,
                                leaf.count * fpki_leaf_rows(source->corners) * sizeof(float));
            fpki_prefetch_bytes(prims, prims != NULL ? leaf.count * sizeof *prims : 0);
            continue;
        }
        for (size_t i = 0; i < leaf.count; i++) {
            const size_t primitive = prims != NULL
                                         ? prims[i].id ^ FPKI_NUMBER_MARK
                                         : fpki_leaf_primitive_id(leaf, source->corners, i);
            fpki_prefetch(source->indices + primitive * source->corners * index_size);
        }
    }
}

FPKI_INLINE void pack_range(const packer *work, const fpki_mesh_source source, uint32_t begin,
                            uint32_t end) {

    for (uint32_t i = begin; i < end; i++) {
        if (source.indices != NULL && i + NODES_AHEAD < end) {
            prefetch_node(work, &source, i + NODES_AHEAD, FETCH_LEAVES);
            prefetch_node(work, &source, i + NODES_AHEAD / 2, FETCH_INDICES);
        }
        fpki_bvh_node *node = &work->storage->nodes[i];
        for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
            if (fpki_is_leaf(node->children[lane])) {
                const fpki_aabb bounds = pack_leaf(work, &source, node->children[lane]);
                fpki_set_child_aabb(node, lane, fpki_aabb_pad(bounds));
            }
        }
    }
}

static void pack_nodes(void *data, uint32_t begin, uint32_t end) {
    const packer *work = data;
    fpki_mesh_source source = *work->source;
    /* The usual case gets loops of its own, with no test in them. */
    if (source.corners == 3 && source.indices != NULL && source.index_type == FPK_INDEX_U32) {
        pack_range(work, source, begin, end);
    } else {
        pack_range(work, *work->source, begin, end);
    }
}

void fpki_mesh_storage_pack(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                            const fpki_prim_ref *prims, const fpk_jobs *jobs) {
    packer work = {storage, source, prims};
    fpki_for_ranges(jobs, storage->node_count, NODES_A_JOB, pack_nodes, &work);
}

void fpki_mesh_storage_refit(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                             const fpk_jobs *jobs) {
    fpki_mesh_storage_pack(storage, source, NULL, jobs);
    /* Children come after their parents. */
    for (uint32_t i = storage->node_count; i-- > 0;) {
        fpki_bvh_node *node = &storage->nodes[i];
        for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
            if (fpki_is_node(node->children[lane])) {
                const fpki_bvh_node *child = fpki_node_at(storage->nodes, node->children[lane]);
                fpki_set_child_aabb(node, lane, fpki_node_aabb(child));
            }
        }
    }
    storage->bvh = fpki_bvh_make(storage->nodes, storage->bvh.root);
}
