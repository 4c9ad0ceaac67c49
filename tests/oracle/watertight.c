/* No ray aimed at a vertex or an edge gets through a closed mesh. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

typedef struct seam_rays {
    fpk_ray *outward; /* from the middle */
    fpk_ray *inward;  /* with back faces culled, so that a leak is a miss */
    size_t count;
} seam_rays;

/* For each edge of each triangle: its start, its middle, or a random point of it. A closed mesh has
 * each edge twice and each vertex about six times. */
static seam_rays rays_at_seams(rng *random, const geometry *shape, const matrix *transform,
                               vec3l inside) {
    const vec3l middle = matrix_point(transform, inside);
    seam_rays rays = {.count = reduced(shape->index_count)};
    rays.outward = test_array(rays.count, sizeof(fpk_ray));
    rays.inward = test_array(rays.count, sizeof(fpk_ray));
    for (size_t i = 0; i < rays.count; i++) {
        const size_t edge = i * workload_divisor();
        const vec3l a = to_vec3l(geometry_corner(shape, edge / 3, edge % 3));
        const vec3l b = to_vec3l(geometry_corner(shape, edge / 3, (edge + 1) % 3));
        const real shares[] = {0, 0.5L, rng_range(random, 0, 1)};
        const vec3l seam =
            matrix_point(transform, vec3l_along(a, vec3l_sub(b, a), shares[rng_below(random, 3)]));
        const vec3l way = vec3l_sub(seam, to_vec3l(to_vec3(middle)));
        const fpk_vec3 outside = to_vec3(vec3l_along(middle, way, i % 2 ? 4 : 1000));
        rays.outward[i] = fpk_ray_make(to_vec3(middle), to_vec3(way));
        rays.inward[i] = fpk_ray_make(outside, to_vec3(vec3l_sub(seam, to_vec3l(outside))));
    }
    return rays;
}

static void free_seam_rays(seam_rays rays) {
    free(rays.outward);
    free(rays.inward);
}

static void assert_mesh_is_watertight(rng *random, geometry shape, float scale, fpk_vec3 offset) {
    geometry_move(&shape, scale, offset);
    shape = built(shape);
    const matrix identity = matrix_identity();
    const seam_rays rays = rays_at_seams(random, &shape, &identity, to_vec3l(offset));
    const ray_set sides[] = {{rays.outward, rays.count, NULL, 23},
                             {rays.inward, rays.count, &culling, 23}};
    for (size_t i = 0; i < 2; i++) {
        ASSERT_MSG(count_mesh_hits(&shape, sides[i]) == rays.count, "scale %g", scale);
        ASSERT_PASSES(audit_mesh(&shape, sides[i]));
    }
    free_seam_rays(rays);
    geometry_free(&shape);
}

static void assert_object_is_watertight(rng *random, const geometry *seams, tracked_object object) {
    tracked_scene world = scene_with(object);
    const seam_rays rays = rays_at_seams(random, seams, &object.transform, (vec3l){0, 0, 0});
    const ray_set sides[] = {{rays.outward, rays.count, NULL, 23},
                             {rays.inward, rays.count, &culling, 23}};
    for (size_t i = 0; i < 2; i++) {
        ASSERT(count_scene_hits(&world, sides[i]) == rays.count);
        ASSERT_PASSES(audit_scene(&world, sides[i]));
    }
    free_seam_rays(rays);
    tracked_scene_free(&world);
}

static void meshes_at_any_scale(void) {
    rng random = {1};
    for (int power = -30; power <= 30; power += 5) {
        const float scale = powf(10, (float)power);
        assert_mesh_is_watertight(&random, geometry_blob(&random, 4, 0.3F), scale, vec(0, 0, 0));
        assert_mesh_is_watertight(&random, geometry_cube(3), scale, vec(0, 0, 0));
    }
}

static void meshes_far_from_the_origin(void) {
    rng random = {2};
    for (int power = -24; power <= 12; power += 18) {
        for (int bits = 4; bits <= 20; bits += 8) {
            /* From 1e-24 to 1e24, each offset at a tiny, an ordinary and a huge scale. */
            const float scale = powf(10, (float)power + 0.75F * (float)(bits - 4));
            const fpk_vec3 offset = vec_scale(rng_direction(&random), ldexpf(scale, bits));
            assert_mesh_is_watertight(&random, geometry_blob(&random, 4, 0.3F), scale, offset);
            assert_mesh_is_watertight(&random, geometry_cube(3), scale, offset);
        }
    }
}

