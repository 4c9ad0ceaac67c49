#include "audit.h"

#include "allocator.h"
#include "check.h"
#include "isa.h"
#include "oracle.h"
#include "vec.h"

#include <fastpick/inspect.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JUNK = 0xCD };

/* From this many rays up, a comparison without the oracle must include a hit. */
enum { MIN_RAYS_TO_DEMAND_A_HIT = 20 };

static audit_totals totals;

audit_totals audit_take_totals(void) {
    const audit_totals taken = totals;
    totals = (audit_totals){0};
    return taken;
}

/* A mesh or a scene; the other is NULL. */
typedef struct query_target {
    const geometry *shape;
    const tracked_scene *world;
} query_target;

typedef struct answer {
    fpk_hit hit;
    bool occluded;
    fpk_hit *all;
    size_t all_count;
} answer;

static const char *describe(const char *fault, const fpk_ray *ray, const fpk_hit *hit) {
    static char text[512];
    if (fault == NULL) {
        return NULL;
    }
    snprintf(text, sizeof text,
             "%s: on %s, ray {{%.9g, %.9g, %.9g}, %.9g, {%.9g, %.9g, %.9g}, %.9g} gave found %d, "
             "object %#llx, primitive %u, t %.9g, front %d, normal (%g, %g, %g), uv (%g, %g)",
             fault, fpk_isa_name(), ray->origin.x, ray->origin.y, ray->origin.z, ray->t_min,
             ray->direction.x, ray->direction.y, ray->direction.z, ray->t_max, hit->found,
             (unsigned long long)hit->object, hit->primitive, hit->t, hit->front_face,
             hit->normal.x, hit->normal.y, hit->normal.z, hit->u, hit->v);
    return text;
}

static bool is_oracle_ray(ray_set rays, size_t i) {
    return rays.oracle_stride == 0 || i % rays.oracle_stride == 0;
}

/* ---- Meshes and scenes */

static const char *run_scene_queries(const fpk_scene *scene, const fpk_ray *ray,
                                     const fpk_query *query, answer *result) {
    fpk_hit counted;
    fpk_cost cost;
    size_t count = 0;
    if (fpk_scene_pick(scene, ray, query, &result->hit) != FPK_OK ||
        fpk_scene_pick_cost(scene, ray, query, &counted, &cost) != FPK_OK ||
        fpk_scene_occluded(scene, ray, query, &result->occluded) != FPK_OK ||
        fpk_scene_pick_all(scene, ray, query, NULL, 0, &count) != FPK_OK) {
        return "a query failed";
    }
    result->all = test_array(count, sizeof(fpk_hit));
    if (fpk_scene_pick_all(scene, ray, query, result->all, count, &result->all_count) != FPK_OK ||
        result->all_count != count) {
        return "pick_all counts differently with room for the hits";
    }
    if (count > 0 ? !same_hit(result->all, &result->hit) : result->hit.found) {
        return "pick_all does not start with the pick";
    }
    return same_hit(&counted, &result->hit) ? NULL : "pick_cost differs from pick";
}

static const char *run_queries(query_target target, const fpk_ray *ray, const fpk_query *query,
                               answer *result) {
    *result = (answer){0};
    memset(&result->hit, JUNK, sizeof result->hit);
    if (target.world != NULL) {
        return run_scene_queries(target.world->scene, ray, query, result);
    }
    if (fpk_mesh_pick(target.shape->mesh, ray, query, &result->hit) != FPK_OK ||
        fpk_mesh_occluded(target.shape->mesh, ray, query, &result->occluded) != FPK_OK) {
        return "a query failed";
    }
    return result->occluded == result->hit.found ? NULL : "occluded differs from pick";
}

static const char *check_with_oracle(query_target target, const fpk_ray *ray,
                                     const fpk_query *query, const answer *given) {
    if (target.world == NULL) {
        return oracle_check_mesh_pick(target.shape, ray, query, &given->hit);
    }
    /* run_queries has matched the pick with pick_all's first hit, so this checks both. */
    const char *fault =
        oracle_check_pick_all(target.world, ray, query, given->all, given->all_count);
    const size_t count = given->all_count;
    const bool solid =
        count > 0 && fault == NULL &&
        tracked_scene_find(target.world, given->all[count - 1].object)->desc.priority == 0;
    return fault != NULL || given->occluded == solid ? fault : "occluded differs from pick_all";
}

static bool same_answer(const answer *a, const answer *b) {
    return same_hit(&a->hit, &b->hit) && a->occluded == b->occluded &&
           a->all_count == b->all_count &&
           (a->all_count == 0 || memcmp(a->all, b->all, a->all_count * sizeof(fpk_hit)) == 0);
}

