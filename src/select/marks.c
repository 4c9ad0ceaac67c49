#include "select/marks.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "select/lookup.h"

enum { WORDS_A_JOB = 8, REMEMBERED_MESHES = 64 };

bool fpki_marks_make(const fpki_stage *stage, fpki_marks *marks) {
    const uint32_t words = stage->scene->slot_end / 64 + 1;
    uint64_t *bits = fpki_allocate(&stage->scene->allocator, words, 2 * sizeof *bits);
    if (bits == NULL) {
        return false;
    }
    memset(bits, 0, 2 * sizeof *bits * words);
    *marks = (fpki_marks){stage, bits, bits + words, words};
    return true;
}

void fpki_marks_release(fpki_marks *marks) {
    fpki_release(&marks->stage->scene->allocator, marks->taken, marks->word_count,
                 2 * sizeof *marks->taken);
}

/* The sweep of one tree. */
typedef struct sweeper {
    fpki_guide guide;
    const fpki_sweep *sweep;
    fpki_marks *marks;
    const void *nodes;
    fpki_volume volume;
} sweeper;

static void mark_below(const sweeper *state, const fpki_node *node, uint32_t lanes,
                       uint64_t *bits) {
    const uint32_t ignore_layers = state->marks->stage->query->ignore_layers;
    for (; lanes != 0; lanes &= lanes - 1) {
        const fpki_link link = node->links[fpki_lowest_bit(lanes)];
        if (fpki_is_node(link)) {
            const fpki_node *child = fpki_node_at(state->nodes, link);
            mark_below(state, child, fpki_scene_lanes(child, ignore_layers), bits);
        } else {
            fpki_mark(bits, fpki_id_slot(link));
        }
    }
}

static uint32_t sift_objects(fpki_guide *guide, const fpki_node *node, uint32_t lanes,
                             float *keys) {
    const sweeper *state = (sweeper *)guide;
    const fpki_verdict verdict = fpki_volume_sift(&state->volume, node, lanes, keys);
    mark_below(state, node, verdict.inside,
               state->sweep->takes_inside ? state->marks->taken : state->marks->doubtful);
    return verdict.touching & ~verdict.inside;
}

static void doubt(fpki_guide *guide, uint32_t slot) {
    fpki_mark(((sweeper *)guide)->marks->doubtful, slot);
}

static void judge_doubtful(void *data, uint32_t begin, uint32_t end) {
    const sweeper *state = data;
    const fpki_marks *marks = state->marks;
    for (uint32_t word = begin; word < end; word++) {
        for (uint64_t bits = marks->doubtful[word]; bits != 0; bits &= bits - 1) {
            const uint32_t slot = 64 * word + fpki_lowest_bit(bits);
            if (state->sweep->judge(marks->stage, &state->volume, slot, state->sweep->context)) {
                fpki_mark(marks->taken, slot);
            }
        }
        marks->doubtful[word] = 0;
    }
}

void fpki_marks_sweep(fpki_marks *marks, const fpki_sweep *sweep) {
    const fpki_stage *stage = marks->stage;
    sweeper state;
    state.guide =
        (fpki_guide){.rank_boxes = sift_objects, .visit_object = doubt, .limit = INFINITY};
    state.sweep = sweep;
    state.marks = marks;
    for (fpki_tree_kind kind = FPKI_PLAIN; kind < FPKI_TREE_KINDS; kind++) {
        const fpki_tree *tree = &stage->scene->trees[kind].tree;
        if (tree->root != FPKI_NO_LINK) {
            state.nodes = tree->nodes;
            fpki_volume_make(stage, kind, sweep->region, &state.volume);
            fpki_descend_scene(&state.guide, stage, kind);
            fpki_for_ranges(&stage->query->jobs, marks->word_count, WORDS_A_JOB, judge_doubtful,
                            &state);
        }
    }
}

/* `sound` remembers some of the meshes that have pieces. */
static bool has_geometry(const fpk_scene *scene, uint32_t slot, const fpk_mesh **sound) {
    const fpki_object *object = &scene->objects[slot];
    if (fpki_object_is_collapsed(object)) {
        return false;
    }
    const fpki_detail *detail = &scene->details[slot];
    switch (object->shape) {
    case FPK_SHAPE_BOX:
        return fpki_box_has_pieces(&detail->box);
    case FPK_SHAPE_SPHERE:
        return detail->sphere.radius > 0;
    case FPK_SHAPE_CAPSULE:
        return detail->capsule.radius > 0;
    default:
        sound +=
            (uintptr_t)object->mesh / FPKI_CACHE_LINE * 0x9E3779B9U / 65536 % REMEMBERED_MESHES;
        if (*sound != object->mesh && !fpki_mesh_has_pieces(object->mesh)) {
            return false;
        }
        *sound = object->mesh;
        return true;
    }
}

size_t fpki_marks_list(fpki_marks *marks, fpk_object *objects, size_t capacity) {
    const fpk_scene *scene = marks->stage->scene;
    const fpk_query *query = marks->stage->query;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        if (fpki_check_handle(scene, query->ignore_objects[i]) == FPK_OK) {
            const uint32_t slot = fpki_slot_of(query->ignore_objects[i]);
            marks->taken[slot / 64] &= ~((uint64_t)1 << slot % 64);
        }
    }
    const fpk_mesh *sound[REMEMBERED_MESHES] = {NULL};
    size_t count = 0;
    for (uint32_t word = 0; word < marks->word_count; word++) {
        for (uint64_t bits = marks->taken[word]; bits != 0; bits &= bits - 1) {
            const uint32_t slot = 64 * word + fpki_lowest_bit(bits);
            if (has_geometry(scene, slot, sound) && count++ < capacity) {
                objects[count - 1] = fpki_handle_of(scene, slot);
            }
        }
    }
    return count;
}
