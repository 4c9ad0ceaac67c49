#include "support/view.h"

#include <math.h>

#define FRAME_MARGIN 1.05F
#define DEPTH_MARGIN 0.01F
/* The nearest near plane, as a share of the far plane, that a depth buffer still resolves. */
#define SMALLEST_NEAR_RATIO 1e-4F
/* The least distance from eye to target, as a fraction of the target's distance from the origin.
 * Any closer, and the eye rounds to the target. */
#define SMALLEST_DISTANCE_RATIO 1e-5F

typedef struct axes {
    vec3s right, up, back;
} axes;

static axes axes_toward(vec3s toward_eye, vec3s up) {
    const vec3s back = vec3_normalize(toward_eye);
    const vec3s candidates[] = {vec3_normalize(up), {{0, 0, back.y < 0 ? 1 : -1}}, {{0, 1, 0}}};
    vec3s right = {{0, 0, 0}};
    for (size_t i = 0; i < 3 && vec3_length(right) < 1e-4F; i++) {
        right = glms_vec3_cross(candidates[i], back);
    }
    right = vec3_normalize(right);
    return (axes){right, glms_vec3_cross(back, right), back};
}

vec3s view_orbit_direction(float yaw, float pitch) {
    return (vec3s){{sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}};
}

vec3s view_right_axis(vec3s up) {
    return fabsf(vec3_normalize(up).x) < 0.9F ? (vec3s){{1, 0, 0}} : (vec3s){{0, 1, 0}};
}

vec3s view_rotate_to_up(vec3s direction, vec3s up) {
    up = vec3_normalize(up);
    const vec3s front = vec3_normalize(glms_vec3_cross(view_right_axis(up), up));
    const vec3s right = glms_vec3_cross(up, front);
    return glms_vec3_add(
        glms_vec3_add(glms_vec3_scale(right, direction.x), glms_vec3_scale(up, direction.y)),
        glms_vec3_scale(front, direction.z));
}

void view_frame(view *pose, fpk_box aabb, vec3s toward_eye, float aspect) {
    const axes frame = axes_toward(toward_eye, pose->up);
    const float slope = tanf(pose->fov_y / 2) / FRAME_MARGIN;
    float distance = 0;
    for (unsigned corner = 0; corner < 8 && !aabb_is_empty(aabb); corner++) {
        const vec3s offset = glms_vec3_sub(aabb_corner(aabb, corner), pose->target);
        const float sideways = fmaxf(fabsf(glms_vec3_dot(offset, frame.right)) / aspect,
                                     fabsf(glms_vec3_dot(offset, frame.up)));
        const float depth = glms_vec3_dot(offset, frame.back);
        const float to_fit = sideways / slope + (pose->orthographic ? 0 : depth);
        distance = fmaxf(distance, fmaxf(to_fit, depth * FRAME_MARGIN));
    }
    distance = fmaxf(distance > 0 ? distance : 1, /* a lone point fits at any distance */
                     vec3_length(pose->target) * SMALLEST_DISTANCE_RATIO);
    pose->eye = glms_vec3_add(pose->target, glms_vec3_scale(frame.back, distance));
    view_fit_planes(pose, aabb);
}

void view_fit_planes(view *pose, fpk_box aabb) {
    const vec3s to_target = glms_vec3_sub(pose->target, pose->eye);
    const vec3s forward = vec3_normalize(to_target);
    float nearest = vec3_length(to_target);
    float farthest = nearest;
    for (unsigned corner = 0; corner < 8 && !aabb_is_empty(aabb); corner++) {
        const float depth =
            glms_vec3_dot(glms_vec3_sub(aabb_corner(aabb, corner), pose->eye), forward);
        nearest = fminf(nearest, depth);
        farthest = fmaxf(farthest, depth);
    }
    pose->far_plane = farthest * (1 + DEPTH_MARGIN);
    pose->near_plane = fmaxf(nearest * (1 - DEPTH_MARGIN), farthest * SMALLEST_NEAR_RATIO);
}

static void write_view_matrix(const view *pose, float *matrix) {
    const axes frame = axes_toward(glms_vec3_sub(pose->eye, pose->target), pose->up);
    const vec3s rows[] = {frame.right, frame.up, frame.back};
    const vec3s eye = pose->eye;
    for (size_t i = 0; i < 3; i++) {
        const vec3s row = rows[i];
        matrix[i] = row.x;
        matrix[4 + i] = row.y;
        matrix[8 + i] = row.z;
        matrix[12 + i] =
            (float)-((double)row.x * eye.x + (double)row.y * eye.y + (double)row.z * eye.z);
    }
    matrix[15] = 1;
}

static void write_projection(const view *pose, float aspect, fpk_depth_range range, float *matrix) {
    static const double clip_depths[][2] = {[FPK_DEPTH_ZERO_TO_ONE] = {0, 1},
                                            [FPK_DEPTH_MINUS_ONE_TO_ONE] = {-1, 1},
                                            [FPK_DEPTH_ONE_TO_ZERO] = {1, 0}};
    const double near_plane = pose->near_plane;
    const double far_plane = pose->far_plane;
    /* Clip z is linear in view z, and equals the clip depth times w on each plane. */
    const double near_z = clip_depths[range][0] * (pose->orthographic ? 1 : near_plane);
    const double far_z = clip_depths[range][1] * (pose->orthographic ? 1 : far_plane);
    const double z_slope = (far_z - near_z) / (far_plane - near_plane);
    matrix[10] = (float)-z_slope;
    matrix[14] = (float)(near_z - z_slope * near_plane);

    float half_height = tanf(pose->fov_y / 2);
    if (pose->orthographic) {
        half_height *= vec3_length(glms_vec3_sub(pose->eye, pose->target));
        matrix[15] = 1;
    } else {
        matrix[11] = -1;
    }
    matrix[0] = 1 / (half_height * aspect);
    matrix[5] = 1 / half_height;
}

fpk_camera view_camera(const view *pose, float width, float height, fpk_depth_range depth_range) {
    fpk_camera camera = {.viewport = {0, 0, width, height}, .depth_range = depth_range};
    write_view_matrix(pose, camera.view);
    write_projection(pose, width / height, depth_range, camera.projection);
    return camera;
}
