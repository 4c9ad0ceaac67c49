#include "support/digest.h"
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

/* Audits the shape with no filter and with four random ones, then frees it. */
static void audit_shape(rng *random, geometry shape, float extent, size_t full_ray_count) {
    const size_t ray_count = reduced(full_ray_count);
    shape = built(shape);
    fpk_ray *rays = rng_rays(random, ray_count, extent);
    const ray_set plain = {.rays = rays, .count = ray_count};
    ASSERT_PASSES(audit_mesh(&shape, plain));
    ASSERT(shape.index_count < 60 || count_mesh_hits(&shape, plain) > 0);
    for (size_t i = 0; i < 4; i++) {
        filter some;
        random_filter(random, NULL, extent, &some);
        ASSERT_PASSES(audit_mesh(&shape, (ray_set){rays, ray_count / 4, &some.query, 0}));
    }
    free(rays);
    geometry_free(&shape);
}

static void every_small_size(void) {
    rng random = {1};
    for (size_t count = 0; count <= 140; count++) {
        audit_shape(&random, geometry_soup(&random, FPK_TRIANGLES, count, 0.8F), 1, 32);
    }
}

static void surfaces_soups_and_needles(void) {
    rng random = {2};
    audit_shape(&random, geometry_blob(&random, 14, 0.3F), 1, 400);
    audit_shape(&random, geometry_cube(9), 1, 400);
    audit_shape(&random, geometry_grid(30), 1, 400);
    audit_shape(&random, geometry_soup(&random, FPK_TRIANGLES, 3000, 0.15F), 1, 400);
    audit_shape(&random, geometry_needles(&random, 2000), 1, 400);
}

static void a_large_one(void) {
    rng random = {3};
    geometry shape = built(geometry_blob(&random, 100, 0.05F));
    fpk_ray *rays = rng_rays(&random, 3000, 1);
    ASSERT_PASSES(audit_mesh(&shape, (ray_set){rays, 3000, NULL, 100}));
    free(rays);
    geometry_free(&shape);
}

static void any_scale(void) {
    rng random = {4};
    for (int power = -35; power <= 35; power += 5) {
        const float scale = powf(10, (float)power);
        geometry shape = geometry_soup(&random, FPK_TRIANGLES, 150, 0.5F);
        geometry_move(&shape, scale, vec(0, 0, 0));
        audit_shape(&random, shape, scale, 120);
    }
}

static void sizes_of_many_magnitudes_in_one_mesh(void) {
    rng random = {5};
    geometry shape = geometry_soup(&random, FPK_TRIANGLES, 1200, 0.7F);
    for (size_t i = 0; i < shape.vertex_count; i++) {
        shape.vertices[i] = vec_scale(shape.vertices[i], ldexpf(1, (int)(i / 18) - 100));
    }
    shape = built(shape);
    for (int power = -100; power < 100; power += 8) {
        fpk_ray *rays = rng_rays(&random, reduced(16), ldexpf(1, power));
        ASSERT_PASSES(audit_mesh(&shape, (ray_set){.rays = rays, .count = reduced(16)}));
        free(rays);
    }
    geometry_free(&shape);
}

static void a_direction_of_any_length(void) {
    rng random = {6};
    geometry shape = built(geometry_blob(&random, 4, 0.3F));
    fpk_ray *rays = rng_rays(&random, 1000, 1);
    for (int i = 0; i < 1000; i++) {
        const fpk_vec3 direction = vec_scale(rng_direction(&random), ldexpf(1, i % 268 - 140));
        rays[i] = fpk_ray_make(rays[i].origin, direction);
    }
    ASSERT_PASSES(audit_mesh(&shape, (ray_set){.rays = rays, .count = 1000}));
    free(rays);
    geometry_free(&shape);
}

static void a_t_too_large_for_a_float_is_a_miss(void) {
    geometry quad = built(geometry_grid(1));
    ASSERT_HIT_AT(pick_mesh(&quad, fpk_ray_make(vec(0, 0, 0x1p27F), vec(0, 0, -0x1p-100F)), NULL),
                  0x1p127F);
    ASSERT_MISS(pick_mesh(&quad, fpk_ray_make(vec(0, 0, 0x1p29F), vec(0, 0, -0x1p-100F)), NULL));
    geometry_free(&quad);
}

static void edges_vertices_and_ties_on_a_lattice(void) {
    rng random = {7};
    for (uint32_t round = 0; round < 12; round++) {
        geometry shape = built(geometry_lattice(&random, 4 + 12 * round, 2));
        fpk_ray rays[200];
        for (size_t i = 0; i < COUNT_OF(rays); i++) {
            const fpk_vec3 target = vec_scale(rng_lattice_point(&random, 4), 0.5F);
            do {
                rays[i] = ray_towards(rng_lattice_point(&random, 3), target);
            } while (vec3l_length(to_vec3l(rays[i].direction)) == 0);
        }
        ASSERT_PASSES(audit_mesh(
            &shape, (ray_set){rays, 200, round % 2 ? &culling : NULL, workload_divisor()}));
        geometry_free(&shape);
    }
}

