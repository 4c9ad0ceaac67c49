/* What the header promises for empty regions and bad arguments. */
#include "pixel_scene.h"

#include "support/oracle.h"

#include <float.h>
#include <string.h>

static const fpk_rect middle = {30, 30, 40, 40};
static const fpk_vec2 wedge[] = {{50, 0}, {100, 100}, {0, 100}};
static const float not_finite[] = {NAN, INFINITY, -INFINITY};

/* The arguments that all four queries share. */
typedef struct call {
    const fpk_scene *scene;
    const fpk_camera *camera;
    const fpk_query *query;
} call;

static call valid_call(pixel_scene *scene) {
    add_quad(scene, (fpk_rect){40, 40, 20, 20}, 10);
    return (call){scene->world.scene, &scene->camera, &scene->query};
}

/* Each of these is true if the call gives that status, and leaves an empty answer. */

static bool rect_gives(call c, fpk_rect rect, fpk_status status) {
    bool as_said = true;
    for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
        fpk_object object = 7;
        size_t count = 7;
        as_said &= fpk_scene_select_rect(c.scene, c.camera, rect, mode, c.query, &object, 1,
                                         &count) == status &&
                   count == 0 && object == 7;
    }
    return as_said;
}

static bool region_gives(call c, const fpk_region *area, fpk_status status) {
    bool as_said = true;
    for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
        size_t count = 7;
        as_said &=
            fpk_scene_select(c.scene, c.camera, area, mode, c.query, NULL, 0, &count) == status &&
            count == 0;
    }
    return as_said;
}

static bool brush_gives(call c, const fpk_vec2 *points, size_t point_count, float radius,
                        fpk_status status) {
    const fpk_region brush = {
        .shape = FPK_REGION_BRUSH, .radius = radius, .points = points, .point_count = point_count};
    return region_gives(c, &brush, status);
}

/* By both fill rules. */
static bool lasso_gives(call c, const fpk_vec2 *points, size_t point_count, fpk_status status) {
    const fpk_region lasso = {
        .shape = FPK_REGION_LASSO, .points = points, .point_count = point_count};
    bool as_said = region_gives(c, &lasso, status);
    for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
        size_t count = 7;
        as_said &= fpk_scene_select_lasso(c.scene, c.camera, points, point_count, mode, c.query,
                                          NULL, 0, &count) == status &&
                   count == 0;
    }
    return as_said;
}

static bool clicks_give(call c, fpk_vec2 cursor, float radius, fpk_status status) {
    const fpk_hit miss = {0};
    fpk_hit hits[2];
    memset(hits, 1, sizeof hits);
    fpk_snap_kind kind = FPK_SNAP_EDGE;
    size_t count = 7;
    return fpk_scene_pick_near_all(c.scene, c.camera, cursor, radius, c.query, hits, 2, &count) ==
               status &&
           count == 0 &&
           fpk_scene_pick_near(c.scene, c.camera, cursor, radius, c.query, &hits[0]) == status &&
           fpk_scene_snap(c.scene, c.camera, cursor, radius, ANY_SNAP, c.query, &hits[1], &kind) ==
               status &&
           same_hit(&hits[0], &miss) && same_hit(&hits[1], &miss) && kind == 0;
}

static bool all_give(call c, fpk_status status) {
    return rect_gives(c, middle, status) && lasso_gives(c, wedge, 3, status) &&
           brush_gives(c, wedge, 3, 40, status) && clicks_give(c, (fpk_vec2){50, 50}, 8, status);
}

Test(bad_input, an_empty_region_or_scene_selects_nothing) {
    const fpk_vec2 straight[] = {{40.5F, 40.5F}, {50.5F, 50.5F}, {58.5F, 58.5F}, {45.5F, 45.5F}};
    const fpk_vec2 still[] = {{50.5F, 50.5F}, {50.5F, 50.5F}, {50.5F, 50.5F}};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        EXPECT(&scene, all_give((call){scene.world.scene, &scene.camera, NULL}, FPK_OK));
        const call c = valid_call(&scene);
        EXPECT(&scene, rect_gives(c, (fpk_rect){50.5F, 30, 0, 40}, FPK_OK));
        EXPECT(&scene, rect_gives(c, (fpk_rect){30, 50.5F, 40, -0.0F}, FPK_OK));
        EXPECT(&scene, lasso_gives(c, NULL, 0, FPK_OK));
        for (size_t count = 0; count <= COUNT_OF(straight); count++) {
            EXPECT(&scene, lasso_gives(c, straight, count, FPK_OK));
        }
        EXPECT(&scene, lasso_gives(c, still, 3, FPK_OK));
        EXPECT(&scene, brush_gives(c, NULL, 0, 8, FPK_OK));
        EXPECT(&scene, brush_gives(c, straight, 4, 0, FPK_OK));
    }
}

