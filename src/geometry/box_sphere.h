/* What it takes to bound a shape under any transform: a box, and a ball with the same centre.
 * The box is tighter for an upright object, and the ball for one that tumbles. */
#ifndef FPK_GEOMETRY_BOX_SPHERE_H
#define FPK_GEOMETRY_BOX_SPHERE_H

#include "math/vec3d.h"

#include <float.h>

/* Each may be an ulp of `reach` short. */
typedef struct fpki_box_sphere {
    fpk_vec3 center;
    float radius;
    fpk_vec3 half;
    float max_abs_coord; /* no coordinate of the shape is larger */
} fpki_box_sphere;

/* Of the points within `radius` of the box that has a and b as opposite corners. */
FPKI_INLINE fpki_box_sphere fpki_box_sphere_around(fpk_vec3 a, fpk_vec3 b, float radius) {
    const vec3d center = vec3d_scale(vec3d_add(vec3d_from(a), vec3d_from(b)), 0.5);
    const vec3d core = vec3d_abs(vec3d_sub(vec3d_from(a), center));
    const vec3d half = vec3d_add(core, (vec3d){radius, radius, radius});
    return (fpki_box_sphere){vec3d_round(center), (float)(vec3d_length(core) + radius),
                             vec3d_round(half),
                             (float)vec3d_max_norm(vec3d_add(vec3d_abs(center), half))};
}

FPKI_INLINE fpki_box_sphere fpki_box_sphere_of_box(fpk_box box) {
    return fpki_box_sphere_around(box.min, box.max, 0);
}

#endif