static void a_ray_in_the_plane_of_a_triangle_misses_it(void) {
    const fpk_vec3 corners[] = {{3, 0, 0}, {0, 3, 0}, {0, 0, 3}};
    geometry slope = built(geometry_from(corners, 3, FPK_TRIANGLES));
    ASSERT_MISS(pick_mesh(&slope, ray_towards(vec(5, -1, -1), vec(1, 1, 1)), NULL));
    ASSERT_MISS(pick_mesh(&slope, ray_towards(corners[0], corners[1]), NULL));
    ASSERT_HIT_AT(pick_mesh(&slope, ray_down(1, 1, 1), NULL), 0);
    geometry_free(&slope);
}

static void a_range_closed_on_the_hit_keeps_it_and_one_float_less_loses_it(void) {
    rng random = {8};
    geometry shape = built(geometry_blob(&random, 8, 0.2F));
    for (size_t i = 0; i < 200; i++) {
        fpk_ray ray = ray_towards(vec_scale(rng_direction(&random), 30), rng_point(&random, 0.3F));
        const fpk_hit hit = pick_mesh(&shape, ray, NULL);
        ASSERT(hit.found);
        ray.t_min = ray.t_max = hit.t;
        const fpk_hit again = pick_mesh(&shape, ray, NULL);
        ASSERT(same_hit(&hit, &again));
        ray.t_min = 0;
        ray.t_max = nextafterf(hit.t, 0);
        ASSERT_MISS(pick_mesh(&shape, ray, NULL));
    }
    geometry_free(&shape);
}

static void of_equal_triangles_the_first_wins(void) {
    geometry pile = geometry_blank(3, 3 * 5000);
    memcpy(pile.vertices, (fpk_vec3[3]){{0, 0, 0}, {1, 0, 0.3F}, {0, 1, 0.7F}},
           3 * sizeof(fpk_vec3));
    for (uint32_t i = 0; i < pile.index_count; i++) {
        pile.indices[i] = i < 3 * 17 ? 0 : i % 3;
    }
    pile = built(pile);
    ASSERT(pick_mesh(&pile, ray_down(0.3F, 0.3F, 2), NULL).primitive == 17);
    geometry_free(&pile);
}

static void a_non_finite_vertex_spoils_its_own_triangles_alone(void) {
    const float non_finite[] = {NAN, INFINITY, -INFINITY};
    rng random = {9};
    for (uint32_t odds = 1; odds <= 16; odds *= 4) {
        geometry shape = geometry_blob(&random, 5, 0.2F);
        for (size_t i = 0; i < shape.vertex_count; i += odds) {
            float *parts[] = {&shape.vertices[i].x, &shape.vertices[i].y, &shape.vertices[i].z};
            *parts[rng_below(&random, 3)] = non_finite[i % 3];
        }
        shape = built(shape);
        tracked_scene world =
            scene_with(object_under(mesh_object(&shape), random_rotation(&random)));
        fpk_ray *rays = rng_rays(&random, 200, 1);
        ASSERT_PASSES(audit_mesh(&shape, (ray_set){.rays = rays, .count = 200}));
        ASSERT_PASSES(audit_scene(&world, (ray_set){.rays = rays, .count = 200}));
        free(rays);
        tracked_scene_free(&world);
        geometry_free(&shape);
    }
}

