/* Clicks that give every object in reach, on scenes whose answers can be read off. */
#include "pixel_scene.h"

#include "support/oracle.h"

#include <string.h>

/* Returns the names of the objects, best first, until the next call. */
static const char *all_near(pixel_scene *scene, float x, float y, float radius) {
    fpk_hit hits[PIXEL_SCENE_OBJECTS];
    size_t count = 0;
    require_ok(fpk_scene_pick_near_all(scene->world.scene, &scene->camera, (fpk_vec2){x, y}, radius,
                                       &scene->query, hits, COUNT_OF(hits), &count));
    const fpk_hit best = clicked(scene, x, y, radius);
    EXPECT(scene, count > 0 ? same_hit(&hits[0], &best) : !best.found);
    for (size_t i = 0; i < count; i++) {
        EXPECT(scene, memcmp(hits[i].reserved, best.reserved, sizeof best.reserved) == 0);
        scene->names[i] = (char)hits[i].user_data;
    }
    scene->names[count] = '\0';
    return scene->names;
}

Test(click_all, it_lists_what_shows_and_with_x_ray_what_is_behind_too) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        add_quad(&scene, (fpk_rect){5, 5, 90, 90}, 40);
        add_object(&scene, sphere_object(point_at(&scene, 48, 50, 60), 1));
        add_quad(&scene, (fpk_rect){20, 20, 32, 60}, 10);
        add_quad(&scene, (fpk_rect){30, 30, 20, 40}, 20);
        add_line(&scene, point_at(&scene, 53, 10, 30), point_at(&scene, 53, 90, 30));
        add_point(&scene, point_at(&scene, 48, 56, 5));
        add_point(&scene, point_at(&scene, 48, 52, 15));
        EXPECT_NAMES(&scene, all_near(&scene, 48, 50, 8), "feca");
        EXPECT_NAMES(&scene, all_near(&scene, 48, 50, 3), "c");
        EXPECT_NAMES(&scene, all_near(&scene, 1, 1, 3), "");
        scene.query.x_ray = true;
        EXPECT_NAMES(&scene, all_near(&scene, 48, 50, 8), "gfecdab");
        EXPECT_NAMES(&scene, all_near(&scene, 48, 50, 0), "cdab");
    }
}

Test(click_all, an_overlay_is_first_and_a_locked_object_is_absent) {
    for (pixel_scene scene = {0}; pixel_scene_next(&scene);) {
        for (uint8_t i = 0; i < 4; i++) {
            add_quad(&scene, (fpk_rect){20, 20, 60, 60}, 10 + 10 * (float)i);
            tracked_object quad = last_object(&scene);
            quad.desc.layer = i;
            quad.desc.priority = i == 2;
            replace_object(&scene, quad);
        }
        scene.query = (fpk_query){.x_ray = true, .blocking_layers = 1};
        EXPECT_NAMES(&scene, all_near(&scene, 40, 50, 4), "cbd");
        scene.query.x_ray = false;
        EXPECT_NAMES(&scene, all_near(&scene, 40, 50, 4), "c");
    }
}
