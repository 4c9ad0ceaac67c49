/* Determinants of floats without rounding, in fixed point wide enough for any of them. */
#ifndef SUPPORT_EXACT_H
#define SUPPORT_EXACT_H

#include "vec3l.h"

/* direction . ((b - a) x (c - a)), rounded at the end alone, so its sign is always right. */
real exact_facing(fpk_vec3 direction, fpk_vec3 a, fpk_vec3 b, fpk_vec3 c);

/* (a - origin) . ((b - a) x (c - a)), likewise. */
real exact_plane_offset(fpk_vec3 origin, fpk_vec3 a, fpk_vec3 b, fpk_vec3 c);

#endif
