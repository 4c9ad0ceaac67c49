#include "answers.h"
#include "camera.h"
#include "commands.h"
#include "table.h"
#include "terminal.h"

static bool make_ray(const options *chosen, const world *opened, local_query *local, fpk_ray *ray) {
    if (chosen->given[FLAG_RAY]) {
        world_query_at(opened, world_origin_near(opened, chosen->point), local);
        *ray = fpk_ray_make(relative_to(local->query.origin, chosen->point),
                            to_fpk(chosen->ray_direction));
        return true;
    }
    fpk_camera camera;
    if (!camera_from_options(chosen, opened, &camera, local)) {
        return false;
    }
    const fpk_vec2 cursor = pixel_center(chosen->pixel_x, chosen->pixel_y);
    const fpk_status status = camera_unclipped_rays(&camera, &cursor, 1, ray);
    return status == FPK_OK || complain("cannot pick: %s", fpk_status_string(status));
}

bool run_pick(const options *chosen, const world *opened) {
    local_query local;
    fpk_ray ray;
    if (!make_ray(chosen, opened, &local, &ray)) {
        return false;
    }
    const fpk_vec3d origin = local.query.origin;
    /* A camera's rays have unit length, but for rounding. */
    const float length = chosen->given[FLAG_RAY] ? vec3_length(chosen->ray_direction) : 1;
    if (chosen->given[FLAG_ALL]) {
        return table_of_crossings(chosen, opened, origin, &ray, length);
    }
    fpk_hit hit;
    const fpk_status status = fpk_scene_pick(opened->scene, &ray, &local.query, &hit);
    if (status != FPK_OK) {
        return complain("cannot pick: %s", fpk_status_string(status));
    }
    report out = report_begin(chosen->given[FLAG_JSON]);
    report_hit(&out, opened, origin, &hit, length);
    report_position(&out, "ray_origin", world_position(opened, origin, ray.origin));
    report_vector(&out, "ray_direction", ray.direction);
    report_end(&out);
    return true;
}
