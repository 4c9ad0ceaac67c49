/* Applies a query's filters to the intersections, and compares an answer with those that pass. */
#include "oracle.h"

#include "oracle_intersect.h"

#include <float.h>
#include <string.h>

/* Ordered, so that the smaller of two is their "and". */
typedef enum tristate { NO, MAYBE, YES } tristate;

typedef struct hit_check {
    const fpk_ray *ray;
    fpk_query query;
    const fpk_hit *answer;
    const fpk_hit *crossings; /* if not NULL, one that surely passes outranks unless it is here */
    size_t count;
    bool distance_only;
    const tracked_object *object; /* the one being searched */
    bool possible;                /* some intersection may pass the filters */
    bool outranked;               /* one that surely does outranks the answer */
    bool confirmed;               /* one that may is the answer */
    const char *mismatch;         /* why the closest thing to the answer is not it */
} hit_check;

static const fpk_hit no_hit;

bool same_hit(const fpk_hit *a, const fpk_hit *b) {
    return memcmp((const uint8_t *)a, (const uint8_t *)b, sizeof *a) == 0;
}

static tristate both(tristate a, tristate b) {
    return a < b ? a : b;
}

static tristate tristate_of(bool surely, bool possibly) {
    if (surely) {
        return YES;
    }
    return possibly ? MAYBE : NO;
}

static tristate in_range(const fpk_ray *ray, float low, float high) {
    const float t_max = fminf(ray->t_max, FLT_MAX);
    return tristate_of(low >= ray->t_min && high <= t_max,
                       high >= ray->t_min && low <= t_max && ray->t_min <= t_max);
}

static tristate kept_by_plane(const hit_check *state, fpk_plane plane, real low, real high) {
    const fpk_ray *ray = state->ray;
    const vec3l normal = to_vec3l(plane.normal);
    const real start = vec3l_dot(normal, to_vec3l(ray->origin)) + plane.offset;
    const real rate = vec3l_dot(normal, to_vec3l(ray->direction));
    const real travel = fmaxl(fabsl(low), fabsl(high));
    const real magnitude =
        vec3l_length(to_vec3l(ray->origin)) + travel * vec3l_length(to_vec3l(ray->direction));
    const real error = 0x1p-48L * (vec3l_length(normal) * magnitude + fabsf(plane.offset)) +
                       (FLT_EPSILON * travel + FLT_TRUE_MIN) * fabsl(rate);
    const real first = start + low * rate;
    const real last = start + high * rate;
    return tristate_of(fminl(first, last) > error,
                       !(fmaxl(first, last) < -error - section_slack(state->object, plane)));
}

static bool side_passes(const hit_check *state, const intersection *found, bool front) {
    const fpk_query *query = &state->query;
    if (found->side == (front ? SIDE_BACK : SIDE_FRONT) ||
        (!front && query->cull_back_faces && !state->object->desc.two_sided)) {
        return false;
    }
    const fpk_hit candidate = {.object = state->object->handle,
                               .user_data = state->object->desc.user_data,
                               .primitive = found->primitive,
                               .found = true,
                               .front_face = front,
                               .on_cap = found->on_cap};
    return query->accept == NULL || (query->opaque_layers >> state->object->desc.layer & 1U) != 0 ||
           query->accept(query->context, &candidate, 0);
}

static tristate passes_filters(const hit_check *state, const intersection *found, float low,
                               float high) {
    tristate passes = both(found->certain ? YES : MAYBE, in_range(state->ray, low, high));
    for (size_t i = 0; state->object->desc.priority == 0 && i < state->query.clip_plane_count;
         i++) {
        if (!found->on_cap || found->primitive != i) {
            passes = both(passes, kept_by_plane(state, state->query.clip_planes[i], low, high));
        }
    }
    const bool front = side_passes(state, found, true);
    const bool back = side_passes(state, found, false);
    const bool surely = found->side == SIDE_EITHER ? front && back : front || back;
    return both(passes, tristate_of(surely, front || back));
}

static bool position_is_right(const fpk_ray *ray, const fpk_hit *hit) {
    const vec3l origin = to_vec3l(ray->origin);
    const vec3l expected = vec3l_along(origin, to_vec3l(ray->direction), hit->t);
    const real size = vec3l_length(origin) + vec3l_length(expected);
    const real step = FLT_TRUE_MIN * (1 + vec3l_length(to_vec3l(ray->direction)));
    return vec3l_distance(expected, to_vec3l(hit->position)) <= 4 * (FLT_EPSILON * size + step);
}

