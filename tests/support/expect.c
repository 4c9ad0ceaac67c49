#include "expect.h"

#include <stdio.h>

const fpk_query culling = {.cull_back_faces = true};

static char text[256];

void assert_status(fpk_status given, fpk_status expected, const char *file, int line) {
    if (given != expected) {
        fail("%s:%d: \"%s\" instead of \"%s\"", file, line, fpk_status_string(given),
             fpk_status_string(expected));
    }
}

void assert_passes(const char *fault, const char *file, int line) {
    if (fault != NULL) {
        fail("%s:%d: %s", file, line, fault);
    }
}

const char *check_hit_at(fpk_hit hit, float t) {
    if (hit.found && hit.t >= nextafterf(t, -INFINITY) && hit.t <= nextafterf(t, INFINITY)) {
        return NULL;
    }
    snprintf(text, sizeof text, "found %d at %.9g instead of %.9g", hit.found, hit.t, t);
    return text;
}

const char *check_miss(fpk_hit hit) {
    const fpk_hit zeros = {0};
    if (same_hit(&hit, &zeros)) {
        return NULL;
    }
    snprintf(text, sizeof text, "found %d at %.9g instead of all zeros", hit.found, hit.t);
    return text;
}

const char *check_near(fpk_vec3 given, fpk_vec3 expected) {
    if (vec3l_distance(to_vec3l(given), to_vec3l(expected)) <=
        1e-6L * (1 + vec3l_length(to_vec3l(given)))) {
        return NULL;
    }
    snprintf(text, sizeof text, "(%g, %g, %g) instead of (%g, %g, %g)", given.x, given.y, given.z,
             expected.x, expected.y, expected.z);
    return text;
}

geometry built(geometry shape) {
    ASSERT_OK(geometry_build(&shape, NULL));
    return shape;
}

geometry built_deformable(geometry shape) {
    ASSERT_OK(geometry_build(&shape, &(fpk_mesh_desc){.deformable = true}));
    return shape;
}

tracked_scene scene_of(const tracked_object *objects, size_t count) {
    tracked_scene world = tracked_scene_create(NULL);
    for (size_t i = 0; i < count; i++) {
        ASSERT_OK(tracked_scene_add(&world, objects[i]));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    return world;
}

tracked_scene scene_with(tracked_object object) {
    return scene_of(&object, 1);
}

tracked_object object_at(tracked_object object, float x, float y, float z) {
    return object_under(object, matrix_placed(object.transform, vec(x, y, z)));
}

tracked_object unit_sphere_at(float x, float y, float z) {
    return object_at(sphere_object(vec(0, 0, 0), 1), x, y, z);
}

tracked_object centered_box(void) {
    return box_object(vec(-1, -1, -1), vec(1, 1, 1));
}

fpk_hit pick(const tracked_scene *world, fpk_ray ray, const fpk_query *query) {
    fpk_hit hit;
    ASSERT_PASSES(audit_scene(world, (ray_set){&ray, 1, query, 0}));
    ASSERT_OK(fpk_scene_pick(world->scene, &ray, query, &hit));
    return hit;
}

fpk_hit pick_mesh(const geometry *shape, fpk_ray ray, const fpk_query *query) {
    fpk_hit hit;
    ASSERT_PASSES(audit_mesh(shape, (ray_set){&ray, 1, query, 0}));
    ASSERT_OK(fpk_mesh_pick(shape->mesh, &ray, query, &hit));
    return hit;
}

fpk_hit pick_object(tracked_object object, fpk_ray ray, const fpk_query *query) {
    tracked_scene world = scene_with(object);
    const fpk_hit hit = pick(&world, ray, query);
    tracked_scene_free(&world);
    return hit;
}

size_t count_mesh_hits(const geometry *shape, ray_set rays) {
    size_t found = 0;
    for (size_t i = 0; i < rays.count; i++) {
        fpk_hit hit;
        ASSERT_OK(fpk_mesh_pick(shape->mesh, &rays.rays[i], rays.query, &hit));
        found += hit.found;
    }
    return found;
}

size_t count_scene_hits(const tracked_scene *world, ray_set rays) {
    size_t found = 0;
    for (size_t i = 0; i < rays.count; i++) {
        fpk_hit hit;
        ASSERT_OK(fpk_scene_pick(world->scene, &rays.rays[i], rays.query, &hit));
        found += hit.found;
    }
    return found;
}

double mean_work(const tracked_scene *world, ray_set rays) {
    double total = 0;
    for (size_t i = 0; i < rays.count; i++) {
        fpk_hit hit;
        fpk_cost cost;
        ASSERT_OK(fpk_scene_pick_cost(world->scene, &rays.rays[i], rays.query, &hit, &cost));
        total += cost.nodes + cost.leaves + cost.objects;
    }
    require(total > 0, "no work was counted");
    return total / (double)rays.count;
}
