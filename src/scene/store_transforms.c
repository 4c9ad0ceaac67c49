#include "scene/store_transforms.h"

#include "core/jobs.h"

enum {
    PREFETCH_DISTANCE = 32, /* in entries */
    MOVES_PER_TASK = 4096,
    /* Tasks own the slots in runs of this many, so that each reads and writes long streams. */
    SLOTS_PER_RUN = 1024
};

typedef struct store_result {
    size_t error_index; /* of the first entry that failed */
    fpk_status error;
    size_t error_count;
} store_result;

/* Every task reads the whole list, and serves the entries whose slots it owns. So no two write the
 * same object, and of two entries for one object the later wins. */
typedef struct store_work {
    fpk_scene *scene;
    fpki_move_list list;
    uint32_t task_count; /* a power of two */
    store_result results[FPKI_MAX_WORKER_TASKS];
} store_work;

/* Stores the transform of an entry that is plainly valid, which needs no AABB to tell. */
FPKI_INLINE bool store_if_plainly_valid(fpk_scene *scene, fpk_object handle, const void *data,
                                        fpki_move_kind kind) {
    const uint32_t slot = fpki_slot_of(handle);
    if (slot >= scene->slot_end || handle % 2 == 0) {
        return false;
    }
    const fpki_object *object = &scene->objects[slot];
    const bool is_huge = object->mesh != NULL
                             ? object->mesh->local_bounds.max_abs_coord > FPKI_UNCHECKED_MAGNITUDE
                             : object->has_huge_shape;
    fpki_affine_f32 matrix;
    if (kind == FPKI_POSITIONS) {
        matrix = fpki_object_transform_f32(scene, slot);
        matrix.columns[3] = f32x4_with_w(f32x4_load3(data), f32x4_splat(1));
    } else {
        matrix = fpki_load_matrix(data);
    }
    if (object->generation != (uint32_t)handle || is_huge ||
        !fpki_is_plainly_valid_matrix(&matrix)) {
        return false;
    }
    fpki_object_set_transform(scene, slot, &matrix);
    return true;
}

static FPKI_NOINLINE void store_with_checks(const store_work *work, size_t i,
                                            store_result *result) {
    const fpki_move_list *list = &work->list;
    fpki_aabb bounds;
    const fpk_status status = fpki_store_transform(
        work->scene, list->handles[i], list->data + i * list->stride, list->kind, &bounds);
    if (status != FPK_OK && result->error_count++ == 0) {
        result->error = status;
        result->error_index = i;
    }
}

FPKI_INLINE void store_entries(store_work *work, uint32_t task, fpki_move_kind kind) {
    fpk_scene *scene = work->scene;
    const fpki_move_list list = work->list;
    /* A handle's slot is in its high half. */
    const uint64_t run = (uint64_t)SLOTS_PER_RUN << 32;
    const uint64_t owner_bits = (work->task_count - 1) * run;
    const uint64_t own = task * run;
    const size_t last = list.count - 1;
    for (size_t i = 0; i < list.count; i++) {
        const size_t ahead = i + PREFETCH_DISTANCE < last ? i + PREFETCH_DISTANCE : last;
        const uint32_t slot = fpki_slot_of(list.handles[ahead]);
        if ((list.handles[ahead] & owner_bits) == own && slot < scene->slot_end) {
            fpki_prefetch(&scene->objects[slot]);
            fpki_prefetch(list.data + ahead * list.stride);
        }
        if ((list.handles[i] & owner_bits) == own &&
            FPKI_UNLIKELY(!store_if_plainly_valid(scene, list.handles[i],
                                                  list.data + i * list.stride, kind))) {
            store_with_checks(work, i, &work->results[task]);
        }
    }
}

static void store_own_entries(void *data, uint32_t task) {
    store_work *work = data;
    work->results[task] = (store_result){.error_index = SIZE_MAX};
    if (work->list.kind == FPKI_POSITIONS) {
        store_entries(work, task, FPKI_POSITIONS);
    } else {
        store_entries(work, task, FPKI_MATRICES);
    }
}

fpk_status fpki_store_transforms(fpk_scene *scene, const fpki_move_list *list) {
    const fpk_jobs *jobs = fpki_scene_jobs(scene);
    store_work work = {.scene = scene, .list = *list, .task_count = 1};
    while (2 * work.task_count <= fpki_worker_count(jobs, (uint32_t)list->count / MOVES_PER_TASK)) {
        work.task_count *= 2;
    }
    fpki_for_each(jobs, work.task_count, store_own_entries, &work);
    size_t error_count = 0;
    const store_result *first = work.results;
    for (const store_result *next = first; next < work.results + work.task_count; next++) {
        first = next->error_index < first->error_index ? next : first;
        error_count += next->error_count;
    }
    if (error_count < list->count) {
        scene->has_stale_proxies = scene->edited = true;
    }
    return first->error;
}
