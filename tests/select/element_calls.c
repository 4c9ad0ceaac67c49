/* Selecting elements with bad input, little room, little memory and a small stack. */
#include "element_scenario.h"

#include "support/allocator.h"
#include "support/check.h"
#include "support/isa.h"
#include "support/sanitizer.h"
#include "support/vec.h"

#include <criterion/criterion.h>

#include <pthread.h>
#include <stdlib.h>

typedef struct element_call {
    const fpk_scene *scene;
    fpk_object object;
    const fpk_camera *camera;
    const fpk_region *area;
    fpk_element_kind kind;
    fpk_select_mode mode;
    const fpk_query *query;
    size_t capacity; /* of no array */
} element_call;

/* The call must select nothing. */
static fpk_status status_of(element_call call) {
    size_t count = 1;
    const fpk_status status =
        fpk_scene_select_elements(call.scene, call.object, call.camera, call.area, call.kind,
                                  call.mode, call.query, NULL, call.capacity, &count);
    cr_expect(count == 0);
    return status;
}

#define EXPECT_WITH(good, field, value, status)                                                    \
    do {                                                                                           \
        element_call changed = (good);                                                             \
        changed.field = (value);                                                                   \
        cr_expect_eq(status_of(changed), status);                                                  \
    } while (0)

static fpk_object add(scenario *test, tracked_object object) {
    require_ok(tracked_scene_add(&test->world, object));
    require_ok(fpk_scene_commit(test->world.scene));
    return test->world.objects[test->world.count - 1].handle;
}

static void expect_bad_regions_to_fail(element_call good) {
    const fpk_vec2 points[3] = {{0, 0}, {9, 0}, {NAN, 9}};
    const struct {
        fpk_region area;
        fpk_status status;
    } cases[] = {
        {{.rect = {0, 0, INFINITY, 1}}, FPK_ERROR_INVALID_ARGUMENT},
        {{.shape = (fpk_region_shape)3}, FPK_ERROR_INVALID_ARGUMENT},
        {{.reserved = {1}}, FPK_ERROR_UNSUPPORTED},
        {{.shape = FPK_REGION_LASSO, .points = points, .point_count = 3},
         FPK_ERROR_INVALID_ARGUMENT},
        {{.shape = FPK_REGION_LASSO, .points = points, .point_count = 2}, FPK_OK},
        {{.shape = FPK_REGION_LASSO, .point_count = FPK_MAX_LASSO_POINTS + 1}, FPK_ERROR_TOO_LARGE},
        {{.shape = FPK_REGION_BRUSH, .radius = -1, .points = points, .point_count = 1},
         FPK_ERROR_INVALID_ARGUMENT},
        {{.shape = FPK_REGION_BRUSH, .radius = 1, .point_count = 1}, FPK_ERROR_INVALID_ARGUMENT}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_WITH(good, area, &cases[i].area, cases[i].status);
    }
}

Test(element_calls, bad_input_gives_its_error_and_a_count_of_zero) {
    element_scenario test;
    element_scenario_init(&test, 1, 2, NULL);
    const element_call good = {test.base.world.scene,
                               element_target(&test)->handle,
                               &test.base.camera,
                               &(fpk_region){0},
                               FPK_ELEMENT_VERTEX,
                               FPK_SELECT_VISIBLE,
                               NULL,
                               0};
    cr_expect_eq(status_of(good), FPK_OK);
    EXPECT_WITH(good, scene, NULL, FPK_ERROR_INVALID_ARGUMENT);
    EXPECT_WITH(good, object, 0, FPK_ERROR_INVALID_ARGUMENT);
    EXPECT_WITH(good, camera, NULL, FPK_ERROR_INVALID_ARGUMENT);
    EXPECT_WITH(good, camera, &(fpk_camera){0}, FPK_ERROR_INVALID_CAMERA);
    EXPECT_WITH(good, area, NULL, FPK_ERROR_INVALID_ARGUMENT);
    EXPECT_WITH(good, kind, (fpk_element_kind)3, FPK_ERROR_INVALID_ARGUMENT);
    EXPECT_WITH(good, mode, (fpk_select_mode)3, FPK_ERROR_INVALID_ARGUMENT);
    EXPECT_WITH(good, query, &(fpk_query){.clip_plane_count = 65}, FPK_ERROR_TOO_LARGE);
    EXPECT_WITH(good, capacity, 1, FPK_ERROR_INVALID_ARGUMENT);
    cr_expect_eq(element_scenario_select(&test, NULL, 0, NULL), FPK_ERROR_INVALID_ARGUMENT);
    fpk_camera wide = test.base.camera;
    wide.viewport.width = FPK_MAX_VIEWPORT + 1;
    EXPECT_WITH(good, camera, &wide, FPK_ERROR_TOO_LARGE);
    expect_bad_regions_to_fail(good);

    require_ok(tracked_scene_remove(&test.base.world, test.base.world.count - 1));
    cr_expect_eq(status_of(good), FPK_ERROR_NOT_COMMITTED);
    EXPECT_WITH(good, object, add(&test.base, sphere_object(vec(0, 0, 0), 1)),
                FPK_ERROR_UNSUPPORTED);
    cr_expect_eq(status_of(good), FPK_ERROR_STALE_OBJECT);
    element_scenario_free(&test);
}

