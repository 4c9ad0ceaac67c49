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

static bool reserve_cells(fpki_dynamic *tree, uint32_t count) {
    fpki_cell *cells = fpki_grow(&tree->allocator, tree->cells, &tree->cell_capacity,
                                 tree->cell_count, (size_t)tree->cell_count + count, sizeof *cells);
    tree->cells = cells != NULL ? cells : tree->cells;
    return cells != NULL;
}

bool fpki_cells_reset(fpki_dynamic *tree) {
    if (!reserve_cells(tree, 1)) {
        return false;
    }
    for (uint32_t cell = 0; cell < tree->cell_count; cell++) {
        const uint32_t cluster = tree->cells[cell].cluster;
        if (cluster != FPKI_NONE) {
            tree->clusters[cluster].cell = FPKI_NONE;
            tree->retired_count++;
            fpki_cluster_mark_worn(tree, cluster);
        }
    }
    tree->cell_count = 1;
    tree->cells[0] = (fpki_cell){.halves = FPKI_NONE, .cluster = FPKI_NONE};
    f32x4_store(tree->cells[0].least_keys, f32x4_splat(-INFINITY));
    f32x4_store(tree->cells[0].most_keys, f32x4_splat(INFINITY));
    return true;
}

/* Items piled on one point are dealt out by a hash, another one in each cell. */
static uint32_t goes_first(const fpki_item *item, fpki_cut cut, uint32_t cell) {
    if (cut.axis != FPKI_AXIS_NONE) {
        return fpki_goes_first(item, cut);
    }
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    const uint64_t mixed = ((uint64_t)cell << 32 | fpki_id_slot(item->id)) * golden;
    return (uint32_t)((mixed ^ mixed >> 29) * golden >> 63);
}

uint32_t fpki_cell_of(const fpki_dynamic *tree, const fpki_item *item) {
    uint32_t cell = 0;
    while (tree->cells[cell].halves != FPKI_NONE) {
        cell = tree->cells[cell].halves + 1 - goes_first(item, tree->cells[cell].cut, cell);
    }
    return cell;
}

bool fpki_cell_cluster(fpki_dynamic *tree, uint32_t cell, uint32_t *cluster) {
    *cluster = tree->cells[cell].cluster;
    if (*cluster == FPKI_NONE && !fpki_cluster_create(tree, cell, cluster)) {
        return false;
    }
    tree->cells[cell].cluster = *cluster;
    return true;
}

static uint32_t deal_by_hash(fpki_item *items, uint32_t count, uint32_t cell) {
    uint32_t first_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (goes_first(&items[i], (fpki_cut){FPKI_AXIS_NONE, 0}, cell) != 0) {
            const fpki_item held = items[i];
            items[i] = items[first_count];
            items[first_count++] = held;
        }
    }
    return first_count;
}

/* The first half inherits the cluster. */
static uint32_t cut_cell(fpki_dynamic *tree, uint32_t cell, fpki_cut cut) {
    const uint32_t halves = tree->cell_count;
    fpki_cell *whole = &tree->cells[cell];
    fpki_cell *first = &tree->cells[halves];
    fpki_cell *second = first + 1;
    *first = *second = *whole;
    second->cluster = FPKI_NONE;
    if (first->cluster != FPKI_NONE) {
        tree->clusters[first->cluster].cell = halves;
    }
    if (cut.axis != FPKI_AXIS_NONE) {
        first->most_keys[cut.axis] = second->least_keys[cut.axis] = cut.threshold;
    }
    whole->cut = cut;
    whole->halves = halves;
    whole->cluster = FPKI_NONE;
    tree->cell_count += 2;
    tree->churn++;
    return halves;
}

static bool divide(fpki_dynamic *tree, uint32_t cell, fpki_item *items, uint32_t count,
                   const fpki_division *division, uint32_t depth) {
    if (count <= division->limit) {
        return count == 0 || division->settle == NULL ||
               division->settle(division->context, cell, items, count);
    }
    if (!reserve_cells(tree, 2)) {
        return false;
    }
    fpki_cut cut = {FPKI_AXIS_NONE, 0};
    uint32_t first_count = 0;
    if (depth < MOST_SPATIAL_DEPTH) {
        first_count = fpki_kernels_in_use()->cut_items(items, count, &cut);
    }
    if (cut.axis == FPKI_AXIS_NONE) {
        first_count = deal_by_hash(items, count, cell);
    }
    const uint32_t halves = cut_cell(tree, cell, cut);
    return divide(tree, halves, items, first_count, division, depth + 1) &&
           divide(tree, halves + 1, items + first_count, count - first_count, division, depth + 1);
}

bool fpki_cell_divide(fpki_dynamic *tree, uint32_t cell, fpki_item *items, uint32_t count,
                      const fpki_division *division) {
    return divide(tree, cell, items, count, division, 0);
}

static uint32_t take_samples(const fpki_dynamic *tree, fpki_item *samples) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < tree->node_end; index += NODES_A_SAMPLE) {
        const fpki_node *node = &tree->nodes[index].node;
        for (uint32_t lane = 0; lane < FPKI_WIDTH && tree->states[index].cluster != FPKI_NONE;
             lane++) {
            if (fpki_is_leaf(node->links[lane])) {
                fpki_item_set(&samples[count++], fpki_lane_bounds(node, lane),
                              node->links[lane] & ~FPKI_LEAF);
                break;
            }
        }
    }
    return count;
}

bool fpki_cells_renew(fpki_dynamic *tree) {
    const size_t capacity = tree->node_end / NODES_A_SAMPLE + 1;
    fpki_item *samples = fpki_allocate(&tree->allocator, capacity, sizeof *samples);
    if (samples == NULL) {
        return false;
    }
    const uint32_t count = take_samples(tree, samples);
    const uint64_t share = (uint64_t)count * FPKI_CLUSTER_SIZE / (tree->count + 1);
    const fpki_division division = {.limit = (uint32_t)share + 2};
    const bool done =
        fpki_cells_reset(tree) && fpki_cell_divide(tree, 0, samples, count, &division);
    fpki_release(&tree->allocator, samples, capacity, sizeof *samples);
    return done;
}
