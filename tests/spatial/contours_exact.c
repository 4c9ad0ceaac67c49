/* fpk_scene_section through vertices, edges and faces, on untidy meshes, and when it must fail. */
#include "contour_list.h"
#include "support/runner.h"
#include "support/workload.h"

#define ASSERT_CONTOURS(list, closed, open, expected_area)                                         \
    assert_contours((list), (closed), (open), (expected_area), __LINE__)

static void assert_contours(contour_list list, size_t closed, size_t open, real area, int line) {
    ASSERT_MSG(list.closed_count == closed && list.open_count == open &&
                   fabsl(list.area - area) <= 1e-4L * (1 + fabsl(area)),
               "line %d: %zu closed, %zu open, area %g", line, list.closed_count, list.open_count,
               (double)list.area);
}

static fpk_plane at_z(float z) {
    return (fpk_plane){{0, 0, 1}, -z};
}

static fpk_plane negated(fpk_plane plane) {
    return (fpk_plane){vec_scale(plane.normal, -1), -plane.offset};
}

static void flip_triangle(geometry *shape, size_t triangle) {
    uint32_t *indices = shape->indices + 3 * triangle;
    const uint32_t first = indices[0];
    indices[0] = indices[1];
    indices[1] = first;
}

/* One mesh of a closed cube from -1 to 1 about each centre. */
static geometry cubes_at(const fpk_vec3 *centers, size_t count) {
    geometry cube = geometry_cube(1);
    geometry all = geometry_blank(36 * count, 36 * count);
    for (size_t i = 0; i < 36 * count; i++) {
        all.vertices[i] = vec_add(centers[i / 36], geometry_corner(&cube, i % 36 / 3, i % 3));
    }
    geometry_free(&cube);
    return all;
}

static void a_cut_at_the_top_or_bottom_outlines_that_face(void) {
    geometry cubes[] = {built(geometry_cube(4)), built(geometry_rewound(geometry_cube(1)))};
    const tracked_object shapes[] = {mesh_object(&cubes[0]), mesh_object(&cubes[1]),
                                     centered_box()};
    rng random = {1};
    for (size_t i = 0; i < reduced(300); i++) {
        const float mirror = rng_one_in(&random, 2) ? -1.0F : 1.0F;
        const matrix rigid = i < 9 ? matrix_identity() : random_rotation(&random);
        const matrix transform = matrix_placed(
            matrix_then(matrix_scaling(vec(mirror, 1, 1)), rigid), rng_lattice_point(&random, 3));
        const tracked_object object = object_under(shapes[i % 3], transform);
        const fpk_vec3 up = to_vec3(matrix_vector(&transform, (vec3l){0, 0, 1}));
        const vec3l point = matrix_point(&transform, (vec3l){0, 0, (real)(i / 3 % 3) - 1});
        const fpk_plane planes[] = {plane_through(point, up), negated(plane_through(point, up))};
        for (size_t k = 0; k < 2; k++) {
            ASSERT_CONTOURS(section_summary(object, planes[k], NULL), 1, 0, 4);
            const fpk_query viewer = {.clip_planes = planes, .clip_plane_count = 2};
            ASSERT_CONTOURS(section_summary(object, planes[k], &viewer), 1, 0, 4);
        }
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        ASSERT(section_summary(shapes[i], at_z(1.00001F), NULL).count == 0);
        ASSERT(section_summary(shapes[i], (fpk_plane){{1, 1, 1}, 3}, NULL).count == 0);
        ASSERT_CONTOURS(section_summary(shapes[i], (fpk_plane){{1, 1, 0}, 2}, NULL), 1, 0, 0);
        ASSERT_CONTOURS(section_summary(shapes[i], (fpk_plane){{1, 1, 0}, 0}, NULL), 1, 0,
                        4 * sqrtl(2));
        ASSERT_CONTOURS(section_summary(shapes[i], (fpk_plane){{1, 1, 1}, 1}, NULL), 1, 0,
                        2 * sqrtl(3));
    }
    geometry_free(&cubes[0]);
    geometry_free(&cubes[1]);
}