static bool normal_is_right(const hit_check *state, const intersection *found) {
    const fpk_hit *hit = state->answer;
    const vec3l normal = to_vec3l(hit->normal);
    real error = vec3l_distance(normal, found->normal);
    if (found->side == SIDE_EITHER) {
        error = fminl(error, vec3l_length(vec3l_add(normal, found->normal)));
    }
    const real allowed = 1e-5L + found->normal_error;
    const real facing = vec3l_dot(normal, vec3l_unit(to_vec3l(state->ray->direction)));
    return fabsl(vec3l_length(normal) - 1) < 1e-5L && !(error > allowed) &&
           !((hit->front_face ? facing : -facing) > allowed);
}

static const char *compare_details(const hit_check *state, const intersection *found) {
    const fpk_hit *hit = state->answer;
    if (!side_passes(state, found, hit->front_face)) {
        return "the side is wrong, or is filtered out";
    }
    if (hit->user_data != state->object->desc.user_data) {
        return "the user data is wrong";
    }
    if (!position_is_right(state->ray, hit)) {
        return "the position is not at t";
    }
    if (!normal_is_right(state, found)) {
        return "the normal is wrong";
    }
    if (!(fabsl(hit->u - found->u) + fabsl(hit->v - found->v) <= 1e-6L + 2 * found->uv_error)) {
        return "u or v is wrong";
    }
    return NULL;
}

/* The order of hits of equal priority: by t, then object, then primitive. */
static bool ranks_before(float t, fpk_object object, uint32_t primitive, const fpk_hit *other) {
    if (t != other->t) {
        return t < other->t;
    }
    return object != other->object ? object < other->object : primitive < other->primitive;
}

static bool is_on_edge(const hit_check *state, const intersection *found) {
    return state->object->desc.shape == FPK_SHAPE_MESH && !found->on_cap &&
           fminl(fminl(found->u, found->v), 1 - found->u - found->v) <= 0x1p-60L;
}

static bool is_listed(const hit_check *state, const intersection *found) {
    for (const fpk_hit *hit = state->crossings; hit < state->crossings + state->count; hit++) {
        if (hit->object == state->object->handle && hit->primitive == found->primitive &&
            hit->on_cap == found->on_cap &&
            found->side != (hit->front_face ? SIDE_BACK : SIDE_FRONT)) {
            return true;
        }
    }
    return false;
}

static void compare_intersection(void *context, const intersection *found) {
    hit_check *state = context;
    const fpk_hit *hit = state->answer;
    const float low = nextafterf((float)found->t_low, -INFINITY);
    const float high = nextafterf((float)found->t_high, INFINITY);
    const tristate passes = passes_filters(state, found, low, high);
    const uint32_t primitive = state->distance_only ? 0 : found->primitive;
    if (passes == NO) {
        return;
    }
    state->possible = true;
    if (passes == YES && state->crossings != NULL) {
        state->outranked |= !is_on_edge(state, found) && !is_listed(state, found);
    } else if (passes == YES &&
               (!hit->found || ranks_before(high, state->object->handle, primitive, hit))) {
        state->outranked = true;
    }
    if (hit->found && hit->object == state->object->handle && hit->primitive == primitive &&
        hit->on_cap == found->on_cap && hit->t >= low && hit->t <= high) {
        state->mismatch = state->distance_only ? NULL : compare_details(state, found);
        state->confirmed = state->confirmed || state->mismatch == NULL;
    }
}

static hit_check start_check(const fpk_ray *ray, const fpk_query *query, const fpk_hit *answer) {
    return (hit_check){.ray = ray,
                       .query = query != NULL ? *query : (fpk_query){0},
                       .answer = answer,
                       .mismatch = "the ray does not meet that primitive at that t"};
}

static void search(hit_check *state, const tracked_object *object) {
    const fpk_query *query = &state->query;
    bool ignored = object->desc.hidden || ((query->ignore_layers >> object->desc.layer) & 1U) != 0;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        ignored = ignored || query->ignore_objects[i] == object->handle;
    }
    if (ignored) {
        return;
    }
    state->object = object;
    find_intersections(object, state->ray, compare_intersection, state);
    const bool has_caps = query->cap_sections && object->desc.priority == 0;
    for (uint32_t i = 0; has_caps && i < query->clip_plane_count; i++) {
        find_cap(object, state->ray, query->clip_planes, i, compare_intersection, state);
    }
}

static const char *verdict(const hit_check *state) {
    const fpk_hit *hit = state->answer;
    if (!hit->found) {
        if (state->outranked) {
            return "a hit was missed";
        }
        return same_hit(hit, &no_hit) ? NULL : "a miss is not all zeros";
    }
    if (in_range(state->ray, hit->t, hit->t) != YES) {
        return "t is outside the ray's range";
    }
    if (memcmp(hit->reserved, no_hit.reserved, sizeof hit->reserved) != 0) {
        return "the reserved bytes are not zero";
    }
    if (!state->confirmed) {
        return state->mismatch;
    }
    return state->outranked ? "a better hit was missed" : NULL;
}

