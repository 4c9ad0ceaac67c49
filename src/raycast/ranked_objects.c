
#include "raycast/ranked_objects.h"

#include "raycast/kernels.h"

typedef struct rank {
    uint8_t priority;
    float t;
    uint32_t slot;
} rank;

static rank rank_of(const fpk_scene *scene, float t, uint32_t slot) {
    return (rank){scene->objects[slot].priority, t, slot};
}

static bool outranks(rank a, rank b) {
    if (a.priority != b.priority) {
        return a.priority > b.priority;
    }
    return a.t != b.t ? a.t < b.t : a.slot < b.slot;
}

static void keep_best(void *context, const fpki_ray_search *candidate) {
    fpki_ray_search *best = context;
    const fpk_scene *scene = best->request->scene;
    if (!best->found ||
        outranks(rank_of(scene, fpki_intersection_t(&candidate->best), candidate->slot),
                 rank_of(scene, fpki_intersection_t(&best->best), best->slot))) {
        best->best = candidate->best;
        best->slot = candidate->slot;
        best->found = true;
    }
}

void fpki_search_overlays(fpki_ray_search *search) {
    const fpki_t_range clipped = search->range;
    search->range = fpki_ray_range(search->ray);
    fpki_ray_kernels_in_use()->each_object(search, FPKI_OVERLAY_BVH,
                                           (fpki_hit_callback){keep_best, search});
    search->range = clipped;
}

/* The best hits so far, as a binary heap with the worst of them at the root. */
typedef struct hit_heap {
    const fpk_scene *scene;
    fpk_hit *hits;
    size_t capacity, count; /* count includes the hits that did not fit */
} hit_heap;

static rank rank_at(const hit_heap *heap, size_t i) {
    return rank_of(heap->scene, heap->hits[i].t, fpki_slot_of(heap->hits[i].object));
}

static void swap_hits(hit_heap *heap, size_t i, size_t j) {
    const fpk_hit swapped = heap->hits[i];
    heap->hits[i] = heap->hits[j];
    heap->hits[j] = swapped;
}

static void sift_down(hit_heap *heap, size_t size) {
    for (size_t parent = 0, child = 1; child < size; parent = child, child = 2 * child + 1) {
        if (child + 1 < size && outranks(rank_at(heap, child), rank_at(heap, child + 1))) {
            child++;
        }
        if (!outranks(rank_at(heap, parent), rank_at(heap, child))) {
            return;
        }
        swap_hits(heap, parent, child);
    }
}

static void keep_ranked(void *context, const fpki_ray_search *candidate) {
    hit_heap *heap = context;
    size_t i = heap->count++;
    if (i < heap->capacity) {
        fpki_search_finish(candidate, &heap->hits[i]);
        for (; i > 0 && outranks(rank_at(heap, (i - 1) / 2), rank_at(heap, i)); i = (i - 1) / 2) {
            swap_hits(heap, i, (i - 1) / 2);
        }
    } else if (heap->capacity > 0 &&
               outranks(
                   rank_of(heap->scene, fpki_intersection_t(&candidate->best), candidate->slot),
                   rank_at(heap, 0))) {
        fpki_search_finish(candidate, &heap->hits[0]);
        sift_down(heap, heap->capacity);
    }
}

fpk_status fpk_scene_pick_all(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                              fpk_hit *hits, size_t capacity, size_t *count) {
    if (count != NULL) {
        *count = 0;
    }
    if (ray == NULL || count == NULL || (hits == NULL && capacity > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_scene_check(scene, &query);
    if (status != FPK_OK) {
        return status;
    }
    if (!fpki_ray_is_valid(ray)) {
        return FPK_ERROR_INVALID_RAY;
    }
    const fpki_ray_request request = {NULL, scene, query, ray};
    hit_heap heap = {scene, hits, capacity, 0};
    const fpki_hit_callback callback = {keep_ranked, &heap};
    fpki_ray_search search;
    fpki_search_start(&search, &request, ray);
    fpki_ray_kernels_in_use()->each_object(&search, FPKI_MAIN_BVH, callback);
    search.range = fpki_ray_range(ray);
    fpki_ray_kernels_in_use()->each_object(&search, FPKI_OVERLAY_BVH, callback);

    for (size_t size = heap.count < capacity ? heap.count : capacity; size > 1; size--) {
        swap_hits(&heap, 0, size - 1);
        sift_down(&heap, size - 1);
    }
    *count = heap.count;
    return FPK_OK;
}
