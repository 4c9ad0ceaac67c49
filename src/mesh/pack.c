/* Copies corners from the caller's arrays into the leaves, for a new tree or a refit. */
#include "core/jobs.h"
#include "mesh/build.h"

enum { NODES_A_JOB = 256, NODES_AHEAD = 4 };

typedef struct packer {
    fpki_geometry *geometry;
    const fpki_source *source;
    const fpki_item *items; /* NULL in a refit: the leaves know their primitives */
} packer;

/* Returns the leaf's bounds. */
FPKI_INLINE fpki_bounds pack_leaf(const packer *work, const fpki_source *source, fpki_link link) {
    const size_t first = fpki_run_first(link);
    const size_t count = fpki_run_count(link);
    float *rows = work->geometry->leaves + first * fpki_leaf_rows(source->corners);
    float *numbers = rows + 3 * count * source->corners;
    f32x4 min = f32x4_splat(INFINITY);
    f32x4 max = f32x4_splat(-INFINITY);
    for (size_t lane = 0; lane < count; lane++) {
        if (work->items != NULL) {
            memcpy(numbers + lane, &work->items[first + lane].id, sizeof(uint32_t));
        }
        const size_t primitive =
            fpki_leaf_primitive((fpki_leaf){rows, count}, source->corners, lane);
        for (size_t corner = 0; corner < source->corners; corner++) {
            const f32x4 vertex = fpki_source_vertex(
                source, fpki_source_index(source, primitive * source->corners + corner));
            float *x = rows + 3 * corner * count + lane;
            x[0] = f32x4_x(vertex);
            x[count] = f32x4_x(F32X4_SPREAD(vertex, 1));
            x[2 * count] = f32x4_x(F32X4_SPREAD(vertex, 2));
            min = f32x4_min(min, vertex);
            max = f32x4_max(max, vertex);
        }
    }
    return fpki_bounds_between(min, max);
}

typedef enum fetch { FETCH_LEAVES, FETCH_INDICES } fetch;

/* Packing reads a leaf's numbers, and then their indices, which may lie anywhere. */
FPKI_INLINE void prefetch_node(const packer *work, const fpki_source *source, uint32_t index,
                               fetch wanted) {
    const size_t index_size = source->index_type == FPK_INDEX_U16 ? 2 : 4;
    const fpki_link *links = work->geometry->nodes[index].links;
    for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
        if (!fpki_is_leaf(links[lane])) {
            continue;
        }
        const fpki_leaf leaf = fpki_leaf_at(work->geometry->leaves, source->corners, links[lane]);
        const fpki_item *items =
            work->items != NULL ? work->items + fpki_run_first(links[lane]) : NULL;
        if (wanted == FETCH_LEAVES) {
            fpki_prefetch_bytes(leaf.rows,
                                leaf.count * fpki_leaf_rows(source->corners) * sizeof(float));
            fpki_prefetch_bytes(items, items != NULL ? leaf.count * sizeof *items : 0);
            continue;
        }
        for (size_t i = 0; i < leaf.count; i++) {
            const size_t primitive = items != NULL ? items[i].id ^ FPKI_NUMBER_MARK
                                                   : fpki_leaf_primitive(leaf, source->corners, i);
            fpki_prefetch(source->indices + primitive * source->corners * index_size);
        }
    }
}

FPKI_INLINE void pack_range(const packer *work, const fpki_source source, uint32_t begin,
                            uint32_t end) {

    for (uint32_t i = begin; i < end; i++) {
        if (source.indices != NULL && i + NODES_AHEAD < end) {
            prefetch_node(work, &source, i + NODES_AHEAD, FETCH_LEAVES);
            prefetch_node(work, &source, i + NODES_AHEAD / 2, FETCH_INDICES);
        }
        fpki_node *node = &work->geometry->nodes[i];
        for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
            if (fpki_is_leaf(node->links[lane])) {
                const fpki_bounds bounds = pack_leaf(work, &source, node->links[lane]);
                fpki_lane_set_bounds(node, lane, fpki_bounds_pad(bounds));
            }
        }
    }
}

static void pack_nodes(void *data, uint32_t begin, uint32_t end) {
    const packer *work = data;
    fpki_source source = *work->source;
    /* The usual case gets loops of its own, with no test in them. */
    if (source.corners == 3 && source.indices != NULL && source.index_type == FPK_INDEX_U32) {
        pack_range(work, source, begin, end);
    } else {
        pack_range(work, *work->source, begin, end);
    }
}

void fpki_geometry_pack(fpki_geometry *geometry, const fpki_source *source, const fpki_item *items,
                        const fpk_jobs *jobs) {
    packer work = {geometry, source, items};
    fpki_for_ranges(jobs, geometry->node_count, NODES_A_JOB, pack_nodes, &work);
}

void fpki_geometry_refit(fpki_geometry *geometry, const fpki_source *source, const fpk_jobs *jobs) {
    fpki_geometry_pack(geometry, source, NULL, jobs);
    /* Children come after their parents. */
    for (uint32_t i = geometry->node_count; i-- > 0;) {
        fpki_node *node = &geometry->nodes[i];
        for (uint32_t lane = 0; lane < FPKI_WIDTH; lane++) {
            if (fpki_is_node(node->links[lane])) {
                const fpki_node *child = fpki_node_at(geometry->nodes, node->links[lane]);
                fpki_lane_set_bounds(node, lane, fpki_node_bounds(child));
            }
        }
    }
    geometry->tree = fpki_tree_make(geometry->nodes, geometry->tree.root);
}
