/* Deformable meshes in lasting motion. Repairs keep each primitive, keep the BVH near a fresh one's
 * quality, and are small. Work is counted, not timed. */
#include "mesh/deformation.h"
#include "mesh/leaf_edit.h"
#include "mesh/resort.h"
#include "mesh/traverse.h"
#include "mesh/validate.h"

#include "support/digest.h"
#include "support/expect.h"
#include "support/jobs.h"

#include <criterion/criterion.h>

/* ---- The contents of the leaves, against the caller's arrays. */

typedef struct comparison {
    const geometry *shape;
    size_t count;
} comparison;

static uint32_t enter_all(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)data;
    (void)node;
    (void)limit;
    (void)keys;
    return lanes;
}

static float compare_leaf(void *data, fpki_leaf leaf, float limit) {
    comparison *state = data;
    for (size_t i = 0; i < (size_t)leaf.count * leaf.corner_count; i++) {
        const uint32_t id = fpki_leaf_primitive_id(leaf, i % leaf.count);
        const fpk_vec3 stored = fpki_leaf_corner(leaf, i % leaf.count, i / leaf.count);
        const fpk_vec3 given = geometry_corner(state->shape, id, i / leaf.count);
        ASSERT(stored.x == given.x && stored.y == given.y && stored.z == given.z);
    }
    state->count += leaf.count;
    return limit;
}

static void assert_holds_its_primitives(const geometry *shape) {
    ASSERT_PASSES(fpki_mesh_validate(shape->mesh, &(fpk_allocator){0}));
    comparison state = {shape, 0};
    fpki_mesh_traverse(shape->mesh, FPKI_UNORDERED, INFINITY, enter_all, compare_leaf, &state);
    size_t finite_count = 0;
    for (size_t id = 0; id < geometry_primitive_count(shape); id++) {
        float sum = 0;
        for (size_t corner = 0; corner < shape->mesh->corner_count; corner++) {
            sum += geometry_corner(shape, id, corner).x;
        }
        finite_count += isfinite(sum) != 0;
    }
    cr_assert_eq(state.count, finite_count);
}

/* Returns the summed area of the AABBs at every level, which is in proportion to the nodes and
 * leaves that a random line meets. */
static double area_below(const fpk_mesh *mesh, uint32_t index) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    double area = 0;
    for (uint32_t lane = 0; lane < FPKI_WIDE_BVH_WIDTH; lane++) {
        const fpk_box box = fpki_aabb_to_box(fpki_lane_aabb(node, lane));
        if (box.min.x <= box.max.x) {
            const vec3d sides = vec3d_sub(vec3d_from(box.max), vec3d_from(box.min));
            area += sides.x * sides.y + sides.y * sides.z + sides.z * sides.x;
            area += fpki_is_node(fpki_lane_ref(node, lane))
                        ? area_below(mesh, fpki_lane_node(node, lane))
                        : 0;
        }
    }
    return area;
}

static double area_over_fresh(const geometry *shape) {
    geometry fresh = *shape;
    fresh.mesh = NULL;
    fresh = built(fresh);
    const double ratio = area_below(shape->mesh, 0) / area_below(fresh.mesh, 0);
    fpk_mesh_release(fresh.mesh);
    return ratio;
}

/* ---- Particles. */

typedef enum particle_shape { POINT, LINE, QUAD, UNINDEXED_QUAD, BOX, SHAPE_COUNT } particle_shape;
typedef enum birth { SPREAD_OUT, AT_ONE_POINT, IN_A_PLANE, AS_HOLES, BIRTH_COUNT } birth;

typedef struct particle_form {
    fpk_topology topology;
    const char *corners; /* of a unit box, for each vertex */
    const char *indices; /* NULL for a mesh with none */
} particle_form;

static const particle_form forms[SHAPE_COUNT] = {
    {FPK_POINTS, "0", NULL},
    {FPK_LINES, "07", "01"},
    {FPK_TRIANGLES, "0123", "012213"},
    {FPK_TRIANGLES, "012213", NULL},
    {FPK_TRIANGLES, "01234567", "013032457476015054237276026064137175"}};

typedef struct particles {
    particle_form form;
    birth start;
    size_t count;
    geometry shape;
} particles;

