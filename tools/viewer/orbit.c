#include "orbit.h"

#include <fastpick/gizmo.h>

#include <math.h>

#define FIELD_OF_VIEW (35 * RADIANS_PER_DEGREE)
#define STEEPEST_PITCH (90 * RADIANS_PER_DEGREE)
#define RADIANS_PER_PIXEL 0.006F

vec3s orbit_right(const struct orbit *orbit) {
    return view_rotate_to_up((vec3s){{cosf(orbit->yaw), 0, -sinf(orbit->yaw)}}, orbit->world_up);
}

vec3s orbit_back(const struct orbit *orbit) {
    return view_rotate_to_up(view_orbit_direction(orbit->yaw, orbit->pitch), orbit->world_up);
}

vec3s orbit_up(const struct orbit *orbit) {
    return glms_vec3_cross(orbit_back(orbit), orbit_right(orbit));
}

static view pose_of(const struct orbit *orbit) {
    return (view){
        .eye = glms_vec3_add(orbit->target, glms_vec3_scale(orbit_back(orbit), orbit->distance)),
        .target = orbit->target,
        .up = orbit_up(orbit),
        .fov_y = FIELD_OF_VIEW,
        .orthographic = orbit->orthographic};
}

void orbit_update(struct orbit *orbit, fpk_box visible) {
    view *pose = &orbit->pose;
    *pose = pose_of(orbit);
    view_fit_planes(pose, visible);
    if (orbit->orthographic) { /* zooming in must not cut the scene, so look from behind the eye */
        const float depth = aabb_diagonal(visible);
        const float middle =
            glms_vec3_dot(glms_vec3_sub(pose->eye, aabb_center(visible)), orbit_back(orbit));
        pose->near_plane = fminf(pose->near_plane, middle - depth / 2);
    }
    orbit->camera = view_camera(pose, (float)orbit->screen.width, (float)orbit->screen.height,
                                orbit->reversed_z ? FPK_DEPTH_ONE_TO_ZERO : FPK_DEPTH_ZERO_TO_ONE);
}

void orbit_frame(struct orbit *orbit, fpk_box aabb) {
    orbit->target = aabb_center(aabb);
    view pose = pose_of(orbit);
    view_frame(&pose, aabb, orbit_back(orbit),
               (float)orbit->screen.width / (float)orbit->screen.height);
    orbit->distance = vec3_length(glms_vec3_sub(pose.eye, pose.target));
}

void orbit_turn(struct orbit *orbit, fpk_vec2 movement) {
    const float rate = RADIANS_PER_PIXEL / orbit->screen.scale;
    orbit->yaw -= movement.x * rate;
    orbit->pitch = fminf(fmaxf(orbit->pitch + movement.y * rate, -STEEPEST_PITCH), STEEPEST_PITCH);
}

void orbit_pan(struct orbit *orbit, fpk_vec2 movement) {
    const float pixel = orbit_pixel_size(orbit, orbit->target);
    const vec3s shift = glms_vec3_add(glms_vec3_scale(orbit_right(orbit), -movement.x * pixel),
                                      glms_vec3_scale(orbit_up(orbit), movement.y * pixel));
    orbit->target = glms_vec3_add(orbit->target, shift);
}

void orbit_zoom(struct orbit *orbit, fpk_vec2 cursor, float notches, float scene_size) {
    const float closest = fmaxf(scene_size * 1e-3F, vec3_length(orbit->target) * 1e-5F);
    const float wanted = orbit->distance * powf(0.87F, notches);
    const float distance = fminf(fmaxf(wanted, fminf(closest, orbit->distance)),
                                 fmaxf(scene_size * 100, orbit->distance));
    const float shrink = 1 - distance / orbit->distance;
    orbit_pan(orbit, (fpk_vec2){((float)orbit->screen.width / 2 - cursor.x) * shrink,
                                ((float)orbit->screen.height / 2 - cursor.y) * shrink});
    orbit->distance = distance;
}

bool orbit_project(const struct orbit *orbit, vec3s point, fpk_vec2 *pixel) {
    bool in_front = false;
    return fpk_camera_project(&orbit->camera, to_fpk(point), pixel, &in_front) == FPK_OK &&
           in_front;
}

bool orbit_meet_plane(const struct orbit *orbit, fpk_vec2 pixel, fpk_plane plane, vec3s *point) {
    fpk_ray ray;
    fpk_vec3 met = {0};
    bool found = false;
    if (fpk_camera_ray(&orbit->camera, pixel, &ray) == FPK_OK) {
        ray = fpk_ray_make(ray.origin, ray.direction);
        (void)fpk_ray_meet_plane(&ray, plane, &met, &found);
    }
    *point = to_cglm(met);
    return found;
}

float orbit_pixel_size(const struct orbit *orbit, vec3s point) {
    float depth = orbit->distance;
    if (!orbit->orthographic) {
        depth -= glms_vec3_dot(glms_vec3_sub(point, orbit->target), orbit_back(orbit));
    }
    return 2 * tanf(FIELD_OF_VIEW / 2) * fmaxf(depth, 0) / (float)orbit->screen.height;
}