static const char *compare_batch(query_target target, ray_set rays, const answer *expected) {
    fpk_hit *batch = test_array(rays.count, sizeof *batch);
    memset(batch, JUNK, rays.count * sizeof *batch);
    const fpk_status status =
        target.world != NULL
            ? fpk_scene_pick_batch(target.world->scene, rays.rays, rays.count, rays.query, batch)
            : fpk_mesh_pick_batch(target.shape->mesh, rays.rays, rays.count, rays.query, batch);
    const char *fault = status == FPK_OK ? NULL : "a batch failed";
    for (size_t i = 0; i < rays.count && fault == NULL; i++) {
        if (!same_hit(&batch[i], &expected[i].hit)) {
            fault = describe("a batch differs from a single pick", &rays.rays[i], &batch[i]);
        }
    }
    free(batch);
    return fault;
}

static const char *compare_singles(query_target target, ray_set rays, const answer *expected) {
    const char *fault = NULL;
    for (size_t i = 0; i < rays.count && fault == NULL; i++) {
        answer given;
        fault = run_queries(target, &rays.rays[i], rays.query, &given);
        if (fault == NULL && !same_answer(&given, &expected[i])) {
            fault = "the answer differs between ISAs";
        }
        fault = describe(fault, &rays.rays[i], &given.hit);
        free(given.all);
    }
    return fault;
}

static const char *audit(query_target target, ray_set rays) {
    answer *answers = test_array(rays.count, sizeof *answers);
    const char *fault = NULL;
    for (size_t i = 0; i < rays.count && fault == NULL; i++) {
        fault = run_queries(target, &rays.rays[i], rays.query, &answers[i]);
        if (fault == NULL && is_oracle_ray(rays, i)) {
            fault = check_with_oracle(target, &rays.rays[i], rays.query, &answers[i]);
            totals.rays++;
            totals.hits += answers[i].hit.found;
        }
        fault = describe(fault, &rays.rays[i], &answers[i].hit);
    }
    const char *reference_isa = fpk_isa_name();
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        if (fault == NULL && strcmp(isa.name, reference_isa) != 0) {
            fault = compare_singles(target, rays, answers);
        }
        fault = fault != NULL ? fault : compare_batch(target, rays, answers);
    }
    for (size_t i = 0; i < rays.count; i++) {
        free(answers[i].all);
    }
    free(answers);
    return fault;
}

const char *audit_mesh(const geometry *shape, ray_set rays) {
    require(shape != NULL, "there is no mesh to audit");
    return audit((query_target){.shape = shape}, rays);
}

const char *audit_scene(const tracked_scene *world, ray_set rays) {
    require(world != NULL, "there is no scene to audit");
    return audit((query_target){.world = world}, rays);
}

/* `expected` is the whole list, of which the call is given room for `capacity`. */
static const char *compare_crossings(const tracked_scene *world, const fpk_ray *ray,
                                     const fpk_query *query, const answer *expected,
                                     size_t capacity) {
    fpk_hit *hits = test_array(capacity, sizeof *hits);
    size_t count = 0;
    require_ok(fpk_scene_pick_crossings(world->scene, ray, query, hits, capacity, &count));
    const bool is_same =
        count == expected->all_count && memcmp(hits, expected->all, capacity * sizeof *hits) == 0;
    free(hits);
    return is_same ? NULL : "the crossings differ between ISAs or capacities";
}

const char *audit_crossings(const tracked_scene *world, ray_set rays) {
    const char *fault = NULL;
    for (size_t i = 0; i < rays.count && fault == NULL; i++) {
        const fpk_ray *ray = &rays.rays[i];
        answer given = {0};
        size_t count = 0;
        require_ok(fpk_scene_pick_crossings(world->scene, ray, rays.query, NULL, 0, &count));
        given.all = test_array(count + 1, sizeof(fpk_hit));
        require_ok(fpk_scene_pick_crossings(world->scene, ray, rays.query, given.all, count,
                                            &given.all_count));
        if (is_oracle_ray(rays, i)) {
            fault = oracle_check_crossings(world, ray, rays.query, given.all, count);
            totals.rays++;
            totals.hits += count > 0;
        }
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            fault =
                fault != NULL ? fault : compare_crossings(world, ray, rays.query, &given, count);
        }
        fault =
            fault != NULL ? fault : compare_crossings(world, ray, rays.query, &given, count / 2);
        fault = describe(fault, ray, given.all);
        free(given.all);
    }
    return fault;
}

static int by_handle(const void *a, const void *b) {
    const fpk_object left = ((const tracked_object *)a)->handle;
    const fpk_object right = ((const tracked_object *)b)->handle;
    return (left > right) - (left < right);
}

/* The caller frees it. */
static tracked_object *sorted_by_handle(const tracked_scene *world) {
    tracked_object *sorted = test_array(world->count, sizeof *sorted);
    for (size_t i = 0; i < world->count; i++) {
        sorted[i] = world->objects[i];
    }
    qsort(sorted, world->count, sizeof *sorted, by_handle);
    return sorted;
}

tracked_scene tracked_scene_rebuilt(const tracked_scene *world) {
    tracked_object *sorted = sorted_by_handle(world);
    tracked_scene fresh = tracked_scene_create(NULL);
    for (size_t i = 0; i < world->count; i++) {
        require(tracked_scene_add(&fresh, sorted[i]) == FPK_OK, "a new scene refused an object");
    }
    require(fpk_scene_commit(fresh.scene) == FPK_OK, "a new scene failed to commit");
    free(sorted);
    return fresh;
}