static void a_step_is_cut_on_the_positive_side(void) {
    const fpk_vec3 centers[] = {{0, 0, 0}, {2, 0, 0}, {0, 0, 2}};
    geometry step = built(cubes_at(centers, 3));
    ASSERT_CONTOURS(section_summary(mesh_object(&step), at_z(1), NULL), 1, 0, 4);
    ASSERT_CONTOURS(section_summary(mesh_object(&step), negated(at_z(1)), NULL), 2, 0, 8);
    geometry_free(&step);
}

/* The cubes share faces, edges and corners, so up to eight segments meet at a point. */
static void touching_cubes_keep_a_contour_each(void) {
    rng random = {2};
    for (size_t round = 0; round < reduced(40); round++) {
        fpk_vec3 centers[64];
        size_t count = 0;
        size_t in_layer = 0;
        for (uint32_t i = 0; i < 64; i++) {
            if (i == 16 || rng_one_in(&random, 2)) {
                centers[count++] =
                    vec_scale(vec((float)(i & 3), (float)(i >> 2 & 3), (float)(i >> 4)), 2);
                in_layer += i >> 4 == 1;
            }
        }
        geometry cubes = cubes_at(centers, count);
        geometry_shuffle(&cubes, &random);
        cubes = built(cubes);
        const fpk_plane planes[] = {at_z(1), at_z(2), negated(at_z(3))};
        for (size_t i = 0; i < COUNT_OF(planes); i++) {
            ASSERT_CONTOURS(section_summary(mesh_object(&cubes), planes[i], NULL), in_layer, 0,
                            4 * (real)in_layer);
        }
        geometry_free(&cubes);
    }
}

/* A tetrahedron on any four points is closed, though it be flat or inside out. */
static geometry lattice_tetrahedra(rng *random, size_t count) {
    static const uint32_t faces[12] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    geometry shape = geometry_blank(4 * count, 12 * count);
    for (size_t i = 0; i < 4 * count; i++) {
        shape.vertices[i] = rng_lattice_point(random, 2);
    }
    for (uint32_t i = 0; i < 12 * count; i++) {
        shape.indices[i] = i / 12 * 4 + faces[i % 12];
    }
    return shape;
}

/* Builds the mesh over scrambled vertices and then moves them back, which gives another BVH. */
static void assert_same_under_another_bvh(geometry *shape, tracked_scene *world, fpk_plane plane,
                                          rng *random) {
    geometry twin = *shape;
    twin.mesh = NULL;
    twin.vertices = test_array(shape->vertex_count, sizeof *twin.vertices);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        twin.vertices[i] = rng_point(random, 2);
    }
    ASSERT_OK(geometry_build(&twin, &(fpk_mesh_desc){.deformable = true}));
    ASSERT_OK(fpk_mesh_update(twin.mesh, shape->vertices, 0));
    tracked_scene other = scene_with(object_under(mesh_object(&twin), world->objects[0].transform));
    const contour_list a = checked_section(world->scene, plane, NULL);
    const contour_list b = checked_section(other.scene, plane, NULL);
    ASSERT(a.count == b.count && memcmp(a.segments, b.segments, a.count * sizeof *a.segments) == 0);
    free(a.segments);
    free(b.segments);
    tracked_scene_free(&other);
    fpk_mesh_release(twin.mesh);
    free(twin.vertices);
}

static geometry untidy_mesh(rng *random, size_t kind) {
    if (kind == 3) {
        return geometry_lattice(random, 200, 2);
    }
    geometry shape = kind == 0 ? geometry_blob(random, 5, 0.5F) : lattice_tetrahedra(random, 40);
    const size_t flip_count = kind != 1 ? geometry_primitive_count(&shape) / 3 : 0;
    for (size_t i = 0; i < flip_count; i++) {
        flip_triangle(&shape, rng_below(random, geometry_primitive_count(&shape)));
    }
    return shape;
}

