/* The hit for a point that was found on the screen, and not by a ray. */
#ifndef FPK_SELECT_POINT_HIT_H
#define FPK_SELECT_POINT_HIT_H

#include "scene/instance.h"

/* `point` is on the piece, in the body's space. */
void fpki_hit_from_point(const fpki_select_context *view, const fpki_instance *instance,
                         const fpki_primitive *primitive, vec3d point, fpk_hit *hit);

/* Asks the query's callback, if it has one. */
FPKI_INLINE bool fpki_select_accepts(const fpki_select_context *view, const fpk_hit *hit) {
    return view->query->accept == NULL || view->query->accept(view->query->context, hit, 0);
}

#endif
