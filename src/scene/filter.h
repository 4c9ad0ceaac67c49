/* The checks and filters that all queries share. */
#ifndef FPK_SCENE_FILTER_H
#define FPK_SCENE_FILTER_H

#include "math/simd_f32.h"
#include "math/vec3d.h"

#include <fastpick/query.h>

#include <float.h>

static inline bool fpki_is_zero(const uint64_t *reserved, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= reserved[i];
    }
    return bits == 0;
}

/* What a NULL query stands for. */
extern const fpk_query fpki_default_query;

fpk_status fpki_query_check_fields(const fpk_query *query);

/* Checks the caller's query, and replaces NULL with the defaults. */
FPKI_INLINE fpk_status fpki_query_check(const fpk_query **query) {
    if (*query == NULL) {
        *query = &fpki_default_query;
        return FPK_OK;
    }
    return fpki_query_check_fields(*query);
}

FPKI_INLINE bool fpki_query_ignores(const fpk_query *query, fpk_object object) {
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        if (query->ignore_objects[i] == object) {
            return true;
        }
    }
    return false;
}

FPKI_INLINE bool fpki_ray_is_valid(const fpk_ray *ray) {
    const f32x4 start = f32x4_load(ray); /* the origin and t_min */
    const f32x4 course = f32x4_abs(f32x4_load((const char *)ray + offsetof(fpk_ray, direction)));
    const f32x4 most = f32x4_set(FLT_MAX, FLT_MAX, FLT_MAX, INFINITY);
    const uint32_t within = f32x4_le(f32x4_abs(start), most) & f32x4_le(course, most);
    return within == 0xF && (f32x4_le(course, f32x4_splat(0)) & 7) != 7 && ray->t_min >= 0;
}

/* The values of t that count, ends included. Empty if min > max. */
typedef struct fpki_t_range {
    float min, max;
} fpki_t_range;

/* A t that a float cannot hold is a miss. */
FPKI_INLINE fpki_t_range fpki_ray_range(const fpk_ray *ray) {
    return (fpki_t_range){ray->t_min, ray->t_max < FLT_MAX ? ray->t_max : FLT_MAX};
}

/* The part of a ray's range that the query's section planes keep. */
fpki_t_range fpki_clipped_range(const fpk_ray *ray, const fpk_query *query);

#endif
