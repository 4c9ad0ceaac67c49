/* The public query for the objects that a probe touches, or that lie within the section planes. */
#include "core/jobs.h"
#include "spatial/frustum_query.h"
#include "spatial/pair_kernels.h"

#include <fastpick/spatial.h>

enum { CANDIDATES_PER_JOB = 256, PREFETCH_DISTANCE = 8 };

typedef struct overlap_query {
    fpki_scene_operand probe; /* a frustum query has no operand */
    const fpki_pair_kernels *kernels;
    fpk_object *objects;
    size_t capacity;
    size_t *count;
} overlap_query;

typedef struct frustum_tests {
    const overlap_query *query;
    fpki_object_bitsets bitsets;
} frustum_tests;

static void select_kept(void *context, fpki_slot_reader *candidates) {
    const frustum_tests *tests = context;
    const fpki_scene_operand *all = &tests->query->probe;
    for (uint32_t slot = 0; fpki_read_slot(candidates, &slot);) {
        fpki_cut_instance cut;
        if (fpki_cut_instance_make(all->scene, all->query, all->planes, slot, &cut) &&
            tests->query->kernels->keeps_geometry(&cut)) {
            fpki_bitset_set(tests->bitsets.selected, slot);
        }
    }
}

static FPKI_NOINLINE fpk_status overlap_frustum(const overlap_query *query) {
    const fpki_scene_operand *all = &query->probe;
    frustum_tests tests = {.query = query};
    if (!fpki_object_bitsets_make(all->scene, &tests.bitsets)) {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    const fpki_frustum_query frustum = {.filter = all->query,
                                        .kind = FPKI_MAIN_BVH,
                                        .clip = all->planes,
                                        .test_candidates = select_kept,
                                        .context = &tests,
                                        .accepts_inside = true};
    fpki_frustum_query_run(&frustum, &tests.bitsets);
    *query->count =
        fpki_object_bitsets_list(&tests.bitsets, all->query, query->objects, query->capacity);
    fpki_object_bitsets_release(&tests.bitsets);
    return FPK_OK;
}

typedef struct probe_tests {
    const overlap_query *query;
    fpki_probe_interior interior;
    fpki_slot_list candidates; /* the lowest bit is set in those that the probe touches */
} probe_tests;

static void mark_touched(void *data, uint32_t begin, uint32_t end) {
    const probe_tests *tests = data;
    const overlap_query *query = tests->query;
    const fpki_slot_list *candidates = &tests->candidates;
    for (uint32_t i = begin; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) {
            fpki_prefetch(
                &query->probe.scene->objects[fpki_slot_list_at(candidates, i + PREFETCH_DISTANCE)]);
        }
        candidates->items[i] |= query->kernels->touches_object(&query->probe, &tests->interior,
                                                               fpki_slot_list_at(candidates, i));
    }
}

static void write_touched(const overlap_query *query, const fpki_slot_list *candidates) {
    size_t count = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        if ((candidates->items[i] & 1) != 0 && count++ < query->capacity) {
            query->objects[count - 1] =
                fpki_handle_of(query->probe.scene, fpki_slot_list_at(candidates, i));
        }
    }
    *query->count = count;
}

static FPKI_NOINLINE fpk_status overlap_probe(overlap_query query, const fpk_object_desc *desc) {
    fpki_probe probe;
    const fpk_status status = fpki_probe_make(desc, &probe);
    if (status != FPK_OK || fpki_probe_is_empty(&probe)) {
        return status;
    }
    fpki_operand operand;
    fpki_operand_of_probe(&probe, &operand);
    query.probe.operand = &operand;
    probe_tests tests;
    tests.query = &query;
    fpki_probe_interior_make(&probe, &tests.interior);
    fpki_slot_list_init(&tests.candidates, &query.probe.scene->allocator);
    const bool is_listed = query.kernels->list_candidates(&query.probe, &tests.candidates);
    if (is_listed) {
        fpki_slot_list_sort(&tests.candidates);
        fpki_for_ranges(&query.probe.query->jobs, tests.candidates.count, CANDIDATES_PER_JOB,
                        mark_touched, &tests);
        write_touched(&query, &tests.candidates);
    }
    fpki_slot_list_release(&tests.candidates);
    return is_listed ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
}

fpk_status fpk_scene_overlap(const fpk_scene *scene, const fpk_object_desc *probe,
                             const fpk_query *query, fpk_object *objects, size_t capacity,
                             size_t *count) {
    if (count == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *count = 0;
    const fpk_status status = objects == NULL && capacity > 0 ? FPK_ERROR_INVALID_ARGUMENT
                                                              : fpki_scene_check(scene, &query);
    if (status != FPK_OK) {
        return status;
    }
    fpki_clip_planes planes;
    fpki_clip_planes_init(&planes, scene, query, FPKI_MAIN_BVH);
    overlap_query overlap = {.probe = {scene, query, &planes, NULL},
                             .kernels = fpki_pair_kernels_in_use(),
                             .capacity = capacity,
                             .count = count};
    overlap.objects = objects;
    return probe != NULL ? overlap_probe(overlap, probe) : overlap_frustum(&overlap);
}
