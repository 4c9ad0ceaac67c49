#include "spatial/probe_interior.h"

/* A transform is too flat to invert if its volume is below this part of its edges' product. */
#define MIN_VOLUME 0x1p-20

/* The rounding of a point in unit space, as a part of the terms that it is summed from. */
#define FLOAT_ERROR 0x1p-19

/* The rounding of world coordinates in double, over FLOAT_ERROR. */
#define DOUBLE_ERROR 0x1p-28

static void invert_edges(const vec3d edges[3], fpki_probe_interior *interior) {
    const double volume = vec3d_dot(edges[0], vec3d_cross(edges[1], edges[2]));
    const double product =
        vec3d_sum_norm(edges[0]) * vec3d_sum_norm(edges[1]) * vec3d_sum_norm(edges[2]);
    if (fabs(volume) > MIN_VOLUME * product + DBL_MIN) {
        interior->stretch = 0;
        for (size_t i = 0; i < 3; i++) {
            interior->rows[i] =
                vec3d_scale(vec3d_cross(edges[(i + 1) % 3], edges[(i + 2) % 3]), 1 / volume);
            interior->stretch += vec3d_max_norm(interior->rows[i]);
        }
    }
}

void fpki_probe_interior_make(const fpki_probe *probe, fpki_probe_interior *interior) {
    *interior = (fpki_probe_interior){.stretch = INFINITY};
    const fpki_convex_set *set = &probe->hull;
    if (probe->mesh != NULL) {
        return;
    }
    fpki_affine_f64 transform = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    vec3d sizes = {set->radius, set->radius, set->radius};
    vec3d start;
    vec3d end;
    if (set->polygon.count > 0) {
        start = set->polygon.corners[0];
        end = set->polygon.corners[set->polygon.count - 1];
    } else if (set->solid.is_box) {
        const vec3d low = vec3d_from(set->solid.box.min);
        transform = set->transform;
        sizes = vec3d_scale(vec3d_sub(vec3d_from(set->solid.box.max), low), 0.5);
        start = end = vec3d_add(low, sizes);
        interior->is_box = true;
    } else {
        const fpk_capsule *capsule = &set->solid.capsule;
        transform = set->transform;
        sizes = (vec3d){capsule->radius, capsule->radius, capsule->radius};
        start = vec3d_from(capsule->a);
        end = vec3d_from(capsule->b);
    }
    interior->origin = fpki_point_to_world(&transform, start);
    invert_edges((const vec3d[3]){vec3d_scale(transform.axes[0], sizes.x),
                                  vec3d_scale(transform.axes[1], sizes.y),
                                  vec3d_scale(transform.axes[2], sizes.z)},
                 interior);
    const vec3d axis = vec3d_sub(end, start);
    if (interior->stretch < INFINITY && vec3d_dot(axis, axis) > DBL_MIN) {
        interior->axis = vec3d_round(vec3d_normalize(axis));
        interior->length = (float)fpki_min(vec3d_length(axis) / sizes.x, FLT_MAX);
    }
}

static fpk_vec3 to_unit_space(const fpki_probe_interior *interior, vec3d vector) {
    return vec3d_round((vec3d){vec3d_dot(interior->rows[0], vector),
                               vec3d_dot(interior->rows[1], vector),
                               vec3d_dot(interior->rows[2], vector)});
}

void fpki_local_interior_make(const fpki_probe_interior *interior, const fpki_instance *instance,
                              fpki_local_interior *local) {
    const vec3d *axes = instance->transform.axes;
    const vec3d offset = vec3d_sub(instance->transform.translation, interior->origin);
    /* The floor on the object's size keeps the axes in unit space from overflowing. */
    const double terms =
        (vec3d_sum_norm(axes[0]) + vec3d_sum_norm(axes[1]) + vec3d_sum_norm(axes[2])) *
            fpki_max(instance->local_bounds.max_abs_coord, 0x1p-100) +
        vec3d_sum_norm(offset) + DOUBLE_ERROR * vec3d_sum_norm(interior->origin);
    const double bound = 1 - FLOAT_ERROR * (1 + interior->stretch * terms) -
                         8 * FLT_MIN * (double)instance->local_bounds.max_abs_coord;
    *local = (fpki_local_interior){.probe = interior};
    if (bound > 0) {
        for (size_t i = 0; i < 3; i++) {
            local->axes[i] = to_unit_space(interior, axes[i]);
        }
        local->translation = to_unit_space(interior, offset);
        local->bound = (float)bound;
    }
}