/* They are born with no size, grow, and each drift their own way. */
static void place_particle(particles *system, size_t i, size_t frame) {
    const size_t vertex_count = strlen(system->form.corners);
    const float size = fminf((float)frame / 10, 1) * 0.3F / cbrtf((float)system->count);
    rng own = {i};
    fpk_vec3 start = rng_point(&own, 1);
    const fpk_vec3 velocity = rng_point(&own, 0.03F);
    start = system->start == AT_ONE_POINT ? vec(30, 7, 9) : start;
    start.z = system->start == IN_A_PLANE ? 0 : start.z;
    start.x = system->start == AS_HOLES && frame <= i % 12 ? NAN : start.x;
    const fpk_vec3 place = vec_add(start, vec_scale(velocity, (float)frame));
    for (size_t k = 0; k < vertex_count; k++) {
        const uint32_t corner = (uint32_t)(system->form.corners[k] - '0');
        const fpk_vec3 offset = {(float)(corner % 2), (float)(corner >> 1U & 1U),
                                 (float)(corner >> 2U)};
        system->shape.vertices[i * vertex_count + k] = vec_add(place, vec_scale(offset, size));
    }
}

static void place_particles(particles *system, size_t frame) {
    for (size_t i = 0; i < system->count; i++) {
        place_particle(system, i, frame);
    }
}

static particles make_particles(particle_shape kind, birth start, size_t count) {
    const particle_form form = forms[kind];
    const size_t vertex_count = strlen(form.corners);
    const size_t index_count = form.indices != NULL ? strlen(form.indices) : vertex_count;
    particles system = {form, start, count,
                        geometry_blank(count * vertex_count, count * index_count)};
    system.shape.topology = form.topology;
    for (size_t i = 0; i < system.shape.index_count && form.indices != NULL; i++) {
        system.shape.indices[i] = (uint32_t)(i / index_count * vertex_count) +
                                  (uint32_t)(form.indices[i % index_count] - '0');
    }
    place_particles(&system, 0);
    return system;
}

static fpk_status build_particles(particles *system, fpk_mesh_desc desc) {
    desc.deformable = true;
    if (system->form.indices != NULL) {
        return geometry_build(&system->shape, &desc);
    }
    desc.positions = system->shape.vertices;
    desc.vertex_count = system->shape.vertex_count;
    desc.topology = system->shape.topology;
    return fpk_mesh_create(&desc, &system->shape.mesh);
}

/* Lists every vertex, in two calls. */
static void update_by_numbers(geometry *shape) {
    uint32_t *numbers = test_array(shape->vertex_count, sizeof *numbers);
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        numbers[i] = i;
    }
    const size_t half = shape->vertex_count / 48 * 24; /* whole particles of every form */
    ASSERT_OK(geometry_update_some(shape, numbers, half));
    ASSERT_OK(geometry_update_some(shape, numbers + half, shape->vertex_count - half));
    free(numbers);
}

static void scatter(particle_shape kind, birth start, bool by_numbers) {
    particles system = make_particles(kind, start, kind == BOX ? 1000 : 4000);
    ASSERT_OK(build_particles(&system, (fpk_mesh_desc){0}));
    for (size_t frame = 1; frame <= 28; frame++) {
        place_particles(&system, frame);
        if (by_numbers) {
            update_by_numbers(&system.shape);
        } else {
            ASSERT_OK(geometry_update(&system.shape));
        }
        if (frame % 4 == 0) {
            assert_holds_its_primitives(&system.shape);
            const double ratio = area_over_fresh(&system.shape);
            cr_expect_lt(ratio, 2, "shape %d, birth %d, frame %zu: %.2f", kind, start, frame,
                         ratio);
        }
    }
    geometry_free(&system.shape);
}

Test(mesh_repair, particles_stay_within_twice_a_fresh_mesh) {
    for (size_t i = 0; i < (size_t)SHAPE_COUNT * BIRTH_COUNT; i++) {
        scatter((particle_shape)(i % SHAPE_COUNT), (birth)(i / SHAPE_COUNT), false);
    }
}

Test(mesh_repair, so_do_those_that_are_moved_by_number) {
    for (size_t i = 0; i < (size_t)SHAPE_COUNT * BIRTH_COUNT; i++) {
        scatter((particle_shape)(i % SHAPE_COUNT), (birth)(i / SHAPE_COUNT), true);
    }
}

