/* A seeded scene of every kind of object, with random edits, rays and filters for it. All of it is
 * the same on every platform. */
#ifndef SUPPORT_STAGE_H
#define SUPPORT_STAGE_H

#include "model.h"

enum { STAGE_SHAPES = 5 };

typedef struct stage {
    geometry shapes[STAGE_SHAPES]; /* all deformable */
    model world;
    float extent; /* objects lie within this of the origin, on each axis */
} stage;

/* Committed. `desc` may be NULL; the meshes share its allocator and jobs. Goes to stage_free. */
stage *stage_create(uint64_t seed, size_t object_count, const fpk_scene_desc *desc);
void stage_free(stage *set);

/* One edit of any kind, or a burst of moves, with no commit. After a failure the same seed tries
 * the same edit again. */
fpk_status stage_edit(stage *set, uint64_t seed);

/* Moves every object by up to `step` on each axis in one bulk call, with no commit. Unless
 * `positions_alone`, it turns them too. */
fpk_status stage_move_all(stage *set, uint64_t seed, float step, bool positions_alone);

/* Half of them are aimed at an object. Goes to free(). */
fpk_ray *stage_rays(const stage *set, rng *random, size_t count);

/* `query` points into the rest, so a filter cannot be copied. */
typedef struct filter {
    fpk_query query;
    fpk_plane planes[3];
    fpk_object ignored[12];
    uint64_t salt; /* of the callback */
} filter;

/* Uses each kind of filter one time in three. `world` may be NULL. */
void random_filter(rng *random, const model *world, float extent, filter *result);

#endif
