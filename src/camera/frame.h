/* A camera, checked and worked out once: the way from the world to the screen, and back. */
#ifndef FPK_CAMERA_FRAME_H
#define FPK_CAMERA_FRAME_H

#include "math/plane.h"
#include "math/vec2d.h"

#include <fastpick/camera.h>

typedef struct fpki_lens {
    plane3d x, y, w;               /* a world point is at the pixel (x / w, y / w), if w > 0 */
    plane3d near_plane, far_plane; /* an infinite far plane keeps all that is in front */
    bool perspective;

    /* The ray of the viewport's centre. Each pixel to the right or down adds a step: to the
     * direction in perspective, else to the origin. */
    vec2d center;
    vec3d origin, direction;
    vec3d step_x, step_y;
} fpki_lens;

/* The direction has unit length. */
typedef struct fpki_sightline {
    vec3d origin, direction;
} fpki_sightline;

fpk_status fpki_lens_make(const fpk_camera *camera, fpki_lens *lens);

/* What fpk_camera_ray gives. Its origin overflows for a cursor that is absurdly far out. */
fpk_ray fpki_lens_ray(const fpki_lens *lens, vec2d cursor);

FPKI_INLINE fpki_sightline fpki_lens_sightline(const fpki_lens *lens, vec2d cursor) {
    const vec3d shift = vec3d_along(vec3d_scale(lens->step_x, cursor.x - lens->center.x),
                                    lens->step_y, cursor.y - lens->center.y);
    if (lens->perspective) {
        return (fpki_sightline){lens->origin, vec3d_unit(vec3d_add(lens->direction, shift))};
    }
    return (fpki_sightline){vec3d_add(lens->origin, shift), lens->direction};
}

/* For a point with w > 0. */
FPKI_INLINE vec2d fpki_lens_project(const fpki_lens *lens, vec3d point) {
    const double w = plane3d_height(lens->w, point);
    return (vec2d){plane3d_height(lens->x, point) / w, plane3d_height(lens->y, point) / w};
}

/* The t of a point on its own ray. */
FPKI_INLINE double fpki_lens_distance(const fpki_lens *lens, vec3d point) {
    if (lens->perspective) {
        return vec3d_length(vec3d_sub(point, lens->origin));
    }
    const double height = plane3d_height(lens->near_plane, point);
    return fpki_max(height / vec3d_dot(lens->near_plane.normal, lens->direction), 0);
}

#endif