Test(mesh_repair, a_sort_takes_any_count_and_any_spread) {
    rng random = {1};
    for (size_t count = 1; count < 400; count += 1 + count / 8) {
        particles system = make_particles((particle_shape)(count % SHAPE_COUNT), SPREAD_OUT, count);
        ASSERT_OK(build_particles(&system, (fpk_mesh_desc){0}));
        for (size_t frame = 1; frame <= 6; frame++) {
            place_particles(&system, 40 * frame);
            for (size_t i = 0; i < system.shape.vertex_count && frame % 2 == 0; i++) {
                const float scale = ldexpf(1, (int)rng_below(&random, 250) - 140);
                system.shape.vertices[i] = vec_scale(system.shape.vertices[i], scale);
            }
            ASSERT_OK(geometry_update(&system.shape));
            assert_holds_its_primitives(&system.shape);
        }
        geometry_free(&system.shape);
    }
}

/* ---- Particles that move a few at a time. */

/* Moves five particles in a row, from `first` on, to where they are in that frame. */
static void move_five(particles *system, size_t first, size_t frame) {
    enum { COUNT = 5, MAX_VERTICES = 8 * COUNT };
    const size_t vertex_count = strlen(system->form.corners);
    uint32_t numbers[MAX_VERTICES];
    for (size_t i = 0; i < COUNT * vertex_count; i++) {
        numbers[i] = (uint32_t)(first * vertex_count + i);
    }
    for (size_t i = first; i < first + COUNT; i++) {
        place_particle(system, i, frame);
    }
    ASSERT_OK(geometry_update_some(&system->shape, numbers, COUNT * vertex_count));
}

/* Each round moves every particle on by so many frames. */
static void move_in_rounds(particle_shape kind, birth start, size_t frames, size_t rounds) {
    particles system = make_particles(kind, start, kind == BOX ? 1000 : 3000);
    ASSERT_OK(build_particles(&system, (fpk_mesh_desc){0}));
    for (size_t round = 1; round <= rounds; round++) {
        for (size_t first = 0; first < system.count; first += 5) {
            move_five(&system, first, 12 + frames * round);
        }
        assert_holds_its_primitives(&system.shape);
        const double ratio = area_over_fresh(&system.shape);
        cr_expect_lt(ratio, 2, "shape %d, birth %d, round %zu: %.2f", kind, start, round, ratio);
    }
    cr_expect_eq(system.shape.mesh->deformation->sort_count, 0);
    geometry_free(&system.shape);
}

Test(mesh_repair, particles_that_jump_are_reinserted_with_no_sort) {
    for (size_t i = 0; i < (size_t)SHAPE_COUNT * BIRTH_COUNT; i++) {
        move_in_rounds((particle_shape)(i % SHAPE_COUNT), (birth)(i / SHAPE_COUNT), 30, 2);
    }
}

Test(mesh_repair, so_are_those_that_drift) {
    move_in_rounds(QUAD, SPREAD_OUT, 2, 20);
    move_in_rounds(POINT, SPREAD_OUT, 2, 20);
}

/* Two frames take turns, so the particles keep jumping but the mesh stays alike. */
Test(mesh_repair, the_gaps_that_strays_leave_are_closed_a_little_at_a_time) {
    particles system = make_particles(QUAD, SPREAD_OUT, 20000);
    ASSERT_OK(build_particles(&system, (fpk_mesh_desc){0}));
    const fpk_mesh *mesh = system.shape.mesh;
    const size_t first_bytes = mesh->storage.leaf_capacity;
    size_t sweep_count = 0;
    for (size_t step = 0; step < 8000; step++) {
        const size_t before = mesh->deformation->swept_leaf_units;
        move_five(&system, step * 5 % 10000, step / 2000 % 2 == 0 ? 20 : 10);
        const size_t after = mesh->deformation->swept_leaf_units;
        cr_assert_lt(after, before + fpki_leaf_array_length(&mesh->storage) / 4);
        sweep_count += after < before / 2;
    }
    cr_expect_gt(sweep_count, 3);
    cr_expect_lt(mesh->storage.leaf_capacity, first_bytes * 3 / 2);
    assert_holds_its_primitives(&system.shape);
    geometry_free(&system.shape);
}

/* Half of the particles that move are parked at one far point, where nodes split again and again.
 */
