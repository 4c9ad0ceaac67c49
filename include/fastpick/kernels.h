/* One ray against the caller's own struct-of-arrays shapes, with no BVH. */
#ifndef FASTPICK_KERNELS_H
#define FASTPICK_KERNELS_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each array holds `count` floats, at any alignment and with no padding. Shapes are surfaces, hit
 * from either side, as in a scene: a ray that starts inside hits on its way out. A shape with a
 * non-finite number, a box with min above max, a sphere with no positive radius and a box or
 * triangle with no area are never hit. */

typedef struct fpk_box_arrays {
    const float *min[3]; /* x, y, z */
    const float *max[3];
    size_t count;
} fpk_box_arrays;

typedef struct fpk_sphere_arrays {
    const float *center[3];
    const float *radius;
    size_t count;
} fpk_sphere_arrays;

typedef struct fpk_triangle_arrays {
    const float *v0[3];
    const float *v1[3];
    const float *v2[3];
    size_t count;
} fpk_triangle_arrays;

/* The smallest t, and of those the smallest index. A miss is all zeros. */
typedef struct fpk_nearest {
    size_t index;
    float t;
    bool found;
} fpk_nearest;

/* Every distance: t[i] is where the ray first meets shape i, or INFINITY. */
FPK_API fpk_status fpk_ray_boxes(const fpk_ray *ray, const fpk_box_arrays *boxes, float *t);
FPK_API fpk_status fpk_ray_spheres(const fpk_ray *ray, const fpk_sphere_arrays *spheres, float *t);
FPK_API fpk_status fpk_ray_triangles(const fpk_ray *ray, const fpk_triangle_arrays *triangles,
                                     float *t);

FPK_API fpk_status fpk_ray_boxes_nearest(const fpk_ray *ray, const fpk_box_arrays *boxes,
                                         fpk_nearest *nearest);
FPK_API fpk_status fpk_ray_spheres_nearest(const fpk_ray *ray, const fpk_sphere_arrays *spheres,
                                           fpk_nearest *nearest);
FPK_API fpk_status fpk_ray_triangles_nearest(const fpk_ray *ray,
                                             const fpk_triangle_arrays *triangles,
                                             fpk_nearest *nearest);

#ifdef __cplusplus
}
#endif
#endif
