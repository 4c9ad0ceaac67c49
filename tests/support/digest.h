/* Hashes of query results, for comparing runs. Each function folds its input into `digest` and
 * returns the result. A query that returns an error fails the test, since two runs that fail in the
 * same way would otherwise compare equal. */
#ifndef SUPPORT_DIGEST_H
#define SUPPORT_DIGEST_H

#include "flat.h"

#include <fastpick/select.h>

/* Two runs that hit nothing also compare equal. Under MUST_HIT the test fails unless some ray hits;
 * for digest_selection, unless some region selects an object and some click or snap finds one. */
typedef enum hit_rule { MUST_HIT, MAY_MISS } hit_rule;

uint64_t digest_number(uint64_t digest, uint64_t number);

/* `size` is a multiple of 4. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

/* Every ray query that there is for each. */
uint64_t digest_flat(uint64_t digest, const flat_set *set, const fpk_ray *rays, size_t count,
                     hit_rule rule);
uint64_t digest_mesh(uint64_t digest, const fpk_mesh *mesh, const fpk_ray *rays, size_t count,
                     const fpk_query *query, hit_rule rule);
uint64_t digest_scene(uint64_t digest, const fpk_scene *scene, const fpk_ray *rays, size_t count,
                      const fpk_query *query, hit_rule rule);

/* Every screen-space query, at places in the viewport that `seed` chooses. */
uint64_t digest_selection(uint64_t digest, const fpk_scene *scene, const fpk_camera *camera,
                          const fpk_query *query, uint64_t seed, hit_rule rule);

#endif
