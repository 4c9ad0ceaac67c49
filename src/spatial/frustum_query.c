#include "spatial/frustum_query.h"

#include "core/jobs.h"

enum { WORDS_A_JOB = 8, BATCH_SIZE = 32 };

/* The sweep of one tree. Every box that counts is opened, so their order does not matter. */
typedef struct sweeper {
    const fpki_sweep *sweep;
    const void *nodes;
    uint32_t ignore_layers;
    uint64_t *inside; /* the marks for objects whose boxes are */
    fpki_region_volume volume;
} sweeper;

/* Marks the objects among the lanes, and returns the lanes that are nodes. */
FPKI_INLINE uint32_t mark_objects(const fpki_bvh_node *node, uint32_t lanes, uint64_t *bits) {
    const uint32_t leaves = f32x8_signs(f32x8_load(node->children));
    for (uint32_t left = lanes & leaves; left != 0; left &= left - 1) {
        fpki_bitset_set(bits, fpki_proxy_slot(node->children[fpki_lowest_bit(left)]));
    }
    return lanes & ~leaves;
}

/* Nodes of one level, whose cache lines have been asked for. Opening a batch at a time keeps many
 * such loads under way. Each has the range of cuts that may still cross its boxes. */
typedef struct batch {
    uint32_t count;
    fpki_node_ref children[BATCH_SIZE + FPKI_BVH_WIDTH];
    fpki_plane_subset clip[BATCH_SIZE + FPKI_BVH_WIDTH];
} batch;

/* A node that is wholly inside needs only the line that has its links and its layers. */
FPKI_INLINE void add_inside(const sweeper *state, const fpki_bvh_node *node, uint32_t lanes,
                            batch *next) {
    for (lanes = mark_objects(node, lanes, state->inside); lanes != 0; lanes &= lanes - 1) {
        const fpki_node_ref ref = node->children[fpki_lowest_bit(lanes)];
        fpki_prefetch(fpki_node_at(state->nodes, ref)->children);
        next->children[next->count++] = ref;
    }
}

FPKI_INLINE void add_across(const sweeper *state, const fpki_bvh_node *node, uint32_t lanes,
                            fpki_plane_subset clip, batch *next) {
    for (lanes = mark_objects(node, lanes, state->sweep->bitsets->doubtful); lanes != 0;
         lanes &= lanes - 1) {
        const fpki_node_ref ref = node->children[fpki_lowest_bit(lanes)];
        fpki_prefetch_node(fpki_node_at(state->nodes, ref));
        next->clip[next->count] = clip;
        next->children[next->count++] = ref;
    }
}

FPKI_INLINE bool is_due(const batch *next, bool is_last) {
    return next->count >= (is_last ? 1 : BATCH_SIZE);
}

/* These two empty the batch. */

static void take_subtrees(const sweeper *state, batch *nodes) {
    batch inside;
    inside.count = 0;
    for (uint32_t i = 0; i < nodes->count; i++) {
        const fpki_bvh_node *node = fpki_node_at(state->nodes, nodes->children[i]);
        add_inside(state, node, fpki_scene_lanes(node, state->ignore_layers), &inside);
        if (is_due(&inside, i + 1 == nodes->count)) {
            take_subtrees(state, &inside);
        }
    }
    nodes->count = 0;
}

static void sift_subtrees(const sweeper *state, batch *nodes) {
    batch inside;
    batch across;
    inside.count = across.count = 0;
    for (uint32_t i = 0; i < nodes->count; i++) {
        const fpki_bvh_node *node = fpki_node_at(state->nodes, nodes->children[i]);
        fpki_plane_subset clip = nodes->clip[i];
        const fpki_classification classes = fpki_volume_classify_aabbs(
            &state->volume, &clip, node, fpki_scene_lanes(node, state->ignore_layers));
        add_inside(state, node, classes.inside, &inside);
        add_across(state, node, classes.touching & ~classes.inside, clip, &across);
        if (is_due(&inside, i + 1 == nodes->count)) {
            take_subtrees(state, &inside);
        }
        if (is_due(&across, i + 1 == nodes->count)) {
            sift_subtrees(state, &across);
        }
    }
    nodes->count = 0;
}

static void judge_words(void *data, uint32_t begin, uint32_t end) {
    const sweeper *state = data;
    const fpki_object_bitsets *bitsets = state->sweep->bitsets;
    fpki_slot_reader reader = {.objects = bitsets->view->scene->objects,
                               .words = bitsets->doubtful,
                               .word = begin,
                               .end = end};
    state->sweep->judge(state->sweep, &state->volume, &reader);
    memset(bitsets->doubtful + begin, 0, (end - begin) * sizeof *bitsets->doubtful);
}

void fpki_sweep_scene(const fpki_sweep *sweep) {
    const fpki_object_bitsets *bitsets = sweep->bitsets;
    const fpki_select_context *view = bitsets->view;
    sweeper state;
    state.sweep = sweep;
    state.ignore_layers = view->query->ignore_layers;
    state.inside = sweep->takes_inside ? bitsets->selected : bitsets->doubtful;
    for (fpki_bvh_kind kind = FPKI_MAIN_BVH; kind < FPKI_BVH_KINDS; kind++) {
        const fpki_bvh *bvh = &view->scene->bvhs[kind].bvh;
        if (bvh->root != FPKI_EMPTY_REF) {
            state.nodes = bvh->nodes;
            fpki_volume_make(view, kind, sweep->region, &state.volume);
            batch root = {1, {bvh->root}, {fpki_plane_subset_from(&state.volume.clip, 0)}};
            sift_subtrees(&state, &root);
            fpki_for_ranges(&view->query->jobs, bitsets->word_count, WORDS_A_JOB, judge_words,
                            &state);
        }
    }
}