static void contours_through_vertices_close_whatever_the_winding_and_the_bvh(void) {
    rng random = {3};
    size_t closed_count = 0;
    for (size_t i = 0; i < reduced(400); i++) {
        geometry shape = built(untidy_mesh(&random, i % 4));
        const transform_kind kind = (transform_kind)rng_below(&random, TRANSFORM_FLATTENED);
        const matrix transform = i % 8 < 4 ? matrix_identity() : random_transform(&random, kind, 3);
        vec3l points[3];
        for (size_t k = 0; k < 3; k++) {
            const fpk_vec3 vertex = shape.vertices[rng_below(&random, shape.vertex_count)];
            points[k] = matrix_point(&transform, to_vec3l(vertex));
        }
        const vec3l normal =
            vec3l_cross(vec3l_sub(points[1], points[0]), vec3l_sub(points[2], points[0]));
        const fpk_plane plane =
            plane_through(points[0], vec3l_length(normal) > 0 ? to_vec3(normal) : vec(0, 1, 0));
        tracked_scene world = scene_with(object_under(mesh_object(&shape), transform));
        const contour_list list = section_summary(world.objects[0], plane, NULL);
        ASSERT(i % 4 == 3 || list.open_count == 0);
        closed_count += list.closed_count;
        assert_same_under_another_bvh(&shape, &world, plane, &random);
        tracked_scene_free(&world);
        geometry_free(&shape);
    }
    ASSERT(closed_count > reduced(400));
}

static void a_contour_runs_as_most_of_its_triangles_are_wound(void) {
    for (size_t flipped = 0; flipped < 12; flipped++) {
        geometry cube = geometry_cube(1);
        flip_triangle(&cube, flipped);
        cube = built(cube);
        ASSERT_CONTOURS(section_summary(mesh_object(&cube), at_z(0.5F), NULL), 1, 0, 4);
        geometry_free(&cube);
    }
}

static void a_cavity_runs_clockwise(void) {
    const fpk_vec3 centers[2] = {{0, 0, 0}, {0, 0, 0}};
    geometry hollow = cubes_at(centers, 2);
    for (size_t i = 0; i < 36; i++) {
        hollow.vertices[i] = vec_scale(hollow.vertices[i], -0.5F);
    }
    hollow = built(hollow);
    ASSERT_CONTOURS(section_summary(mesh_object(&hollow), at_z(0.25F), NULL), 2, 0, 3);
    geometry_free(&hollow);
}

static void a_fin_leaves_its_solid_closed(void) {
    for (size_t winding = 0; winding < 2; winding++) {
        const fpk_vec3 centers[2] = {{0, 0, 0}, {0, 0, 0}};
        geometry finned = cubes_at(centers, 2);
        finned.index_count = 39;
        finned.vertices[36] = vec(3, 2, 0);
        finned.vertices[37 + winding] = vec(1, 1, 1);
        finned.vertices[38 - winding] = vec(1, 1, -1);
        finned = built(finned);
        ASSERT_CONTOURS(section_summary(mesh_object(&finned), at_z(0.5F), NULL), 1, 1, 4);
        geometry_free(&finned);
    }
}

static void a_sheet_gives_one_open_chain_and_nothing_in_its_own_plane(void) {
    rng random = {4};
    geometry sheet = geometry_grid(32);
    geometry_shuffle(&sheet, &random);
    sheet = built(sheet);
    const fpk_plane planes[] = {
        {{1, 0, 0}, 0}, {{1, 0, 0}, 1}, {{1, 0, 0}, -1}, {{1, -1, 0}, 0}, {{1, 3, 2}, 0.1F}};
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        const contour_list list = section_summary(mesh_object(&sheet), planes[i], NULL);
        ASSERT_CONTOURS(list, 0, 1, 0);
        ASSERT(i < 4 ? list.count == 32 : list.count > 32);
    }
    ASSERT(section_summary(mesh_object(&sheet), at_z(0), NULL).count == 0);
    geometry_free(&sheet);
}