static uint8_t priority_of(const tracked_scene *world, const fpk_hit *hit) {
    const tracked_object *object = hit->found ? tracked_scene_find(world, hit->object) : NULL;
    return object != NULL ? object->desc.priority : 0;
}

const char *oracle_check_pick(const tracked_scene *world, const fpk_ray *ray,
                              const fpk_query *query, const fpk_hit *hit) {
    const uint8_t priority = priority_of(world, hit);
    hit_check equals = start_check(ray, query, hit);
    hit_check overlays = start_check(ray, query, &no_hit);
    for (size_t i = 0; i < world->count; i++) {
        const tracked_object *object = &world->objects[i];
        if (object->desc.priority >= priority) {
            search(object->desc.priority == priority ? &equals : &overlays, object);
        }
    }
    return overlays.outranked ? "a hit of higher priority was missed" : verdict(&equals);
}

static bool in_rank_order(const tracked_scene *world, const fpk_hit *hits, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const fpk_hit *before = &hits[i - 1];
        const int drop = priority_of(world, before) - priority_of(world, &hits[i]);
        if (drop < 0 || (drop == 0 && !ranks_before(before->t, before->object, 0, &hits[i]))) {
            return false;
        }
    }
    return true;
}

const char *oracle_check_pick_all(const tracked_scene *world, const fpk_ray *ray,
                                  const fpk_query *query, const fpk_hit *hits, size_t count) {
    size_t matched = 0;
    for (size_t i = 0; i < world->count; i++) {
        const fpk_hit *hit = &no_hit;
        for (size_t k = 0; k < count; k++) {
            hit = hits[k].object == world->objects[i].handle ? &hits[k] : hit;
        }
        matched += hit->found;
        hit_check state = start_check(ray, query, hit);
        search(&state, &world->objects[i]);
        const char *fault = verdict(&state);
        if (fault != NULL) {
            return fault;
        }
    }
    if (matched != count) {
        return "an object is listed twice, or does not exist";
    }
    return in_rank_order(world, hits, count) ? NULL : "the hits are out of order";
}

/* Caps may come before or after the surfaces that they tie with, and a round shape's tangent has
 * one primitive twice. */
static bool crossing_may_follow(const fpk_hit *before, const fpk_hit *after) {
    if (before->t == after->t && before->object == after->object) {
        return before->on_cap != after->on_cap || before->primitive < after->primitive ||
               (before->front_face && !after->front_face &&
                (before->on_cap || before->primitive == after->primitive));
    }
    return ranks_before(before->t, before->object, 0, after);
}

const char *oracle_check_crossings(const tracked_scene *world, const fpk_ray *ray,
                                   const fpk_query *query, const fpk_hit *hits, size_t count) {
    hit_check all = start_check(ray, query, &no_hit);
    all.crossings = count > 0 ? hits : &no_hit;
    all.count = count;
    for (size_t i = 0; i < world->count; i++) {
        search(&all, &world->objects[i]);
    }
    const char *fault = verdict(&all);
    for (size_t i = 0; i < count && fault == NULL; i++) {
        const tracked_object *object = tracked_scene_find(world, hits[i].object);
        if (object == NULL || (i > 0 && !crossing_may_follow(&hits[i - 1], &hits[i]))) {
            return "the crossings are out of order, or one is of no object";
        }
        hit_check one = start_check(ray, query, &hits[i]);
        one.crossings = hits;
        one.count = count;
        search(&one, object);
        fault = verdict(&one);
    }
    return fault;
}

const char *oracle_check_occluded(const tracked_scene *world, const fpk_ray *ray,
                                  const fpk_query *query, bool occluded) {
    hit_check state = start_check(ray, query, &no_hit);
    for (size_t i = 0; i < world->count && !state.outranked; i++) {
        if (world->objects[i].desc.priority == 0) {
            search(&state, &world->objects[i]);
        }
    }
    if (occluded) {
        return state.possible ? NULL : "nothing is in the way";
    }
    return state.outranked ? "an occluder was missed" : NULL;
}

const char *oracle_check_mesh_pick(const geometry *shape, const fpk_ray *ray,
                                   const fpk_query *query, const fpk_hit *hit) {
    const tracked_object object = mesh_object(shape);
    hit_check state = start_check(ray, query, hit);
    state.query.ignore_layers = state.query.opaque_layers = 0;
    state.query.ignore_object_count = 0;
    search(&state, &object);
    return verdict(&state);
}

const char *oracle_check_distance(const tracked_object *object, const fpk_ray *ray, float t) {
    const fpk_hit hit = {.object = object->handle, .t = t, .found = true};
    hit_check state = start_check(ray, NULL, t == INFINITY ? &no_hit : &hit);
    state.distance_only = true;
    search(&state, object);
    return verdict(&state);
}
