/* A box or a capsule as a solid, less what some planes cut away, and its support function. */
#ifndef FPK_GEOMETRY_SOLID_H
#define FPK_GEOMETRY_SOLID_H

#include "math/plane.h"

/* A sphere is a capsule whose ends coincide. */
typedef struct fpki_solid {
    bool is_box;
    union {
        fpk_box box;
        fpk_capsule capsule;
    };
    const plane3d *planes; /* each keeps its positive side */
    uint32_t plane_count;
} fpki_solid;

/* Finds a point of the solid that is farthest along a direction of any length. Returns false if the
 * planes leave nothing of it. */
bool fpki_solid_support(const fpki_solid *solid, vec3d direction, vec3d *point);

#endif
