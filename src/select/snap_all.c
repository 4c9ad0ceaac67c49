#include "select/snap_all.h"

#include "raycast/hit_heap.h"
#include "select/snap_search.h"
#include "select/snap_traversal.h"

/* While a hit is in the heap, its reserved bytes hold its distance from the cursor. The rounded
 * position would not tell which hits cover the cursor, and the query has no other memory. */
_Static_assert(sizeof((fpk_hit){0}).reserved >= sizeof(float), "a distance must fit");

static float stored_distance(const fpk_hit *hit) {
    float distance = 0;
    memcpy(&distance, hit->reserved, sizeof distance);
    return distance;
}

static bool outranks(const void *context, const fpk_hit *a, const fpk_hit *b) {
    const fpk_scene *scene = context;
    const fpki_object *first = &scene->objects[fpki_slot_of(a->object)];
    const fpki_object *second = &scene->objects[fpki_slot_of(b->object)];
    if (first->priority != second->priority) {
        return first->priority > second->priority;
    }
    if (fpki_object_corner_count(first) != fpki_object_corner_count(second)) {
        return fpki_object_corner_count(first) < fpki_object_corner_count(second);
    }
    if (stored_distance(a) != stored_distance(b)) {
        return stored_distance(a) < stored_distance(b);
    }
    return a->t != b->t ? a->t < b->t : a->object < b->object;
}

typedef struct others_search {
    fpki_snap_state *state;
    uint32_t winner_slot;
    fpki_hit_heap heap;
} others_search;

static void search_object(void *context, uint32_t slot) {
    others_search *others = context;
    fpki_snap_state *state = others->state;
    if (slot == others->winner_slot) {
        return;
    }
    state->only_slot = slot;
    fpki_snap_search(state, 0);
    if (state->best.hit.found) {
        fpk_hit hit = state->best.hit;
        const float distance = (float)fpki_max(state->best.distance, 0);
        memcpy(hit.reserved, &distance, sizeof distance);
        fpki_hit_heap_offer(&others->heap, &hit);
    }
}

/* The winner comes from the plain click, which alone settles what is within rounding of a tie. */
size_t fpki_snap_search_all(fpki_snap_state *state, fpk_hit *hits, size_t capacity) {
    fpki_snap_search(state, 0);
    if (!state->best.hit.found) {
        return 0;
    }
    others_search others = {.state = state,
                            .winner_slot = fpki_slot_of(state->best.hit.object),
                            .heap = {.outranks = outranks, .context = state->context->scene}};
    if (capacity > 0) {
        hits[0] = state->best.hit;
        others.heap.hits = hits + 1;
        others.heap.capacity = capacity - 1;
    }
    state->tests_pixels = state->tests_surfaces = true;
    state->samples_surfaces = !state->context->query->x_ray;
    fpki_snap_visit_objects_in_reach(state, search_object, &others);
    fpki_hit_heap_sort(&others.heap);
    const size_t count = others.heap.count + 1;
    for (size_t i = 1; i < count && i < capacity; i++) {
        memset(hits[i].reserved, 0, sizeof hits[i].reserved);
    }
    return count;
}
