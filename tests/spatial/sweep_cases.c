/* What an editor needs of a sweep: no tunnelling, no sticking, no sinking, and clear errors. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

static fpk_hit sweep(const tracked_scene *world, tracked_object probe, fpk_vec3 motion) {
    const fpk_object_desc desc = object_desc(&probe);
    fpk_hit hit;
    ASSERT_OK(fpk_scene_sweep(world->scene, &desc, motion, NULL, &hit));
    return hit;
}

/* Moves the probe as far as it may go, in floats as a caller would, and returns the hit. */
static fpk_hit move(const tracked_scene *world, tracked_object *probe, fpk_vec3 motion) {
    const fpk_hit hit = sweep(world, *probe, motion);
    const fpk_vec3 step = vec_scale(motion, hit.found ? hit.t : 1);
    probe->transform =
        matrix_placed(probe->transform, vec_add(matrix_position(&probe->transform), step));
    return hit;
}

static tracked_object cube_of_half_side(float half) {
    return box_object(vec(-half, -half, -half), vec(half, half, half));
}

/* The probes aim at the vertices and edges that the sheet's triangles share. */
static void nothing_tunnels_through_a_sheet_at_any_speed_or_size(void) {
    rng random = {1};
    geometry sheet = built(geometry_grid(4));
    tracked_scene world = scene_with(mesh_object(&sheet));
    const float sizes[] = {0, 1e-9F, 1e-6F, 1e-3F, 0.5F};
    for (size_t i = 0; i < reduced(3000); i++) {
        const float size = sizes[i % COUNT_OF(sizes)];
        const tracked_object shapes[] = {sphere_object(vec(0, 0, 0), size), cube_of_half_side(size),
                                         capsule_object(vec(0, 0, 0), vec(0, 0, 1), size)};
        const fpk_vec3 seam = vec_scale(rng_lattice_point(&random, 2), 0.25F);
        const fpk_vec3 slant = vec_scale(rng_lattice_point(&random, 2), 0.5F);
        const fpk_vec3 back = vec(slant.x, slant.y, i % 2 == 0 ? 2 : -2);
        const float distance = ldexpf(1, (int)rng_below(&random, 16));
        const float overshoot = ldexpf(1, 1 + (int)rng_below(&random, 60));
        const fpk_vec3 start = vec_add(vec(seam.x, seam.y, 0), vec_scale(back, distance));
        const fpk_hit hit =
            sweep(&world, object_at(shapes[rng_below(&random, 3)], start.x, start.y, start.z),
                  vec_scale(back, -distance * overshoot));
        ASSERT_MSG(hit.found && hit.t <= 1 / overshoot && hit.position.z == 0, "%zu", i);
    }
    tracked_scene_free(&world);
    geometry_free(&sheet);
}

static void a_camera_s_sphere_stops_at_a_rail_and_at_a_wire(void) {
    const fpk_vec3 ends[2] = {{-5, 0, 0}, {5, 0, 0}};
    geometry wire = built(geometry_from(ends, 2, FPK_LINES));
    const tracked_object rails[] = {capsule_object(ends[0], ends[1], 0.02F), mesh_object(&wire)};
    for (size_t i = 0; i < COUNT_OF(rails); i++) {
        tracked_scene world = scene_with(rails[i]);
        const fpk_hit hit = sweep(&world, sphere_object(vec(1, 0.15F, 4), 0.25F), vec(0, 0, -8));
        const float reach = i == 0 ? 0.27F : 0.25F;
        const float gap = sqrtf(reach * reach - 0.15F * 0.15F);
        ASSERT(hit.found && fabsf(hit.t - (4 - gap) / 8) < 1e-6F);
        ASSERT_NEAR(hit.normal, vec(0, 0.15F / reach, gap / reach));
        tracked_scene_free(&world);
    }
    geometry_free(&wire);
}

enum { TILE_ROWS = 6, PROBE_KINDS = 7 };

/* Cubes side by side under `frame`, whose tops make the local plane z = 0. */
static tracked_scene tiled_floor(tracked_object tile, matrix frame) {
    tracked_object tiles[TILE_ROWS * TILE_ROWS];
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        const size_t row = i / TILE_ROWS;
        const fpk_vec3 place = vec(2 * (float)(i % TILE_ROWS) - 5, 2 * (float)row - 5, -1);
        tiles[i] = object_under(tile, matrix_then(matrix_translation(place), frame));
    }
    return scene_of(tiles, COUNT_OF(tiles));
}

