#include "geometry/convex_set.h"

/* A rotation in floats keeps squared lengths and right angles to within this part. */
#define SIMILARITY_TOLERANCE 0x1p-20

bool fpki_convex_set_of_primitive(fpki_convex_set *set, const fpki_primitive *primitive,
                                  const plane3d *planes, uint32_t plane_count,
                                  const fpki_affine_f64 *transform) {
    fpki_polygon *polygon = &set->polygon;
    fpki_polygon_set(polygon, primitive);
    if (plane_count > 0 && !fpki_polygon_clip(polygon, planes, plane_count, NULL)) {
        return false;
    }
    for (uint32_t i = 0; i < polygon->count; i++) {
        polygon->corners[i] = fpki_point_to_world(transform, polygon->corners[i]);
    }
    set->inner_point = polygon->corners[0];
    set->radius = 0;
    return true;
}

/* Returns the scale of a transform that keeps spheres round, or -1 for any other. */
static double uniform_scale(const fpki_affine_f64 *transform) {
    const vec3d x = transform->axes[0];
    const vec3d y = transform->axes[1];
    const vec3d z = transform->axes[2];
    const vec3d squares = {vec3d_dot(x, x), vec3d_dot(y, y), vec3d_dot(z, z)};
    const double mean = (squares.x + squares.y + squares.z) / 3;
    const double stretch = vec3d_max_norm(vec3d_sub(squares, (vec3d){mean, mean, mean}));
    const double shear = vec3d_max_norm((vec3d){vec3d_dot(x, y), vec3d_dot(y, z), vec3d_dot(z, x)});
    return fpki_max(stretch, shear) <= SIMILARITY_TOLERANCE * mean ? sqrt(mean) : -1;
}

/* GJK ends in a few steps on a segment with a radius, and only converges on a curved core. */
static bool set_round_segment(fpki_convex_set *set, const fpk_capsule *capsule,
                              const fpki_affine_f64 *transform) {
    const double scale = uniform_scale(transform);
    if (scale < 0) {
        return false;
    }
    vec3d *ends = set->polygon.corners;
    ends[0] = set->inner_point = fpki_point_to_world(transform, vec3d_from(capsule->a));
    ends[1] = fpki_point_to_world(transform, vec3d_from(capsule->b));
    set->polygon.count = vec3d_equal(ends[0], ends[1]) ? 1 : 2;
    set->radius = scale * capsule->radius;
    return true;
}

bool fpki_convex_set_of_solid(fpki_convex_set *set, const fpki_solid *solid,
                              const fpki_affine_f64 *transform) {
    if (!solid->is_box && solid->plane_count == 0 &&
        set_round_segment(set, &solid->capsule, transform)) {
        return true;
    }
    set->polygon.count = 0;
    set->radius = 0;
    set->solid = *solid;
    set->transform = *transform;
    vec3d ends[2];
    if (!fpki_solid_support(solid, (vec3d){1, 1, 1}, &ends[0]) ||
        !fpki_solid_support(solid, (vec3d){-1, -1, -1}, &ends[1])) {
        return false;
    }
    set->inner_point =
        fpki_point_to_world(transform, vec3d_scale(vec3d_add(ends[0], ends[1]), 0.5));
    return true;
}

fpki_interval fpki_convex_set_project(const fpki_convex_set *set, vec3d axis) {
    const double radius = set->radius > 0 ? set->radius * vec3d_length(axis) : 0;
    return (fpki_interval){vec3d_dot(fpki_core_support(set, vec3d_scale(axis, -1)), axis) - radius,
                           vec3d_dot(fpki_core_support(set, axis), axis) + radius};
}
