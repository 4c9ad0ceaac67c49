/* The hit for a point that was found on the screen, and not by a ray. */
#ifndef FPK_SELECT_POINT_HIT_H
#define FPK_SELECT_POINT_HIT_H

#include "scene/instance.h"

/* `point` is on the piece, in the body's space. */
void fpki_describe_point(const fpki_stage *stage, const fpki_body *body, const fpki_piece *piece,
                         vec3d point, fpk_hit *hit);

/* Asks the query's callback, if it has one. */
FPKI_INLINE bool fpki_stage_accepts(const fpki_stage *stage, const fpk_hit *hit) {
    return stage->query->accept == NULL || stage->query->accept(stage->query->context, hit, 0);
}

#endif
