/* No ray aimed at a vertex or an edge gets through a closed mesh. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

typedef struct siege {
    fpk_ray *outward; /* from the middle */
    fpk_ray *inward;  /* with back faces culled, so that a leak is a miss */
    size_t count;
} siege;

/* For each edge of each triangle: its start, its middle, or a random point of it. A closed mesh has
 * each edge twice and each vertex about six times. */
static siege aim_at_seams(rng *random, const geometry *shape, const matrix *transform,
                          wide inside) {
    const wide middle = matrix_point(transform, inside);
    siege rays = {.count = reduced(shape->index_count)};
    rays.outward = test_array(rays.count, sizeof(fpk_ray));
    rays.inward = test_array(rays.count, sizeof(fpk_ray));
    for (size_t i = 0; i < rays.count; i++) {
        const size_t edge = i * workload_divisor();
        const wide a = widen(geometry_corner(shape, edge / 3, edge % 3));
        const wide b = widen(geometry_corner(shape, edge / 3, (edge + 1) % 3));
        const real shares[] = {0, 0.5L, rng_range(random, 0, 1)};
        const wide seam =
            matrix_point(transform, wide_along(a, wide_sub(b, a), shares[rng_below(random, 3)]));
        const wide way = wide_sub(seam, widen(narrow(middle)));
        const fpk_vec3 outside = narrow(wide_along(middle, way, i % 2 ? 4 : 1000));
        rays.outward[i] = fpk_ray_make(narrow(middle), narrow(way));
        rays.inward[i] = fpk_ray_make(outside, narrow(wide_sub(seam, widen(outside))));
    }
    return rays;
}

static void lift(siege rays) {
    free(rays.outward);
    free(rays.inward);
}

static void besiege_mesh(rng *random, geometry shape, float scale, fpk_vec3 offset) {
    geometry_move(&shape, scale, offset);
    shape = built(shape);
    const matrix identity = matrix_identity();
    const siege rays = aim_at_seams(random, &shape, &identity, widen(offset));
    const probe sides[] = {{rays.outward, rays.count, NULL, 23},
                           {rays.inward, rays.count, &culling, 23}};
    for (size_t i = 0; i < 2; i++) {
        ASSERT_MSG(count_mesh_hits(&shape, sides[i]) == rays.count, "scale %g", scale);
        ASSERT_PASSES(audit_mesh(&shape, sides[i]));
    }
    lift(rays);
    geometry_free(&shape);
}

static void besiege_object(rng *random, const geometry *seams, model_object object) {
    model world = scene_with(object);
    const siege rays = aim_at_seams(random, seams, &object.transform, (wide){0, 0, 0});
    const probe sides[] = {{rays.outward, rays.count, NULL, 23},
                           {rays.inward, rays.count, &culling, 23}};
    for (size_t i = 0; i < 2; i++) {
        ASSERT(count_scene_hits(&world, sides[i]) == rays.count);
        ASSERT_PASSES(audit_scene(&world, sides[i]));
    }
    lift(rays);
    model_free(&world);
}

static void meshes_at_any_scale(void) {
    rng random = {1};
    for (int power = -30; power <= 30; power += 5) {
        const float scale = powf(10, (float)power);
        besiege_mesh(&random, geometry_blob(&random, 4, 0.3F), scale, vec(0, 0, 0));
        besiege_mesh(&random, geometry_cube(3), scale, vec(0, 0, 0));
    }
}

static void meshes_far_from_the_origin(void) {
    rng random = {2};
    for (int power = -24; power <= 12; power += 18) {
        for (int bits = 4; bits <= 20; bits += 8) {
            /* From 1e-24 to 1e24, each offset at a tiny, an ordinary and a huge scale. */
            const float scale = powf(10, (float)power + 0.75F * (float)(bits - 4));
            const fpk_vec3 offset = vec_scale(rng_direction(&random), ldexpf(scale, bits));
            besiege_mesh(&random, geometry_blob(&random, 4, 0.3F), scale, offset);
            besiege_mesh(&random, geometry_cube(3), scale, offset);
        }
    }
}

static void a_fine_mesh(void) {
    rng random = {3};
    geometry shape = built(geometry_blob(&random, 30, 0.02F));
    const matrix identity = matrix_identity();
    const siege rays = aim_at_seams(&random, &shape, &identity, (wide){0, 0, 0});
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        ASSERT(count_mesh_hits(&shape, (probe){rays.outward, rays.count, NULL, 0}) == rays.count);
    }
    lift(rays);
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
                besiege_object(&random, &blob, object_under(mesh_object(&blob), transform));
                besiege_object(&random, &cube, object_under(mesh_object(&cube), transform));
                besiege_object(&random, &cube, object_under(centered_box(), transform));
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
        model world = scene_with(object_under(mesh_object(&shape), transform));
        const siege rays = aim_at_seams(&random, &shape, &transform, widen(offset));
        const probe inward = {rays.inward, rays.count, &culling, 7};
        ASSERT(count_scene_hits(&world, inward) == rays.count);
        ASSERT_PASSES(audit_scene(&world, inward));
        lift(rays);
        model_free(&world);
    }
    geometry_free(&shape);
}

static void a_floor_of_instanced_tiles(void) {
    geometry tile = built(geometry_grid(1));
    model world = model_create(NULL);
    for (int y = -15; y <= 15; y++) {
        for (int x = -15; x <= 15; x++) {
            ASSERT_OK(model_add(&world,
                                object_at(mesh_object(&tile), (float)(2 * x), (float)(2 * y), 0)));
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
    const probe all = {rays, COUNT_OF(rays), NULL, 20};
    ASSERT(count_scene_hits(&world, all) == COUNT_OF(rays));
    ASSERT_PASSES(audit_scene(&world, all));
    model_free(&world);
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
