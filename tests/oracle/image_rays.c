/* Batches that are an image's rows. The library traces them in tiles, as shared-origin packets. */
#include "support/expect.h"
#include "support/jobs.h"
#include "support/runner.h"

/* From `eye` through points of the plane z = 1, a 16th apart: half a cell of a cube of 16. */
static fpk_ray *image_rays(fpk_vec3 eye, int width, int height) {
    fpk_ray *rays = test_array((size_t)width * (size_t)height, sizeof *rays);
    for (int i = 0; i < width * height; i++) {
        const int column = i % width - width / 2;
        const int row = i / width - height / 2;
        rays[i] = ray_towards(eye, vec((float)column / 16, (float)row / 16, 1));
    }
    return rays;
}

static void any_width_and_height(void) {
    const int sizes[][2] = {{15, 9}, {16, 3}, {16, 4}, {17, 8}, {23, 9}, {24, 15}, {47, 17}};
    geometry cube = built(geometry_cube(2));
    tracked_scene world = scene_with(mesh_object(&cube));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fpk_ray *rays = image_rays(vec(0.3F, 0.2F, 9), sizes[i][0], sizes[i][1]);
        const ray_set all = {rays, (size_t)sizes[i][0] * (size_t)sizes[i][1], NULL, 31};
        ASSERT_PASSES(audit_mesh(&cube, all));
        ASSERT_PASSES(audit_scene(&world, all));
        ASSERT(count_mesh_hits(&cube, all) > all.count / 2);
        free(rays);
    }
    tracked_scene_free(&world);
    geometry_free(&cube);
}

static void seams_seen_from_one_point_at_any_scale(void) {
    rng random = {1};
    for (int power = -100; power <= 100; power += 10) {
        const float scale = ldexpf(1, power);
        geometry cube = geometry_cube(4);
        geometry_move(&cube, scale, vec(0, 0, 0));
        cube = built(cube);
        fpk_ray *rays = image_rays(vec(0, 0, power % 20 ? 5 : -0.5F), 24, 8);
        const ray_set all = {rays, 24 * 8, power % 20 ? &culling : NULL, 17};
        for (size_t i = 0; i < all.count; i++) {
            const float length = ldexpf(1, power % 30 ? 0 : (int)rng_below(&random, 20));
            rays[i].origin = vec_scale(rays[i].origin, scale);
            rays[i].direction = vec_scale(rays[i].direction, length);
        }
        ASSERT_PASSES(audit_mesh(&cube, all));
        ASSERT(count_mesh_hits(&cube, all) == all.count);
        free(rays);
        geometry_free(&cube);
    }
}

/* Each ray passes within rounding of an edge, where only the error bounds keep it from leaking. */
static void shared_origin_packets_along_skew_edges(void) {
    enum { COUNT = 64 };
    rng random = {3};
    geometry blob = built(geometry_blob(&random, 2, 0.3F));
    for (size_t edge = 0; edge < blob.index_count; edge++) {
        const fpk_vec3 a = geometry_corner(&blob, edge / 3, edge % 3);
        const fpk_vec3 b = geometry_corner(&blob, edge / 3, (edge + 1) % 3);
        const fpk_vec3 eye = rng_point(&random, 0.1F);
        fpk_ray rays[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            const float share = rng_range(&random, 0.5F, 0.51F);
            rays[i] = ray_towards(eye, vec_add(vec_scale(a, share), vec_scale(b, 1 - share)));
        }
        const ray_set all = {rays, COUNT, NULL, COUNT};
        ASSERT_PASSES(audit_mesh(&blob, all));
        ASSERT(count_mesh_hits(&blob, all) == COUNT);
    }
    geometry_free(&blob);
}

static void instances_under_every_kind_of_transform(void) {
    rng random = {2};
    geometry cube = built(geometry_cube(2));
    fpk_ray *rays = image_rays(vec(0, 0, 12), 20, 12);
    size_t hits = 0;
    for (uint32_t i = 0; i < 2 * TRANSFORM_KIND_COUNT; i++) {
        tracked_object twins[2] = {mesh_object(&cube)};
        twins[0].transform = random_transform(&random, i % TRANSFORM_KIND_COUNT, 0.3F);
        twins[1] = twins[0]; /* so that every hit is a tie */
        tracked_scene world = scene_of(twins, 2);
        const ray_set all = {rays, 20 * 12, i < TRANSFORM_KIND_COUNT ? NULL : &culling, 19};
        ASSERT_PASSES(audit_scene(&world, all));
        hits += count_scene_hits(&world, all);
        tracked_scene_free(&world);
    }
    ASSERT(hits > 1000);
    free(rays);
    geometry_free(&cube);
}

static bool accept_most_rays(void *context, const fpk_hit *hit, size_t ray) {
    const fpk_ray *rays = context;
    ASSERT_NEAR(hit->position, vec_add(rays[ray].origin, vec_scale(rays[ray].direction, hit->t)));
    return ray % 3 != 0;
}

static void invalid_rays_and_the_callback_keep_their_places(void) {
    enum { WIDTH = 21, HEIGHT = 19, COUNT = WIDTH * HEIGHT };
    geometry cube = built(geometry_cube(2));
    fpk_ray *rays = image_rays(vec(0, 0, 5), WIDTH, HEIGHT);
    rays[50].direction.x = NAN;
    rays[131].origin.y = INFINITY;
    rays[271].t_min = -1;
    rays[COUNT - 1].t_max = NAN;
    job_shuffler workers = {0};
    const fpk_query query = {
        .accept = accept_most_rays, .context = rays, .jobs = shuffled_jobs(&workers, 4)};
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        fpk_hit hits[COUNT];
        memset(hits, 0xFF, sizeof hits);
        ASSERT_STATUS(fpk_mesh_pick_batch(cube.mesh, rays, COUNT, &query, hits),
                      FPK_ERROR_INVALID_RAY);
        for (size_t i = 0; i < COUNT; i++) {
            const bool invalid = i == 50 || i == 131 || i == 271 || i == COUNT - 1;
            ASSERT_PASSES(invalid || i % 3 == 0 ? check_miss(hits[i]) : check_hit_at(hits[i], 1));
        }
    }
    ASSERT(workers.tasks > 0);
    free(rays);
    geometry_free(&cube);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(any_width_and_height),
        TEST_CASE(seams_seen_from_one_point_at_any_scale),
        TEST_CASE(shared_origin_packets_along_skew_edges),
        TEST_CASE(instances_under_every_kind_of_transform),
        TEST_CASE(invalid_rays_and_the_callback_keep_their_places),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