Test(mesh_repair, reinsertion_keeps_the_depth_limit) {
    enum { COUNT = 8000, MOVED = 100, CORNERS = 4 };
    particles system = make_particles(QUAD, SPREAD_OUT, COUNT);
    place_particles(&system, 10);
    ASSERT_OK(build_particles(&system, (fpk_mesh_desc){0}));
    rng random = {1};
    size_t updates_at_limit = 0;
    for (size_t frame = 0; frame < 300; frame++) {
        uint32_t numbers[MOVED * CORNERS];
        for (uint32_t i = 0; i < MOVED; i++) {
            const uint32_t first = rng_below(&random, COUNT) * CORNERS;
            const fpk_vec3 place = i % 2 == 0 ? rng_point(&random, 1) : vec(0, -1e6F, 0);
            for (uint32_t k = 0; k < CORNERS; k++) {
                numbers[i * CORNERS + k] = first + k;
                system.shape.vertices[first + k] =
                    vec_add(place, vec_scale(vec((float)(k % 2), (float)(k >> 1U), 0), 0.004F));
            }
        }
        ASSERT_OK(geometry_update_some(&system.shape, numbers, COUNT_OF(numbers)));
        if (system.shape.mesh->deformation->states[0].height >= FPKI_WIDE_BVH_MAX_DEPTH) {
            updates_at_limit++;
            assert_holds_its_primitives(&system.shape);
        }
    }
    cr_expect_gt(updates_at_limit, 0);
    geometry_free(&system.shape);
}

Test(mesh_repair, a_stray_stays_in_its_leaf_if_memory_runs_out) {
    for (size_t fail_after = 1; fail_after < 200; fail_after += 1 + fail_after / 3) {
        counting_heap memory = {.keep_failing = true};
        particles system =
            make_particles((particle_shape)(fail_after % SHAPE_COUNT), AS_HOLES, 1000);
        ASSERT_OK(
            build_particles(&system, (fpk_mesh_desc){.allocator = counting_allocator(&memory)}));
        memory.fail_at = memory.calls + fail_after;
        for (size_t first = 0; first < system.count; first += 5) {
            move_five(&system, first, 20);
        }
        assert_holds_its_primitives(&system.shape);
        geometry_free(&system.shape);
        cr_assert_eq(memory.live_blocks, 0);
    }
}

Test(mesh_repair, a_failed_sort_waits_and_never_falls_to_a_small_update) {
    counting_heap memory = {.keep_failing = true};
    particles system = make_particles(QUAD, SPREAD_OUT, 4000);
    ASSERT_OK(build_particles(&system, (fpk_mesh_desc){.allocator = counting_allocator(&memory)}));
    const fpki_deformation *data = system.shape.mesh->deformation;
    memory.fail_at = memory.calls + 1;
    place_particles(&system, 40);
    for (size_t i = 0; i < 10; i++) {
        ASSERT_OK(geometry_update(&system.shape));
    }
    cr_assert_eq(data->sort_count, 1);
    memory.fail_at = 0;
    memory.keep_failing = false;
    for (size_t i = 0; i < 100; i++) {
        move_five(&system, 0, 40);
    }
    cr_assert_eq(data->sort_count, 1);
    for (size_t i = 0; i < 10; i++) {
        ASSERT_OK(geometry_update(&system.shape));
    }
    cr_expect_lt(area_over_fresh(&system.shape), 2);
    geometry_free(&system.shape);
}

/* ---- Sheets. */

static void twist(geometry *sheet, const geometry *flat, float angle) {
    for (size_t i = 0; i < flat->vertex_count; i++) {
        const fpk_vec3 p = flat->vertices[i];
        sheet->vertices[i] = vec(p.x * cosf(angle * p.y), p.y, p.x * sinf(angle * p.y));
    }
}

Test(mesh_repair, a_twisting_sheet_is_rebuilt_a_share_at_a_time) {
    counting_heap memory = {0};
    geometry flat = geometry_grid(120);
    geometry sheet = geometry_grid(120);
    ASSERT_OK(geometry_build(
        &sheet, &(fpk_mesh_desc){.deformable = true, .allocator = counting_allocator(&memory)}));
    size_t growth_steps = 0;
    for (size_t frame = 1; frame <= 120; frame++) {
        twist(&sheet, &flat, 0.2F * (float)frame);
        sheet.vertices[frame * 97].x = NAN;
        ASSERT_OK(geometry_update(&sheet));
        cr_assert_eq(sheet.mesh->deformation->sort_count, 0);
        growth_steps += sheet.mesh->deformation->next_leaves.leaf_data != NULL;
        fpk_stats stats;
        ASSERT_OK(fpk_mesh_get_stats(sheet.mesh, &stats));
        cr_assert_eq(stats.bytes, memory.live_bytes);
        if (frame % 10 == 0) {
            assert_holds_its_primitives(&sheet);
            const double ratio = area_over_fresh(&sheet);
            cr_expect_lt(ratio, 2, "frame %zu: %.2f", frame, ratio);
        }
    }
    cr_assert_gt(growth_steps, 0);
    fpk_ray *rays = rng_rays(&(rng){2}, 200, 1);
    ASSERT_PASSES(audit_mesh(&sheet, (ray_set){rays, 200, NULL, 10}));
    free(rays);
    geometry_free(&sheet);
    geometry_free(&flat);
    cr_assert_eq(memory.live_blocks, 0);
}