static void rays_pass_through_lines_and_points(void) {
    const fpk_vec3 ends[] = {{-1, 0, 0}, {1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {0, -1, 0}, {1, 1, 0}};
    for (fpk_topology topology = FPK_LINES; topology <= FPK_POINTS; topology++) {
        geometry shape = built(geometry_from(ends, COUNT_OF(ends), topology));
        ASSERT_MISS(pick_mesh(&shape, ray_down(0, 0, 1), NULL));
        ASSERT_MISS(pick_object(mesh_object(&shape), ray_down(0, 0, 1), NULL));
        geometry_free(&shape);
    }
}

typedef struct layout {
    size_t stride;
    size_t misalignment;
    fpk_index_type index_type;
    bool indexed;
} layout;

/* The buffers end with their last float and index, hold NaN between, and are gone on return. */
static fpk_mesh *mesh_in_layout(const geometry *shape, layout form) {
    const size_t count = form.indexed ? shape->vertex_count : shape->index_count;
    const size_t size = form.misalignment + (count - 1) * form.stride + sizeof(fpk_vec3);
    char *positions = memset(test_array(size, 1), 0xFF, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(positions + form.misalignment + i * form.stride,
               &shape->vertices[form.indexed ? i : shape->indices[i]], sizeof(fpk_vec3));
    }
    uint16_t *narrow_indices = test_array(shape->index_count, sizeof *narrow_indices);
    for (size_t i = 0; i < shape->index_count; i++) {
        narrow_indices[i] = (uint16_t)shape->indices[i];
    }
    fpk_mesh_desc desc = {.positions = positions + form.misalignment,
                          .position_stride = form.stride,
                          .vertex_count = count,
                          .index_type = form.index_type};
    if (form.indexed) {
        desc.indices = form.index_type == FPK_INDEX_U16 ? (void *)narrow_indices : shape->indices;
        desc.index_count = shape->index_count;
    }
    fpk_mesh *mesh = NULL;
    ASSERT_OK(fpk_mesh_create(&desc, &mesh));
    free(memset(positions, 0xFF, size));
    free(narrow_indices);
    return mesh;
}

static void interleaved_vertices_with_16_bit_indices(void) {
    geometry triangle = geometry_triangle();
    triangle.bounding_radius = 1;
    triangle.mesh = mesh_in_layout(&triangle, (layout){20, 0, FPK_INDEX_U16, true});
    ASSERT_HIT_AT(pick_mesh(&triangle, ray_down(0.25F, 0.25F, 2), NULL), 2);
    geometry_free(&triangle);
}

static void every_layout_gives_the_same_answers(void) {
    const size_t strides[] = {12, 13, 16, 20, 100};
    rng random = {10};
    geometry shape = built(geometry_blob(&random, 5, 0.3F));
    fpk_ray *rays = rng_rays(&random, 300, 1);
    const uint64_t expected = digest_mesh(0, shape.mesh, rays, 300, NULL, MUST_HIT);
    for (size_t i = 0; i < COUNT_OF(strides) * 4 * 3; i++) {
        const layout form = {strides[i % 5], i / 5 % 4, i / 20 == 1 ? FPK_INDEX_U16 : FPK_INDEX_U32,
                             i / 20 < 2};
        fpk_mesh *mesh = mesh_in_layout(&shape, form);
        ASSERT_MSG(digest_mesh(0, mesh, rays, 300, NULL, MUST_HIT) == expected, "layout %zu", i);
        fpk_mesh_release(mesh);
    }
    free(rays);
    geometry_free(&shape);
}

static void the_top_16_bit_index_is_a_vertex_like_any_other(void) {
    geometry sheet = geometry_grid(255);
    sheet.bounding_radius = 2;
    ASSERT(sheet.vertex_count == 65536);
    sheet.mesh = mesh_in_layout(&sheet, (layout){12, 0, FPK_INDEX_U16, true});
    ASSERT_HIT_AT(pick_mesh(&sheet, ray_down(1, 1, 2), NULL), 2);
    geometry_free(&sheet);
}

static void a_scene_keeps_a_released_mesh_alive_and_then_frees_it(void) {
    counting_heap memory = {0};
    geometry quad = geometry_grid(4);
    ASSERT_OK(geometry_build(&quad, &(fpk_mesh_desc){.allocator = counting_allocator(&memory)}));
    tracked_scene first = scene_with(mesh_object(&quad));
    tracked_scene second = scene_of((tracked_object[]){mesh_object(&quad), mesh_object(&quad)}, 2);
    fpk_mesh_release(quad.mesh);
    quad.mesh = NULL;
    tracked_scene_free(&first);
    ASSERT_OK(tracked_scene_replace(&second, 0, unit_sphere_at(9, 9, 9)));
    ASSERT_OK(fpk_scene_commit(second.scene));
    ASSERT_HIT_AT(pick(&second, ray_down(0, 0, 3), NULL), 3);
    ASSERT_OK(tracked_scene_remove(&second, 1));
    ASSERT_OK(fpk_scene_commit(second.scene));
    ASSERT(memory.live_blocks == 0);
    tracked_scene_free(&second);
    geometry_free(&quad);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_small_size),
        TEST_CASE(surfaces_soups_and_needles),
        TEST_CASE(a_large_one),
        TEST_CASE(any_scale),
        TEST_CASE(sizes_of_many_magnitudes_in_one_mesh),
        TEST_CASE(a_direction_of_any_length),
        TEST_CASE(a_t_too_large_for_a_float_is_a_miss),
        TEST_CASE(edges_vertices_and_ties_on_a_lattice),
        TEST_CASE(a_ray_in_the_plane_of_a_triangle_misses_it),
        TEST_CASE(a_range_closed_on_the_hit_keeps_it_and_one_float_less_loses_it),
        TEST_CASE(of_equal_triangles_the_first_wins),
        TEST_CASE(a_non_finite_vertex_spoils_its_own_triangles_alone),
        TEST_CASE(rays_pass_through_lines_and_points),
        TEST_CASE(interleaved_vertices_with_16_bit_indices),
        TEST_CASE(every_layout_gives_the_same_answers),
        TEST_CASE(the_top_16_bit_index_is_a_vertex_like_any_other),
        TEST_CASE(a_scene_keeps_a_released_mesh_alive_and_then_frees_it),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
