/* A marquee, a lasso, a brush, a forgiving click and a gizmo drag that snaps: see the pages in
 * docs. It fails if an answer is not the one that its comment gives. */
#include <fastpick/fastpick.h>

#include <stdio.h>
#include <stdlib.h>

static void check(fpk_status status) {
    if (status != FPK_OK) {
        fprintf(stderr, "fastpick: %s\n", fpk_status_string(status));
        exit(EXIT_FAILURE);
    }
}

/* At the origin, looking along -z, with 90 degrees on 800 by 800 pixels. At z = -10 a unit is 40
 * pixels, and (0, 0) is at the pixel (400, 400). */
static const fpk_camera camera = {
    .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
    .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0},
    .viewport = {0, 0, 800, 800},
    .depth_range = FPK_DEPTH_ONE_TO_ZERO};

typedef struct level {
    fpk_scene *scene;
    fpk_object crate, ball, wire;
} level;

/* A crate with a wire across its front, and a ball that it hides. */
static level make_level(void) {
    static const fpk_vec3 ends[] = {{-4, 0, -10}, {4, 0, -10}};
    const fpk_mesh_desc lines = {.positions = ends, .vertex_count = 2, .topology = FPK_LINES};
    const fpk_object_desc crate = {.shape = FPK_SHAPE_BOX, .box = {{-2, -2, -14}, {2, 2, -10}}};
    const fpk_object_desc ball = {.shape = FPK_SHAPE_SPHERE, .sphere = {{0, 0, -20}, 1}};
    fpk_object_desc wire = {.shape = FPK_SHAPE_MESH};
    level made;
    check(fpk_mesh_create(&lines, &wire.mesh));
    check(fpk_scene_create(NULL, &made.scene));
    check(fpk_scene_add(made.scene, &crate, &made.crate));
    check(fpk_scene_add(made.scene, &ball, &made.ball));
    check(fpk_scene_add(made.scene, &wire, &made.wire));
    check(fpk_scene_commit(made.scene));
    fpk_mesh_release(wire.mesh);
    return made;
}

/* The rectangle encloses the crate and the ball; the wire sticks out. */
static bool marquee(const level *world) {
    const fpk_rect dragged = {300, 300, 200, 200};
    fpk_object objects[16];
    size_t count = 0;
    check(fpk_scene_select_rect(world->scene, &camera, dragged, FPK_SELECT_ENCLOSED, NULL, objects,
                                16, &count));
    printf("The marquee encloses %zu objects.\n", count);
    return count == 2 && objects[0] == world->crate && objects[1] == world->ball;
}

/* The crate and the wire show in the lasso; the ball is hidden. */
static bool lasso(const level *world) {
    const fpk_vec2 path[] = {{400, 340}, {460, 440}, {400, 420}, {340, 440}};
    const fpk_region region = {.shape = FPK_REGION_LASSO, .points = path, .point_count = 4};
    fpk_object objects[16];
    size_t count = 0;
    check(fpk_scene_select(world->scene, &camera, &region, FPK_SELECT_VISIBLE, NULL, objects, 16,
                           &count));
    printf("%zu objects show in the lasso.\n", count);
    return count == 2 && objects[0] == world->crate && objects[1] == world->wire;
}

/* The brush has moved from above the wire's end to 15 pixels from it, and touches nothing else. */
static bool brush(const level *world) {
    const fpk_vec2 path[] = {{540, 300}, {540, 385}};
    const fpk_region region = {
        .shape = FPK_REGION_BRUSH, .radius = 20, .points = path, .point_count = 2};
    fpk_object objects[16];
    size_t count = 0;
    check(fpk_scene_select(world->scene, &camera, &region, FPK_SELECT_TOUCHING, NULL, objects, 16,
                           &count));
    printf("Objects under the brush: %zu.\n", count);
    return count == 1 && objects[0] == world->wire;
}

/* The cursor is on the crate, 5 pixels below the wire, which wins. */
static bool click(const level *world) {
    fpk_hit hit;
    check(fpk_scene_pick_near(world->scene, &camera, (fpk_vec2){440, 405}, 8, NULL, &hit));
    printf("The click is %g of the way along the wire.\n", hit.u);
    return hit.object == world->wire && hit.u == 0.625F;
}

/* How far the ball goes along its x axis: level with the feature under the cursor, if there is one,
 * else with the cursor. */
static float drag(const level *world, fpk_vec2 cursor) {
    const fpk_query others = {.ignore_objects = &world->ball, .ignore_object_count = 1};
    fpk_hit target;
    check(fpk_scene_snap(world->scene, &camera, cursor, 8, FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT,
                         &others, &target, NULL));
    if (target.found) {
        return target.position.x;
    }
    fpk_ray ray;
    float along = 0;
    bool found = false;
    check(fpk_camera_ray(&camera, cursor, &ray));
    check(
        fpk_ray_nearest_on_axis(&ray, (fpk_vec3){0, 0, -20}, (fpk_vec3){1, 0, 0}, &along, &found));
    return along;
}

int main(void) {
    const level world = make_level();
    const bool selected = marquee(&world) && lasso(&world) && brush(&world) && click(&world);

    /* The first cursor is over x = 15 at the ball's depth; the second is by the crate's corner. */
    const float free_x = drag(&world, (fpk_vec2){700, 400});
    const float snapped_x = drag(&world, (fpk_vec2){484, 317});
    printf("The ball follows the cursor to x = %g, and snaps to x = %g.\n", free_x, snapped_x);

    fpk_scene_destroy(world.scene);
    return selected && free_x > 14.999F && free_x < 15.001F && snapped_x == 2 ? EXIT_SUCCESS
                                                                              : EXIT_FAILURE;
}
