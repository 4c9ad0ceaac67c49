/* The marks by which a mesh with a crease angle culls its smooth edges. */
#include "mesh/edge_marks.h"
#include "mesh/validate.h"

#include "support/allocator.h"
#include "support/check.h"
#include "support/geometry.h"
#include "support/jobs.h"

#include <fastpick/inspect.h>

#include <criterion/criterion.h>
#include <stdlib.h>

static const fpk_allocator system_heap = {0};

static void check_valid(const fpk_mesh *mesh) {
    const char *fault = fpki_mesh_validate(mesh, &system_heap);
    ASSERT_MSG(fault == NULL, "%s", fault);
}

static size_t count_marks(const fpk_mesh *mesh) {
    size_t count = 0;
    for (uint32_t id = 0; id < mesh->primitive_count; id++) {
        count += fpki_count_bits(mesh->edge_marks[id]);
    }
    return count;
}

Test(edge_marks, a_cube_has_them_on_its_twelve_edges) {
    for (uint32_t cells = 1; cells <= 81; cells *= 3) {
        geometry cube = geometry_cube(cells);
        require_ok(geometry_build(&cube, &(fpk_mesh_desc){.crease_angle = 0.5F}));
        const size_t needed = (size_t)2 * 12 * cells;
        const size_t count = count_marks(cube.mesh);
        ASSERT_MSG(count >= needed && count <= needed + cube.index_count / 2000, "%zu", count);
        check_valid(cube.mesh);
        geometry_free(&cube);
    }
}

Test(edge_marks, are_the_same_with_any_workers) {
    rng random = {1};
    geometry blob = geometry_blob(&random, 75, 0.01F);
    geometry_shuffle(&blob, &random);
    require_ok(geometry_build(&blob, &(fpk_mesh_desc){.crease_angle = 0.5F}));
    fpk_mesh *alone = blob.mesh;
    blob.mesh = NULL;
    job_shuffler shuffler = {.random = {4}};
    require_ok(geometry_build(
        &blob, &(fpk_mesh_desc){.crease_angle = 0.5F, .jobs = shuffled_jobs(&shuffler, 5)}));
    ASSERT(count_marks(alone) > 0 && count_marks(alone) < blob.index_count / 2);
    ASSERT(memcmp(alone->edge_marks, blob.mesh->edge_marks, fpki_edge_marks_bytes(alone)) == 0);
    fpk_mesh_release(alone);
    geometry_free(&blob);
}

/* Vertices are nudged, thrown far, removed, and put back, which closes the cube's seams again. */
Test(edge_marks, follow_moving_vertices) {
    rng random = {2};
    geometry cube = geometry_cube(8);
    geometry rest = geometry_cube(8);
    require_ok(geometry_build(&cube, &(fpk_mesh_desc){.crease_angle = 0.5F, .deformable = true}));

    for (uint32_t step = 0; step < 150; step++) {
        uint32_t numbers[3];
        for (size_t i = 0; i < 3; i++) {
            numbers[i] = rng_below(&random, cube.vertex_count);
            fpk_vec3 *vertex = &cube.vertices[numbers[i]];
            vertex->x += rng_range(&random, -0.1F, 0.1F);
            *vertex = rng_one_in(&random, 4) ? rng_point(&random, 3) : *vertex;
            vertex->y = rng_one_in(&random, 10) ? NAN : vertex->y;
        }
        require_ok(step % 50 == 20 ? geometry_update(&cube)
                                   : geometry_update_some(&cube, numbers, 3));
        check_valid(cube.mesh);
    }
    for (uint32_t number = 0; number < cube.vertex_count; number++) {
        cube.vertices[number] = rest.vertices[number];
        require_ok(geometry_update_some(&cube, &number, 1));
    }
    check_valid(cube.mesh);
    ASSERT(count_marks(cube.mesh) == (size_t)2 * 12 * 8);
    geometry_free(&cube);
    geometry_free(&rest);
}

/* Loose triangles that jump about change leaves, and their marks with them. */
Test(edge_marks, follow_strays_and_repeated_triangles) {
    rng random = {3};
    geometry soup = geometry_lattice(&random, 600, 1);
    require_ok(geometry_build(&soup, &(fpk_mesh_desc){.crease_angle = 1, .deformable = true}));
    ASSERT(count_marks(soup.mesh) < soup.index_count);
    for (uint32_t step = 0; step < 200; step++) {
        const uint32_t *numbers = soup.indices + (size_t)3 * rng_below(&random, 600);
        const float shift = (float)rng_below(&random, 8) * 4;
        for (size_t i = 0; i < 3; i++) {
            soup.vertices[numbers[i]] = rng_lattice_point(&random, 1);
            soup.vertices[numbers[i]].x += shift;
        }
        require_ok(geometry_update_some(&soup, numbers, 3));
        if (step % 10 == 0) {
            check_valid(soup.mesh);
        }
    }
    geometry_free(&soup);
}

Test(edge_marks, the_validator_finds_a_missing_mark_and_a_wrong_flag) {
    geometry cube = geometry_cube(1);
    require_ok(geometry_build(&cube, &(fpk_mesh_desc){.crease_angle = 0.5F}));
    const size_t places[2] = {0, cube.mesh->primitive_count};
    for (size_t i = 0; i < 2; i++) {
        const uint8_t kept = cube.mesh->edge_marks[places[i]];
        cube.mesh->edge_marks[places[i]] = 0;
        ASSERT(fpki_mesh_validate(cube.mesh, &system_heap) != NULL);
        cube.mesh->edge_marks[places[i]] = kept;
    }
    geometry_free(&cube);
}

Test(edge_marks, a_build_without_memory_fails_cleanly_and_an_update_goes_on) {
    geometry cube = geometry_cube(12);
    counting_heap heap = {0};
    const fpk_mesh_desc desc = {
        .crease_angle = 0.5F, .deformable = true, .allocator = counting_allocator(&heap)};
    for (heap.fail_at = 1; geometry_build(&cube, &desc) != FPK_OK; heap.fail_at++) {
        ASSERT(heap.live_blocks == 0 && cube.mesh == NULL);
        heap.calls = 0;
    }
    fpk_stats stats;
    require_ok(fpk_mesh_get_stats(cube.mesh, &stats));
    ASSERT(heap.calls < heap.fail_at && stats.bytes == heap.live_bytes);
    heap.keep_failing = true;
    heap.fail_at = heap.calls + 1;
    cube.vertices[20].x += 0.5F;
    require_ok(geometry_update(&cube));
    ASSERT(heap.calls >= heap.fail_at);
    check_valid(cube.mesh);
    geometry_free(&cube);
    ASSERT(heap.live_blocks == 0);
}

Test(edge_marks, an_angle_outside_0_to_pi_is_refused) {
    static const float angles[] = {-0.1F, 3.1416F, 30, NAN, INFINITY, -INFINITY};
    geometry triangle = geometry_triangle();
    for (size_t i = 0; i < sizeof angles / sizeof angles[0]; i++) {
        ASSERT(geometry_build(&triangle, &(fpk_mesh_desc){.crease_angle = angles[i]}) ==
               FPK_ERROR_INVALID_ARGUMENT);
    }
    require_ok(geometry_build(&triangle, &(fpk_mesh_desc){.crease_angle = 3.14159265F}));
    ASSERT(triangle.mesh->crease_chord == 2);
    geometry_free(&triangle);
}
