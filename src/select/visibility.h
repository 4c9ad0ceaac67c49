/* Whether a point of an object can be seen: whether a pick there would rank no surface before it.
 */
#ifndef FPK_SELECT_VISIBILITY_H
#define FPK_SELECT_VISIBILITY_H

#include "select/occluder_cache.h"

enum { FPKI_VISIBILITY_CACHE_SIZE = 16 };

typedef struct fpki_cached_visibility {
    vec3d point;
    uint32_t slot;
    bool hidden;
} fpki_cached_visibility;

typedef struct fpki_visibility {
    fpki_occluder_cache occluders;
    uint32_t blocked_rays;
    fpki_cached_visibility
        recent[FPKI_VISIBILITY_CACHE_SIZE]; /* a vertex comes up once for each face around it */
} fpki_visibility;

/* For points in that window. */
void fpki_visibility_init(fpki_visibility *sight, const fpki_select_context *view,
                          fpki_window window);

/* `point` is in the body's space, and between the near and far planes. */
bool fpki_point_is_hidden(fpki_visibility *sight, const fpki_instance *instance, vec3d point);

/* How far behind a surface a point may be and still lie on it. `reach` is that of its object. */
double fpki_visibility_tolerance(const fpki_select_context *view, double max_abs_coord,
                                 double distance);

#endif
