#include "world.h"

#include "model/guard.h"
#include "support/clock.h"
#include "terminal.h"

#include <stdlib.h>

static bool load(const options *chosen, model *source) {
    const model_guard guard = {.program = "fastpick",
                               .seconds = chosen->load_seconds,
                               .mebibytes = chosen->load_mebibytes,
                               .names_flags = true};
    model_error error;
    if (!model_load_guarded(chosen->model_path, MODEL_GEOMETRY, &guard, source, &error)) {
        return complain("cannot read %s: %s", chosen->model_path, error.message);
    }
    return true;
}

static fpk_status build_meshes(world *opened) {
    const model *source = &opened->source;
    opened->meshes = calloc(source->mesh_count, sizeof(fpk_mesh *));
    fpk_status status = opened->meshes ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; status == FPK_OK && i < source->mesh_count; i++) {
        progress_show("Building BVHs", i ? (double)i / (double)source->mesh_count : -1);
        fpk_mesh_desc desc = model_mesh_desc(&source->meshes[i]);
        desc.jobs = opened->query.jobs;
        status = fpk_mesh_create(&desc, &opened->meshes[i]);
    }
    return status;
}

static fpk_status build_scene(world *opened) {
    const fpk_scene_desc desc = {.jobs = opened->query.jobs};
    fpk_status status = fpk_scene_create(&desc, &opened->scene);
    for (size_t i = 0; status == FPK_OK && i < opened->source.instance_count; i++) {
        const model_instance *instance = &opened->source.instances[i];
        const mat4s transform = glms_mat4_mul(
            glms_translate_make((vec3s){
                {(float)instance->origin.x, (float)instance->origin.y, (float)instance->origin.z}}),
            instance->transform);
        const fpk_object_desc object = {
            .mesh = opened->meshes[instance->mesh], .transform = transform.raw[0], .user_data = i};
        status = fpk_scene_add(opened->scene, &object, NULL);
    }
    return status == FPK_OK ? fpk_scene_commit(opened->scene) : status;
}

static bool build(const char *path, world *opened) {
    fpk_status status = build_meshes(opened);
    if (status == FPK_OK) {
        status = build_scene(opened);
    }
    if (status ==
        FPK_ERROR_TOO_LARGE) { /* the loader has checked the counts, so it is a coordinate */
        return complain("cannot use %s: it reaches past the coordinate limit of %g", path,
                        (double)FPK_MAX_COORDINATE);
    }
    return status == FPK_OK || complain("cannot use %s: %s", path, fpk_status_string(status));
}

bool world_open(const options *chosen, world *opened) {
    *opened = (world){.query.cull_back_faces = chosen->given[FLAG_CULL_BACK_FACES]};
    progress_start();
    const double load_start = clock_seconds();
    if (!load(chosen, &opened->source)) {
        return false;
    }
    opened->load_seconds = clock_seconds() - load_start;

    if (fpk_pool_create(chosen->threads, NULL, &opened->pool) != FPK_OK) {
        return complain("cannot start the threads; try --threads 1");
    }
    opened->query.jobs = fpk_pool_jobs(opened->pool);
    const double build_start = clock_seconds();
    if (!build(chosen->model_path, opened)) {
        return false;
    }
    opened->build_seconds = clock_seconds() - build_start;

    if (opened->source.loss_warning.message[0]) {
        complain("warning: %s: %s", chosen->model_path, opened->source.loss_warning.message);
    } else if (chosen->command != COMMAND_INFO && world_count(opened, FPK_TRIANGLES) == 0) {
        complain("warning: %s has only lines or points, which no ray hits", chosen->model_path);
    }
    return true;
}

void world_close(world *opened) {
    fpk_scene_destroy(opened->scene);
    for (size_t i = 0; opened->meshes && i < opened->source.mesh_count; i++) {
        fpk_mesh_release(opened->meshes[i]);
    }
    free(opened->meshes);
    fpk_pool_destroy(opened->pool);
    model_free(&opened->source);
}

uint64_t world_count(const world *opened, fpk_topology topology) {
    uint64_t count = 0;
    for (size_t i = 0; i < opened->source.instance_count; i++) {
        const model_mesh *mesh = &opened->source.meshes[opened->source.instances[i].mesh];
        count += mesh->topology == topology ? mesh->index_count / model_corner_count(topology) : 0;
    }
    return count;
}
