/* Closest points against the judge, and on inputs whose answers are known. */
#include "judge_distance.h"
#include "support/expect.h"
#include "support/jobs.h"
#include "support/runner.h"
#include "support/workload.h"

/* A scene's objects, or with no scene the one object that stands for a mesh. */
typedef struct searched {
    const fpk_scene *scene;
    const tracked_object *objects;
    size_t count;
    real size; /* of the objects, and of their distance from the origin */
} searched;

static fpk_status ask(const searched *target, const fpk_vec3 *points, size_t count, float reach,
                      const fpk_query *query, fpk_hit *hits) {
    return target->scene != NULL
               ? fpk_scene_closest_points(target->scene, points, count, reach, query, hits)
               : fpk_mesh_closest_points(target->objects->geometry->mesh, points, count, reach,
                                         query, hits);
}

static bool is_eligible(const searched *target, const tracked_object *object,
                        const fpk_query *query) {
    bool ignored = (query->ignore_layers >> object->desc.layer & 1) != 0;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        ignored |= query->ignore_objects[i] == object->handle;
    }
    return target->scene == NULL || !(ignored || object->desc.hidden || object->desc.priority > 0);
}

/* Section planes give way by a rounding error, so the answer lies between two margins. */
static real judged_distance(const searched *target, fpk_vec3 point, const fpk_query *query,
                            real margin, real limit) {
    for (size_t i = 0; i < target->count; i++) {
        if (is_eligible(target, &target->objects[i], query)) {
            judged_body body = body_of(&target->objects[i], query);
            body.plane_margin = margin;
            limit = judge_point_distance_below(to_vec3l(point), body, limit);
        }
    }
    return limit;
}

static void check_mesh_fields(const tracked_object *object, fpk_vec3 point, const fpk_hit *hit,
                              real tolerance) {
    const geometry *shape = object->geometry;
    const size_t last = 2 - (size_t)shape->topology;
    vec3l corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = to_vec3l(geometry_corner(shape, hit->primitive, i < last ? i : last));
    }
    const vec3l ab = vec3l_sub(corners[1], corners[0]);
    const vec3l ac = vec3l_sub(corners[2], corners[0]);
    const vec3l at_uv = vec3l_along(vec3l_along(corners[0], ab, hit->u), ac, hit->v);
    const vec3l position = to_vec3l(hit->position);
    ASSERT(hit->u >= 0 && hit->v >= 0 && hit->u + hit->v <= 1.000001F);
    ASSERT(vec3l_distance(matrix_point(&object->transform, at_uv), position) <= tolerance);
    const vec3l normal = to_vec3l(hit->normal);
    const vec3l world_ab = matrix_vector(&object->transform, ab);
    const vec3l world_ac = matrix_vector(&object->transform, ac);
    const real length = vec3l_length(world_ab) + vec3l_length(world_ac);
    if (vec3l_length(vec3l_cross(world_ab, world_ac)) <= 1e-9L * length * length) {
        return; /* a line, a point, or a triangle that is flattened to one */
    }
    ASSERT(fabsl(vec3l_dot(normal, world_ab)) + fabsl(vec3l_dot(normal, world_ac)) <= tolerance);
    const vec3l front = vec3l_scale(vec3l_cross(ab, ac), shape->clockwise ? -1 : 1);
    const vec3l out = matrix_vector(&object->transform, front);
    ASSERT(vec3l_dot(normal, out) >= -1e-5L * vec3l_length(out));
    const real height = vec3l_dot(normal, vec3l_sub(to_vec3l(point), position));
    ASSERT(fabsl(height) <= tolerance || hit->front_face == (height > 0));
}

