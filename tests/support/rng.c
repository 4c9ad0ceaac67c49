#include "rng.h"

#include "allocator.h"
#include "vec.h"

#include <math.h>

/* SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators", 2014. */
uint64_t rng_next(rng *random) {
    random->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

uint32_t rng_below(rng *random, size_t limit) {
    return (uint32_t)(((rng_next(random) >> 32U) * limit) >> 32U);
}

bool rng_one_in(rng *random, uint32_t odds) {
    return rng_below(random, odds) == 0;
}

float rng_range(rng *random, float low, float high) {
    const double fraction = (double)(rng_next(random) >> 11U) * 0x1p-53;
    return (float)(low + fraction * ((double)high - low));
}

fpk_vec3 rng_point(rng *random, float extent) {
    const float x = rng_range(random, -extent, extent);
    const float y = rng_range(random, -extent, extent);
    return vec(x, y, rng_range(random, -extent, extent));
}

fpk_vec3 rng_lattice_point(rng *random, uint32_t extent) {
    float parts[3];
    for (size_t axis = 0; axis < 3; axis++) {
        parts[axis] = (float)rng_below(random, 2 * extent + 1) - (float)extent;
    }
    return vec(parts[0], parts[1], parts[2]);
}

fpk_vec3 rng_direction(rng *random) {
    for (;;) {
        const fpk_vec3 point = rng_point(random, 1);
        const float square = point.x * point.x + point.y * point.y + point.z * point.z;
        if (square > 0.01F && square <= 1) {
            return vec_scale(point, 1 / sqrtf(square)); /* IEEE 754 fixes a square root's bits */
        }
    }
}

fpk_ray rng_ray(rng *random, float extent) {
    const fpk_vec3 target = rng_point(random, extent);
    fpk_vec3 direction = rng_direction(random);
    if (rng_one_in(random, 8)) {
        const uint32_t axis = rng_below(random, 3);
        direction = vec(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
        direction = vec_scale(direction, rng_one_in(random, 2) ? -1 : 1);
    }
    direction = vec_scale(direction, rng_range(random, 0.1F, 3) * extent);
    fpk_ray ray = fpk_ray_make(vec_sub(target, direction), direction);
    if (rng_one_in(random, 6)) {
        ray.t_min = rng_range(random, 0, 1.2F);
    }
    if (rng_one_in(random, 6)) {
        ray.t_max = rng_range(random, 0.6F, 2);
    }
    return ray;
}

fpk_ray *rng_rays(rng *random, size_t count, float extent) {
    fpk_ray *rays = test_array(count, sizeof *rays);
    for (size_t i = 0; i < count; i++) {
        rays[i] = rng_ray(random, extent);
    }
    return rays;
}
