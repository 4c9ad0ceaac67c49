/* Each test here culls only the shapes that the ray certainly misses. A NaN or an overflow culls
 * nothing that could be hit. */
#include "raycast/flat_scan.h"

#include "geometry/ray.h"
#include "math/vec3x8.h"

typedef struct flat_ray {
    vec3x8 origin;
    vec3x8 direction; /* of unit length */
    vec3x8 inverse;
    vec3x8 near_offset, far_offset; /* -origin * inverse, minus and plus its error */
    f32x8 t_min, t_max;             /* along that direction */
} flat_ray;

/* This is added to each error bound, to cover underflow. */
#define UNDERFLOW_MARGIN 0x1p-120F

FPKI_INLINE vec3x8 splat3(vec3d v) {
    return (vec3x8){f32x8_splat((float)v.x), f32x8_splat((float)v.y), f32x8_splat((float)v.z)};
}

FPKI_INLINE vec3x8 load3(const float *const rows[3], size_t i) {
    return (vec3x8){f32x8_load(rows[0] + i), f32x8_load(rows[1] + i), f32x8_load(rows[2] + i)};
}

/* Returns the lanes that fail the slab test. A ray that lies in a slab's plane gives a NaN, which
 * min and max skip. */
FPKI_INLINE uint32_t missed_slabs(const flat_ray *ray, vec3x8 in, vec3x8 out) {
    const f32x8 near = f32x8_max(in.x, f32x8_max(in.y, f32x8_max(in.z, ray->t_min)));
    const f32x8 far = f32x8_min(out.x, f32x8_min(out.y, f32x8_min(out.z, ray->t_max)));
    return f32x8_lt(f32x8_madd(far, f32x8_splat(1 + 0x1p-20F), f32x8_splat(UNDERFLOW_MARGIN)),
                    near);
}

/* The rows are the near planes, then the far ones. */
FPKI_INLINE uint32_t missed_boxes(const flat_ray *ray, const float *const *rows, size_t i) {
    return missed_slabs(ray, vec3x8_mul(vec3x8_sub(load3(rows, i), ray->origin), ray->inverse),
                        vec3x8_mul(vec3x8_sub(load3(rows + 3, i), ray->origin), ray->inverse));
}

/* The same test with one FMA per plane, for a ray that passes is_oblique. */
FPKI_INLINE uint32_t missed_boxes_oblique(const flat_ray *ray, const float *const *rows, size_t i) {
    return missed_slabs(ray, vec3x8_madd(load3(rows, i), ray->inverse, ray->near_offset),
                        vec3x8_madd(load3(rows + 3, i), ray->inverse, ray->far_offset));
}

/* A ray misses a sphere if distance^2 > along^2 + radius^2. */
FPKI_INLINE uint32_t missed_spheres(const flat_ray *ray, const float *const *rows, size_t i) {
    const vec3x8 offset = vec3x8_sub(ray->origin, load3(rows, i));
    const f32x8 radius = f32x8_load(rows[3] + i);
    const f32x8 along = vec3x8_dot(offset, ray->direction);
    const f32x8 threshold = f32x8_madd(along, along, f32x8_mul(radius, radius));
    return f32x8_lt(f32x8_madd(threshold, f32x8_splat(1 + 0x1p-19F), f32x8_splat(UNDERFLOW_MARGIN)),
                    vec3x8_dot(offset, offset));
}

/* Moller and Trumbore (1997) with no division. A miss has two barycentric weights that differ in
 * sign by more than their error, which is under 2^-24 * 128 * side * (distance + side) in max
 * norms. */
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
    /* The product is scaled up first, so that it overflows before any weight does. */
    const f32x8 product = f32x8_mul(f32x8_mul(size, f32x8_splat(16)), padded);
    const f32x8 error = f32x8_madd(product, f32x8_splat(0x1p-21F), f32x8_splat(UNDERFLOW_MARGIN));
    return fpki_signs_disagree(u, v, w, error);
}

/* A component that is too small to invert, but not 0, gives NaN, which disables the test on its
 * axis. */
FPKI_INLINE double invert(double component) {
    if (component == 0) {
        return INFINITY;
    }
    return fabs(component) < 0x1p-60 ? NAN : 1 / component;
}

FPKI_INLINE flat_ray make_ray(const fpk_ray *ray) {
    const double length = vec3d_length(vec3d_from(ray->direction));
    const vec3d unit = vec3d_scale(vec3d_from(ray->direction), 1 / length);
    const fpki_t_range range = fpki_ray_range(ray);
    const vec3d inverse = {invert(unit.x), invert(unit.y), invert(unit.z)};
    const vec3d offset = {-ray->origin.x * inverse.x, -ray->origin.y * inverse.y,
                          -ray->origin.z * inverse.z};
    return (flat_ray){splat3(vec3d_from(ray->origin)),
                      splat3(unit),
                      splat3(inverse),
                      splat3(vec3d_add_scaled(offset, vec3d_abs(offset), -0x1p-21)),
                      splat3(vec3d_add_scaled(offset, vec3d_abs(offset), 0x1p-21)),
                      f32x8_splat((float)(((double)range.min - FLT_MIN) * length)),
                      f32x8_splat((float)(((double)range.max + FLT_MIN) * length))};
}

