#include "digest.h"

#include "allocator.h"
#include "cameras.h"
#include "check.h"
#include "vec.h"

#include <stdlib.h>
#include <string.h>

uint64_t digest_number(uint64_t digest, uint64_t number) {
    rng mixer = {digest ^ number};
    return rng_next(&mixer);
}

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word = 0;
        memcpy(&word, (const char *)bytes + i, sizeof word);
        digest = digest_number(digest, word);
    }
    return digest;
}

/* The status is hashed too, because the golden hash includes it. */
static uint64_t digest_success(uint64_t digest, fpk_status status) {
    require_ok(status);
    return digest_number(digest, status);
}

static void require_hits(hit_rule rule, size_t hits, const char *queries) {
    if (rule == MUST_HIT && hits == 0) {
        fail("the digest of %s holds no hit", queries);
    }
}

static size_t count_found(const fpk_hit *hits, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += hits[i].found;
    }
    return found;
}

uint64_t digest_flat(uint64_t digest, const flat_set *set, const fpk_ray *rays, size_t count,
                     hit_rule rule) {
    float *t = test_array(set->count, sizeof *t);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        fpk_nearest nearest;
        digest = digest_success(digest, flat_distances(set, &rays[i], t));
        digest = digest_bytes(digest, t, set->count * sizeof *t);
        digest = digest_success(digest, flat_nearest(set, &rays[i], &nearest));
        digest = digest_number(digest, 2 * nearest.index + nearest.found);
        digest = digest_bytes(digest, &nearest.t, sizeof nearest.t);
        found += nearest.found;
    }
    require_hits(rule, found, "the flat kernels");
    free(t);
    return digest;
}

uint64_t digest_mesh(uint64_t digest, const fpk_mesh *mesh, const fpk_ray *rays, size_t count,
                     const fpk_query *query, hit_rule rule) {
    fpk_hit *hits = test_array(count, sizeof *hits);
    digest = digest_success(digest, fpk_mesh_pick_batch(mesh, rays, count, query, hits));
    digest = digest_bytes(digest, hits, count * sizeof *hits);
    require_hits(rule, count_found(hits, count), "a mesh");
    for (size_t i = 0; i < count; i++) {
        bool occluded = false;
        digest = digest_success(digest, fpk_mesh_pick(mesh, &rays[i], query, hits));
        digest = digest_success(digest, fpk_mesh_occluded(mesh, &rays[i], query, &occluded));
        digest = digest_bytes(digest_number(digest, occluded), hits, sizeof *hits);
    }
    free(hits);
    return digest;
}

static uint64_t digest_scene_ray(uint64_t digest, const fpk_scene *scene, const fpk_ray *ray,
                                 const fpk_query *query) {
    fpk_hit hits[4] = {{0}};
    size_t total = 0;
    bool occluded = false;
    digest = digest_success(digest, fpk_scene_pick(scene, ray, query, hits));
    digest = digest_success(digest, fpk_scene_pick_all(scene, ray, query, hits + 1, 3, &total));
    digest = digest_success(digest, fpk_scene_occluded(scene, ray, query, &occluded));
    digest = digest_number(digest, 2 * total + occluded);
    return digest_bytes(digest, hits, (1 + (total < 3 ? total : 3)) * sizeof *hits);
}

uint64_t digest_scene(uint64_t digest, const fpk_scene *scene, const fpk_ray *rays, size_t count,
                      const fpk_query *query, hit_rule rule) {
    fpk_hit *hits = test_array(count, sizeof *hits);
    digest = digest_success(digest, fpk_scene_pick_batch(scene, rays, count, query, hits));
    digest = digest_bytes(digest, hits, count * sizeof *hits);
    require_hits(rule, count_found(hits, count), "a scene");
    free(hits);
    for (size_t i = 0; i < count; i++) {
        digest = digest_scene_ray(digest, scene, &rays[i], query);
    }
    return digest;
}

static uint64_t digest_regions(uint64_t digest, rng *random, const fpk_scene *scene,
                               const fpk_camera *camera, const fpk_query *query, hit_rule rule) {
    fpk_vec2 points[5];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = random_cursor(random, camera->viewport);
    }
    const fpk_rect rect = {points[0].x, points[0].y, points[1].x - points[0].x,
                           points[1].y - points[0].y};
    size_t selected = 0;
    for (fpk_select_mode mode = FPK_SELECT_TOUCHING; mode <= FPK_SELECT_VISIBLE; mode++) {
        fpk_object objects[2][256] = {{0}};
        size_t counts[2];
        require_ok(
            fpk_scene_select_rect(scene, camera, rect, mode, query, objects[0], 256, &counts[0]));
        digest = digest_success(digest,
                                fpk_scene_select_lasso(scene, camera, points, COUNT_OF(points),
                                                       mode, query, objects[1], 256, &counts[1]));
        for (size_t i = 0; i < 2; i++) {
            digest = digest_bytes(digest_number(digest, counts[i]), objects[i],
                                  (counts[i] < 256 ? counts[i] : 256) * sizeof(fpk_object));
            selected += counts[i];
        }
    }
    require_hits(rule, selected, "rectangles and lassos");
    return digest;
}

static uint64_t digest_clicks(uint64_t digest, rng *random, const fpk_scene *scene,
                              const fpk_camera *camera, const fpk_query *query, hit_rule rule) {
    size_t found = 0;
    for (uint32_t kinds = 1; kinds < 16; kinds++) {
        const fpk_vec2 cursor = random_cursor(random, camera->viewport);
        fpk_hit hits[2];
        fpk_snap_kind kind = FPK_SNAP_SURFACE;
        digest =
            digest_success(digest, fpk_scene_pick_near(scene, camera, cursor, 2, query, &hits[0]));
        digest = digest_success(
            digest, fpk_scene_snap(scene, camera, cursor, 2, kinds, query, &hits[1], &kind));
        digest = digest_bytes(digest_number(digest, hits[1].found ? kind : 0), hits, sizeof hits);
        found += count_found(hits, COUNT_OF(hits));
    }
    require_hits(rule, found, "clicks and snaps");
    return digest;
}

uint64_t digest_selection(uint64_t digest, const fpk_scene *scene, const fpk_camera *camera,
                          const fpk_query *query, uint64_t seed, hit_rule rule) {
    rng random = {seed};
    digest = digest_regions(digest, &random, scene, camera, query, rule);
    return digest_clicks(digest, &random, scene, camera, query, rule);
}