static tracked_object probe_of_kind(size_t kind, const geometry *crate, rng *random, matrix frame) {
    const matrix turned = random_rotation(random);
    const matrix small = matrix_scaling(vec(0.5F, 0.4F, 0.3F));
    const tracked_object probes[PROBE_KINDS] = {
        sphere_object(vec(0, 0, 0), 0.5F),
        object_under(capsule_object(vec(-0.3F, 0, 0), vec(0.3F, 0, 0), 0.2F), frame),
        object_under(centered_box(), matrix_then(small, frame)),
        object_under(centered_box(), matrix_then(small, turned)),
        object_under(unit_sphere_at(0, 0, 0), matrix_then(small, turned)),
        object_under(mesh_object(crate), matrix_then(small, frame)),
        object_under(mesh_object(crate), matrix_then(small, turned))};
    tracked_object probe = probes[kind];
    probe.transform =
        matrix_placed(probe.transform, to_vec3(matrix_point(&frame, (vec3l){0, 0, 3})));
    return probe;
}

static real height_over(const matrix *frame, const tracked_object *probe) {
    return vec3l_dot(
        matrix_vector(frame, (vec3l){0, 0, 1}),
        vec3l_sub(to_vec3l(matrix_position(&probe->transform)), to_vec3l(matrix_position(frame))));
}

static void assert_walks_on_floor(const tracked_scene *world, tracked_object probe, matrix frame,
                                  rng *random) {
    const fpk_vec3 up = to_vec3(matrix_vector(&frame, (vec3l){0, 0, 1}));
    const fpk_hit landing = move(world, &probe, vec_scale(up, -10));
    const real tilt = vec3l_distance(to_vec3l(landing.normal), to_vec3l(up));
    ASSERT_MSG(landing.found && tilt < 1e-3L, "%Lg", tilt);
    const real height = height_over(&frame, &probe);
    const real size = 5 + vec3l_length(to_vec3l(matrix_position(&frame)));
    fpk_vec3 place = {0, 0, 0};
    for (int step = 0; step < 12; step++) {
        const fpk_vec3 next = rng_point(random, 4);
        const vec3l slide = matrix_vector(&frame, (vec3l){next.x - place.x, next.y - place.y, 0});
        ASSERT_MSG(!move(world, &probe, to_vec3(slide)).found, "stuck at step %d", step);
        ASSERT(!sweep(world, probe, up).found);
        (void)move(world, &probe, vec_scale(up, -ldexpf(1, -3 * step)));
        ASSERT_MSG(fabsl(height_over(&frame, &probe) - height) < 1e-5L * size, "step %d", step);
        place = next;
    }
}

