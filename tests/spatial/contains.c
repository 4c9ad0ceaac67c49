/* The inside test against the generalised winding number, and on solids whose insides are known. */
#include "support/expect.h"
#include "support/jobs.h"
#include "support/runner.h"
#include "support/workload.h"

#ifdef FASTPICK_BUNNY
#include "model/model.h"
#endif

#include <stdio.h>

/* Every ISA must agree. */
static bool contains(const geometry *shape, fpk_vec3 point, const fpk_query *query) {
    bool inside = false;
    ASSERT_OK(fpk_mesh_contains(shape->mesh, &point, 1, query, &inside));
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        bool again = !inside;
        ASSERT_OK(fpk_mesh_contains(shape->mesh, &point, 1, query, &again));
        ASSERT_MSG(again == inside, "%s", isa.name);
    }
    return inside;
}

/* The sum of the triangles' solid angles (Van Oosterom and Strackee 1983), in whole spheres. */
static double winding_number(const geometry *shape, fpk_vec3 point) {
    double sum = 0;
    for (size_t i = 0; i < shape->index_count; i += 3) {
        double v[3][3], lengths[3];
        for (size_t k = 0; k < 3; k++) {
            const fpk_vec3 corner = shape->vertices[shape->indices[i + k]];
            v[k][0] = (double)corner.x - point.x;
            v[k][1] = (double)corner.y - point.y;
            v[k][2] = (double)corner.z - point.z;
            lengths[k] = sqrt(v[k][0] * v[k][0] + v[k][1] * v[k][1] + v[k][2] * v[k][2]);
        }
        double volume = 0, divisor = lengths[0] * lengths[1] * lengths[2];
        for (size_t k = 0; k < 3; k++) {
            const double *b = v[(k + 1) % 3], *c = v[(k + 2) % 3];
            volume += v[k][0] * (b[1] * c[2] - b[2] * c[1]);
            divisor += lengths[k] * (b[0] * c[0] + b[1] * c[1] + b[2] * c[2]);
        }
        /* Most angles are so small that their tangents will do. */
        sum += fabs(volume) < 1e-3 * divisor ? volume / divisor : atan2(volume, divisor);
    }
    return sum / (2 * 3.141592653589793);
}

