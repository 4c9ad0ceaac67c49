/* One ray against the caller's arrays, eight shapes at a time. Each test rules out the shapes that
 * the ray surely misses. A NaN or an overflow rules out nothing that could be hit. */
#include "kernels/kernels.h"
#include "simd/vec3x8.h"

typedef struct flat_ray {
    vec3x8 origin;
    vec3x8 direction; /* of unit length */
    vec3x8 inverse;
    f32x8 t_min, t_max; /* along that direction */
} flat_ray;

/* It covers whatever underflows. */
#define TINY 0x1p-120F

FPKI_INLINE vec3x8 splat3(vec3d v) {
    return (vec3x8){f32x8_splat((float)v.x), f32x8_splat((float)v.y), f32x8_splat((float)v.z)};
}

FPKI_INLINE vec3x8 load3(const float *const rows[3], size_t i) {
    return (vec3x8){f32x8_load(rows[0] + i), f32x8_load(rows[1] + i), f32x8_load(rows[2] + i)};
}

/* The slab test. The rows are the near planes, then the far ones. A ray within a plane gives a
 * NaN, which min and max pass over. */
FPKI_INLINE uint32_t missed_boxes(const flat_ray *ray, const float *const *rows, size_t i) {
    const vec3x8 in = vec3x8_mul(vec3x8_sub(load3(rows, i), ray->origin), ray->inverse);
    const vec3x8 out = vec3x8_mul(vec3x8_sub(load3(rows + 3, i), ray->origin), ray->inverse);
    const f32x8 near = f32x8_max(in.x, f32x8_max(in.y, f32x8_max(in.z, ray->t_min)));
    const f32x8 far = f32x8_min(out.x, f32x8_min(out.y, f32x8_min(out.z, ray->t_max)));
    return f32x8_lt(f32x8_madd(far, f32x8_splat(1 + 0x1p-20F), f32x8_splat(TINY)), near);
}

/* A miss has distance^2 > along^2 + radius^2. */
FPKI_INLINE uint32_t missed_spheres(const flat_ray *ray, const float *const *rows, size_t i) {
    const vec3x8 offset = vec3x8_sub(load3(rows, i), ray->origin);
    const f32x8 radius = f32x8_load(rows[3] + i);
    const f32x8 along = vec3x8_dot(offset, ray->direction);
    const f32x8 reach = f32x8_madd(along, along, f32x8_mul(radius, radius));
    return f32x8_lt(f32x8_madd(reach, f32x8_splat(1 + 0x1p-19F), f32x8_splat(TINY)),
                    vec3x8_dot(offset, offset));
}

/* Moller and Trumbore (1997) with no division: a miss has two weights that differ in sign by more
 * than their error, which is under 2^-24 * 128 * side * (distance + side) in max norms. */
FPKI_INLINE uint32_t missed_triangles(const flat_ray *ray, const float *const *rows, size_t i) {
    const vec3x8 v0 = load3(rows, i);
    const vec3x8 edge1 = vec3x8_sub(load3(rows + 3, i), v0);
    const vec3x8 edge2 = vec3x8_sub(v0, load3(rows + 6, i)); /* reversed, to save a negation */
    const vec3x8 offset = vec3x8_sub(ray->origin, v0);
    const vec3x8 moment = vec3x8_cross(ray->direction, offset);
    const f32x8 u = vec3x8_dot(edge2, moment);
    const f32x8 v = vec3x8_dot(edge1, moment);
    const f32x8 w =
        f32x8_sub(vec3x8_dot(edge1, vec3x8_cross(edge2, ray->direction)), f32x8_add(u, v));

    const f32x8 side = f32x8_max(vec3x8_max_norm(edge1), vec3x8_max_norm(edge2));
    const f32x8 padded = f32x8_add(side, f32x8_splat(0x1p-100F));
    const f32x8 size = f32x8_add(vec3x8_max_norm(offset), padded);
    /* Scaled up first, so that it overflows before any weight does. */
    const f32x8 product = f32x8_mul(f32x8_mul(size, f32x8_splat(16)), padded);
    const f32x8 error = f32x8_madd(product, f32x8_splat(0x1p-21F), f32x8_splat(TINY));
    return fpki_signs_disagree(u, v, w, error);
}

