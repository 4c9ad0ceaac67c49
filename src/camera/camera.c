/* The public camera functions. */
#include "camera/frame.h"

fpk_status fpk_camera_ray(const fpk_camera *camera, fpk_vec2 cursor, fpk_ray *ray) {
    return fpk_camera_rays(camera, &cursor, 1, ray);
}

fpk_status fpk_camera_rays(const fpk_camera *camera, const fpk_vec2 *cursors, size_t count,
                           fpk_ray *rays) {
    if (count > FPK_MAX_BATCH) {
        return FPK_ERROR_TOO_LARGE;
    }
    if (count > 0 && (cursors == NULL || rays == NULL)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_ray no_ray = {{0, 0, 0}, 0, {0, 0, 0}, 0};
    fpki_camera_frame frame;
    const fpk_status camera_status = fpki_camera_frame_make(camera, &frame);
    fpk_status status = camera_status;
    for (size_t i = 0; i < count; i++) {
        rays[i] = camera_status == FPK_OK ? fpki_camera_frame_ray(&frame, vec2d_from(cursors[i]))
                                          : no_ray;
        if (camera_status == FPK_OK && !fpki_ray_is_valid(&rays[i])) {
            rays[i] = no_ray;
            status = FPK_ERROR_INVALID_ARGUMENT;
        }
    }
    return status;
}

/* A point almost in the eye's plane projects further out than a float can hold. */
static float saturate(double value) {
    return (float)fpki_max(fpki_min(value, FLT_MAX), -FLT_MAX);
}

fpk_status fpk_camera_project(const fpk_camera *camera, fpk_vec3 point, fpk_vec2 *cursor,
                              bool *in_front) {
    if (cursor == NULL || in_front == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    *cursor = (fpk_vec2){0, 0};
    *in_front = false;
    fpki_camera_frame frame;
    const fpk_status status = fpki_camera_frame_make(camera, &frame);
    if (status != FPK_OK) {
        return status;
    }
    const vec3d position = vec3d_from(point);
    if (!isfinite(vec3d_sum_norm(position))) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    if (plane3d_eval(frame.w, position) > 0) {
        const vec2d pixel = fpki_camera_frame_project(&frame, position);
        *cursor = (fpk_vec2){saturate(pixel.x), saturate(pixel.y)};
        *in_front = true;
    }
    return FPK_OK;
}
