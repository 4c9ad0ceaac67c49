#include "camera.h"

#include "support/view.h"
#include "terminal.h"

#include <math.h>

static void orbit(const options *chosen, fpk_box bounds, view *pose) {
    const float yaw = chosen->yaw * RADIANS_PER_DEGREE;
    const float pitch = chosen->pitch * RADIANS_PER_DEGREE;
    const vec3s toward_eye = view_rotate_to_up(view_orbit_direction(yaw, pitch), chosen->up);
    /* The camera's own up, which unlike the world's is not parallel to a view from straight above.
     */
    pose->up =
        view_rotate_to_up(view_orbit_direction(yaw, pitch + 90 * RADIANS_PER_DEGREE), chosen->up);
    view_frame(pose, bounds, toward_eye, (float)chosen->width / (float)chosen->height);
    if (pose->orthographic) { /* coming closer would cut into the model */
        pose->fov_y = 2 * atanf(tanf(pose->fov_y / 2) / chosen->zoom);
    } else {
        const vec3s offset = glms_vec3_sub(pose->eye, pose->target);
        pose->eye = glms_vec3_add(pose->target, glms_vec3_scale(offset, 1 / chosen->zoom));
    }
}

bool camera_from_options(const options *chosen, const world *opened, fpk_camera *camera,
                         local_query *local) {
    const fpk_vec3d target = chosen->given[FLAG_TARGET] ? chosen->target : opened->source.origin;
    const fpk_vec3d origin =
        world_origin_near(opened, chosen->given[FLAG_EYE] ? chosen->eye : target);
    world_query_at(opened, origin, local);
    const fpk_box bounds = {relative_to(origin, opened->source.world_bounds.min),
                            relative_to(origin, opened->source.world_bounds.max)};
    view pose = {.eye = to_cglm(relative_to(origin, chosen->eye)),
                 .target = chosen->given[FLAG_TARGET] ? to_cglm(relative_to(origin, target))
                                                      : aabb_center(bounds),
                 .up = chosen->up,
                 .fov_y = chosen->fov * RADIANS_PER_DEGREE,
                 .orthographic = chosen->given[FLAG_ORTHO]};
    if (!chosen->given[FLAG_EYE]) {
        orbit(chosen, bounds, &pose);
    }
    const float distance = vec3_length(glms_vec3_sub(pose.eye, pose.target));
    if (distance == 0) {
        return complain("the eye is at the target: move one with --eye or --target");
    }
    /* Parallel rays start on the near plane, so that plane passes through the eye. */
    pose.near_plane = pose.orthographic ? 0 : distance / 2;
    pose.far_plane = distance;
    *camera =
        view_camera(&pose, (float)chosen->width, (float)chosen->height, FPK_DEPTH_ZERO_TO_ONE);
    fpk_ray ray;
    return fpk_camera_ray(camera, pixel_center(0, 0), &ray) == FPK_OK ||
           complain("the camera is too far from its target, or too near, for single precision");
}

fpk_status camera_unclipped_rays(const fpk_camera *camera, const fpk_vec2 *cursors, size_t count,
                                 fpk_ray *rays) {
    const fpk_status status = fpk_camera_rays(camera, cursors, count, rays);
    for (size_t i = 0; i < count; i++) {
        rays[i].t_min = 0;
        rays[i].t_max = INFINITY;
    }
    return status;
}

fpk_vec2 pixel_center(uint32_t x, uint32_t y) {
    return (fpk_vec2){(float)x + 0.5F, (float)y + 0.5F};
}