static void a_dropped_probe_slides_over_seams_and_never_sinks(void) {
    rng random = {2};
    geometry cube = built(geometry_cube(2));
    for (size_t round = 0; round < reduced(40); round++) {
        const matrix tilt = round % 4 == 0 ? matrix_identity() : random_rotation(&random);
        const matrix frame = matrix_placed(tilt, rng_point(&random, round % 3 == 0 ? 500 : 2));
        tracked_scene world =
            tiled_floor(round % 5 < 3 ? mesh_object(&cube) : centered_box(), frame);
        for (size_t kind = 0; kind < PROBE_KINDS; kind++) {
            assert_walks_on_floor(&world, probe_of_kind(kind, &cube, &random, frame), frame,
                                  &random);
        }
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

/* Moves and slides by the reported normals, as a character does. Returns false if it is stuck. */
static bool move_and_slide(const tracked_scene *world, tracked_object *probe, fpk_vec3 motion) {
    for (int slide = 0; slide < 4; slide++) {
        const fpk_hit hit = move(world, probe, motion);
        if (!hit.found) {
            return true;
        }
        motion = vec_scale(motion, 1 - hit.t);
        const real approach = -vec3l_dot(to_vec3l(motion), to_vec3l(hit.normal));
        motion = vec_add(motion, vec_scale(hit.normal, (float)approach));
    }
    return false;
}

/* Equal steps are rounded the same way each time, so their errors add up. */
static void assert_walks_under_gravity(const tracked_scene *world, tracked_object probe,
                                       matrix frame, rng *random) {
    ASSERT(move(world, &probe, to_vec3(matrix_vector(&frame, (vec3l){0, 0, -10}))).found);
    const real height = height_over(&frame, &probe);
    const real size = 5 + vec3l_length(to_vec3l(matrix_position(&frame)));
    const fpk_vec3 start = matrix_position(&probe.transform);
    const fpk_vec3 way = rng_direction(random);
    const vec3l across = vec3l_unit((vec3l){way.x, way.y, 0});
    const fpk_vec3 step =
        to_vec3(matrix_vector(&frame, (vec3l){0.02L * across.x, 0.02L * across.y, -0.01L}));
    for (int i = 0; i < 200; i++) {
        ASSERT_MSG(move_and_slide(world, &probe, step), "stuck at step %d", i);
        ASSERT_MSG(fabsl(height_over(&frame, &probe) - height) < 1e-5L * size, "step %d", i);
    }
    const real distance =
        vec3l_distance(to_vec3l(matrix_position(&probe.transform)), to_vec3l(start));
    ASSERT_MSG(fabsl(distance - 4) < 0.1L, "%Lg", distance);
}

static void a_long_walk_on_a_slope_neither_sinks_nor_sticks(void) {
    rng random = {3};
    geometry cube = built(geometry_cube(1));
    geometry wires = built(geometry_soup(&random, FPK_LINES, 3, 0.3F));
    for (size_t round = 0; round < reduced(20); round++) {
        const fpk_vec3 place = rng_point(&random, round % 3 == 0 ? 2 : 200);
        const matrix frame = matrix_placed(random_rotation(&random), place);
        tracked_scene world =
            tiled_floor(round % 2 == 0 ? mesh_object(&cube) : centered_box(), frame);
        const tracked_object thin[] = {sphere_object(vec(0, 0, 0), 0), mesh_object(&wires),
                                       box_object(vec(-0.3F, -0.3F, 0), vec(0.3F, 0.3F, 0))};
        for (size_t kind = 0; kind < PROBE_KINDS + COUNT_OF(thin); kind++) {
            const matrix above = matrix_then(matrix_translation(vec(0, 0, 3)), frame);
            const tracked_object probe = kind < PROBE_KINDS
                                             ? probe_of_kind(kind, &cube, &random, frame)
                                             : object_under(thin[kind - PROBE_KINDS], above);
            assert_walks_under_gravity(&world, probe, frame, &random);
        }
        tracked_scene_free(&world);
    }
    geometry_free(&wires);
    geometry_free(&cube);
}

/* The wall is where floats are far apart, so that a step towards it is partly lost. */
static void pushing_into_a_wedge_does_not_sink_a_probe(void) {
    rng random = {4};
    for (size_t round = 0; round < reduced(10); round++) {
        const float x = 11 + rng_point(&random, 1).x;
        const tracked_object objects[] = {
            capsule_object(vec(x - 0.5F, -1, -1), vec(x - 0.5F, 1, -1), 0.02F),
            box_object(vec(x, -1, -5), vec(x + 1, 1, 5))};
        tracked_scene world = scene_of(objects, COUNT_OF(objects));
        tracked_object probe = object_at(sphere_object(vec(0, 0, 0), 0.3F), x - 0.35F, 0, 0);
        for (int step = 0; step < 300; step++) {
            (void)move_and_slide(&world, &probe, vec(0.01F, 0, -0.06F));
        }
        ASSERT(fabsf(probe.transform.m[14] + 0.75F) < 0.01F);
        ASSERT_MSG(!sweep(&world, probe, vec(0, 0, 1)).found, "%zu", round);
        tracked_scene_free(&world);
    }
}

static void many_tiny_steps_do_not_add_up_to_a_way_through(void) {
    geometry sheet = built(geometry_grid(2));
    tracked_scene world = scene_with(object_at(mesh_object(&sheet), 0, 0, 1));
    const tracked_object probes[] = {sphere_object(vec(0, 0, 0), 0), cube_of_half_side(0.25F)};
    for (size_t i = 0; i < 2 * COUNT_OF(probes); i++) {
        const float side = i % 2 == 0 ? 1 : -1;
        tracked_object probe = object_at(probes[i / 2], 0.1F, 0.1F, 1 + side);
        ASSERT(move(&world, &probe, vec(0, 0, -3 * side)).found);
        for (int step = 0; step < 1000; step++) {
            (void)move(&world, &probe, vec(0, 0, -2e-7F * side));
        }
        const float clearance = (probe.transform.m[14] - 1) * side - (i < 2 ? 0 : 0.25F);
        ASSERT_MSG(fabsf(clearance) < 2e-6F, "%g", clearance);
        ASSERT(!sweep(&world, probe, vec(0, 0, side)).found);
    }
    tracked_scene_free(&world);
    geometry_free(&sheet);
}

static void a_thin_probe_stops_at_a_seam_and_slides_where_it_is_put(void) {
    geometry cube = built(geometry_cube(1));
    const tracked_object tiles[] = {centered_box(), mesh_object(&cube)};
    const tracked_object point = sphere_object(vec(0, 0, 0), 0);
    const tracked_object upright = box_object(vec(0, -1, 0), vec(0, 1, 1));
    const tracked_object level = box_object(vec(-1, -1, 0), vec(1, 1, 0));
    for (size_t i = 0; i < 2 * COUNT_OF(tiles); i++) {
        tracked_scene world = tiled_floor(tiles[i / 2], matrix_identity());
        const fpk_hit hit =
            sweep(&world, object_at(i % 2 ? upright : point, 0, 0, 2), vec(0, 0, -8));
        ASSERT(hit.found && fabsf(hit.t - 0.25F) < 1e-5F);
        ASSERT_NEAR(hit.normal, vec(0, 0, 1));
        const tracked_object put = object_at(i % 2 ? level : point, -3, -3, 0);
        /* A mesh's sides reach up to the plane, and nothing thin may pass through their edges. */
        ASSERT(sweep(&world, put, vec(7, 5, 0)).found == (tiles[i / 2].geometry != NULL));
        ASSERT(!sweep(&world, put, vec(0, 0, 1)).found);
        ASSERT(sweep(&world, put, vec(0, 0, -1)).found);
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

static void a_crate_drops_between_two_that_it_fits_exactly(void) {
    geometry cube = built(geometry_cube(1));
    const tracked_object crates[] = {mesh_object(&cube), centered_box()};
    for (size_t i = 0; i < 4; i++) {
        const tracked_object around[] = {object_at(crates[i % 2], -2, 0, 0),
                                         object_at(crates[i % 2], 2, 0, 0),
                                         object_at(crates[i % 2], 0, -2, 0)};
        tracked_scene world = scene_of(around, COUNT_OF(around));
        const fpk_hit hit = sweep(&world, object_at(crates[i / 2], 0, 4, 0), vec(0, -8, 0));
        ASSERT(hit.object == world.objects[2].handle && fabsf(hit.t - 0.5F) < 1e-6F);
        ASSERT_NEAR(hit.normal, vec(0, 1, 0));
        const fpk_hit pushed = sweep(&world, crates[i / 2], vec(1, 0, 0));
        ASSERT(pushed.object == world.objects[1].handle && pushed.t == 0);
        ASSERT_NEAR(pushed.normal, vec(-1, 0, 0));
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

static void a_stool_slides_on_a_crate_until_its_leg_meets_the_same_crate(void) {
    const fpk_vec3 corners[] = {{-3, -1, 1}, {2, -1, 1}, {0, 1, 1},
                                {-3, -1, 1}, {-3, 1, 1}, {-3, 0, -1}};
    geometry stool = built(geometry_from(corners, COUNT_OF(corners), FPK_TRIANGLES));
    tracked_scene world = scene_with(centered_box());
    const fpk_hit hit = sweep(&world, object_at(mesh_object(&stool), 0, 0, 0), vec(4, 0, 0));
    ASSERT(hit.found && hit.t <= 0.5F && hit.t > 0.5F - 1e-5F);
    ASSERT_NEAR(hit.normal, vec(-1, 0, 0));
    ASSERT(!sweep(&world, mesh_object(&stool), vec(1, 0, 0)).found);
    ASSERT(sweep(&world, mesh_object(&stool), vec(1, 0, -0.1F)).found);
    tracked_scene_free(&world);
    geometry_free(&stool);
}

static void a_sunk_probe_hits_at_once_and_the_first_object_and_primitive_win(void) {
    geometry sheet = built(geometry_grid(8));
    const tracked_object objects[] = {mesh_object(&sheet), centered_box(), mesh_object(&sheet)};
    tracked_scene world = scene_of(objects, COUNT_OF(objects));
    const fpk_vec3 motions[] = {{0, 0, 9}, {0, 0, -9}, {1, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(motions); i++) {
        const fpk_hit hit = sweep(&world, sphere_object(vec(0, 0, 0.5F), 3), motions[i]);
        ASSERT(hit.found && hit.t == 0 && hit.object == world.objects[0].handle);
        ASSERT(hit.primitive == 0);
    }
    /* A box is solid, and a mesh is not. */
    const fpk_hit inside = sweep(&world, sphere_object(vec(0, 0, 0.7F), 0.1F), vec(0.1F, 0, 0));
    ASSERT(inside.t == 0 && inside.object == world.objects[1].handle && inside.primitive == 5);
    ASSERT_NEAR(inside.normal, vec(0, 0, 1));
    tracked_scene_free(&world);
    geometry_free(&sheet);
}

static void assert_refused(const fpk_scene *scene, const fpk_object_desc *probe, fpk_vec3 motion,
                           fpk_status status) {
    fpk_hit hit = {.found = true};
    ASSERT_STATUS(fpk_scene_sweep(scene, probe, motion, NULL, &hit), status);
    ASSERT_MISS(hit);
}

static void bad_input_gets_its_own_error(void) {
    tracked_scene world = scene_with(centered_box());
    const fpk_object_desc ball = {.shape = FPK_SHAPE_SPHERE, .sphere = {{0, 0, 3}, 1}};
    const fpk_vec3 down = {0, 0, -9};
    const fpk_object_desc shapes[] = {{.shape = FPK_SHAPE_MESH},
                                      {.shape = FPK_SHAPE_SPHERE, .sphere.radius = -1},
                                      {.shape = FPK_SHAPE_BOX, .box.max.x = NAN}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_refused(world.scene, &shapes[i], down, FPK_ERROR_INVALID_ARGUMENT);
    }
    assert_refused(world.scene, &(fpk_object_desc){.shape = (fpk_shape)4}, down,
                   FPK_ERROR_INVALID_ARGUMENT);
    assert_refused(NULL, &ball, down, FPK_ERROR_INVALID_ARGUMENT);
    assert_refused(world.scene, NULL, down, FPK_ERROR_INVALID_ARGUMENT);
    assert_refused(world.scene, &ball, vec(0, NAN, 0), FPK_ERROR_INVALID_ARGUMENT);
    assert_refused(world.scene, &ball, vec(INFINITY, 0, 0), FPK_ERROR_INVALID_ARGUMENT);
    ASSERT_INVALID(fpk_scene_sweep(world.scene, &ball, down, NULL, NULL));
    const matrix lost = matrix_translation(vec(NAN, 0, 0));
    fpk_object_desc moved = ball;
    moved.transform = lost.m;
    assert_refused(world.scene, &moved, down, FPK_ERROR_INVALID_TRANSFORM);
    geometry empty = built(geometry_blank(0, 0));
    assert_refused(world.scene, &(fpk_object_desc){.mesh = empty.mesh}, down, FPK_OK);
    ASSERT_OK(tracked_scene_add(&world, centered_box()));
    assert_refused(world.scene, &ball, down, FPK_ERROR_NOT_COMMITTED);
    geometry_free(&empty);
    tracked_scene_free(&world);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(nothing_tunnels_through_a_sheet_at_any_speed_or_size),
        TEST_CASE(a_camera_s_sphere_stops_at_a_rail_and_at_a_wire),
        TEST_CASE(a_dropped_probe_slides_over_seams_and_never_sinks),
        TEST_CASE(a_long_walk_on_a_slope_neither_sinks_nor_sticks),
        TEST_CASE(pushing_into_a_wedge_does_not_sink_a_probe),
        TEST_CASE(many_tiny_steps_do_not_add_up_to_a_way_through),
        TEST_CASE(a_thin_probe_stops_at_a_seam_and_slides_where_it_is_put),
        TEST_CASE(a_crate_drops_between_two_that_it_fits_exactly),
        TEST_CASE(a_stool_slides_on_a_crate_until_its_leg_meets_the_same_crate),
        TEST_CASE(a_sunk_probe_hits_at_once_and_the_first_object_and_primitive_win),
        TEST_CASE(bad_input_gets_its_own_error),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
