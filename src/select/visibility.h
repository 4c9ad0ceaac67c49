/* Whether a point of an object can be seen: whether a pick there would rank no surface before it.
 */
#ifndef FPK_SELECT_VISIBILITY_H
#define FPK_SELECT_VISIBILITY_H

#include "select/occluder_cache.h"

enum { FPKI_SIGHTINGS = 16 };

typedef struct fpki_sighting {
    vec3d point;
    uint32_t slot;
    bool hidden;
} fpki_sighting;

typedef struct fpki_sight {
    fpki_shadows shadows;
    uint32_t blocked_rays;
    fpki_sighting recent[FPKI_SIGHTINGS]; /* a vertex comes up once for each face around it */
} fpki_sight;

/* For points in that window. */
void fpki_sight_start(fpki_sight *sight, const fpki_stage *stage, fpki_window window);

/* `point` is in the body's space, and between the near and far planes. */
bool fpki_sight_is_blocked(fpki_sight *sight, const fpki_body *body, vec3d point);

/* How far behind a surface a point may be and still lie on it. `reach` is that of its object. */
double fpki_sight_tolerance(const fpki_stage *stage, double reach, double distance);

#endif
