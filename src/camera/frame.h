/* A validated camera, in the form that queries need: projection from world to screen, and rays from
 * screen to world. */
#ifndef FPK_CAMERA_FRAME_H
#define FPK_CAMERA_FRAME_H

#include "geometry/primitive.h"
#include "geometry/ray.h"
#include "math/window.h"

#include <fastpick/camera.h>

typedef struct fpki_camera_frame {
    plane3d x, y, w;               /* a world point is at the pixel (x / w, y / w), if w > 0 */
    plane3d near_plane, far_plane; /* an infinite far plane keeps all that is in front */
    bool perspective;

    /* The ray through the viewport's centre. Each pixel to the right or down adds one step: to the
     * direction in perspective, and to the origin in an orthographic view. */
    vec2d center;
    vec3d origin, direction;
    vec3d step_x, step_y;
} fpki_camera_frame;

fpk_status fpki_camera_frame_make(const fpk_camera *camera, fpki_camera_frame *frame);

/* Returns the ray of fpk_camera_ray. Its origin overflows for a cursor that is extremely far
 * outside the viewport. */
fpk_ray fpki_camera_frame_ray(const fpki_camera_frame *frame, vec2d cursor);

/* Returns the same ray before rounding, and with no range. Its direction has unit length. */
FPKI_INLINE fpki_ray3d fpki_camera_frame_ray3d(const fpki_camera_frame *frame, vec2d cursor) {
    const vec3d shift = vec3d_add_scaled(vec3d_scale(frame->step_x, cursor.x - frame->center.x),
                                         frame->step_y, cursor.y - frame->center.y);
    if (frame->perspective) {
        return (fpki_ray3d){frame->origin, vec3d_normalize(vec3d_add(frame->direction, shift))};
    }
    return (fpki_ray3d){vec3d_add(frame->origin, shift), frame->direction};
}

/* The point must be in front of the eye, with w > 0. */
FPKI_INLINE vec2d fpki_camera_frame_project(const fpki_camera_frame *frame, vec3d point) {
    const double w = plane3d_eval(frame->w, point);
    return (vec2d){plane3d_eval(frame->x, point) / w, plane3d_eval(frame->y, point) / w};
}

/* Returns a point's t along the camera ray that passes through it. */
FPKI_INLINE double fpki_camera_frame_distance(const fpki_camera_frame *frame, vec3d point) {
    if (frame->perspective) {
        return vec3d_length(vec3d_sub(point, frame->origin));
    }
    const double depth = plane3d_eval(frame->near_plane, point);
    return fpki_max(depth / vec3d_dot(frame->near_plane.normal, frame->direction), 0);
}

FPKI_INLINE fpki_eye fpki_camera_frame_eye(const fpki_camera_frame *frame) {
    return frame->perspective ? (fpki_eye){frame->origin, 1}
                              : (fpki_eye){vec3d_scale(frame->direction, -1), 0};
}

/* Writes the four side planes of the frustum through a window. They face inwards. */
void fpki_camera_frame_side_planes(const fpki_camera_frame *frame, const fpki_window *window,
                                   plane3d sides[4]);

#endif
