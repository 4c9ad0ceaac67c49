#include "select/sweep.h"

#include "base/jobs.h"

enum { WORDS_A_JOB = 8 };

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

FPKI_INLINE const fpki_node *first_child(const sweeper *state, const fpki_node *node,
                                         uint32_t lanes) {
    return fpki_node_at(state->nodes, node->links[fpki_lowest_bit(lanes)]);
}

/* It reads only the cache line of each node that has the links and the layers. */
static void take_subtrees(const sweeper *state, const fpki_node *node, uint32_t lanes) {
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
        fpki_prefetch(first_child(state, node, left)->links);
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        const fpki_node *child = first_child(state, node, lanes);
        const uint32_t below =
            mark_objects(child, fpki_scene_lanes(child, state->ignore_layers), state->inside);
        if (below != 0) {
            take_subtrees(state, child, below);
        }
    }
}

static void sift_subtree(const sweeper *state, const fpki_node *node) {
    const fpki_verdict verdict =
        fpki_volume_sift(&state->volume, 0, node, fpki_scene_lanes(node, state->ignore_layers));
    uint32_t across =
        mark_objects(node, verdict.touching & ~verdict.inside, state->sweep->marks->doubtful);
    for (uint32_t left = across; left != 0; left &= left - 1) {
        fpki_prefetch_node(first_child(state, node, left));
    }
    take_subtrees(state, node, mark_objects(node, verdict.inside, state->inside));
    for (; across != 0; across &= across - 1) {
        sift_subtree(state, first_child(state, node, across));
    }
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
            sift_subtree(&state, fpki_node_at(tree->nodes, tree->root));
            fpki_for_ranges(&stage->query->jobs, marks->word_count, WORDS_A_JOB, judge_words,
                            &state);
        }
    }
}
