#include "answers.h"
#include "commands.h"
#include "terminal.h"

bool run_closest(const options *chosen, const world *opened) {
    const fpk_vec3d origin = world_origin_near(opened, chosen->point);
    const fpk_vec3 point = relative_to(origin, chosen->point);
    local_query local;
    world_query_at(opened, origin, &local);
    fpk_hit hit;
    const fpk_status status = fpk_scene_closest_points(opened->scene, &point, 1,
                                                       chosen->max_distance, &local.query, &hit);
    if (status != FPK_OK) {
        return complain("cannot find the closest point: %s", fpk_status_string(status));
    }
    report out = report_begin(chosen->given[FLAG_JSON]);
    report_closest(&out, opened, origin, &hit);
    report_end(&out);
    return true;
}
