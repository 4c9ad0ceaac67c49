/* Fills in the fpk_hit for a point that was found in screen space, and not by a ray. */
#ifndef FPK_SELECT_POINT_HIT_H
#define FPK_SELECT_POINT_HIT_H

#include "select/context.h"

/* `point` lies on the primitive, in the instance's local space. */
void fpki_hit_from_point(const fpki_select_context *context, const fpki_instance *instance,
                         const fpki_primitive *primitive, vec3d point, fpk_hit *hit);

/* `point` is in world space, on the section plane with that number. */
void fpki_hit_on_cap(const fpki_select_context *context, const fpki_instance *instance,
                     uint32_t plane, vec3d point, fpk_hit *hit);

/* Returns whether the eye is on the side that a section plane cuts away. */
FPKI_INLINE bool fpki_cap_faces_eye(const fpki_select_context *context, uint32_t plane) {
    const plane3d section = plane3d_from(context->query->clip_planes[plane]);
    return vec3d_dot(section.normal, context->eye.position) + section.offset * context->eye.weight <
           0;
}

#endif