/* Translates a handle of the rebuilt scene. Both lists are in the order of their handles. */
static fpk_object original_handle(const tracked_scene *fresh, const tracked_object *originals,
                                  fpk_object handle) {
    const tracked_object key = {.handle = handle};
    const tracked_object *copy = bsearch(&key, fresh->objects, fresh->count, sizeof key, by_handle);
    require(copy != NULL, "a new scene hit an object that it does not have");
    return originals[copy - fresh->objects].handle;
}

const char *audit_against_rebuilt(const tracked_scene *world, ray_set rays) {
    tracked_scene fresh = tracked_scene_rebuilt(world);
    tracked_object *originals = sorted_by_handle(world);
    const char *fault = NULL;
    size_t found = 0;
    for (size_t i = 0; i < rays.count && fault == NULL; i++) {
        fpk_hit hit;
        fpk_hit expected;
        require_ok(fpk_scene_pick(world->scene, &rays.rays[i], rays.query, &hit));
        require_ok(fpk_scene_pick(fresh.scene, &rays.rays[i], rays.query, &expected));
        if (expected.found) {
            expected.object = original_handle(&fresh, originals, expected.object);
            found++;
        }
        if (!same_hit(&hit, &expected)) {
            fault = describe("a new scene answers differently", &rays.rays[i], &hit);
        }
    }
    free(originals);
    tracked_scene_free(&fresh);
    const bool vacuous = found == 0 && rays.count >= MIN_RAYS_TO_DEMAND_A_HIT;
    return fault == NULL && vacuous ? "no ray hit either scene" : fault;
}

/* ---- Flat kernels */

static const char *check_shape(const flat_set *set, size_t index, const fpk_ray *ray, float t) {
    static const size_t widths[FLAT_KIND_COUNT] = {6, 4, 9};
    float row[FLAT_COLUMNS] = {0};
    bool valid = true;
    for (size_t i = 0; i < widths[set->kind]; i++) {
        row[i] = set->columns[i][index];
        valid = valid && isfinite(row[i]);
    }
    fpk_vec3 points[3];
    memcpy(points, row, sizeof points);
    uint32_t indices[3] = {0, 1, 2};
    const geometry triangle = {points, 3, indices, 3, FPK_TRIANGLES, false, NULL, INFINITY};
    tracked_object object = mesh_object(&triangle);
    if (set->kind == FLAT_BOXES) {
        object = box_object(points[0], points[1]);
        valid = valid && row[0] <= row[3] && row[1] <= row[4] && row[2] <= row[5];
    } else if (set->kind == FLAT_SPHERES) {
        object = sphere_object(points[0], row[3]);
        valid = valid && row[3] > 0;
    }
    if (!valid) {
        return t == INFINITY ? NULL : "a shape that cannot be hit was";
    }
    return oracle_check_distance(&object, ray, t);
}

static const char *compare_flat(const flat_set *set, const fpk_ray *ray, const float *expected) {
    float *t = test_array(set->count, sizeof *t);
    fpk_nearest best = {0};
    for (size_t i = 0; i < set->count; i++) {
        if (expected[i] < (best.found ? best.t : INFINITY)) {
            best = (fpk_nearest){i, expected[i], true};
        }
    }
    fpk_nearest nearest = {.index = JUNK, .t = JUNK};
    const char *fault = NULL;
    if (flat_distances(set, ray, t) != FPK_OK || flat_nearest(set, ray, &nearest) != FPK_OK) {
        fault = "a query failed";
    } else if (memcmp(t, expected, set->count * sizeof *t) != 0) {
        fault = "the distances differ between ISAs";
    } else if (nearest.found != best.found || nearest.index != best.index || nearest.t != best.t) {
        fault = "the nearest is not the first smallest distance";
    }
    free(t);
    const fpk_hit hit = {
        .primitive = (uint32_t)nearest.index, .t = nearest.t, .found = nearest.found};
    return describe(fault, ray, &hit);
}

static const char *check_shapes(const flat_set *set, const fpk_ray *ray, const float *t) {
    const char *fault = NULL;
    bool found = false;
    for (uint32_t k = 0; k < set->count && fault == NULL; k++) {
        const fpk_hit hit = {.primitive = k, .t = t[k], .found = t[k] < INFINITY};
        fault = describe(check_shape(set, k, ray, t[k]), ray, &hit);
        found = found || hit.found;
    }
    totals.rays++;
    totals.hits += found;
    return fault;
}

const char *audit_flat(const flat_set *set, ray_set rays) {
    float *t = test_array(set->count, sizeof *t);
    const char *fault = NULL;
    for (size_t i = 0; i < rays.count && fault == NULL; i++) {
        const fpk_ray *ray = &rays.rays[i];
        fault = flat_distances(set, ray, t) == FPK_OK ? NULL : "a query failed";
        if (fault == NULL && is_oracle_ray(rays, i)) {
            fault = check_shapes(set, ray, t);
        }
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            fault = fault != NULL ? fault : compare_flat(set, ray, t);
        }
    }
    free(t);
    return fault;
}