/* Returns whether the ray is far enough from every axis plane that origin * inverse stays well
 * within a float's range. */
static bool is_oblique(const fpk_ray *ray) {
    const vec3d direction = vec3d_abs(vec3d_from(ray->direction));
    return fpki_min(fpki_min(direction.x, direction.y), direction.z) >
               0x1p-40 * vec3d_max_norm(direction) &&
           vec3d_max_norm(vec3d_from(ray->origin)) < 0x1p60;
}

typedef uint32_t miss_test(const flat_ray *ray, const float *const *rows, size_t i);

/* A chunk's tests run with no branch and no call, so that the ray stays in registers. */
enum { CHUNK_GROUPS = 128, GROUPS_PER_WORD = 8 };

/* The last few shapes are copied, since the caller's arrays have no padding. */
FPKI_INLINE uint32_t missed_in_tail(const fpki_flat_query *flat, const flat_ray *ray,
                                    const float *const *rows, size_t first, miss_test *missed) {
    const size_t count = flat->count - first;
    float copies[FPKI_MAX_FLAT_ROWS][FPKI_LANES] = {{0}};
    const float *copied_rows[FPKI_MAX_FLAT_ROWS];
    for (size_t row = 0; row < FPKI_MAX_FLAT_ROWS; row++) {
        if (row < flat->row_count) {
            memcpy(copies[row], rows[row] + first, count * sizeof(float));
        }
        copied_rows[row] = copies[row];
    }
    return missed(ray, copied_rows, 0) | 0xFFU << count;
}

static void fill_with_misses(float *distances, size_t count) {
    size_t i = 0;
    for (; i + FPKI_LANES <= count; i += FPKI_LANES) {
        f32x8_store(distances + i, f32x8_splat(INFINITY));
    }
    for (const float miss = INFINITY; i < count; i++) {
        memcpy(distances + i, &miss, sizeof miss);
    }
}

/* Compilers turn this little-endian read into one load. */
FPKI_INLINE uint64_t word_at(const uint8_t *bytes, size_t word) {
    const uint8_t *b = bytes + word * GROUPS_PER_WORD;
    const uint32_t low = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    const uint32_t high = b[4] | (uint32_t)b[5] << 8 | (uint32_t)b[6] << 16 | (uint32_t)b[7] << 24;
    return (uint64_t)high << 32 | low;
}

/* Confirms the shapes that were not culled. `misses` has a bit for each shape from `first` on, and
 * is padded with set bits. */
static void confirm(const fpki_flat_query *flat, size_t first, size_t count,
                    const uint8_t *misses) {
    if (flat->distances != NULL) {
        fill_with_misses(flat->distances + first, count);
    }
    /* The words with work are listed first, since a loop with rare work in it would mispredict at
     * every hit. */
    uint32_t words = 0;
    for (size_t word = 0; word < CHUNK_GROUPS / GROUPS_PER_WORD; word++) {
        words |= (uint32_t)(word_at(misses, word) != UINT64_MAX) << word;
    }
    for (; words != 0; words &= words - 1) {
        const size_t word = fpki_lowest_bit(words);
        for (uint64_t bits = ~word_at(misses, word); bits != 0; bits &= bits - 1) {
            fpki_flat_confirm(flat, first + 64 * word + fpki_lowest_bit(bits));
        }
    }
}

FPKI_INLINE void scan(const fpki_flat_query *flat, const float *const *rows, miss_test *missed) {
    const flat_ray ray = make_ray(flat->ray);
    const size_t chunk = (size_t)CHUNK_GROUPS * FPKI_LANES;
    for (size_t first = 0; first < flat->count; first += chunk) {
        const size_t count = flat->count - first < chunk ? flat->count - first : chunk;
        const size_t whole = count / FPKI_LANES;
        uint8_t misses[CHUNK_GROUPS];
        memset(misses, 0xFF, sizeof misses);
        for (size_t group = 0; group < whole; group++) {
            misses[group] = (uint8_t)missed(&ray, rows, first + group * FPKI_LANES);
        }
        if (count % FPKI_LANES != 0) {
            misses[whole] =
                (uint8_t)missed_in_tail(flat, &ray, rows, first + whole * FPKI_LANES, missed);
        }
        confirm(flat, first, count, misses);
    }
}

void fpki_scan_flat(const fpki_flat_query *flat) {
    const float *rows[FPKI_MAX_FLAT_ROWS];
    memcpy(rows, flat->rows, sizeof rows);
    if (flat->shape == FPKI_FLAT_BOXES) {
        const fpk_vec3 direction = flat->ray->direction;
        const bool backward[3] = {direction.x < 0, direction.y < 0, direction.z < 0};
        for (size_t axis = 0; axis < 3; axis++) {
            rows[axis] = flat->rows[backward[axis] ? axis + 3 : axis];
            rows[axis + 3] = flat->rows[backward[axis] ? axis : axis + 3];
        }
        if (is_oblique(flat->ray)) {
            scan(flat, rows, missed_boxes_oblique);
        } else {
            scan(flat, rows, missed_boxes);
        }
    } else if (flat->shape == FPKI_FLAT_SPHERES) {
        scan(flat, rows, missed_spheres);
    } else {
        scan(flat, rows, missed_triangles);
    }
}
