
#include "mesh/pack.h"

#include "core/jobs.h"
#include "mesh/leaf.h"

enum { NODES_PER_JOB = 256, PREFETCH_DISTANCE = 4 };

typedef struct packer {
    fpki_mesh_storage *storage;
    const fpki_mesh_source *source;
    const fpki_prim_ref *prims; /* NULL in a refit, which reads the IDs from the leaves */
} packer;

/* Writes one leaf, and returns its exact AABB. */
FPKI_INLINE fpki_aabb pack_leaf(const packer *work, const fpki_mesh_source *source,
                                fpki_node_ref ref) {
    const fpki_leaf_writer writer = fpki_leaf_writer_at(work->storage, source->corner_count, ref);
    const size_t first = fpki_range_leaf_first(ref);
    f32x4 min = f32x4_splat(INFINITY);
    f32x4 max = f32x4_splat(-INFINITY);
    for (size_t lane = 0; lane < writer.leaf.count; lane++) {
        if (work->prims != NULL) {
            fpki_leaf_set_primitive_id(writer, lane, work->prims[first + lane].id);
        }
        const size_t primitive = fpki_leaf_primitive_id(writer.leaf, lane);
        for (size_t corner = 0; corner < source->corner_count; corner++) {
            const f32x4 vertex = fpki_source_vertex(
                source, fpki_source_index(source, primitive * source->corner_count + corner));
            fpki_leaf_set_corner(writer, lane, corner, vertex);
            min = f32x4_min(min, vertex);
            max = f32x4_max(max, vertex);
        }
    }
    return fpki_aabb_make(min, max);
}

typedef enum prefetch_stage { PREFETCH_LEAVES, PREFETCH_INDICES } prefetch_stage;

/* Packing reads a leaf's IDs and then their indices, which are scattered, so it prefetches in two
 * stages. */
FPKI_INLINE void prefetch_node(const packer *work, const fpki_mesh_source *source, uint32_t index,
                               prefetch_stage stage) {
    const size_t index_size = source->index_type == FPK_INDEX_U16 ? 2 : 4;
    const fpki_node_ref *children = work->storage->nodes[index].children;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (!fpki_is_leaf(children[lane])) {
            continue;
        }
        const fpki_leaf leaf = fpki_leaf_at(work->storage, source->corner_count, children[lane]);
        const fpki_prim_ref *prims =
            work->prims != NULL ? work->prims + fpki_range_leaf_first(children[lane]) : NULL;
        if (stage == PREFETCH_LEAVES) {
            fpki_leaf_prefetch_all(leaf);
            fpki_prefetch_bytes(prims, prims != NULL ? leaf.count * sizeof *prims : 0);
            continue;
        }
        for (size_t i = 0; i < leaf.count; i++) {
            const size_t primitive = prims != NULL ? prims[i].id : fpki_leaf_primitive_id(leaf, i);
            fpki_prefetch(source->indices + primitive * source->corner_count * index_size);
        }
    }
}

FPKI_INLINE void pack_range(const packer *work, const fpki_mesh_source source, uint32_t begin,
                            uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        if (source.indices != NULL && i + PREFETCH_DISTANCE < end) {
            prefetch_node(work, &source, i + PREFETCH_DISTANCE, PREFETCH_LEAVES);
            prefetch_node(work, &source, i + PREFETCH_DISTANCE / 2, PREFETCH_INDICES);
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
    /* In the first branch the compiler knows the format, and removes its tests from the inlined
     * loops. */
    if (source.corner_count == 3 && source.indices != NULL && source.index_type == FPK_INDEX_U32) {
        pack_range(work, source, begin, end);
    } else {
        pack_range(work, *work->source, begin, end);
    }
}

void fpki_mesh_pack(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                    const fpki_prim_ref *prims, const fpk_jobs *jobs) {
    packer work = {storage, source, prims};
    fpki_for_ranges(jobs, storage->node_count, NODES_PER_JOB, pack_nodes, &work);
}

void fpki_mesh_refit(fpki_mesh_storage *storage, const fpki_mesh_source *source,
                     const fpk_jobs *jobs) {
    fpki_mesh_pack(storage, source, NULL, jobs);
    /* Children come after their parents in the array, so a backward pass is bottom-up. */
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
