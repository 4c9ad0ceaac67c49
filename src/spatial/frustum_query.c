#include "spatial/frustum_query.h"

#include "core/jobs.h"

enum { WORDS_A_JOB = 8, BATCH_SIZE = 32 };

/* The sweep of one tree. Every box that counts is opened, so their order does not matter. */
typedef struct sweeper {
    const fpki_sweep *sweep;
    const void *nodes;
    uint32_t ignore_layers;
    uint64_t *inside; /* the marks for objects whose boxes are */
    fpki_volume volume;
} sweeper;

/* Marks the objects among the lanes, and returns the lanes that are nodes. */
FPKI_INLINE uint32_t mark_objects(const fpki_node *node, uint32_t lanes, uint64_t *bits) {
    const uint32_t leaves = f32x8_signs(f32x8_load(node->links));
    for (uint32_t left = lanes & leaves; left != 0; left &= left - 1) {
        fpki_mark(bits, fpki_id_slot(node->links[fpki_lowest_bit(left)]));
    }
    return lanes & ~leaves;
}

/* Nodes of one level, whose cache lines have been asked for. Opening a batch at a time keeps many
 * such loads under way. Each has the range of cuts that may still cross its boxes. */
typedef struct batch {
    uint32_t count;
    fpki_link links[BATCH_SIZE + FPKI_WIDTH];
    fpki_cut_range cuts[BATCH_SIZE + FPKI_WIDTH];
} batch;

/* A node that is wholly inside needs only the line that has its links and its layers. */
FPKI_INLINE void add_inside(const sweeper *state, const fpki_node *node, uint32_t lanes,
                            batch *next) {
    for (lanes = mark_objects(node, lanes, state->inside); lanes != 0; lanes &= lanes - 1) {
        const fpki_link link = node->links[fpki_lowest_bit(lanes)];
        fpki_prefetch(fpki_node_at(state->nodes, link)->links);
        next->links[next->count++] = link;
    }
}

FPKI_INLINE void add_across(const sweeper *state, const fpki_node *node, uint32_t lanes,
                            fpki_cut_range cuts, batch *next) {
    for (lanes = mark_objects(node, lanes, state->sweep->marks->doubtful); lanes != 0;
         lanes &= lanes - 1) {
        const fpki_link link = node->links[fpki_lowest_bit(lanes)];
        fpki_prefetch_node(fpki_node_at(state->nodes, link));
        next->cuts[next->count] = cuts;
        next->links[next->count++] = link;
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
        const fpki_node *node = fpki_node_at(state->nodes, nodes->links[i]);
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
        const fpki_node *node = fpki_node_at(state->nodes, nodes->links[i]);
        fpki_cut_range cuts = nodes->cuts[i];
        const fpki_verdict verdict = fpki_volume_sift(&state->volume, &cuts, node,
                                                      fpki_scene_lanes(node, state->ignore_layers));
        add_inside(state, node, verdict.inside, &inside);
        add_across(state, node, verdict.touching & ~verdict.inside, cuts, &across);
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
    const fpki_marks *marks = state->sweep->marks;
    fpki_slot_reader reader = {.objects = marks->stage->scene->objects,
                               .words = marks->doubtful,
                               .word = begin,
                               .end = end};
    state->sweep->judge(state->sweep, &state->volume, &reader);
    memset(marks->doubtful + begin, 0, (end - begin) * sizeof *marks->doubtful);
}

void fpki_sweep_scene(const fpki_sweep *sweep) {
    const fpki_marks *marks = sweep->marks;
    const fpki_stage *stage = marks->stage;
    sweeper state;
    state.sweep = sweep;
    state.ignore_layers = stage->query->ignore_layers;
    state.inside = sweep->takes_inside ? marks->taken : marks->doubtful;
    for (fpki_tree_kind kind = FPKI_PLAIN; kind < FPKI_TREE_KINDS; kind++) {
        const fpki_tree *tree = &stage->scene->trees[kind].tree;
        if (tree->root != FPKI_NO_LINK) {
            state.nodes = tree->nodes;
            fpki_volume_make(stage, kind, sweep->region, &state.volume);
            batch root = {1, {tree->root}, {fpki_cuts_from(&state.volume.cuts, 0)}};
            sift_subtrees(&state, &root);
            fpki_for_ranges(&stage->query->jobs, marks->word_count, WORDS_A_JOB, judge_words,
                            &state);
        }
    }
}
