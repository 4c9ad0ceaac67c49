/* The least that an engine does. It uses the pool and a sphere, so that a package that forgets to
 * name the thread or the math library fails to link. */
#include <fastpick/fastpick.h>

#include <stdio.h>

static fpk_status pick_a_ball(fpk_scene *scene, fpk_hit *hit) {
    const fpk_object_desc ball = {
        .shape = FPK_SHAPE_SPHERE, .sphere = {{0, 0, -5}, 1}, .user_data = 42};
    const fpk_ray ray = fpk_ray_make((fpk_vec3){0, 0, 0}, (fpk_vec3){0, 0, -1});
    fpk_status status = fpk_scene_add(scene, &ball, NULL);
    if (status == FPK_OK) {
        status = fpk_scene_commit(scene);
    }
    return status == FPK_OK ? fpk_scene_pick(scene, &ray, NULL, hit) : status;
}

int main(void) {
    fpk_pool *pool = NULL;
    fpk_scene *scene = NULL;
    fpk_hit hit = {0};
    fpk_status status = fpk_pool_create(2, NULL, &pool);
    if (status == FPK_OK) {
        status = fpk_scene_create(&(fpk_scene_desc){.jobs = fpk_pool_jobs(pool)}, &scene);
    }
    if (status == FPK_OK) {
        status = pick_a_ball(scene, &hit);
    }
    printf("fastpick %s: %s, object %u at %g\n", fpk_version(), fpk_status_string(status),
           (unsigned)hit.user_data, (double)hit.t);
    fpk_scene_destroy(scene);
    fpk_pool_destroy(pool);
    return status != FPK_OK || hit.user_data != 42;
}