static void a_fine_mesh(void) {
    rng random = {3};
    geometry shape = built(geometry_blob(&random, 30, 0.02F));
    const matrix identity = matrix_identity();
    const seam_rays rays = rays_at_seams(&random, &shape, &identity, (vec3l){0, 0, 0});
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        ASSERT(count_mesh_hits(&shape, (ray_set){rays.outward, rays.count, NULL, 0}) == rays.count);
    }
    free_seam_rays(rays);
    geometry_free(&shape);
}

static void instances_and_boxes_under_any_transform(void) {
    rng random = {4};
    geometry blob = built(geometry_blob(&random, 2, 0.3F));
    geometry cube = built(geometry_cube(1));
    for (int power = -30; power <= 30; power += 10) {
        for (transform_kind kind = 0; kind < TRANSFORM_FLATTENED; kind++) {
            for (int bits = -20; bits <= 16; bits += 18) {
                const float scale = powf(10, (float)power);
                const matrix transform =
                    matrix_then(random_transform(&random, kind, ldexpf(1, bits)),
                                matrix_scaling(vec(scale, scale, scale)));
                assert_object_is_watertight(&random, &blob,
                                            object_under(mesh_object(&blob), transform));
                assert_object_is_watertight(&random, &cube,
                                            object_under(mesh_object(&cube), transform));
                assert_object_is_watertight(&random, &cube,
                                            object_under(centered_box(), transform));
            }
        }
    }
    geometry_free(&blob);
    geometry_free(&cube);
}

static void a_mesh_far_from_its_own_origin_that_a_transform_brings_back(void) {
    rng random = {5};
    const fpk_vec3 offset = {40000, -70000, 20000};
    geometry shape = geometry_blob(&random, 4, 0.3F);
    geometry_move(&shape, 1, offset);
    shape = built(shape);
    for (transform_kind kind = 0; kind < TRANSFORM_FLATTENED; kind++) {
        const matrix transform = matrix_then(matrix_translation(vec_scale(offset, -1)),
                                             random_transform(&random, kind, 1));
        tracked_scene world = scene_with(object_under(mesh_object(&shape), transform));
        const seam_rays rays = rays_at_seams(&random, &shape, &transform, to_vec3l(offset));
        const ray_set inward = {rays.inward, rays.count, &culling, 7};
        ASSERT(count_scene_hits(&world, inward) == rays.count);
        ASSERT_PASSES(audit_scene(&world, inward));
        free_seam_rays(rays);
        tracked_scene_free(&world);
    }
    geometry_free(&shape);
}

static void a_floor_of_instanced_tiles(void) {
    geometry tile = built(geometry_grid(1));
    tracked_scene world = tracked_scene_create(NULL);
    for (int y = -15; y <= 15; y++) {
        for (int x = -15; x <= 15; x++) {
            ASSERT_OK(tracked_scene_add(
                &world, object_at(mesh_object(&tile), (float)(2 * x), (float)(2 * y), 0)));
        }
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    rng random = {6};
    fpk_ray rays[2000];
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        const fpk_vec3 seam = rng_lattice_point(&random, 29);
        const fpk_vec3 eye = vec_add(rng_lattice_point(&random, 40), vec(0, 0, 41));
        rays[i] = ray_towards(eye, vec(seam.x, seam.y, 0));
    }
    const ray_set all = {rays, COUNT_OF(rays), NULL, 20};
    ASSERT(count_scene_hits(&world, all) == COUNT_OF(rays));
    ASSERT_PASSES(audit_scene(&world, all));
    tracked_scene_free(&world);
    geometry_free(&tile);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(meshes_at_any_scale),
        TEST_CASE(meshes_far_from_the_origin),
        TEST_CASE(a_fine_mesh),
        TEST_CASE(instances_and_boxes_under_any_transform),
        TEST_CASE(a_mesh_far_from_its_own_origin_that_a_transform_brings_back),
        TEST_CASE(a_floor_of_instanced_tiles),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