static void check_fields(const searched *target, fpk_vec3 point, const fpk_query *query,
                         const fpk_hit *hit, real tolerance) {
    const tracked_object *object = target->objects;
    while (object->handle != hit->object) {
        ASSERT(++object < target->objects + target->count);
    }
    ASSERT(is_eligible(target, object, query) && hit->user_data == object->desc.user_data);
    const vec3l position = to_vec3l(hit->position);
    judged_body part = body_primitive(body_of(object, query), hit->primitive);
    part.plane_margin = 4e-6L * target->size;
    ASSERT(judge_point_distance(position, part) <= tolerance);
    ASSERT(fabsl(vec3l_distance(position, to_vec3l(point)) - hit->t) <= tolerance);
    ASSERT(fabsl(vec3l_length(to_vec3l(hit->normal)) - 1) < 1e-6L && !hit->on_cap);
    if (object->geometry != NULL) {
        check_mesh_fields(object, point, hit, tolerance);
    }
    if (object->geometry == NULL || object->geometry->topology != FPK_TRIANGLES) {
        const vec3l reached = vec3l_along(position, to_vec3l(hit->normal), hit->t);
        ASSERT(vec3l_distance(reached, to_vec3l(point)) <= tolerance);
    }
}

static void check_hit(const searched *target, fpk_vec3 point, float reach, const fpk_query *query,
                      const fpk_hit *hit) {
    const real tolerance = 1e-6L * (target->size + vec3l_length(to_vec3l(point)));
    const real limit = (hit->found ? hit->t : reach) + 2 * tolerance;
    const real most = judged_distance(target, point, query, 0, limit);
    if (!hit->found) {
        ASSERT_MISS(*hit);
        ASSERT_MSG(most >= reach - tolerance, "missed at %g", (double)most);
        return;
    }
    const real least = query->clip_plane_count > 0 && hit->t < most - tolerance
                           ? judged_distance(target, point, query, 4e-6L * target->size, limit)
                           : most;
    ASSERT_MSG(hit->t <= reach && hit->t >= least - tolerance && hit->t <= most + tolerance,
               "%.9g, not %.9g", (double)hit->t, (double)most);
    check_fields(target, point, query, hit, tolerance);
}

/* Also asks on every ISA, and with the very distance as the reach. */
static fpk_hit checked(const searched *target, fpk_vec3 point, float reach,
                       const fpk_query *query) {
    fpk_hit hit;
    ASSERT_OK(ask(target, &point, 1, reach, query, &hit));
    check_hit(target, point, reach, query != NULL ? query : &(fpk_query){0}, &hit);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        fpk_hit again;
        ASSERT_OK(ask(target, &point, 1, hit.found ? hit.t : reach, query, &again));
        ASSERT_MSG(memcmp(&hit, &again, sizeof hit) == 0, "%s", isa.name);
    }
    if (hit.t > 0) {
        fpk_hit short_of_it;
        ASSERT_OK(ask(target, &point, 1, nextafterf(hit.t, 0), query, &short_of_it));
        ASSERT_MISS(short_of_it);
    }
    return hit;
}

static searched scene_target(const tracked_scene *world, real size) {
    return (searched){world->scene, world->objects, world->count, size};
}

static fpk_hit closest_on(tracked_object object, fpk_vec3 point, const fpk_query *query) {
    tracked_scene world = scene_with(object);
    const searched target = scene_target(&world, 10);
    const fpk_hit hit = checked(&target, point, INFINITY, query);
    tracked_scene_free(&world);
    return hit;
}

enum { SHAPE_KINDS = 7 };

static geometry random_geometry(rng *random, size_t kind) {
    switch (kind) {
    case 0:
        return geometry_blob(random, 5, 0.3F);
    case 1:
        return geometry_rewound(geometry_cube(3));
    case 2:
        return geometry_needles(random, 150);
    case 3:
        return geometry_lattice(random, 100, 1);
    default:
        return geometry_soup(random, (fpk_topology)(kind - 4), 300, 0.2F);
    }
}

static fpk_vec3 random_point(rng *random, const tracked_object *object, float size) {
    if (object->geometry == NULL || rng_one_in(random, 2)) {
        const float spread = rng_one_in(random, 8) ? 100 : 1.5F;
        return vec_add(matrix_position(&object->transform), rng_point(random, spread * size));
    }
    const geometry *shape = object->geometry;
    const fpk_vec3 vertex = shape->vertices[rng_below(random, shape->vertex_count)];
    const float spread = rng_one_in(random, 3) ? 0 : 0.02F;
    return vec_add(to_vec3(matrix_point(&object->transform, to_vec3l(vertex))),
                   rng_point(random, spread * size));
}

