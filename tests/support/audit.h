/* Puts rays through every query on every ISA, alone and in a batch. All must agree bit for bit,
 * and the oracle must pass the answers. Each returns NULL, or the first fault and its ray; the
 * text lasts until the next call. Not for several threads. */
#ifndef SUPPORT_AUDIT_H
#define SUPPORT_AUDIT_H

#include "flat.h"
#include "tracked_scene.h"

typedef struct ray_set {
    const fpk_ray *rays;
    size_t count;
    const fpk_query *query; /* may be NULL */
    size_t oracle_stride;   /* the oracle is slow, so it checks every nth ray; 0 means 1 */
} ray_set;

const char *audit_flat(const flat_set *set, ray_set rays);
const char *audit_mesh(const geometry *shape, ray_set rays);
const char *audit_scene(const tracked_scene *world, ray_set rays);

/* The same for fpk_scene_pick_crossings, with any capacity. */
const char *audit_crossings(const tracked_scene *world, ray_set rays);

/* How many rays the oracle has checked in the audits above, and how many of those hit. */
typedef struct audit_totals {
    size_t rays;
    size_t hits;
} audit_totals;

/* Returns the totals since the last call. */
audit_totals audit_take_totals(void);

/* The same objects in a new, committed scene, in the order of their handles so that ties fall the
 * same way. Free it with tracked_scene_free. */
tracked_scene tracked_scene_rebuilt(const tracked_scene *world);

/* An edited scene must answer as tracked_scene_rebuilt does. The query cannot name objects. It is a
 * fault if many rays are given and none hits. */
const char *audit_against_rebuilt(const tracked_scene *world, ray_set rays);

#endif
