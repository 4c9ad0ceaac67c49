/* Tests whether a point of an object is visible, which it is if a pick there would rank no surface
 * before it. */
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
    uint32_t occluded_ray_count;
    /* Recent results by hash, since a vertex is tested once for each face around it. */
    fpki_cached_visibility recent[FPKI_VISIBILITY_CACHE_SIZE];
} fpki_visibility;

/* Prepares for tests of points inside the window. */
void fpki_visibility_init(fpki_visibility *visibility, const fpki_select_context *context,
                          fpki_window window);

/* `point` is in the instance's local space, and between the near and far planes. */
bool fpki_point_is_hidden(fpki_visibility *visibility, const fpki_instance *instance, vec3d point);

/* The same with no caches: it casts one ray. */
bool fpki_is_point_hidden(const fpki_select_context *context, const fpki_instance *instance,
                          vec3d point);

/* Returns how far behind a surface a point may be and still lie on it, in world units.
 * `max_abs_coord` is that of the point's object, and `distance` is its t. */
double fpki_visibility_tolerance(const fpki_select_context *context, double max_abs_coord,
                                 double distance);

#endif
