/* The k-d tree that assigns each item of a dynamic tree to a cluster. No query reads it. */
#include "bvh/dynamic_clusters.h"
#include "core/memory.h"
#include "raycast/dispatch.h"

enum {
    /* Deeper than this, a division stops following geometry, so that it surely ends. */
    MOST_SPATIAL_DEPTH = 48,
    /* A renewal samples one item from one node in this many. */
    NODES_A_SAMPLE = 4
};

static bool reserve_cells(fpki_dynamic_bvh *bvh, uint32_t count) {
    fpki_cell *cells = fpki_grow(&bvh->allocator, bvh->cells, &bvh->cell_capacity, bvh->cell_count,
                                 (size_t)bvh->cell_count + count, sizeof *cells);
    bvh->cells = cells != NULL ? cells : bvh->cells;
    return cells != NULL;
}

bool fpki_cells_reset(fpki_dynamic_bvh *bvh) {
    if (!reserve_cells(bvh, 1)) {
        return false;
    }
    for (uint32_t cell = 0; cell < bvh->cell_count; cell++) {
        const uint32_t cluster = bvh->cells[cell].cluster;
        if (cluster != FPKI_NONE) {
            bvh->clusters[cluster].cell = FPKI_NONE;
            bvh->retired_count++;
            fpki_cluster_queue_rebuild(bvh, cluster);
        }
    }
    bvh->cell_count = 1;
    bvh->cells[0] = (fpki_cell){.halves = FPKI_NONE, .cluster = FPKI_NONE};
    f32x4_store(bvh->cells[0].min_keys, f32x4_splat(-INFINITY));
    f32x4_store(bvh->cells[0].max_keys, f32x4_splat(INFINITY));
    return true;
}

/* Items piled on one point are dealt out by a hash, another one in each cell. */
static uint32_t goes_left(const fpki_prim_ref *prim, fpki_sah_split cut, uint32_t cell) {
    if (cut.axis != FPKI_AXIS_NONE) {
        return fpki_goes_left(prim, cut);
    }
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    const uint64_t mixed = ((uint64_t)cell << 32 | fpki_proxy_slot(prim->id)) * golden;
    return (uint32_t)((mixed ^ mixed >> 29) * golden >> 63);
}

uint32_t fpki_cell_of(const fpki_dynamic_bvh *bvh, const fpki_prim_ref *prim) {
    uint32_t cell = 0;
    while (bvh->cells[cell].halves != FPKI_NONE) {
        cell = bvh->cells[cell].halves + 1 - goes_left(prim, bvh->cells[cell].cut, cell);
    }
    return cell;
}

bool fpki_cell_cluster(fpki_dynamic_bvh *bvh, uint32_t cell, uint32_t *cluster) {
    *cluster = bvh->cells[cell].cluster;
    if (*cluster == FPKI_NONE && !fpki_cluster_create(bvh, cell, cluster)) {
        return false;
    }
    bvh->cells[cell].cluster = *cluster;
    return true;
}

static uint32_t deal_by_hash(fpki_prim_ref *prims, uint32_t count, uint32_t cell) {
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (goes_left(&prims[i], (fpki_sah_split){FPKI_AXIS_NONE, 0}, cell) != 0) {
            const fpki_prim_ref held = prims[i];
            prims[i] = prims[left_count];
            prims[left_count++] = held;
        }
    }
    return left_count;
}

/* The first half inherits the cluster. */
static uint32_t cut_cell(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_sah_split cut) {
    const uint32_t halves = bvh->cell_count;
    fpki_cell *whole = &bvh->cells[cell];
    fpki_cell *first = &bvh->cells[halves];
    fpki_cell *second = first + 1;
    *first = *second = *whole;
    second->cluster = FPKI_NONE;
    if (first->cluster != FPKI_NONE) {
        bvh->clusters[first->cluster].cell = halves;
    }
    if (cut.axis != FPKI_AXIS_NONE) {
        first->max_keys[cut.axis] = second->min_keys[cut.axis] = cut.threshold;
    }
    whole->cut = cut;
    whole->halves = halves;
    whole->cluster = FPKI_NONE;
    bvh->cell_count += 2;
    bvh->cell_misfit++;
    return halves;
}

static bool divide(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_prim_ref *prims, uint32_t count,
                   const fpki_division *division, uint32_t depth) {
    if (count <= division->limit) {
        return count == 0 || division->settle == NULL ||
               division->settle(division->context, cell, prims, count);
    }
    if (!reserve_cells(bvh, 2)) {
        return false;
    }
    fpki_sah_split cut = {FPKI_AXIS_NONE, 0};
    uint32_t left_count = 0;
    if (depth < MOST_SPATIAL_DEPTH) {
        left_count = fpki_kernels_in_use()->cut_items(prims, count, &cut);
    }
    if (cut.axis == FPKI_AXIS_NONE) {
        left_count = deal_by_hash(prims, count, cell);
    }
    const uint32_t halves = cut_cell(bvh, cell, cut);
    return divide(bvh, halves, prims, left_count, division, depth + 1) &&
           divide(bvh, halves + 1, prims + left_count, count - left_count, division, depth + 1);
}

bool fpki_cell_divide(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_prim_ref *prims, uint32_t count,
                      const fpki_division *division) {
    return divide(bvh, cell, prims, count, division, 0);
}

static uint32_t take_samples(const fpki_dynamic_bvh *bvh, fpki_prim_ref *samples) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < bvh->node_end; index += NODES_A_SAMPLE) {
        const fpki_bvh_node *node = &bvh->nodes[index].node;
        for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH && bvh->states[index].cluster != FPKI_NONE;
             lane++) {
            if (fpki_is_leaf(node->children[lane])) {
                fpki_prim_ref_set(&samples[count++], fpki_child_aabb(node, lane),
                                  node->children[lane] & ~FPKI_LEAF_BIT);
                break;
            }
        }
    }
    return count;
}

bool fpki_cells_renew(fpki_dynamic_bvh *bvh) {
    const size_t capacity = bvh->node_end / NODES_A_SAMPLE + 1;
    fpki_prim_ref *samples = fpki_allocate(&bvh->allocator, capacity, sizeof *samples);
    if (samples == NULL) {
        return false;
    }
    const uint32_t count = take_samples(bvh, samples);
    const uint64_t share = (uint64_t)count * FPKI_CLUSTER_SIZE / (bvh->count + 1);
    const fpki_division division = {.limit = (uint32_t)share + 2};
    const bool done = fpki_cells_reset(bvh) && fpki_cell_divide(bvh, 0, samples, count, &division);
    fpki_release(&bvh->allocator, samples, capacity, sizeof *samples);
    return done;
}
