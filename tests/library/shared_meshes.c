/* Many scenes that share many deformable meshes. */
#include "support/expect.h"

#include <criterion/criterion.h>

Test(shared_meshes, an_update_reaches_exactly_the_scenes_that_use_the_mesh) {
    enum { MESHES = 40, SCENES = 12 };
    geometry shapes[MESHES];
    fpk_scene *scenes[SCENES];
    fpk_object handles[SCENES][MESHES][2] = {0};
    for (size_t i = 0; i < MESHES; i++) {
        shapes[i] = built_deformable(geometry_triangle());
    }
    for (size_t i = 0; i < SCENES; i++) {
        ASSERT_OK(fpk_scene_create(NULL, &scenes[i]));
    }
    rng random = {6};
    for (size_t step = 0; step < 6000; step++) {
        const size_t scene = rng_below(&random, SCENES);
        const size_t mesh = rng_below(&random, MESHES);
        fpk_object *handle = &handles[scene][mesh][rng_below(&random, 2)];
        if (*handle == 0) {
            ASSERT_OK(fpk_scene_add(scenes[scene], &(fpk_object_desc){.mesh = shapes[mesh].mesh},
                                    handle));
        } else {
            ASSERT_OK(fpk_scene_remove(scenes[scene], *handle));
            *handle = 0;
        }
        ASSERT_OK(fpk_scene_commit(scenes[scene]));
        ASSERT_OK(geometry_update(&shapes[mesh]));
        for (size_t i = 0; i < SCENES; i++) {
            const bool uses_mesh = (handles[i][mesh][0] | handles[i][mesh][1]) != 0;
            size_t count = 0;
            ASSERT_STATUS(fpk_scene_get_tree_level(scenes[i], 0, NULL, 0, &count),
                          uses_mesh ? FPK_ERROR_NOT_COMMITTED : FPK_OK);
            ASSERT_OK(fpk_scene_commit(scenes[i]));
        }
    }
    for (size_t i = 0; i < SCENES; i++) {
        fpk_scene_destroy(scenes[i * 5 % SCENES]);
    }
    for (size_t i = 0; i < MESHES; i++) {
        geometry_free(&shapes[i]);
    }
}