/* Returns how many points found something. */
static size_t check_random_points(rng *random, const searched *target, const tracked_scene *world,
                                  float object_size, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        filter chosen;
        random_filter(random, world, (float)target->size / 2, &chosen);
        const fpk_vec3 point =
            random_point(random, &target->objects[rng_below(random, target->count)], object_size);
        const float reach = rng_one_in(random, 4) ? rng_range(random, 0, object_size) : INFINITY;
        found += checked(target, point, reach, &chosen.query).found;
    }
    return found;
}

static void meshes_of_every_kind_and_scale_agree_with_the_judge(void) {
    static const float scales[] = {1, 1e-30F, 1e30F, 1e-3F};
    rng random = {1};
    for (size_t i = 0; i < SHAPE_KINDS * COUNT_OF(scales); i++) {
        const float scale = scales[i / SHAPE_KINDS];
        const float offset = scale == 1e-3F ? 0.1F : 0;
        geometry shape = random_geometry(&random, i % SHAPE_KINDS);
        geometry_move(&shape, scale, vec(offset, 0, 0));
        shape = built(shape);
        const tracked_object object = mesh_object(&shape);
        const searched target = {NULL, &object, 1, 2 * scale + offset};
        const size_t count = reduced(50);
        ASSERT(3 * check_random_points(&random, &target, NULL, scale, count) > count);
        geometry_free(&shape);
    }
}

static void instances_under_every_transform_agree_with_the_judge(void) {
    rng random = {2};
    geometry shapes[SHAPE_KINDS];
    for (size_t i = 0; i < SHAPE_KINDS; i++) {
        shapes[i] = built(random_geometry(&random, i));
    }
    static const float scales[] = {1, 1e-12F, 1e12F};
    size_t found = 0;
    const size_t rounds = reduced(250);
    for (size_t i = 0; i < rounds; i++) {
        const float scale = scales[i % COUNT_OF(scales)];
        tracked_object object = random_object(&random, shapes, SHAPE_KINDS, i % 5 == 0 ? 100 : 1);
        const matrix squeeze = matrix_scaling(vec(1, i % 4 == 0 ? 1e-3F : 1, 1));
        object.transform = matrix_then(matrix_then(squeeze, object.transform),
                                       matrix_scaling(vec(scale, scale, scale)));
        tracked_scene world = scene_with(object);
        const searched target = scene_target(&world, (i % 5 == 0 ? 200.0F : 4.0F) * scale);
        found += check_random_points(&random, &target, NULL, scale, 8);
        tracked_scene_free(&world);
    }
    ASSERT(found > 4 * rounds);
    for (size_t i = 0; i < SHAPE_KINDS; i++) {
        geometry_free(&shapes[i]);
    }
}

static void edited_scenes_agree_with_the_judge(void) {
    rng random = {3};
    for (uint64_t seed = 0; seed < reduced(8); seed++) {
        random_scene *fixture = random_scene_create(seed, 40, NULL);
        for (uint64_t edit = 0; edit < 10 * seed; edit++) {
            ASSERT_OK(random_scene_edit(fixture, 100 * seed + edit));
        }
        ASSERT_OK(fpk_scene_commit(fixture->world.scene));
        const searched target = scene_target(&fixture->world, 2 * fixture->extent);
        ASSERT(check_random_points(&random, &target, &fixture->world, 1, 40) > 20);
        random_scene_free(fixture);
    }
}

static void a_point_inside_a_solid_is_its_own_closest_point(void) {
    const tracked_object solids[] = {centered_box(), unit_sphere_at(0, 0, 0),
                                     capsule_object(vec(0, -1, 0), vec(0, 1, 0), 1)};
    const fpk_vec3 point = {0.5F, 0, 0};
    const fpk_plane plane = {{-1, 0, 0}, 0.25F};
    const fpk_query cut = {.clip_planes = &plane, .clip_plane_count = 1};
    for (size_t i = 0; i < 2 * COUNT_OF(solids); i++) {
        const matrix stretch = matrix_scaling(vec(1, i % 2 ? -3 : 1, 1));
        const tracked_object solid = object_under(solids[i / 2], stretch);
        const fpk_hit hit = closest_on(solid, point, NULL);
        ASSERT(hit.found && hit.t == 0 && memcmp(&hit.position, &point, sizeof point) == 0);
        ASSERT_NEAR(hit.normal, vec(1, 0, 0));
        ASSERT(fabsf(closest_on(solid, point, &cut).t - 0.25F) < 1e-5F);
    }
    geometry cube = built(geometry_cube(2));
    const fpk_hit hollow = closest_on(mesh_object(&cube), point, NULL);
    ASSERT(hollow.t == 0.5F && !hollow.front_face);
    geometry_free(&cube);
}