Test(bad_input, a_number_that_is_not_finite_is_refused_wherever_it_is) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const call c = valid_call(&scene);
        for (size_t i = 0; i < 6 * COUNT_OF(not_finite); i++) {
            float n[6] = {30, 30, 40, 40, 20, 70};
            const size_t place = i % 6;
            n[place] = not_finite[i / 6];
            const fpk_vec2 points[] = {{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}};
            EXPECT(&scene, lasso_gives(c, points, 3, FPK_ERROR_INVALID_ARGUMENT));
            EXPECT(&scene, lasso_gives(c, points, place / 2 + 1, FPK_ERROR_INVALID_ARGUMENT));
            EXPECT(&scene, brush_gives(c, points, 3, 0, FPK_ERROR_INVALID_ARGUMENT));
            EXPECT(&scene, brush_gives(c, wedge, place % 4, n[place], FPK_ERROR_INVALID_ARGUMENT));
            EXPECT(&scene, place >= 4 || rect_gives(c, (fpk_rect){n[0], n[1], n[2], n[3]},
                                                    FPK_ERROR_INVALID_ARGUMENT));
            EXPECT(&scene,
                   place >= 3 || clicks_give(c, points[0], n[2], FPK_ERROR_INVALID_ARGUMENT));
        }
        EXPECT(&scene, clicks_give(c, (fpk_vec2){50, 50}, -1e-6F, FPK_ERROR_INVALID_ARGUMENT));
    }
}

Test(bad_input, huge_regions_and_radii_still_get_the_right_answer) {
    const float sizes[] = {1e6F, 1e12F, 1e25F, FLT_MAX / 2};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const call c = valid_call(&scene);
        add_object(&scene, sphere_object(point_at(&scene, 80, 50, 10), 1));
        add_line(&scene, point_at(&scene, 10, 10, 10), point_at(&scene, 20, 10, 10));
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            const float s = sizes[i];
            const fpk_vec2 lasso[] = {{0, -s}, {s, s}, {-s, s}};
            for (fpk_select_mode mode = 0; mode <= FPK_SELECT_VISIBLE; mode++) {
                EXPECT_NAMES(&scene, in_rect(&scene, (fpk_rect){-s, -s, 2 * s, 2 * s}, mode),
                             "abc");
                EXPECT_NAMES(&scene, in_lasso(&scene, lasso, 3, mode), "abc");
                fpk_region area = {
                    .shape = FPK_REGION_LASSO, .radius = 2 * s, .points = lasso, .point_count = 3};
                EXPECT_NAMES(&scene, in_region(&scene, area, mode), "abc");
                area.shape = FPK_REGION_BRUSH;
                EXPECT_NAMES(&scene, in_region(&scene, area, mode), "abc");
                area.radius = s / 4;
                EXPECT_NAMES(&scene, in_region(&scene, area, mode), "");
            }
            EXPECT(&scene, rect_gives(c, (fpk_rect){s, s, s, s}, FPK_OK));
            EXPECT(&scene, is_at(clicked(&scene, 90, 90, s), point_at(&scene, 20, 10, 10)));
            EXPECT(&scene, snap(&scene, 95, 50, s, FPK_SNAP_SURFACE).hit.user_data == 'b');
            EXPECT(&scene, clicks_give(c, (fpk_vec2){s, -s}, 8, FPK_OK));
        }
    }
}