Test(mesh_repair, a_folding_sheet_is_never_sorted_whatever_its_form) {
    geometry flat = geometry_grid(100);
    fpk_vec3 *corners = test_array(flat.index_count, sizeof *corners);
    for (fpk_topology topology = FPK_TRIANGLES; topology <= FPK_POINTS; topology++) {
        fpk_mesh *mesh = NULL;
        for (size_t frame = 0; frame <= 30; frame++) {
            const float age = (float)frame / 30;
            for (size_t i = 0; i < flat.index_count; i++) {
                const fpk_vec3 p = flat.vertices[flat.indices[i]];
                corners[i] =
                    vec(p.x * (1 - 0.8F * age), p.y, 0.1F * age * sinf(20 * p.x + 5 * age));
            }
            const fpk_mesh_desc desc = {.positions = corners,
                                        .vertex_count = flat.index_count,
                                        .topology = topology,
                                        .deformable = true};
            ASSERT_OK(frame == 0 ? fpk_mesh_create(&desc, &mesh)
                                 : fpk_mesh_update(mesh, corners, 0));
        }
        cr_expect_eq(mesh->deformation->sort_count, 0, "topology %d", topology);
        fpk_mesh_release(mesh);
    }
    free(corners);
    geometry_free(&flat);
}

Test(mesh_repair, nor_is_a_sheet_whose_holes_flicker) {
    rng random = {4};
    geometry flat = geometry_grid(100);
    geometry sheet = geometry_grid(100);
    for (size_t frame = 0; frame <= 8; frame++) {
        for (size_t i = 0; i < sheet.vertex_count; i++) {
            sheet.vertices[i].x =
                frame == 0 || rng_below(&random, 10) == 0 ? NAN : flat.vertices[i].x;
        }
        ASSERT_OK(frame == 0 ? geometry_build(&sheet, &(fpk_mesh_desc){.deformable = true})
                             : geometry_update(&sheet));
    }
    cr_expect_eq(sheet.mesh->deformation->sort_count, 0);
    cr_expect_lt(area_over_fresh(&sheet), 2);
    geometry_free(&sheet);
    geometry_free(&flat);
}

Test(mesh_repair, holes_that_come_and_go_need_no_rebuild) {
    rng random = {3};
    geometry shapes[] = {geometry_grid(60), geometry_soup(&random, FPK_TRIANGLES, 3000, 0.05F),
                         geometry_soup(&random, FPK_POINTS, 3000, 0.05F)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        counting_heap memory = {0};
        geometry *shape = &shapes[i];
        ASSERT_OK(geometry_build(
            shape, &(fpk_mesh_desc){.deformable = true, .allocator = counting_allocator(&memory)}));
        const size_t calls = memory.calls;
        for (size_t frame = 0; frame < 20; frame++) {
            fpk_vec3 *vertex = &shape->vertices[rng_below(&random, shape->vertex_count)];
            const fpk_vec3 home = *vertex;
            vertex->x = frame % 2 ? NAN : INFINITY;
            ASSERT_OK(geometry_update(shape));
            assert_holds_its_primitives(shape);
            *vertex = home;
        }
        cr_assert_eq(memory.calls, calls, "shape %zu", i);
        geometry_free(shape);
    }
}

Test(mesh_repair, holes_make_a_balanced_tree) {
    particles system = make_particles(QUAD, AS_HOLES, 60000);
    ASSERT_OK(build_particles(&system, (fpk_mesh_desc){0}));
    cr_expect_leq(system.shape.mesh->deformation->states[0].height, 5);
    place_particles(&system, 1);
    ASSERT_OK(geometry_update(&system.shape));
    cr_assert(fpki_resort_pieces(system.shape.mesh));
    cr_expect_leq(system.shape.mesh->deformation->states[0].height, 6);
    geometry_free(&system.shape);
}

/* Some of these heights have the same padded face as the float above them. A far leaf is changed
 * behind the mesh's back, so the bounds show whether an update read it. */
