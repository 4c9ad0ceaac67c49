/* Fills in the fpk_hit for a point that was found in screen space, and not by a ray. */
#ifndef FPK_SELECT_POINT_HIT_H
#define FPK_SELECT_POINT_HIT_H

#include "select/context.h"

/* `point` lies on the primitive, in the instance's local space. */
void fpki_hit_from_point(const fpki_select_context *context, const fpki_instance *instance,
                         const fpki_primitive *primitive, vec3d point, fpk_hit *hit);

#endif
