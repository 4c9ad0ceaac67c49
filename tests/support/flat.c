#include "flat.h"

#include "allocator.h"
#include "vec.h"

#include <stdlib.h>

flat_set flat_blank(flat_kind kind, size_t count) {
    flat_set set = {.kind = kind, .count = count};
    for (size_t i = 0; i < FLAT_COLUMNS; i++) {
        set.columns[i] = test_array(count, sizeof(float));
    }
    return set;
}

flat_set flat_random(rng *random, flat_kind kind, size_t count, float extent) {
    const flat_set set = flat_blank(kind, count);
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 center = rng_point(random, extent);
        const fpk_vec3 half = vec_scale(vec_add(vec(1, 1, 1), rng_point(random, 1)), extent / 3);
        fpk_vec3 row[3] = {center, half};
        if (kind == FLAT_BOXES) {
            row[0] = vec_sub(center, half);
            row[1] = vec_add(center, half);
        } else if (kind == FLAT_TRIANGLES) {
            row[1] = rng_point(random, extent);
            row[2] = rng_point(random, extent);
        }
        flat_put(&set, i, row);
    }
    return set;
}

void flat_put(const flat_set *set, size_t index, const fpk_vec3 row[3]) {
    for (size_t i = 0; i < FLAT_COLUMNS; i++) {
        set->columns[i][index] = vec_axis(row[i / 3], i % 3);
    }
}

void flat_free(flat_set *set) {
    for (size_t i = 0; i < FLAT_COLUMNS; i++) {
        free(set->columns[i]);
    }
    *set = (flat_set){0};
}

typedef struct flat_views {
    fpk_box_arrays boxes;
    fpk_sphere_arrays spheres;
    fpk_triangle_arrays triangles;
} flat_views;

static flat_views views_of(const flat_set *set) {
    float *const *c = set->columns;
    return (flat_views){{{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, set->count},
                        {{c[0], c[1], c[2]}, c[3], set->count},
                        {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}, set->count}};
}

fpk_status flat_distances(const flat_set *set, const fpk_ray *ray, float *t) {
    const flat_views views = views_of(set);
    if (set->kind == FLAT_BOXES) {
        return fpk_ray_boxes(ray, &views.boxes, t);
    }
    return set->kind == FLAT_SPHERES ? fpk_ray_spheres(ray, &views.spheres, t)
                                     : fpk_ray_triangles(ray, &views.triangles, t);
}

fpk_status flat_nearest(const flat_set *set, const fpk_ray *ray, fpk_nearest *nearest) {
    const flat_views views = views_of(set);
    if (set->kind == FLAT_BOXES) {
        return fpk_ray_boxes_nearest(ray, &views.boxes, nearest);
    }
    return set->kind == FLAT_SPHERES ? fpk_ray_spheres_nearest(ray, &views.spheres, nearest)
                                     : fpk_ray_triangles_nearest(ray, &views.triangles, nearest);
}