Test(mesh_repair, the_bounds_of_a_flat_sheet_are_found_from_what_moved) {
    for (int steps = 1; steps <= 8; steps++) {
        const float z = 1 - (float)steps * 0x1p-24F;
        geometry sheet = geometry_grid(60);
        for (size_t i = 0; i < sheet.vertex_count; i++) {
            sheet.vertices[i].z = z;
        }
        ASSERT_OK(geometry_build(&sheet, &(fpk_mesh_desc){.deformable = true}));
        const uint32_t first = 0;
        for (size_t step = 0; step < 2; step++) {
            sheet.vertices[first].z = step == 0 ? nextafterf(z, 1) : z;
            ASSERT_OK(geometry_update_some(&sheet, &first, 1));
            assert_holds_its_primitives(&sheet);
        }
        const uint32_t id = (uint32_t)geometry_primitive_count(&sheet) / 2 + 60;
        fpki_leaf_move_vertex(sheet.mesh,
                              fpki_location_ref(sheet.mesh, sheet.mesh->deformation->locations[id]),
                              sheet.indices[(size_t)3 * id], f32x4_splat(5));
        ASSERT_OK(geometry_update_some(&sheet, &first, 1));
        cr_expect_eq(sheet.mesh->storage.bounds.max.z, z);
        geometry_free(&sheet);
    }
}

/* ---- Failing allocations, and workers. */

typedef enum motion { TWISTING_SHEET, SCATTERING_QUADS, SCATTERING_BOXES, MOTION_COUNT } motion;

/* Returns a digest of the BVH. The failure, if any, is counted from the first update. */
static uint64_t play(motion kind, size_t size, counting_heap *memory, size_t fail_after,
                     fpk_jobs jobs) {
    const fpk_mesh_desc desc = {
        .deformable = true, .allocator = counting_allocator(memory), .jobs = jobs};
    geometry flat = geometry_grid(kind == TWISTING_SHEET ? (uint32_t)size : 1);
    particles system = {.shape = geometry_grid(kind == TWISTING_SHEET ? (uint32_t)size : 1)};
    if (kind != TWISTING_SHEET) {
        geometry_free(&system.shape);
        system = make_particles(kind == SCATTERING_BOXES ? BOX : QUAD, SPREAD_OUT, size * size / 4);
        place_particles(&system, 10);
    }
    ASSERT_OK(geometry_build(&system.shape, &desc));
    memory->fail_at = fail_after > 0 ? memory->calls + fail_after : 0;
    for (size_t frame = 1; frame <= (kind == TWISTING_SHEET ? 24 : 4); frame++) {
        if (kind == TWISTING_SHEET) {
            twist(&system.shape, &flat, 0.5F * (float)frame);
        } else {
            place_particles(&system, 10 + 8 * frame);
        }
        const size_t failures = memory->failures;
        ASSERT_OK(geometry_update(&system.shape));
        if (failures == 0 && memory->failures > 0) {
            assert_holds_its_primitives(&system.shape);
        }
    }
    assert_holds_its_primitives(&system.shape);
    const fpki_mesh_storage *storage = &system.shape.mesh->storage;
    const uint64_t digest =
        digest_bytes(0, storage->nodes, storage->node_count * sizeof *storage->nodes);
    geometry_free(&system.shape);
    geometry_free(&flat);
    cr_assert_eq(memory->live_blocks, 0);
    return digest;
}

Test(mesh_repair, an_update_succeeds_whichever_allocation_fails) {
    for (motion kind = 0; kind < MOTION_COUNT; kind++) {
        size_t fail_after = 1;
        for (bool has_failed = true; has_failed; fail_after++) {
            counting_heap once = {0};
            counting_heap from_then_on = {.keep_failing = true};
            play(kind, 36, &once, fail_after, (fpk_jobs){0});
            play(kind, 36, &from_then_on, fail_after, (fpk_jobs){0});
            has_failed = once.failures > 0;
        }
        cr_assert_gt(fail_after, 6, "motion %d made no repair", kind);
    }
}

Test(mesh_repair, repairs_are_the_same_on_every_isa_and_with_any_workers) {
    for (motion kind = 0; kind < MOTION_COUNT; kind++) {
        const uint64_t expected = play(kind, 130, &(counting_heap){0}, 0, (fpk_jobs){0});
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            job_shuffler workers = {0};
            cr_assert_eq(play(kind, 130, &(counting_heap){0}, 0, shuffled_jobs(&workers, 5)),
                         expected);
        }
    }
}
