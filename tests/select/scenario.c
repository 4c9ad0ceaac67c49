#include "scenario.h"

#include "support/check.h"
#include "support/vec.h"
#include "support/workload.h"

#include <stdlib.h>

#define EXTENT 4.0F

uint64_t scenario_count(size_t usual) {
    const char *factor = getenv("FASTPICK_TRIALS");
    return reduced(usual) * (factor != NULL ? strtoull(factor, NULL, 10) : 1);
}

void scenario_init(scenario *test, uint64_t seed, size_t object_count, const fpk_scene_desc *desc) {
    *test = (scenario){.random = {seed}};
    rng *random = &test->random;
    test->shapes[0] = geometry_cube(2);
    test->shapes[1] = geometry_grid(3);
    test->shapes[2] = geometry_blob(random, 3, 0.3F);
    test->shapes[3] = geometry_soup(random, FPK_TRIANGLES, 20, 0.5F);
    test->shapes[4] = geometry_soup(random, FPK_LINES, 10, 0.5F);
    test->shapes[5] = geometry_soup(random, FPK_POINTS, 12, 0.1F);
    for (size_t i = 0; i < SCENARIO_SHAPES; i++) {
        require(geometry_build(&test->shapes[i], NULL) == FPK_OK, "a mesh was refused");
    }
    test->world = tracked_scene_create(desc);
    for (size_t i = 0; i < object_count; i++) {
        tracked_object object = random_object(random, test->shapes, SCENARIO_SHAPES, EXTENT);
        if (i % 4 == 0) {
            object.desc = (fpk_object_desc){.shape = FPK_SHAPE_MESH};
            object.geometry = &test->shapes[i / 4 % SCENARIO_SHAPES];
        }
        randomize_attributes(random, &object);
        require(tracked_scene_add(&test->world, object) == FPK_OK, "an object was refused");
    }
    require(fpk_scene_commit(test->world.scene) == FPK_OK, "a commit failed");
    scenario_randomize_view(test);
}

void scenario_free(scenario *test) {
    tracked_scene_free(&test->world);
    for (size_t i = 0; i < SCENARIO_SHAPES; i++) {
        geometry_free(&test->shapes[i]);
    }
}

static bool is_wanted(uint64_t user_data, uint32_t primitive) {
    return (user_data / 16 + primitive) % 3 != 0;
}

static bool accept_some(void *context, const fpk_hit *hit, size_t ray) {
    (void)context;
    require(ray == 0, "a selection named a ray");
    return is_wanted(hit->user_data, hit->primitive);
}

bool scenario_accepts(const scenario *test, const tracked_object *object, uint32_t primitive) {
    return test->query.accept == NULL ||
           (test->query.opaque_layers >> object->desc.layer & 1) != 0 ||
           is_wanted(object->desc.user_data, primitive);
}

void scenario_randomize_view(scenario *test) {
    rng *random = &test->random;
    test->spec = random_camera_spec(random, EXTENT, (fpk_rect){20, 10, 64, 48});
    test->camera = camera_from_spec(&test->spec);
    fpk_query *query = &test->query;
    *query = (fpk_query){.clip_planes = test->planes, .ignore_objects = test->ignored};
    for (size_t i = 0; i < 3; i++) {
        test->planes[i].normal = vec_scale(rng_direction(random), 2);
        test->planes[i].offset = rng_range(random, 0, 1.5F * EXTENT);
        test->ignored[i] = test->world.objects[rng_below(random, test->world.count)].handle;
    }
    query->clip_plane_count = rng_one_in(random, 3) ? 1 + rng_below(random, 3) : 0;
    query->ignore_object_count = rng_one_in(random, 4) ? 3 : 0;
    query->ignore_layers = rng_one_in(random, 4) ? rng_below(random, 15) : 0;
    query->cull_back_faces = rng_one_in(random, 3);
    query->accept = rng_one_in(random, 5) ? accept_some : NULL;
    query->opaque_layers = rng_one_in(random, 2) ? rng_below(random, 15) : 0;
    query->ignore_sorted = rng_one_in(random, 2);
    if (query->ignore_sorted) {
        sort_handles(test->ignored, 3);
    }
}

fpk_vec2 scenario_cursor(scenario *test) {
    const fpk_rect area = test->camera.viewport;
    const float x = rng_range(&test->random, -0.1F, 1.1F);
    const float y = rng_range(&test->random, -0.1F, 1.1F);
    return (fpk_vec2){area.x + x * area.width, area.y + y * area.height};
}

region scenario_region(scenario *test) {
    region area = {.is_rect = rng_one_in(&test->random, 2)};
    area.count = area.is_rect ? 4 : 3 + rng_below(&test->random, MAX_LASSO_POINTS - 2);
    for (size_t i = 0; i < area.count; i++) {
        area.points[i] = scenario_cursor(test);
    }
    if (area.is_rect) {
        const fpk_vec2 a = area.points[0];
        const fpk_vec2 b = area.points[2];
        area.rect = (fpk_rect){a.x, a.y, b.x - a.x, b.y - a.y};
        area.points[1] = (fpk_vec2){b.x, a.y};
        area.points[3] = (fpk_vec2){a.x, b.y};
    }
    return area;
}

fpk_status scenario_select(const scenario *test, const region *area, fpk_select_mode mode,
                           selection *result) {
    const fpk_scene *scene = test->world.scene;
    if (area->path_shape != FPK_REGION_RECT) {
        const fpk_region path = {.shape = area->path_shape,
                                 .radius = 6,
                                 .points = area->points,
                                 .point_count = area->count};
        return fpk_scene_select(scene, &test->camera, &path, mode, &test->query, result->objects,
                                MAX_SELECTED, &result->count);
    }
    if (area->is_rect) {
        return fpk_scene_select_rect(scene, &test->camera, area->rect, mode, &test->query,
                                     result->objects, MAX_SELECTED, &result->count);
    }
    return fpk_scene_select_lasso(scene, &test->camera, area->points, area->count, mode,
                                  &test->query, result->objects, MAX_SELECTED, &result->count);
}

bool selection_has(const selection *result, fpk_object object) {
    for (size_t i = 0; i < result->count; i++) {
        if (result->objects[i] == object) {
            return true;
        }
    }
    return false;
}

bool scenario_locks(const scenario *test, const tracked_object *object) {
    return (test->query.blocking_layers >> object->desc.layer & 1) != 0;
}

bool scenario_filters_out(const scenario *test, const tracked_object *object) {
    bool left_out =
        object->desc.hidden || (test->query.ignore_layers >> object->desc.layer & 1) != 0;
    for (size_t i = 0; i < test->query.ignore_object_count; i++) {
        left_out = left_out || test->ignored[i] == object->handle;
    }
    return left_out;
}