static void ties_go_to_the_smaller_object_and_then_the_smaller_primitive(void) {
    rng random = {4};
    geometry grid = geometry_grid(16);
    geometry_shuffle(&grid, &random);
    grid = built(grid);
    tracked_object copies[20];
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        copies[i] = object_at(mesh_object(&grid), 0, 0, i % 2 ? 1 : -1);
    }
    tracked_scene world = scene_of(copies, COUNT_OF(copies));
    const searched target = scene_target(&world, 2);
    for (size_t i = 0; i < reduced(20); i++) {
        const uint32_t vertex = rng_below(&random, grid.vertex_count);
        size_t first = 0;
        while (grid.indices[first] != vertex) {
            first++;
        }
        const fpk_vec3 point = vec_add(grid.vertices[vertex], vec(0, 0, -(float)(i % 2)));
        const fpk_hit hit = checked(&target, point, INFINITY, NULL);
        ASSERT(hit.object == world.objects[0].handle && hit.primitive == first / 3);
        ASSERT(hit.u == (first % 3 == 1) && hit.v == (first % 3 == 2));
    }
    tracked_scene_free(&world);
    geometry_free(&grid);
}

static void extreme_points_and_meshes_get_sound_answers(void) {
    rng random = {5};
    geometry ball = built_deformable(geometry_blob(&random, 8, 0));
    for (size_t i = 0; i < ball.vertex_count; i += 7) {
        ball.vertices[i].y = i % 2 ? NAN : INFINITY;
    }
    ASSERT_OK(geometry_update(&ball));
    const tracked_object object = mesh_object(&ball);
    const searched target = {NULL, &object, 1, 1};
    ASSERT(checked(&target, vec(0, 0, 0), INFINITY, NULL).t > 0.9F);
    ASSERT(checked(&target, vec(1e9F, 0, 0), INFINITY, NULL).t == 1e9F);
    const fpk_hit far = checked(&target, vec(0, -FLT_MAX, 0), INFINITY, NULL);
    ASSERT(far.t == FLT_MAX && vec3l_length(to_vec3l(far.position)) < 1.01L);
    ASSERT(closest_on(object, vec(0, -FLT_MAX, 0), NULL).t == FLT_MAX);
    fpk_hit hit;
    ASSERT_OK(ask(&target, &(fpk_vec3){FLT_MAX, FLT_MAX, 0}, 1, INFINITY, NULL, &hit));
    ASSERT_MISS(hit);
    geometry_free(&ball);

    geometry dots = built(geometry_soup(&random, FPK_POINTS, 50, 0));
    const tracked_object collapsed = object_under(mesh_object(&dots), matrix_scaling(vec(0, 0, 0)));
    ASSERT(closest_on(collapsed, vec(3, 0, 4), NULL).t == 5);
    ASSERT(closest_on(collapsed, vec(0, 0, 0), NULL).found);
    geometry_free(&dots);
    geometry empty = built(geometry_blank(0, 0));
    ASSERT_MISS(closest_on(mesh_object(&empty), vec(0, 0, 0), NULL));
    ASSERT_OK(fpk_mesh_closest_points(empty.mesh, &(fpk_vec3){0}, 1, INFINITY, NULL, &hit));
    ASSERT_MISS(hit);
    geometry_free(&empty);
}

