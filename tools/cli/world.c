#include "world.h"

#include "model/affine.h"
#include "model/guard.h"
#include "support/aabb.h"
#include "support/clock.h"
#include "terminal.h"

#include <math.h>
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

fpk_object_desc world_object_desc(const world *opened, size_t object) {
    const model_instance *instance = &opened->source.instances[object];
    return (fpk_object_desc){.mesh = opened->meshes[instance->mesh],
                             .transform = instance->transform.raw[0],
                             .user_data = object,
                             .two_sided = opened->source.meshes[instance->mesh].material.two_sided};
}

/* Also lowers *smallest to the object's size, if it has one. */
static fpk_status set_origin(fpk_scene *scene, fpk_object object, const fpk_vec3d *origin,
                             double *smallest) {
    fpk_box bounds = {0};
    const fpk_status status = fpk_scene_get_bounds(scene, object, &bounds);
    const double size = aabb_diagonal(bounds);
    *smallest = size > 0 ? fmin(*smallest, size) : *smallest;
    return status == FPK_OK ? fpk_scene_set_origins(scene, &object, 1, &origin->x, 0) : status;
}

static fpk_status build_scene(world *opened) {
    const model *source = &opened->source;
    const fpk_scene_desc desc = {.jobs = opened->query.jobs};
    fpk_status status = fpk_scene_create(&desc, &opened->scene);
    double smallest = INFINITY;
    for (size_t i = 0; status == FPK_OK && i < source->instance_count; i++) {
        const fpk_object_desc object = world_object_desc(opened, i);
        fpk_object added = 0;
        status = fpk_scene_add(opened->scene, &object, &added);
        if (status == FPK_OK && source->has_origins) {
            status = set_origin(opened->scene, added, &source->instances[i].origin, &smallest);
        }
    }
    if (source->has_origins) { /* a ray then starts as precisely as the smallest object stands */
        opened->origin_spacing = smallest < INFINITY ? ldexp(2, ilogb(smallest)) : 1;
    }
    return status == FPK_OK ? fpk_scene_commit(opened->scene) : status;
}

static bool build(const char *path, world *opened) {
    fpk_status status = build_meshes(opened);
    if (status == FPK_OK) {
        status = build_scene(opened);
    }
    if (status == FPK_ERROR_TOO_LARGE) { /* a coordinate, as the loader has checked the counts */
        return complain("cannot use %s: it reaches past the coordinate limit of %g", path,
                        (double)FPK_MAX_COORDINATE);
    }
    return status == FPK_OK || complain("cannot use %s: %s", path, fpk_status_string(status));
}

static void warn_of_model(const options *chosen, const world *opened) {
    const model *source = &opened->source;
    const bool casts_rays = chosen->command == COMMAND_PICK || chosen->command == COMMAND_RENDER;
    if (source->loss_warning.message[0]) {
        complain("warning: %s: %s", chosen->model_path, source->loss_warning.message);
    } else if (casts_rays && world_count(opened, FPK_TRIANGLES) == 0) {
        complain("warning: %s has only lines or points, which no ray hits", chosen->model_path);
    }
    if (source->precision_warning.message[0]) {
        complain("warning: %s: %s", chosen->model_path, source->precision_warning.message);
    }
}

bool world_open(const options *chosen, world *opened) {
    *opened =
        (world){.query = {.cull_back_faces = chosen->given[FLAG_CULL_BACK_FACES],
                          .clip_plane_count = chosen->clip_plane_count,
                          .cap_sections = chosen->given[FLAG_CLIP] && !chosen->given[FLAG_NO_CAPS]},
                .clip_planes = chosen->clip_planes};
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

    warn_of_model(chosen, opened);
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

static double snap_to_grid(double value, double spacing) {
    return fmax(fmin(rint(value / spacing) * spacing, FPK_MAX_ORIGIN), -FPK_MAX_ORIGIN);
}

fpk_vec3d world_origin_near(const world *opened, fpk_vec3d point) {
    const double spacing = opened->origin_spacing;
    if (spacing == 0) {
        return (fpk_vec3d){0};
    }
    return (fpk_vec3d){snap_to_grid(point.x, spacing), snap_to_grid(point.y, spacing),
                       snap_to_grid(point.z, spacing)};
}

void world_query_at(const world *opened, fpk_vec3d origin, local_query *local) {
    local->query = opened->query;
    local->query.origin = origin;
    local->query.clip_planes = local->clip_planes;
    for (size_t i = 0; i < opened->query.clip_plane_count; i++) {
        local->clip_planes[i] = plane_relative_to(origin, opened->clip_planes[i]);
    }
}

fpk_vec3 relative_to(fpk_vec3d origin, fpk_vec3d point) {
    return vec3d_to_float(vec3d_subtract(point, origin));
}

static number world_coordinate(double spacing, double origin, double offset) {
    return (number){origin + offset,
                    spacing > 0 ? number_float_tolerance(fmax(fabs(offset), spacing)) : 0};
}

position world_position(const world *opened, fpk_vec3d origin, fpk_vec3 offset) {
    return (position){world_coordinate(opened->origin_spacing, origin.x, offset.x),
                      world_coordinate(opened->origin_spacing, origin.y, offset.y),
                      world_coordinate(opened->origin_spacing, origin.z, offset.z)};
}

uint64_t primitive_count(const model_mesh *mesh, fpk_topology topology) {
    return mesh->topology == topology ? mesh->index_count / model_corner_count(topology) : 0;
}

uint64_t world_count(const world *opened, fpk_topology topology) {
    uint64_t count = 0;
    for (size_t i = 0; i < opened->source.instance_count; i++) {
        count +=
            primitive_count(&opened->source.meshes[opened->source.instances[i].mesh], topology);
    }
    return count;
}
