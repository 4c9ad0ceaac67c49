#include "camera.h"
#include "commands.h"
#include "report.h"
#include "terminal.h"

static void report_hit(report *out, const world *opened, fpk_vec3d origin, const fpk_hit *hit,
                       float distance) {
    report_text(out, "name", opened->source.instances[hit->user_data].name);
    report_count(out, "object", hit->user_data);
    report_count(out, "triangle", hit->primitive);
    report_position(out, "position", world_position(opened, origin, hit->position));
    report_vector(out, "normal", hit->normal);
    report_bool(out, "front_face", hit->front_face);
    report_float(out, "distance", distance);
    report_float(out, "t", hit->t);
}

bool run_pick(const options *chosen, const world *opened) {
    local_query local;
    world_query_at(opened, world_origin_near(opened, chosen->ray_origin), &local);
    fpk_ray ray = fpk_ray_make(relative_to(local.query.origin, chosen->ray_origin),
                               to_fpk(chosen->ray_direction));
    fpk_status status = FPK_OK;
    if (!chosen->given[FLAG_RAY]) {
        fpk_camera camera;
        if (!camera_from_options(chosen, opened, &camera, &local)) {
            return false;
        }
        const fpk_vec2 cursor = pixel_center(chosen->pixel_x, chosen->pixel_y);
        status = camera_unclipped_rays(&camera, &cursor, 1, &ray);
    }
    fpk_hit hit = {0};
    if (status == FPK_OK) {
        status = fpk_scene_pick(opened->scene, &ray, &local.query, &hit);
    }
    if (status != FPK_OK) {
        return complain("cannot pick: %s", fpk_status_string(status));
    }

    report out = report_begin(chosen->given[FLAG_JSON]);
    report_bool(&out, "found", hit.found);
    if (hit.found) {
        /* A camera's rays have unit length, but for rounding. */
        const float length = chosen->given[FLAG_RAY] ? vec3_length(chosen->ray_direction) : 1;
        report_hit(&out, opened, local.query.origin, &hit, length * hit.t);
    } else {
        report_null(&out, "t");
    }
    report_position(&out, "ray_origin", world_position(opened, local.query.origin, ray.origin));
    report_vector(&out, "ray_direction", ray.direction);
    report_end(&out);
    return true;
}