/* A share of the direction that is too small to invert, but not 0, gives NaN: no test. */
static double invert(double share) {
    if (share == 0) {
        return INFINITY;
    }
    return fabs(share) < 0x1p-60 ? NAN : 1 / share;
}

static flat_ray make_ray(const fpk_ray *ray) {
    const double length = vec3d_length(vec3d_from(ray->direction));
    const vec3d unit = vec3d_scale(vec3d_from(ray->direction), 1 / length);
    const fpki_range range = fpki_ray_range(ray);
    return (flat_ray){splat3(vec3d_from(ray->origin)), splat3(unit),
                      splat3((vec3d){invert(unit.x), invert(unit.y), invert(unit.z)}),
                      f32x8_splat((float)(((double)range.min - FLT_MIN) * length)),
                      f32x8_splat((float)(((double)range.max + FLT_MIN) * length))};
}

typedef uint32_t miss_test(const flat_ray *ray, const float *const *rows, size_t i);

static void confirm(const fpki_flat *flat, size_t first, uint32_t lanes) {
    for (; lanes != 0; lanes &= lanes - 1) {
        fpki_flat_confirm(flat, first + fpki_lowest_bit(lanes));
    }
}

/* The last few shapes are copied, since the caller's arrays have no padding. */
FPKI_INLINE void scan_tail(const fpki_flat *flat, const flat_ray *ray, const float *const *rows,
                           size_t first, miss_test *missed) {
    const size_t count = flat->count - first;
    float copies[FPKI_MOST_FLAT_ROWS][FPKI_WIDTH] = {{0}};
    const float *copied_rows[FPKI_MOST_FLAT_ROWS];
    for (size_t row = 0; row < FPKI_MOST_FLAT_ROWS; row++) {
        if (row < flat->row_count) {
            memcpy(copies[row], rows[row] + first, count * sizeof(float));
        }
        copied_rows[row] = copies[row];
    }
    if (flat->distances != NULL) {
        float misses[FPKI_WIDTH];
        f32x8_store(misses, f32x8_splat(INFINITY));
        memcpy(flat->distances + first, misses, count * sizeof(float));
    }
    confirm(flat, first, ~missed(ray, copied_rows, 0) & ((1U << count) - 1));
}

FPKI_INLINE void scan(const fpki_flat *flat, const float *const *rows, miss_test *missed) {
    const flat_ray ray = make_ray(flat->ray);
    float *distances = flat->distances;
    const size_t whole = flat->count - flat->count % FPKI_WIDTH;
    for (size_t i = 0; i < whole; i += FPKI_WIDTH) {
        const uint32_t lanes = missed(&ray, rows, i) ^ 0xFF;
        if (distances != NULL) {
            f32x8_store(distances + i, f32x8_splat(INFINITY));
        }
        if (FPKI_RARELY(lanes != 0)) {
            confirm(flat, i, lanes);
        }
    }
    if (whole < flat->count) {
        scan_tail(flat, &ray, rows, whole, missed);
    }
}

void fpki_scan_flat(const fpki_flat *flat) {
    const float *rows[FPKI_MOST_FLAT_ROWS];
    memcpy(rows, flat->rows, sizeof rows);
    if (flat->shape == FPKI_FLAT_BOXES) {
        const fpk_vec3 direction = flat->ray->direction;
        const bool backward[3] = {direction.x < 0, direction.y < 0, direction.z < 0};
        for (size_t axis = 0; axis < 3; axis++) {
            rows[axis] = flat->rows[backward[axis] ? axis + 3 : axis];
            rows[axis + 3] = flat->rows[backward[axis] ? axis : axis + 3];
        }
        scan(flat, rows, missed_boxes);
    } else if (flat->shape == FPKI_FLAT_SPHERES) {
        scan(flat, rows, missed_spheres);
    } else {
        scan(flat, rows, missed_triangles);
    }
}