static void flip(geometry *shape, size_t triangle) {
    uint32_t *corners = &shape->indices[3 * triangle];
    const uint32_t first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

typedef struct cube_part {
    float half_side;
    fpk_vec3 center;
    bool inside_out;
} cube_part;

static geometry cubes(const cube_part *parts, size_t count) {
    geometry cube = geometry_cube(count < 10 ? 4 : 1);
    geometry whole = geometry_blank(count * cube.index_count, count * cube.index_count);
    for (size_t i = 0; i < whole.index_count; i++) {
        const cube_part *part = &parts[i / cube.index_count];
        const fpk_vec3 corner = cube.vertices[cube.indices[i % cube.index_count]];
        whole.vertices[i] = vec_add(vec_scale(corner, part->half_side), part->center);
        if (part->inside_out && i % 3 == 0) {
            flip(&whole, i / 3);
        }
    }
    geometry_free(&cube);
    return whole;
}

/* Below 0 inside the part, and 0 on it. */
static float cube_depth(const cube_part *part, fpk_vec3 point) {
    const fpk_vec3 v = vec_sub(point, part->center);
    return fmaxf(fmaxf(fabsf(v.x), fabsf(v.y)), fabsf(v.z)) - part->half_side;
}

/* The points lie on faces, edges and vertices, in line with them, and one float off them. */
static void check_on_lattice(geometry shape, const cube_part *parts, size_t count) {
    shape = built(shape);
    rng random = {count};
    size_t inside_count = 0;
    for (size_t i = 0; i < reduced(1500); i++) {
        fpk_vec3 point = vec_scale(rng_lattice_point(&random, 10), 0.25F);
        if (i % 4 == 0 && fabsf(point.y) >= 1) {
            point.y = nextafterf(point.y, i % 8 == 0 ? INFINITY : -INFINITY);
        }
        int winding = 0;
        bool on_surface = false;
        for (const cube_part *part = parts; part < parts + count; part++) {
            winding += (cube_depth(part, point) < 0) * (part->inside_out ? -1 : 1);
            on_surface |= cube_depth(part, point) == 0;
        }
        ASSERT_MSG(contains(&shape, point, NULL) == (on_surface || winding != 0), "%.9g %.9g %.9g",
                   (double)point.x, (double)point.y, (double)point.z);
        inside_count += winding != 0;
    }
    ASSERT(inside_count > reduced(40));
    geometry_free(&shape);
}

static const cube_part apart[] = {{1, {-1.5F, 0, -1}, false}, {1, {1, 0, 1.25F}, false}};

static void overlaps_are_inside_and_cavities_are_not(void) {
    const cube_part overlapping[] = {{1, {0, 0, 0}, false},
                                     {1, {0.5F, 0, 1}, false},
                                     {0.5F, {0.25F, 0, 0.5F}, false},
                                     {1, {-2, 0, 0}, false}};
    const cube_part hollow[] = {
        {2, {0, 0, 0}, false}, {1, {0.5F, 0, 0}, true}, {0.25F, {0.5F, 0, 0}, false}};
    check_on_lattice(cubes(apart, 2), apart, 2);
    check_on_lattice(cubes(overlapping, 4), overlapping, 4);
    check_on_lattice(cubes(hollow, 3), hollow, 3);
    check_on_lattice(geometry_rewound(cubes(overlapping, 4)), overlapping, 4);
}

static void the_winding_of_a_closed_mesh_does_not_matter(void) {
    const cube_part inverted[] = {{2, {0, 0, 0}, true}, {1, {0.5F, 0, 0}, false}};
    check_on_lattice(cubes(inverted, 2), inverted, 2);
    rng random = {1};
    for (uint32_t odds = 2; odds <= 32; odds *= 4) {
        geometry shapes[] = {cubes(apart, 2), cubes(inverted, 2)};
        for (size_t i = 0; i < 2 * geometry_primitive_count(&shapes[0]); i++) {
            if (rng_one_in(&random, odds)) {
                flip(&shapes[i % 2], i / 2);
            }
        }
        check_on_lattice(shapes[0], apart, 2);
        check_on_lattice(shapes[1], inverted, 2);
    }
}

/* A line through these meets more nodes at once than a breadth-first traversal has room for. */
static void thousands_of_nested_shells_alternate(void) {
    enum { SHELLS = 10000 };
    cube_part *parts = test_array(SHELLS, sizeof *parts);
    for (size_t i = 0; i < SHELLS; i++) {
        parts[i] = (cube_part){.half_side = (float)(SHELLS - i), .inside_out = i % 2 != 0};
    }
    geometry shells = built(cubes(parts, SHELLS));
    for (size_t depth = 0; depth < SHELLS; depth += 1111 * workload_divisor()) {
        const fpk_vec3 point = {0.25F, parts[depth].half_side - 0.5F, 0.125F};
        const fpk_vec3 on_first_line = {point.y, point.x, point.z};
        ASSERT(contains(&shells, point, NULL) == (depth % 2 == 0));
        ASSERT(contains(&shells, on_first_line, NULL) == (depth % 2 == 0));
    }
    geometry_free(&shells);
    free(parts);
}

static void closed_meshes_of_any_size_agree_with_the_winding_number(void) {
    static const float scales[] = {1, 1e-30F, 1e35F};
    rng random = {2};
    for (size_t round = 0; round < COUNT_OF(scales); round++) {
        geometry blob = geometry_blob(&random, 6, 0.6F);
        geometry_move(&blob, scales[round], vec(0, 0, 0));
        blob = built(blob);
        for (size_t i = 0; i < reduced(600); i++) {
            const fpk_vec3 vertex = blob.vertices[rng_below(&random, blob.vertex_count)];
            ASSERT(contains(&blob, vertex, NULL));
            const float moved = rng_range(&random, -1, 1) * scales[round];
            const fpk_vec3 in_line = vec_add(
                vertex, vec_scale(to_vec3((vec3l){i % 3 == 0, i % 3 == 1, i % 3 == 2}), moved));
            const fpk_vec3 near = vec_add(vertex, rng_point(&random, 1e-4F * scales[round]));
            ASSERT(contains(&blob, in_line, NULL) == (winding_number(&blob, in_line) > 0.5));
            ASSERT(contains(&blob, near, NULL) == (winding_number(&blob, near) > 0.5));
        }
        geometry_free(&blob);
    }
}

/* Takes out the triangles whose first corner is within `radius` of a point. */
static void cut_hole(geometry *shape, fpk_vec3 center, float radius) {
    size_t kept = 0;
    for (size_t i = 0; i < shape->index_count; i += 3) {
        const fpk_vec3 v = vec_sub(shape->vertices[shape->indices[i]], center);
        if (v.x * v.x + v.y * v.y + v.z * v.z > radius * radius) {
            memmove(&shape->indices[kept], &shape->indices[i], 3 * sizeof(uint32_t));
            kept += 3;
        }
    }
    shape->index_count = kept;
}

static void holes_that_face_each_other_do_not_mislead_it(void) {
    for (size_t axis = 0; axis < 3; axis++) {
        const fpk_vec3 way = to_vec3((vec3l){axis == 0, axis == 1, axis == 2});
        geometry cube = geometry_cube(16);
        cut_hole(&cube, way, 0.3F);
        cut_hole(&cube, vec_scale(way, -1), 0.3F);
        cube = built(cube);
        for (int i = -12; i <= 12; i++) {
            ASSERT(abs(i) == 10 || abs(i) == 9 ||
                   contains(&cube, vec_scale(way, 0.1F * (float)i), NULL) == (abs(i) < 10));
        }
        geometry_free(&cube);
    }
}

#ifdef FASTPICK_BUNNY
static void the_bunny_with_holes_agrees_with_the_winding_number(void) {
    model loaded;
    model_error error;
    ASSERT_MSG(model_load(FASTPICK_BUNNY, MODEL_GEOMETRY, &loaded, &error), "%s", error.message);
    const model_mesh *source = &loaded.meshes[0];
    geometry bunny = geometry_blank(source->vertex_count, source->index_count);
    memcpy(bunny.vertices, source->positions, source->vertex_count * sizeof(fpk_vec3));
    memcpy(bunny.indices, source->indices, source->index_count * sizeof(uint32_t));
    rng random = {3};
    for (size_t i = 0; i < 40; i++) {
        cut_hole(&bunny, bunny.vertices[rng_below(&random, bunny.vertex_count)], 0.1F);
    }
    ASSERT(bunny.index_count < source->index_count * 9 / 10);
    model_free(&loaded);
    bunny = built(bunny);
    const size_t count = 600; /* fewer would say little about one in a hundred */
    size_t wrong = 0, inside = 0;
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 vertex = bunny.vertices[rng_below(&random, bunny.vertex_count)];
        const fpk_vec3 point =
            i % 2 ? rng_point(&random, 0.8F) : vec_add(vertex, rng_point(&random, 0.2F));
        const bool expected = winding_number(&bunny, point) > 0.5;
        inside += expected;
        wrong += contains(&bunny, point, NULL) != expected;
    }
    printf("%zu of %zu points differ from the winding number\n", wrong, count);
    ASSERT(100 * wrong <= count && 5 * inside > count);
    geometry_free(&bunny);
}
#endif