static void a_clip_plane_opens_a_mesh_and_closes_a_solid(void) {
    geometry cube = built(geometry_cube(3));
    const fpk_plane half = {{1, 0, 0}, 0};
    const fpk_query query = {.clip_planes = &half, .clip_plane_count = 1};
    ASSERT_CONTOURS(section_summary(mesh_object(&cube), at_z(0.5F), &query), 0, 1, 0);
    ASSERT_CONTOURS(section_summary(centered_box(), at_z(0.5F), &query), 1, 0, 2);
    geometry_free(&cube);

    /* The most planes that there can be cut a regular polygon from a capsule's section. */
    fpk_plane planes[FPK_MAX_CLIP_PLANES];
    const real step = 2 * acosl(-1) / FPK_MAX_CLIP_PLANES;
    for (uint32_t i = 0; i < FPK_MAX_CLIP_PLANES; i++) {
        planes[i] = (fpk_plane){{(float)cosl(i * step), (float)sinl(i * step), 0}, 1};
    }
    const fpk_query many = {.clip_planes = planes, .clip_plane_count = FPK_MAX_CLIP_PLANES};
    ASSERT_CONTOURS(
        section_summary(capsule_object(vec(-0.1F, 0, 0), vec(0.1F, 0, 0), 1.01F), at_z(0), &many),
        1, 0, FPK_MAX_CLIP_PLANES * tanl(step / 2));
}

static void lines_and_points_give_nothing(void) {
    rng random = {5};
    const fpk_topology topologies[] = {FPK_LINES, FPK_POINTS};
    for (size_t i = 0; i < COUNT_OF(topologies); i++) {
        geometry soup = built(geometry_soup(&random, topologies[i], 100, 1));
        const fpk_plane plane = at_z(soup.vertices[0].z);
        ASSERT(section_summary(mesh_object(&soup), plane, NULL).count == 0);
        geometry_free(&soup);
    }
}

static void any_scale_gives_the_same_contour(void) {
    geometry cube = built(geometry_cube(2));
    const tracked_object shapes[] = {mesh_object(&cube), centered_box(), unit_sphere_at(0, 0, 0),
                                     capsule_object(vec(-1, 0, 0), vec(1, 0, 1), 1)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const contour_list unit = section_summary(shapes[i], at_z(0.5F), NULL);
        for (int power = -100; power <= 100; power += 50) {
            const float scale = ldexpf(1, power);
            const fpk_plane plane = {{0, 0, 1 / scale}, -0.5F};
            contour_list list = section_summary(
                object_under(shapes[i], matrix_scaling(vec(scale, scale, scale))), plane, NULL);
            list.area = ldexpl(list.area, -2 * power);
            ASSERT(list.count == unit.count && unit.area > 2);
            ASSERT_CONTOURS(list, 1, 0, unit.area);
        }
    }
    geometry_free(&cube);
}

static void assert_refused(const fpk_scene *scene, fpk_plane plane, const fpk_query *query,
                           fpk_status status) {
    fpk_segment segment;
    size_t count = 7;
    ASSERT_STATUS(fpk_scene_section(scene, plane, query, &segment, 1, &count), status);
    ASSERT(count == 0);
}