static void batches_match_single_calls_on_any_workers_and_never_allocate(void) {
    enum { COUNT = 500, BAD = 321 };
    counting_heap memory = {0};
    random_scene *fixture =
        random_scene_create(6, 100, &(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    const tracked_object mesh = mesh_object(&fixture->shapes[0]);
    const searched targets[] = {scene_target(&fixture->world, 1), {NULL, &mesh, 1, 1}};
    job_shuffler workers = {.random = {7}};
    fpk_vec3 points[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = i == BAD ? vec(0, NAN, 0) : rng_point(&workers.random, fixture->extent);
    }
    const size_t calls = memory.calls;
    for (uint32_t round = 0; round < 4; round++) {
        const fpk_query query = {.jobs = shuffled_jobs(&workers, 2 + round)};
        fpk_hit hits[COUNT];
        ASSERT_INVALID(ask(&targets[round % 2], points, COUNT, INFINITY, &query, hits));
        for (size_t i = 0; i < COUNT; i++) {
            fpk_hit hit;
            ASSERT_STATUS(ask(&targets[round % 2], &points[i], 1, INFINITY, NULL, &hit),
                          i == BAD ? FPK_ERROR_INVALID_ARGUMENT : FPK_OK);
            ASSERT(hit.found == (i != BAD) && memcmp(&hit, &hits[i], sizeof hit) == 0);
        }
    }
    ASSERT(workers.tasks > 8 && memory.calls == calls);
    random_scene_free(fixture);
}

static void expect_refusal(const searched *target, const fpk_vec3 *point, float reach,
                           const fpk_query *query, fpk_status status) {
    fpk_hit hit = {.found = true};
    ASSERT_STATUS(ask(target, point, 1, reach, query, &hit), status);
    ASSERT_MISS(hit);
}

static void bad_input_is_refused(void) {
    geometry shape = built(geometry_triangle());
    const tracked_object object = mesh_object(&shape);
    tracked_scene world = scene_with(object);
    const searched targets[] = {scene_target(&world, 1), {NULL, &object, 1, 1}};
    const fpk_vec3 point = {0, 0, 1};
    const fpk_query bad_plane = {.clip_planes = &(fpk_plane){{NAN, 0, 0}, 0},
                                 .clip_plane_count = 1};
    fpk_hit hit;
    for (const searched *target = targets; target < targets + 2; target++) {
        expect_refusal(target, NULL, 1, NULL, FPK_ERROR_INVALID_ARGUMENT);
        expect_refusal(target, &(fpk_vec3){0, 0, INFINITY}, 1, NULL, FPK_ERROR_INVALID_ARGUMENT);
        expect_refusal(target, &point, -1, NULL, FPK_ERROR_INVALID_ARGUMENT);
        expect_refusal(target, &point, NAN, NULL, FPK_ERROR_INVALID_ARGUMENT);
        expect_refusal(target, &point, 1, &bad_plane, FPK_ERROR_INVALID_ARGUMENT);
        expect_refusal(target, &point, 1, &(fpk_query){.reserved = {1}}, FPK_ERROR_UNSUPPORTED);
        ASSERT_INVALID(ask(target, &point, 1, 1, NULL, NULL));
        ASSERT_OK(ask(target, NULL, 0, 1, NULL, NULL));
        ASSERT_STATUS(ask(target, &point, FPK_MAX_BATCH + 1, 1, NULL, &hit), FPK_ERROR_TOO_LARGE);
    }
    ASSERT_INVALID(fpk_mesh_closest_points(NULL, &point, 1, 1, NULL, &hit));
    ASSERT_INVALID(fpk_scene_closest_points(NULL, &point, 1, 1, NULL, &hit));
    ASSERT_OK(tracked_scene_remove(&world, 0));
    expect_refusal(&targets[0], &point, 1, NULL, FPK_ERROR_NOT_COMMITTED);
    ASSERT_OK(fpk_scene_commit(world.scene));
    expect_refusal(&targets[0], &point, 1, NULL, FPK_OK);
    tracked_scene_free(&world);
    geometry_free(&shape);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(meshes_of_every_kind_and_scale_agree_with_the_judge),
        TEST_CASE(instances_under_every_transform_agree_with_the_judge),
        TEST_CASE(edited_scenes_agree_with_the_judge),
        TEST_CASE(a_point_inside_a_solid_is_its_own_closest_point),
        TEST_CASE(ties_go_to_the_smaller_object_and_then_the_smaller_primitive),
        TEST_CASE(extreme_points_and_meshes_get_sound_answers),
        TEST_CASE(batches_match_single_calls_on_any_workers_and_never_allocate),
        TEST_CASE(bad_input_is_refused)};
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
