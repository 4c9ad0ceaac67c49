#include "bvh/dynamic_cells.h"

#include "bvh/dynamic_clusters.h"
#include "bvh/dynamic_memory.h"
#include "bvh/dynamic_plan.h"

/* Deeper cells are split by a hash and not by the SAH, so that the recursion ends. */
enum { MAX_SAH_DEPTH = 48 };

bool fpki_cells_reset(fpki_dynamic_bvh *bvh) {
    if (!fpki_reserve_cells(bvh, 1)) {
        return false;
    }
    for (uint32_t cell = 0; cell < bvh->cell_count; cell++) {
        const uint32_t cluster = bvh->cells[cell].cluster;
        if (cluster != FPKI_NONE) {
            fpki_cluster_retire(bvh, cluster);
        }
    }
    bvh->cell_count = 1;
    bvh->cells[0] = (fpki_cell){.left = FPKI_NONE, .cluster = FPKI_NONE};
    f32x4_store(bvh->cells[0].min_keys, f32x4_splat(-INFINITY));
    f32x4_store(bvh->cells[0].max_keys, f32x4_splat(INFINITY));
    return true;
}

/* Proxies that no plane separates are divided by a hash of the slot, which differs for each cell.
 */
static uint32_t goes_left(const fpki_prim_ref *proxy, fpki_sah_split split, uint32_t cell) {
    if (split.axis != FPKI_AXIS_NONE) {
        return fpki_goes_left(proxy, split);
    }
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    const uint64_t mixed = ((uint64_t)cell << 32 | fpki_proxy_slot(proxy->id)) * golden;
    return (uint32_t)((mixed ^ mixed >> 29) * golden >> 63);
}

uint32_t fpki_cell_of(const fpki_dynamic_bvh *bvh, const fpki_prim_ref *proxy) {
    uint32_t cell = 0;
    while (bvh->cells[cell].left != FPKI_NONE) {
        cell = bvh->cells[cell].left + 1 - goes_left(proxy, bvh->cells[cell].split, cell);
    }
    return cell;
}

bool fpki_cell_cluster(fpki_dynamic_bvh *bvh, uint32_t cell, uint32_t *cluster) {
    if (bvh->cells[cell].cluster == FPKI_NONE) {
        if (!fpki_reserve_clusters(bvh, 1)) {
            return false;
        }
        bvh->cells[cell].cluster = fpki_cluster_allocate(bvh, cell);
    }
    *cluster = bvh->cells[cell].cluster;
    return true;
}

static uint32_t partition_by_hash(fpki_prim_ref *proxies, uint32_t count, uint32_t cell) {
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (goes_left(&proxies[i], (fpki_sah_split){FPKI_AXIS_NONE, 0}, cell) != 0) {
            const fpki_prim_ref swapped = proxies[i];
            proxies[i] = proxies[left_count];
            proxies[left_count++] = swapped;
        }
    }
    return left_count;
}

uint32_t fpki_cell_partition(uint32_t cell, uint32_t depth, fpki_prim_ref *proxies, uint32_t count,
                             fpki_sah_split *split) {
    *split = (fpki_sah_split){FPKI_AXIS_NONE, 0};
    const uint32_t left_count =
        depth < MAX_SAH_DEPTH ? fpki_planner()->split(proxies, count, split) : 0;
    return split->axis != FPKI_AXIS_NONE ? left_count : partition_by_hash(proxies, count, cell);
}

uint32_t fpki_cell_split(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_sah_split split) {
    const uint32_t left = bvh->cell_count;
    fpki_cell *parent = &bvh->cells[cell];
    fpki_cell *left_cell = &bvh->cells[left];
    fpki_cell *right_cell = left_cell + 1;
    *left_cell = *right_cell = *parent;
    right_cell->cluster = FPKI_NONE;
    if (left_cell->cluster != FPKI_NONE) {
        bvh->clusters[left_cell->cluster].cell = left;
    }
    if (split.axis != FPKI_AXIS_NONE) {
        left_cell->max_keys[split.axis] = right_cell->min_keys[split.axis] = split.threshold;
    }
    parent->split = split;
    parent->left = left;
    parent->cluster = FPKI_NONE;
    bvh->cell_count += 2;
    bvh->cell_misfit++;
    return left;
}

static bool divide(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_prim_ref *proxies, uint32_t count,
                   const fpki_cell_division *division, uint32_t depth) {
    if (count <= division->max_count) {
        return count == 0 || division->on_leaf_cell == NULL ||
               division->on_leaf_cell(division->context, cell, proxies, count);
    }
    if (!fpki_reserve_cells(bvh, 2)) {
        return false;
    }
    fpki_sah_split split;
    const uint32_t left_count = fpki_cell_partition(cell, depth, proxies, count, &split);
    const uint32_t left = fpki_cell_split(bvh, cell, split);
    return divide(bvh, left, proxies, left_count, division, depth + 1) &&
           divide(bvh, left + 1, proxies + left_count, count - left_count, division, depth + 1);
}

bool fpki_cell_divide(fpki_dynamic_bvh *bvh, uint32_t cell, fpki_prim_ref *proxies, uint32_t count,
                      const fpki_cell_division *division) {
    return divide(bvh, cell, proxies, count, division, 0);
}
