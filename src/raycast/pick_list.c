/* The queries of one ray that give a sorted list: a hit for each object, or every crossing. */
#include "raycast/caps.h"
#include "raycast/crossings.h"
#include "raycast/hit_heap.h"
#include "raycast/kernels.h"
#include "raycast/object_search.h"

/* What tells the two kinds of list apart. */
typedef struct list_kind {
    fpki_ray_instance_visitor *collect; /* its context is a hit_list */
    fpki_hit_order *outranks;           /* its context is the scene */
} list_kind;

typedef struct hit_list {
    fpki_hit_heap heap;
    const fpk_hit *locked; /* the list ends before this hit; may be NULL */
} hit_list;

static void add_hit(hit_list *list, const fpki_ray_search *search,
                    const fpki_intersection *intersection, uint32_t slot) {
    fpk_hit hit;
    fpki_search_fill_hit(search, intersection, slot, &hit);
    if (list->locked == NULL || list->heap.outranks(list->heap.context, &hit, list->locked)) {
        fpki_hit_heap_offer(&list->heap, &hit);
    }
}

static bool collect_closest(void *context, fpki_ray_search *search,
                            const fpki_ray_instance *instance) {
    fpki_instance_search inner;
    fpki_instance_search_start(&inner, search, instance);
    if (fpki_instance_search_closest(&inner, instance)) {
        add_hit(context, search, &inner.search.best, instance->slot);
    }
    return true;
}

static bool object_outranks(const void *scene, const fpk_hit *a, const fpk_hit *b) {
    return fpki_outranks(fpki_hit_rank_of(scene, fpki_slot_of(a->object), a->t),
                         fpki_hit_rank_of(scene, fpki_slot_of(b->object), b->t));
}

typedef struct crossing_collector {
    hit_list *list;
    const fpki_ray_search *search;
    const fpki_ray_instance *instance;
} crossing_collector;

/* The crossing's normal is in world space. */
static void add_if_accepted(const crossing_collector *collector, fpki_intersection crossing) {
    const fpki_ray_instance *instance = collector->instance;
    if ((crossing.front || !instance->culls_back_faces) &&
        fpki_search_accepts(collector->search, crossing, instance->slot)) {
        add_hit(collector->list, collector->search, &crossing, instance->slot);
    }
}

static void add_surface_crossing(void *context, const fpki_intersection *local) {
    const crossing_collector *collector = context;
    fpki_intersection crossing = *local;
    crossing.normal = fpki_world_normal(collector->instance, local->normal);
    add_if_accepted(collector, crossing);
}

static bool collect_crossings(void *context, fpki_ray_search *search,
                              const fpki_ray_instance *instance) {
    fpki_instance_search inner;
    fpki_instance_search_start(&inner, search, instance);
    crossing_collector collector = {context, &inner.search, instance};
    fpki_visit_crossings(&inner.search, instance, add_surface_crossing, &collector);
    for (fpki_cap_side side = FPKI_ENTRY_CAP; inner.has_caps && side <= FPKI_EXIT_CAP; side++) {
        fpki_intersection cap;
        if (fpki_find_cap(&inner.search, instance, &inner.kept, side, &cap)) {
            add_if_accepted(&collector, cap);
        }
    }
    return true;
}

/* At one t, an object's entry cap comes before its surfaces and its exit cap after them. A tangent
 * to a round shape has its entry first. */
static uint64_t place_in_object(const fpk_hit *hit) {
    if (hit->on_cap) {
        return hit->front_face ? 0 : UINT64_MAX;
    }
    return 2 * (uint64_t)hit->primitive + (hit->front_face ? 1 : 2);
}

static bool crossing_outranks(const void *scene, const fpk_hit *a, const fpk_hit *b) {
    (void)scene;
    if (a->t != b->t) {
        return a->t < b->t;
    }
    return a->object != b->object ? a->object < b->object : place_in_object(a) < place_in_object(b);
}

static void collect(const fpki_ray_request *request, const list_kind *kind, hit_list *list) {
    fpki_ray_search search;
    fpki_search_start(&search, request, request->rays);
    if (request->scene != NULL) {
        if (list->locked != NULL) {
            search.range.max = fminf(search.range.max, list->locked->t);
        }
        fpki_ray_kernels_in_use()->each_object(&search, FPKI_MAIN_BVH, kind->collect, list);
        search.range = fpki_ray_range(search.ray);
        fpki_ray_kernels_in_use()->each_object(&search, FPKI_OVERLAY_BVH, kind->collect, list);
    } else if (fpki_mesh_has_surface(request->mesh)) {
        fpki_ray_instance instance;
        fpki_ray_instance_of_mesh(&instance, request);
        (void)kind->collect(list, &search, &instance);
    }
}

/* Finds the best hit on a locked object first, since the list ends there. */
static void collect_unlocked(fpki_ray_request request, const list_kind *kind, hit_list *list) {
    const fpk_query *given = request.query;
    fpk_query query = *given;
    request.query = &query;
    fpk_hit locked;
    hit_list first_locked = {{kind->outranks, request.scene, &locked, 1, 0}, NULL};
    query.ignore_layers = given->ignore_layers | ~given->blocking_layers;
    collect(&request, kind, &first_locked);
    list->locked = first_locked.heap.count > 0 ? &locked : NULL;
    query.ignore_layers = given->ignore_layers | given->blocking_layers;
    collect(&request, kind, list);
    list->locked = NULL;
}

/* `status` is the result of the checks on the mesh or scene, and on the query. */
static fpk_status check_and_list(const fpki_ray_request *request, fpk_status status,
                                 const list_kind *kind, fpk_hit *hits, size_t capacity,
                                 size_t *count) {
    if (count != NULL) {
        *count = 0;
    }
    if (request->rays == NULL || count == NULL || (hits == NULL && capacity > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (status != FPK_OK || !fpki_ray_is_valid(request->rays)) {
        return status != FPK_OK ? status : FPK_ERROR_INVALID_RAY;
    }
    hit_list list = {{kind->outranks, request->scene, hits, capacity, 0}, NULL};
    if (request->scene != NULL && request->query->blocking_layers != 0) {
        collect_unlocked(*request, kind, &list);
    } else {
        collect(request, kind, &list);
    }
    fpki_hit_heap_sort(&list.heap);
    *count = list.heap.count;
    return FPK_OK;
}

static const list_kind object_list = {collect_closest, object_outranks};
static const list_kind crossing_list = {collect_crossings, crossing_outranks};

fpk_status fpk_scene_pick_all(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                              fpk_hit *hits, size_t capacity, size_t *count) {
    const fpk_status status = fpki_scene_check(scene, &query);
    return check_and_list(&(fpki_ray_request){NULL, scene, query, ray}, status, &object_list, hits,
                          capacity, count);
}

fpk_status fpk_scene_pick_crossings(const fpk_scene *scene, const fpk_ray *ray,
                                    const fpk_query *query, fpk_hit *hits, size_t capacity,
                                    size_t *count) {
    const fpk_status status = fpki_scene_check(scene, &query);
    return check_and_list(&(fpki_ray_request){NULL, scene, query, ray}, status, &crossing_list,
                          hits, capacity, count);
}

fpk_status fpk_mesh_pick_crossings(const fpk_mesh *mesh, const fpk_ray *ray, const fpk_query *query,
                                   fpk_hit *hits, size_t capacity, size_t *count) {
    const fpk_status status = mesh == NULL ? FPK_ERROR_INVALID_ARGUMENT : fpki_query_check(&query);
    return check_and_list(&(fpki_ray_request){mesh, NULL, query, ray}, status, &crossing_list, hits,
                          capacity, count);
}
