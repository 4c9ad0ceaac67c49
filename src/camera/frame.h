/* A camera, checked and worked out once: the way from the world to the screen, and back. */
#ifndef FPK_CAMERA_FRAME_H
#define FPK_CAMERA_FRAME_H

#include "geometry/intersection.h"
#include "math/plane.h"
#include "math/vec2d.h"

#include <fastpick/camera.h>

typedef struct fpki_camera_frame {
    plane3d x, y, w;               /* a world point is at the pixel (x / w, y / w), if w > 0 */
    plane3d near_plane, far_plane; /* an infinite far plane keeps all that is in front */
    bool perspective;

    /* The ray of the viewport's centre. Each pixel to the right or down adds a step: to the
     * direction in perspective, else to the origin. */
    vec2d center;
    vec3d origin, direction;
    vec3d step_x, step_y;
} fpki_camera_frame;

fpk_status fpki_camera_frame_make(const fpk_camera *camera, fpki_camera_frame *frame);

/* What fpk_camera_ray gives. Its origin overflows for a cursor that is absurdly far out. */
fpk_ray fpki_camera_frame_ray(const fpki_camera_frame *frame, vec2d cursor);

FPKI_INLINE fpki_ray3d fpki_camera_frame_ray3d(const fpki_camera_frame *frame, vec2d cursor) {
    const vec3d shift = vec3d_add_scaled(vec3d_scale(frame->step_x, cursor.x - frame->center.x),
                                         frame->step_y, cursor.y - frame->center.y);
    if (frame->perspective) {
        return (fpki_ray3d){frame->origin, vec3d_normalize(vec3d_add(frame->direction, shift))};
    }
    return (fpki_ray3d){vec3d_add(frame->origin, shift), frame->direction};
}

/* For a point with w > 0. */
FPKI_INLINE vec2d fpki_camera_frame_project(const fpki_camera_frame *frame, vec3d point) {
    const double w = plane3d_eval(frame->w, point);
    return (vec2d){plane3d_eval(frame->x, point) / w, plane3d_eval(frame->y, point) / w};
}

/* The t of a point on its own ray. */
FPKI_INLINE double fpki_camera_frame_distance(const fpki_camera_frame *frame, vec3d point) {
    if (frame->perspective) {
        return vec3d_length(vec3d_sub(point, frame->origin));
    }
    const double height = plane3d_eval(frame->near_plane, point);
    return fpki_max(height / vec3d_dot(frame->near_plane.normal, frame->direction), 0);
}

#endif
