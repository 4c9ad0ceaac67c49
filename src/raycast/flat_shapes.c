#include "raycast/flat_shapes.h"

#include "geometry/convex.h"
#include "geometry/triangle.h"

static fpk_vec3 point_at(const fpki_flat_query *flat, size_t first_row, size_t index) {
    const float *const *rows = flat->rows + first_row;
    float xyz[3];
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(&xyz[axis], rows[axis] + index, sizeof(float));
    }
    return (fpk_vec3){xyz[0], xyz[1], xyz[2]};
}

static uint32_t intersect_shape(const fpki_flat_query *flat, size_t index,
                                fpki_intersection intersections[2]) {
    const fpki_ray3d ray = fpki_ray3d_from(fpki_ray_f64_from(flat->ray));
    const fpk_vec3 first = point_at(flat, 0, index);
    if (flat->shape == FPKI_FLAT_BOXES) {
        const fpk_box box = {first, point_at(flat, 3, index)};
        return fpki_box_is_valid(&box) ? fpki_intersect_box(&ray, &box, intersections) : 0;
    }
    if (flat->shape == FPKI_FLAT_SPHERES) {
        fpk_sphere sphere = {first, 0};
        memcpy(&sphere.radius, flat->rows[3] + index, sizeof sphere.radius);
        return fpki_sphere_is_valid(first, sphere.radius)
                   ? fpki_intersect_sphere(&ray, &sphere, intersections)
                   : 0;
    }
    const fpk_vec3 corners[3] = {first, point_at(flat, 3, index), point_at(flat, 6, index)};
    return fpki_intersect_triangle(&ray, corners, flat->ray->t_min, intersections) ? 1 : 0;
}

void fpki_flat_confirm(const fpki_flat_query *flat, size_t index) {
    fpki_intersection intersections[2];
    const uint32_t count = intersect_shape(flat, index, intersections);
    const fpki_t_range range = fpki_ray_range(flat->ray);
    for (uint32_t i = 0; i < count; i++) {
        const float t = fpki_intersection_t(&intersections[i]);
        if (t < range.min || t > range.max) {
            continue;
        }
        if (flat->nearest == NULL) {
            memcpy(flat->distances + index, &t, sizeof t);
        } else if (!flat->nearest->found || t < flat->nearest->t) {
            flat->nearest->index = index;
            flat->nearest->t = t;
            flat->nearest->found = true;
        }
        return;
    }
}
