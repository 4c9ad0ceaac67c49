#include "bvh/dynamic_renewal.h"

#include "bvh/dynamic_cells.h"
#include "bvh/dynamic_memory.h"
#include "core/memory.h"

enum {
    NODES_PER_SAMPLE = 4,
    STEPS_PER_SAMPLE = 16, /* taking one misses the cache */
    STEPS_PER_SPLIT = 256  /* choosing the plane, however few the samples */
};

static void sample_node(fpki_dynamic_bvh *bvh, uint32_t index) {
    fpki_cell_renewal *renewal = &bvh->renewal;
    if (index >= bvh->node_end || bvh->states[index].cluster == FPKI_NONE) {
        return;
    }
    const fpki_bvh_node *node = &bvh->nodes[index].node;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        if (fpki_is_leaf(node->children[lane])) {
            fpki_prim_ref_set(&renewal->samples[renewal->sample_count++],
                              fpki_child_aabb(node, lane), node->children[lane] & ~FPKI_LEAF_BIT);
            return;
        }
    }
}

static bool reserve_planned_cells(fpki_dynamic_bvh *bvh, uint32_t count) {
    fpki_cell_renewal *renewal = &bvh->renewal;
    fpki_planned_cell *cells =
        fpki_grow(&bvh->allocator, renewal->cells, &renewal->cell_capacity, renewal->cell_count,
                  renewal->cell_count + count, sizeof *cells);
    renewal->cells = cells != NULL ? cells : renewal->cells;
    return cells != NULL;
}

static bool plan_root_cell(fpki_dynamic_bvh *bvh) {
    fpki_cell_renewal *renewal = &bvh->renewal;
    if (!reserve_planned_cells(bvh, 3 * bvh->count / FPKI_CLUSTER_SIZE + 1)) {
        return false;
    }
    renewal->max_samples =
        (uint32_t)((uint64_t)renewal->sample_count * FPKI_CLUSTER_SIZE / (bvh->count + 1)) + 2;
    renewal->cells[renewal->cell_count++] = (fpki_planned_cell){.count = renewal->sample_count};
    return true;
}

static bool split_planned_cell(fpki_dynamic_bvh *bvh, uint32_t index) {
    if (!reserve_planned_cells(bvh, 2)) {
        return false;
    }
    fpki_cell_renewal *renewal = &bvh->renewal;
    fpki_planned_cell *cell = &renewal->cells[index];
    const uint32_t left_count = fpki_cell_partition(
        index, cell->depth, renewal->samples + cell->first, cell->count, &cell->split);
    renewal->cells[renewal->cell_count++] =
        (fpki_planned_cell){.first = cell->first, .count = left_count, .depth = cell->depth + 1};
    renewal->cells[renewal->cell_count++] = (fpki_planned_cell){.first = cell->first + left_count,
                                                                .count = cell->count - left_count,
                                                                .depth = cell->depth + 1};
    return true;
}

static bool replace_cells(fpki_dynamic_bvh *bvh) {
    const fpki_cell_renewal *renewal = &bvh->renewal;
    const uint32_t added =
        renewal->cell_count > bvh->cell_count ? renewal->cell_count - bvh->cell_count : 0;
    if (!fpki_reserve_cells(bvh, added) || !fpki_cells_reset(bvh)) {
        return false;
    }
    for (uint32_t cell = 0; cell < renewal->cell_count; cell++) {
        if (renewal->cells[cell].count > renewal->max_samples) {
            (void)fpki_cell_split(bvh, cell, renewal->cells[cell].split);
        }
    }
    fpki_release_renewal(bvh);
    return true;
}

bool fpki_renew_cells(fpki_dynamic_bvh *bvh, int64_t steps) {
    fpki_cell_renewal *renewal = &bvh->renewal;
    if (renewal->samples == NULL) {
        const uint32_t capacity = bvh->node_end / NODES_PER_SAMPLE + 1;
        renewal->samples = fpki_allocate(&bvh->allocator, capacity, sizeof *renewal->samples);
        if (renewal->samples == NULL) {
            return false;
        }
        renewal->sample_capacity = capacity;
    }
    for (; steps > 0 && renewal->sampled_runs < renewal->sample_capacity;
         steps -= STEPS_PER_SAMPLE) {
        sample_node(bvh, renewal->sampled_runs++ * NODES_PER_SAMPLE);
    }
    if (steps > 0 && renewal->cell_count == 0 && !plan_root_cell(bvh)) {
        return false;
    }
    for (; steps > 0 && renewal->next_cell < renewal->cell_count; renewal->next_cell++) {
        const uint32_t count = renewal->cells[renewal->next_cell].count;
        if (count > renewal->max_samples) {
            if (!split_planned_cell(bvh, renewal->next_cell)) {
                return false;
            }
            steps -= count + STEPS_PER_SPLIT;
        }
    }
    return steps <= 0 || replace_cells(bvh);
}
