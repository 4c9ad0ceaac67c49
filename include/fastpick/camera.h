/* From the cursor to a ray and back, computed in double. */
#ifndef FASTPICK_CAMERA_H
#define FASTPICK_CAMERA_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Clip-space depth, near to far. */
typedef enum fpk_depth_range {
    FPK_DEPTH_ZERO_TO_ONE = 0,  /* Direct3D, Vulkan, Metal */
    FPK_DEPTH_MINUS_ONE_TO_ONE, /* OpenGL */
    FPK_DEPTH_ONE_TO_ZERO,      /* reversed Z; in OpenGL, only with glClipControl's 0 to 1 */
    FPK_DEPTH_ONE_TO_MINUS_ONE  /* reversed Z in OpenGL's own range */
} fpk_depth_range;

/* Perspective or orthographic, either handedness, off-centre or not, far plane finite or not.
 *
 * Every call that takes a camera gives FPK_ERROR_INVALID_CAMERA for:
 * - a NaN or an infinity in it, an unknown depth_range, or a viewport whose size is not positive;
 * - a view that is not affine, as when one with a translation is transposed;
 * - matrices too singular to give a ray;
 * - in perspective, a near distance of 0, or a depth_range that runs the wrong way.
 * A transposed projection, or the wrong depth_range in an orthographic view, can pass for another
 * camera. A cursor or a point that is not finite is FPK_ERROR_INVALID_ARGUMENT. */
typedef struct fpk_camera {
    float view[16];
    float projection[16];
    fpk_rect viewport; /* in the cursor's pixels, logical or physical: origin top left, y down */
    fpk_depth_range depth_range;
    bool clip_y_down; /* Vulkan */
    uint64_t reserved[4];
} fpk_camera;

/* Pixel (i, j) has its centre at (i + 0.5, j + 0.5). The direction has unit length, and t_min
 * and t_max are the near and far planes. The origin is the eye (perspective) or lies on the near
 * plane (orthographic). A cursor outside the viewport still gets a ray, for drags. */
FPK_API fpk_status fpk_camera_ray(const fpk_camera *camera, fpk_vec2 cursor, fpk_ray *ray);
FPK_API fpk_status fpk_camera_rays(const fpk_camera *camera, const fpk_vec2 *cursors, size_t count,
                                   fpk_ray *rays);

/* The cursor that is over a world point, inside the viewport or not. A point at or behind the
 * eye of a perspective camera has none: *in_front is then false and *cursor is (0, 0). */
FPK_API fpk_status fpk_camera_project(const fpk_camera *camera, fpk_vec3 point, fpk_vec2 *cursor,
                                      bool *in_front);

#ifdef __cplusplus
}
#endif
#endif