Test(bad_input, a_bad_scene_camera_or_query_gets_the_status_that_names_it) {
    const fpk_plane bad_plane = {{0, NAN, 0}, 0};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const call c = valid_call(&scene);
        EXPECT(&scene, all_give((call){NULL, c.camera, NULL}, FPK_ERROR_INVALID_ARGUMENT));
        EXPECT(&scene, all_give((call){c.scene, NULL, NULL}, FPK_ERROR_INVALID_ARGUMENT));
        scene.camera.view[5] = NAN;
        EXPECT(&scene, all_give(c, FPK_ERROR_INVALID_CAMERA));
        pixel_scene_update_camera(&scene);
        scene.camera.viewport.width = FPK_MAX_VIEWPORT + 1;
        EXPECT(&scene, all_give(c, FPK_ERROR_TOO_LARGE));
        pixel_scene_update_camera(&scene);

        scene.query = (fpk_query){.clip_planes = &bad_plane, .clip_plane_count = 1};
        EXPECT(&scene, all_give(c, FPK_ERROR_INVALID_ARGUMENT));
        scene.query.clip_plane_count = FPK_MAX_CLIP_PLANES + 1;
        EXPECT(&scene, all_give(c, FPK_ERROR_TOO_LARGE));
        scene.query = (fpk_query){.ignore_object_count = 1};
        EXPECT(&scene, all_give(c, FPK_ERROR_INVALID_ARGUMENT));
        scene.query = (fpk_query){.reserved[2] = 1};
        EXPECT(&scene, all_give(c, FPK_ERROR_UNSUPPORTED));
        scene.query = (fpk_query){0};

        require_ok(tracked_scene_set_transform(&scene.world, 0, matrix_translation(vec(1, 0, 0))));
        EXPECT(&scene, all_give(c, FPK_ERROR_NOT_COMMITTED));
    }
}

Test(bad_input, a_region_is_checked_in_the_fields_that_its_shape_reads) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const call c = valid_call(&scene);
        EXPECT(&scene, region_gives(c, NULL, FPK_ERROR_INVALID_ARGUMENT));
        EXPECT(&scene, region_gives(c, &(fpk_region){.shape = (fpk_region_shape)3, .rect = middle},
                                    FPK_ERROR_INVALID_ARGUMENT));
        EXPECT(&scene, region_gives(c, &(fpk_region){.rect = middle, .reserved[3] = 1},
                                    FPK_ERROR_UNSUPPORTED));
        EXPECT(&scene, brush_gives(c, wedge, 3, -1e-6F, FPK_ERROR_INVALID_ARGUMENT));
        EXPECT(&scene, brush_gives(c, NULL, 1, 8, FPK_ERROR_INVALID_ARGUMENT));
        EXPECT(&scene, brush_gives(c, wedge, FPK_MAX_LASSO_POINTS + 1, 8, FPK_ERROR_TOO_LARGE));
        const fpk_region rect = {.radius = NAN, .rect = middle, .point_count = SIZE_MAX};
        const fpk_region lasso = {.shape = FPK_REGION_LASSO,
                                  .radius = -1,
                                  .rect = {.x = NAN},
                                  .points = wedge,
                                  .point_count = 3};
        EXPECT_NAMES(&scene, in_region(&scene, rect, FPK_SELECT_TOUCHING), "a");
        EXPECT_NAMES(&scene, in_region(&scene, lasso, FPK_SELECT_TOUCHING), "a");
    }
}

Test(bad_input, missing_arrays_and_unknown_values_are_refused) {
    const fpk_vec2 cursor = {50, 50};
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        const call c = valid_call(&scene);
        fpk_hit hit;
        size_t count = 0;
        const fpk_status refused[] = {
            fpk_scene_select_rect(c.scene, c.camera, middle, 0, NULL, NULL, 0, NULL),
            fpk_scene_select_rect(c.scene, c.camera, middle, 0, NULL, NULL, 1, &count),
            fpk_scene_select_rect(c.scene, c.camera, middle, (fpk_select_mode)3, NULL, NULL, 0,
                                  &count),
            fpk_scene_select_lasso(c.scene, c.camera, wedge, 3, 0, NULL, NULL, 0, NULL),
            fpk_scene_select_lasso(c.scene, c.camera, NULL, 3, 0, NULL, NULL, 0, &count),
            fpk_scene_pick_near(c.scene, c.camera, cursor, 8, NULL, NULL),
            fpk_scene_pick_near_all(c.scene, c.camera, cursor, 8, NULL, &hit, 1, NULL),
            fpk_scene_pick_near_all(c.scene, c.camera, cursor, 8, NULL, NULL, 1, &count),
            fpk_scene_snap(c.scene, c.camera, cursor, 8, ANY_SNAP, NULL, NULL, NULL),
            fpk_scene_snap(c.scene, c.camera, cursor, 8, 32, NULL, &hit, NULL)};
        for (size_t i = 0; i < COUNT_OF(refused); i++) {
            EXPECT(&scene, refused[i] == FPK_ERROR_INVALID_ARGUMENT);
        }
        EXPECT(&scene, lasso_gives(c, wedge, FPK_MAX_LASSO_POINTS + 1, FPK_ERROR_TOO_LARGE));
        require_ok(fpk_scene_snap(c.scene, c.camera, cursor, 8, ANY_SNAP, NULL, &hit, NULL));
        EXPECT(&scene, hit.found);
    }
}
