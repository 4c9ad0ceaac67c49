/* Calls that move a few objects, and so refit each path only as far as it changes. */
#include "scene/scene.h"
#include "scene/validate.h"

#include "support/expect.h"

#include <criterion/criterion.h>

/* Returns whether each plane of an inner child is that of the outermost of its own children. */
static bool is_tight(const fpki_dynamic_bvh *bvh, const fpki_bvh_node *node, uint32_t lane) {
    const fpki_bvh_node *child = fpki_node_at(bvh->nodes, node->children[lane]);
    bool tight = true;
    for (size_t axis = 0; axis < 3; axis++) {
        float min = INFINITY;
        float max = -INFINITY;
        for (size_t i = 0; i < FPKI_BVH_WIDTH; i++) {
            min = fminf(min, child->planes[axis][0][i]);
            max = fmaxf(max, child->planes[axis][1][i]);
        }
        tight &= node->planes[axis][0][lane] == min && node->planes[axis][1][lane] == max;
    }
    return tight;
}

static void assert_all_tight(const fpki_dynamic_bvh *bvh) {
    for (uint32_t index = 0; index < bvh->node_end; index++) {
        const fpki_bvh_node *node = &bvh->nodes[index].node;
        for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
            ASSERT(bvh->states[index].cluster == FPKI_NONE || !fpki_is_node(node->children[lane]) ||
                   is_tight(bvh, node, lane));
        }
    }
}

enum { MOVES_PER_CALL = 100 };

/* The movers are drawn from the first `range` objects, so a short range repeats them. */
static void move_a_few(tracked_scene *world, rng *random, size_t range) {
    fpk_object handles[MOVES_PER_CALL];
    fpk_vec3 positions[MOVES_PER_CALL];
    for (size_t i = 0; i < MOVES_PER_CALL; i++) {
        tracked_object *object = &world->objects[rng_below(random, range)];
        const fpk_vec3 step = rng_point(random, rng_one_in(random, 30) ? 20 : 0.7F);
        handles[i] = object->handle;
        positions[i] = vec_add(matrix_position(&object->transform), step);
        object->transform = matrix_placed(object->transform, positions[i]);
    }
    ASSERT_OK(fpk_scene_set_positions(world->scene, handles, MOVES_PER_CALL, &positions[0].x, 0));
}

static tracked_scene spheres_with_overlays(rng *random, size_t count) {
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 place = rng_point(random, 50);
        tracked_object sphere = unit_sphere_at(place.x, place.y, place.z);
        sphere.desc.priority = i % 5 == 0;
        ASSERT_OK(tracked_scene_add(&world, sphere));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    return world;
}

Test(sparse_moves, every_aabb_stays_tight_among_repeats_removals_and_long_moves) {
    rng random = {1};
    tracked_scene world = spheres_with_overlays(&random, 6000);
    for (size_t frame = 0; frame < 90; frame++) {
        move_a_few(&world, &random, frame % 3 == 0 ? 20 : world.count);
        ASSERT_OK(tracked_scene_remove(&world, rng_below(&random, world.count)));
        move_a_few(&world, &random, world.count);
        ASSERT_OK(fpk_scene_commit(world.scene));
        ASSERT_PASSES(fpki_scene_validate(world.scene));
        assert_all_tight(&world.scene->bvhs[FPKI_MAIN_BVH]);
        assert_all_tight(&world.scene->bvhs[FPKI_OVERLAY_BVH]);
    }
    tracked_scene_free(&world);
}

Test(sparse_moves, clusters_that_they_wear_out_are_rebuilt) {
    rng random = {2};
    tracked_scene world = spheres_with_overlays(&random, 3000);
    for (size_t frame = 0; frame < 2000; frame++) {
        move_a_few(&world, &random, world.count);
        ASSERT_OK(fpk_scene_commit(world.scene));
    }
    fpk_ray *rays = rng_rays(&random, 600, 50);
    const ray_set all = {.rays = rays, .count = 600};
    tracked_scene fresh = tracked_scene_rebuilt(&world);
    cr_assert_lt(mean_work(&world, all), 1.3 * mean_work(&fresh, all));
    ASSERT_PASSES(audit_scene(&world, (ray_set){.rays = rays, .count = 20}));
    free(rays);
    tracked_scene_free(&fresh);
    tracked_scene_free(&world);
}