static void sheets_lines_and_points_contain_only_what_touches_them(void) {
    const fpk_vec3 corners[] = {{0, 0, 0}, {4, 4, 0}, {4, 0, 4}, {0, 3, 0}, {1, 3, 0}, {2, 3, 0}};
    for (fpk_topology topology = FPK_TRIANGLES; topology <= FPK_POINTS; topology++) {
        geometry shape = built(geometry_from(corners, COUNT_OF(corners), topology));
        ASSERT(contains(&shape, corners[1], NULL));
        ASSERT(contains(&shape, vec(1, 1, 0), NULL) == (topology != FPK_POINTS));
        ASSERT(contains(&shape, vec(2, 1, 1), NULL) == (topology == FPK_TRIANGLES));
        ASSERT(contains(&shape, corners[4], NULL) == (topology != FPK_TRIANGLES)); /* no area */
        ASSERT(!contains(&shape, vec(2.001F, 1, 1), NULL));
        ASSERT(!contains(&shape, vec(1.999F, 1, 1), NULL));
        geometry_free(&shape);
    }
    geometry empty = built(geometry_blank(0, 0));
    ASSERT(!contains(&empty, vec(0, 0, 0), NULL));
    geometry_free(&empty);
}

static void batches_obey_planes_spread_over_jobs_and_refuse_bad_input(void) {
    enum { COUNT = 1000 };
    counting_heap memory = {0};
    geometry cube = geometry_cube(3);
    ASSERT_OK(geometry_build(&cube, &(fpk_mesh_desc){.allocator = counting_allocator(&memory)}));
    const size_t calls = memory.calls;
    job_shuffler workers = {.random = {4}};
    fpk_vec3 points[COUNT];
    bool inside[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = vec_scale(rng_lattice_point(&workers.random, 5), 0.25F);
    }
    points[7].x = NAN;
    const fpk_query query = {.clip_planes = &(fpk_plane){{2, 0, 0}, 1},
                             .clip_plane_count = 1,
                             .jobs = shuffled_jobs(&workers, 3)};
    ASSERT_INVALID(fpk_mesh_contains(cube.mesh, points, COUNT, &query, inside));
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT(inside[i] ==
               (points[i].x >= -0.5F && cube_depth(&(cube_part){.half_side = 1}, points[i]) <= 0));
    }
    ASSERT(workers.tasks > 1 && memory.calls == calls);
    inside[0] = true;
    ASSERT_INVALID(fpk_mesh_contains(NULL, points, 1, NULL, inside));
    ASSERT(!inside[0]);
    ASSERT_INVALID(fpk_mesh_contains(cube.mesh, NULL, 1, NULL, inside));
    ASSERT_INVALID(fpk_mesh_contains(cube.mesh, points, 1, NULL, NULL));
    ASSERT_OK(fpk_mesh_contains(cube.mesh, NULL, 0, NULL, NULL));
    ASSERT_STATUS(fpk_mesh_contains(cube.mesh, points, FPK_MAX_BATCH + 1, NULL, inside),
                  FPK_ERROR_TOO_LARGE);
    geometry_free(&cube);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(overlaps_are_inside_and_cavities_are_not),
        TEST_CASE(the_winding_of_a_closed_mesh_does_not_matter),
        TEST_CASE(thousands_of_nested_shells_alternate),
        TEST_CASE(closed_meshes_of_any_size_agree_with_the_winding_number),
        TEST_CASE(holes_that_face_each_other_do_not_mislead_it),
#ifdef FASTPICK_BUNNY
        TEST_CASE(the_bunny_with_holes_agrees_with_the_winding_number),
#endif
        TEST_CASE(sheets_lines_and_points_contain_only_what_touches_them),
        TEST_CASE(batches_obey_planes_spread_over_jobs_and_refuse_bad_input)};
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