Test(element_calls, only_primitives_need_no_vertex_numbers) {
    scenario test;
    scenario_init(&test, 1, 1, NULL);
    geometry empty = geometry_blank(0, 0);
    require_ok(geometry_build(&empty, &(fpk_mesh_desc){.selectable = true}));
    const element_call plain = {test.world.scene,
                                add(&test, mesh_object(&test.shapes[0])),
                                &test.camera,
                                &(fpk_region){0},
                                FPK_ELEMENT_PRIMITIVE,
                                FPK_SELECT_TOUCHING,
                                NULL,
                                0};
    cr_expect_eq(status_of(plain), FPK_OK);
    EXPECT_WITH(plain, kind, FPK_ELEMENT_EDGE, FPK_ERROR_UNSUPPORTED);
    EXPECT_WITH(plain, kind, FPK_ELEMENT_VERTEX, FPK_ERROR_UNSUPPORTED);
    const element_call of_nothing = {test.world.scene,
                                     add(&test, mesh_object(&empty)),
                                     &test.camera,
                                     &(fpk_region){.rect = test.camera.viewport},
                                     FPK_ELEMENT_EDGE,
                                     FPK_SELECT_VISIBLE,
                                     NULL,
                                     0};
    cr_expect_eq(status_of(of_nothing), FPK_OK);
    scenario_free(&test);
    geometry_free(&empty);
}

Test(element_calls, a_short_array_gets_the_first_elements_and_the_whole_count) {
    size_t cut_short = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        element_scenario test;
        element_scenario_init(&test, seed, 5, NULL);
        element_list all = selected_elements(&test);
        const element_list half = {test_array(all.count / 2, sizeof(fpk_element)), all.count / 2};
        size_t count = 0;
        require_ok(element_scenario_select(&test, half.elements, half.count, &count));
        cr_expect(count == all.count &&
                  same_elements(half, (element_list){all.elements, half.count}));
        cut_short += half.count > 0;
        free(half.elements);
        free(all.elements);
        element_scenario_free(&test);
    }
    cr_expect(cut_short > 15);
}

Test(element_calls, running_out_of_memory_leaks_nothing_and_can_be_tried_again) {
    counting_heap memory = {0};
    size_t selected = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        element_scenario test;
        element_scenario_init(&test, seed, seed % 3 == 0 ? 24 : 3,
                              &(fpk_scene_desc){.allocator = counting_allocator(&memory)});
        const size_t live = memory.live_blocks, before = memory.calls;
        const element_list expected = selected_elements(&test);
        for (size_t call = memory.calls - before; call > 0; call--) {
            memory.fail_at = memory.calls + call;
            size_t count = 1;
            cr_assert(element_scenario_select(&test, NULL, 0, &count) == FPK_ERROR_OUT_OF_MEMORY);
            cr_assert(count == 0 && memory.live_blocks == live);
        }
        const element_list again = selected_elements(&test);
        cr_assert(same_elements(again, expected) && memory.live_blocks == live);
        selected += again.count;
        free(again.elements);
        free(expected.elements);
        element_scenario_free(&test);
    }
    cr_expect(selected > 1000 && memory.failures > 100 && memory.live_blocks == 0);
}

/* Of the 160,000 vertices, a few dozen are under the brush. */
Test(element_calls, a_small_brush_borrows_nothing_in_proportion_to_the_mesh) {
    counting_heap memory = {0};
    tracked_scene world =
        tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&memory)});
    geometry sheet = geometry_grid(400);
    require_ok(geometry_build(&sheet, &(fpk_mesh_desc){.selectable = true}));
    require_ok(tracked_scene_add(&world, mesh_object(&sheet)));
    require_ok(fpk_scene_commit(world.scene));
    const fpk_camera camera = camera_from_spec(&(camera_spec){.eye = {0, 0, 1},
                                                              .half_height = 1,
                                                              .near_plane = 0.1F,
                                                              .far_plane = 9,
                                                              .viewport = {0, 0, 800, 800}});
    const size_t held = memory.peak_bytes = memory.live_bytes;
    size_t count = 0;
    require_ok(fpk_scene_select_elements(
        world.scene, world.objects[0].handle, &camera, &(fpk_region){.rect = {395, 395, 10, 10}},
        FPK_ELEMENT_VERTEX, FPK_SELECT_TOUCHING, NULL, NULL, 0, &count));
    cr_expect(count == 25 && memory.peak_bytes - held < sheet.vertex_count / 8);
    tracked_scene_free(&world);
    geometry_free(&sheet);
}

typedef struct selection_task {
    const element_scenario *test;
    element_list answer;
} selection_task;

static void *run_selection_task(void *context) {
    selection_task *task = context;
    task->answer = selected_elements(task->test);
    return NULL;
}

Test(element_calls, a_selection_fits_in_64_kib_of_stack_with_the_most_section_planes) {
    pthread_attr_t small;
    cr_assert(pthread_attr_init(&small) == 0 && pthread_attr_setguardsize(&small, 1 << 20) == 0);
    if (pthread_attr_setstacksize(&small, FIBER_STACK_BYTES) != 0) {
        cr_skip_test("this system has no stacks as small as 64 KiB");
    }
    size_t selected = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        element_scenario test;
        element_scenario_init(&test, seed, 4, NULL);
        fpk_plane planes[FPK_MAX_CLIP_PLANES];
        for (size_t i = 0; i < FPK_MAX_CLIP_PLANES; i++) {
            planes[i] = (fpk_plane){rng_direction(&test.base.random), 2};
        }
        test.base.query.clip_planes = planes;
        test.base.query.clip_plane_count = FPK_MAX_CLIP_PLANES;
        const element_list expected = selected_elements(&test);
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            selection_task task = {.test = &test};
            pthread_t thread;
            cr_assert(pthread_create(&thread, &small, run_selection_task, &task) == 0);
            cr_assert(pthread_join(thread, NULL) == 0 && same_elements(task.answer, expected));
            free(task.answer.elements);
        }
        selected += expected.count;
        free(expected.elements);
        element_scenario_free(&test);
    }
    cr_expect(selected > 500);
    pthread_attr_destroy(&small);
}
