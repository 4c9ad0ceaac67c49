/* Eight points that are spread over a box, a sphere or a capsule. Like a mesh's cached vertices,
 * they decide most shapes on a lasso's outline. */
#ifndef FPK_SELECT_REGION_SHAPE_POINTS_H
#define FPK_SELECT_REGION_SHAPE_POINTS_H

#include "math/vec3x8.h"
#include "scene/scene.h"

/* Returns a box's corners or, to within rounding, points inside a sphere or a capsule. */
FPKI_INLINE vec3x8 fpki_shape_points(const fpki_object *object,
                                     const fpki_object_details *details) {
    static const float signs[3][FPKI_LANES] = {
        {-1, 1, -1, 1, -1, 1, -1, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}, {-1, -1, -1, -1, 1, 1, 1, 1}};
    const vec3x8 corners = {f32x8_load(signs[0]), f32x8_load(signs[1]), f32x8_load(signs[2])};
    if (object->shape == FPK_SHAPE_BOX) {
        return vec3x8_select(corners, vec3x8_splat(details->box.min),
                             vec3x8_splat(details->box.max));
    }
    const bool is_sphere = object->shape == FPK_SHAPE_SPHERE;
    const vec3x8 a = vec3x8_splat(is_sphere ? details->sphere.center : details->capsule.a);
    const vec3x8 b = is_sphere ? a : vec3x8_splat(details->capsule.b);
    const f32x8 along = vec3x8_dot(corners, vec3x8_sub(b, a));
    /* This is half the side of a cube that fits in the sphere. */
    const f32x8 half =
        f32x8_splat(0.577F * (is_sphere ? details->sphere.radius : details->capsule.radius));
    return vec3x8_madd(corners, (vec3x8){half, half, half},
                       vec3x8_select((vec3x8){along, along, along}, a, b));
}

#endif
