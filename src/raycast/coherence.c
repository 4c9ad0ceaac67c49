#include "raycast/coherence.h"

#include "math/vec3d.h"

enum { SAMPLED_PAIRS = 4, MIN_ROW_LENGTH = 16, MIN_ROWS = 4 };

/* Rays whose separation is larger share too few nodes to gain from a packet. */
#define MAX_SEPARATION 0.03

/* Returns how far apart two rays are where they reach the bounds, as a fraction of the bounds'
 * size. An invalid ray gives NaN. */
static double separation(const fpk_ray *a, const fpk_ray *b, const fpk_box *bounds) {
    const vec3d min = vec3d_from(bounds->min);
    const vec3d size = vec3d_sub(vec3d_from(bounds->max), min);
    const vec3d to_center = vec3d_sub(vec3d_add_scaled(min, size, 0.5), vec3d_from(a->origin));
    const vec3d direction_a = vec3d_from(a->direction);
    const vec3d direction_b = vec3d_from(b->direction);
    const double angle =
        vec3d_max_norm(vec3d_sub(vec3d_scale(direction_a, 1 / vec3d_max_norm(direction_a)),
                                 vec3d_scale(direction_b, 1 / vec3d_max_norm(direction_b))));
    const double gap = vec3d_max_norm(vec3d_sub(vec3d_from(a->origin), vec3d_from(b->origin)));
    return gap / vec3d_max_norm(size) +
           angle * (0.5 + vec3d_max_norm(to_center) / vec3d_max_norm(size));
}

/* Samples a few pairs. One of them may be far apart, as at the end of an image row. */
bool fpki_rays_are_coherent(const fpk_ray *rays, uint32_t count, const fpk_box *bounds) {
    uint32_t apart = 0;
    for (size_t pair = 0; pair < SAMPLED_PAIRS && apart < 2; pair++) {
        const fpk_ray *first = &rays[pair * (count / SAMPLED_PAIRS)];
        apart += !(separation(first, first + 1, bounds) < MAX_SEPARATION);
    }
    return apart < 2;
}

/* Returns whether the next ray and the ray one row below are both close, by similar amounts. */
static bool starts_row(const fpk_ray *ray, uint32_t length, const fpk_box *bounds) {
    const double step = separation(ray, ray + 1, bounds);
    return step < MAX_SEPARATION && separation(ray, ray + length, bounds) < 3 * step;
}

/* The first row ends where the step between two rays is many times the step before. */
uint32_t fpki_row_length(const fpk_ray *rays, uint32_t count, const fpk_box *bounds) {
    double last_step = INFINITY;
    for (uint32_t length = 1; length <= count / MIN_ROWS && length <= FPK_MAX_VIEWPORT; length++) {
        const double step = separation(&rays[length - 1], &rays[length], bounds);
        if (!(step < MAX_SEPARATION && step < 6 * last_step)) {
            const bool fits = length >= MIN_ROW_LENGTH && count % length == 0 &&
                              starts_row(rays, length, bounds) &&
                              starts_row(rays + (count - 2 * length), length, bounds);
            return fits ? length : 0;
        }
        last_step = step;
    }
    return 0;
}
