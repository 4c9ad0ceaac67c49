/* Answers boiled down to 64 bits, to compare runs. A status is part of the answer. Each function
 * folds its input into `digest` and returns the result. */
#ifndef SUPPORT_DIGEST_H
#define SUPPORT_DIGEST_H

#include "flat.h"

#include <fastpick/select.h>

uint64_t digest_number(uint64_t digest, uint64_t number);

/* `size` is a multiple of 4. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

/* Every ray query that there is for each. */
uint64_t digest_flat(uint64_t digest, const flat_set *set, const fpk_ray *rays, size_t count);
uint64_t digest_mesh(uint64_t digest, const fpk_mesh *mesh, const fpk_ray *rays, size_t count,
                     const fpk_query *query);
uint64_t digest_scene(uint64_t digest, const fpk_scene *scene, const fpk_ray *rays, size_t count,
                      const fpk_query *query);

/* Every screen-space query, at places in the viewport that `seed` chooses. */
uint64_t digest_selection(uint64_t digest, const fpk_scene *scene, const fpk_camera *camera,
                          const fpk_query *query, uint64_t seed);

#endif