static void bad_input_is_refused(void) {
    tracked_scene world = tracked_scene_create(NULL);
    size_t count = 7;
    ASSERT_OK(fpk_scene_section(world.scene, at_z(0), NULL, NULL, 0, &count));
    ASSERT(count == 0);
    ASSERT_OK(tracked_scene_add(&world, centered_box()));
    assert_refused(world.scene, at_z(0), NULL, FPK_ERROR_NOT_COMMITTED);
    ASSERT_OK(fpk_scene_commit(world.scene));
    const fpk_plane planes[] = {{{NAN, 0, 1}, 0}, {{0, -INFINITY, 1}, 0}, {{0, 0, 1}, INFINITY},
                                {{0, 0, 1}, NAN}, {{0, 0, 0}, 0},         {{0, 0, 0}, 1}};
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        assert_refused(world.scene, planes[i], NULL, FPK_ERROR_INVALID_ARGUMENT);
    }
    assert_refused(NULL, at_z(0), NULL, FPK_ERROR_INVALID_ARGUMENT);
    fpk_query query = {.clip_planes = planes, .clip_plane_count = 1};
    assert_refused(world.scene, at_z(0), &query, FPK_ERROR_INVALID_ARGUMENT);
    query.clip_plane_count = FPK_MAX_CLIP_PLANES + 1;
    assert_refused(world.scene, at_z(0), &query, FPK_ERROR_TOO_LARGE);
    ASSERT_INVALID(fpk_scene_section(world.scene, at_z(0), NULL, NULL, 1, &count));
    ASSERT_INVALID(fpk_scene_section(world.scene, at_z(0), NULL, NULL, 0, NULL));
    tracked_scene_free(&world);
}

/* The meshes come in growing sizes, so that every array is allocated more than once. */
static void each_failed_allocation_is_reported_and_leaks_nothing(void) {
    counting_heap memory = {0};
    geometry cubes[] = {built(geometry_cube(1)), built(geometry_cube(40))};
    tracked_scene world =
        tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    for (size_t i = 0; i < 100; i++) {
        ASSERT_OK(tracked_scene_add(&world, mesh_object(&cubes[i == 99])));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    const size_t live_blocks = memory.live_blocks;
    const contour_list expected = checked_section(world.scene, at_z(0.31F), NULL);
    fpk_segment *segments = test_array(expected.count, sizeof *segments);
    for (fpk_status status = FPK_ERROR_OUT_OF_MEMORY; status != FPK_OK;) {
        const size_t failures = memory.failures;
        size_t count = 7;
        memory.fail_at = memory.calls + failures + 1;
        status =
            fpk_scene_section(world.scene, at_z(0.31F), NULL, segments, expected.count, &count);
        ASSERT_STATUS(status, memory.failures > failures ? FPK_ERROR_OUT_OF_MEMORY : FPK_OK);
        ASSERT(count == (status == FPK_OK ? expected.count : 0));
        ASSERT(memory.live_blocks == live_blocks);
    }
    ASSERT(memory.failures >= 6);
    ASSERT(memcmp(segments, expected.segments, expected.count * sizeof *segments) == 0);
    free(segments);
    free(expected.segments);
    tracked_scene_free(&world);
    geometry_free(&cubes[0]);
    geometry_free(&cubes[1]);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(a_cut_at_the_top_or_bottom_outlines_that_face),
        TEST_CASE(a_step_is_cut_on_the_positive_side),
        TEST_CASE(touching_cubes_keep_a_contour_each),
        TEST_CASE(contours_through_vertices_close_whatever_the_winding_and_the_bvh),
        TEST_CASE(a_contour_runs_as_most_of_its_triangles_are_wound),
        TEST_CASE(a_cavity_runs_clockwise),
        TEST_CASE(a_fin_leaves_its_solid_closed),
        TEST_CASE(a_sheet_gives_one_open_chain_and_nothing_in_its_own_plane),
        TEST_CASE(a_clip_plane_opens_a_mesh_and_closes_a_solid),
        TEST_CASE(lines_and_points_give_nothing),
        TEST_CASE(any_scale_gives_the_same_contour),
        TEST_CASE(bad_input_is_refused),
        TEST_CASE(each_failed_allocation_is_reported_and_leaks_nothing)};
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
