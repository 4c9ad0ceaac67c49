/* Seeded random numbers that are the same on every platform. C leaves the order of arguments and
 * initialisers open, so draw once a statement wherever the sequence matters. */
#ifndef SUPPORT_RNG_H
#define SUPPORT_RNG_H

#include <fastpick/types.h>

/* Any state is a good seed: `rng random = {7};` */
typedef struct rng {
    uint64_t state;
} rng;

uint64_t rng_next(rng *random);
uint32_t rng_below(rng *random, size_t limit);
bool rng_one_in(rng *random, uint32_t odds);
float rng_range(rng *random, float low, float high);

/* In the cube from -extent to extent. */
fpk_vec3 rng_point(rng *random, float extent);

/* With whole coordinates from -extent to extent, which make ties and hits on edges common. */
fpk_vec3 rng_lattice_point(rng *random, uint32_t extent);

/* Of unit length. */
fpk_vec3 rng_direction(rng *random);

/* Through the cube from -extent to extent, from inside it or outside. Some run along an axis or
 * have a narrowed range. */
fpk_ray rng_ray(rng *random, float extent);

/* The caller frees it. */
fpk_ray *rng_rays(rng *random, size_t count, float extent);

#endif
