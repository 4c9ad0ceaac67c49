#include "commands.h"
#include "report.h"
#include "terminal.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct totals {
    uint64_t vertices, triangles, bytes;
} totals;

static fpk_status add_up(const world *opened, totals *sum) {
    fpk_stats stats = {0};
    fpk_status status = fpk_scene_get_stats(opened->scene, &stats);
    *sum = (totals){.bytes = stats.bytes};
    for (size_t i = 0; status == FPK_OK && i < opened->source.mesh_count; i++) {
        const model_mesh *mesh = &opened->source.meshes[i];
        status = fpk_mesh_get_stats(opened->meshes[i], &stats);
        sum->vertices += mesh->vertex_count;
        sum->triangles += primitive_count(mesh, FPK_TRIANGLES);
        sum->bytes += stats.bytes;
    }
    return status;
}

static void report_bounds(report *out, const world *opened, model_aabb bounds) {
    report_position(out, "bounds_min", world_position(opened, bounds.min, (fpk_vec3){0}));
    report_position(out, "bounds_max", world_position(opened, bounds.max, (fpk_vec3){0}));
}

static void report_object(report *out, const world *opened, size_t object, model_aabb bounds) {
    const model_instance *instance = &opened->source.instances[object];
    const model_mesh *mesh = &opened->source.meshes[instance->mesh];
    report_count(out, "object", object);
    report_text(out, "name", instance->name);
    report_count(out, "mesh", instance->mesh);
    report_count(out, "triangles", primitive_count(mesh, FPK_TRIANGLES));
    report_count(out, "lines", primitive_count(mesh, FPK_LINES));
    report_count(out, "points", primitive_count(mesh, FPK_POINTS));
    report_count(out, "vertices", mesh->vertex_count);
    out->absent = bounds.min.x > bounds.max.x;
    report_bounds(out, opened, bounds);
    out->absent = false;
    report_end(out);
}

static bool list_objects(const options *chosen, const world *opened) {
    model_aabb *bounds = calloc(opened->source.instance_count, sizeof *bounds);
    if (!bounds || !model_instance_bounds(&opened->source, bounds)) {
        free(bounds);
        return complain("cannot measure the model: out of memory");
    }
    report out = report_begin_table(chosen->given[FLAG_JSON]);
    if (out.form == FORM_CSV_HEADER) {
        report_object(&out, opened, 0, bounds[0]);
    }
    for (size_t i = 0; i < opened->source.instance_count && !ferror(stdout); i++) {
        report_object(&out, opened, i, bounds[i]);
    }
    free(bounds);
    return true;
}

bool run_info(const options *chosen, const world *opened) {
    if (chosen->given[FLAG_OBJECTS]) {
        return list_objects(chosen, opened);
    }
    totals sum;
    const fpk_status status = add_up(opened, &sum);
    if (status != FPK_OK) {
        return complain("cannot measure the model: %s", fpk_status_string(status));
    }
    report out = report_begin(chosen->given[FLAG_JSON]);
    report_text(&out, "model", chosen->model_path);
    report_count(&out, "objects", opened->source.instance_count);
    report_count(&out, "triangles", world_count(opened, FPK_TRIANGLES));
    report_count(&out, "lines", world_count(opened, FPK_LINES));
    report_count(&out, "points", world_count(opened, FPK_POINTS));
    report_count(&out, "meshes", opened->source.mesh_count);
    report_count(&out, "mesh_triangles", sum.triangles);
    report_count(&out, "mesh_vertices", sum.vertices);
    report_bounds(&out, opened, opened->source.world_bounds);
    report_count(&out, "memory_bytes", sum.bytes);
    report_measure(&out, "load_ms", 1000 * opened->load_seconds);
    report_measure(&out, "build_ms", 1000 * opened->build_seconds);
    report_text(&out, "isa", fpk_isa_name());
    report_count(&out, "threads", opened->query.jobs.worker_count);
    report_end(&out);
    return true;
}
