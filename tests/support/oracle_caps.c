/* Finds where a ray meets a section plane inside a solid. The library counts crossings along the
 * ray; to be independent of it, this sums the solid angles of a mesh's triangles. */
#include "oracle_intersect.h"

#define FULL_SPHERE (4 * 3.14159265358979323846L)

/* Van Oosterom and Strackee (1983). It is positive for a triangle that is seen from behind. */
static real solid_angle(vec3l a, vec3l b, vec3l c) {
    const real lengths[3] = {vec3l_length(a), vec3l_length(b), vec3l_length(c)};
    return 2 * atan2l(vec3l_dot(a, vec3l_cross(b, c)),
                      lengths[0] * lengths[1] * lengths[2] + vec3l_dot(a, b) * lengths[2] +
                          vec3l_dot(b, c) * lengths[0] + vec3l_dot(c, a) * lengths[1]);
}

static real mesh_winding_number(const geometry *shape, vec3l point) {
    real sum = 0;
    for (size_t i = 0; shape->topology == FPK_TRIANGLES && i < geometry_primitive_count(shape);
         i++) {
        sum += solid_angle(vec3l_sub(to_vec3l(geometry_corner(shape, i, 0)), point),
                           vec3l_sub(to_vec3l(geometry_corner(shape, i, 1)), point),
                           vec3l_sub(to_vec3l(geometry_corner(shape, i, 2)), point));
    }
    return (shape->clockwise ? -sum : sum) / FULL_SPHERE;
}

static bool is_in_capsule(vec3l a, vec3l b, real radius, vec3l point) {
    const vec3l axis = vec3l_sub(b, a);
    const real square = vec3l_dot(axis, axis);
    const real along = square > 0 ? vec3l_dot(vec3l_sub(point, a), axis) / square : 0;
    return vec3l_distance(point, vec3l_along(a, axis, fminl(fmaxl(along, 0), 1))) < radius;
}

/* It is a whole number for a closed surface. `point` is in object space. */
static real winding_number(const tracked_object *object, vec3l point) {
    const fpk_object_desc *desc = &object->desc;
    switch (desc->shape) {
    case FPK_SHAPE_BOX:
        return point.x > desc->box.min.x && point.y > desc->box.min.y &&
               point.z > desc->box.min.z && point.x < desc->box.max.x &&
               point.y < desc->box.max.y && point.z < desc->box.max.z;
    case FPK_SHAPE_SPHERE:
        return is_in_capsule(to_vec3l(desc->sphere.center), to_vec3l(desc->sphere.center),
                             desc->sphere.radius, point);
    case FPK_SHAPE_CAPSULE:
        return is_in_capsule(to_vec3l(desc->capsule.a), to_vec3l(desc->capsule.b),
                             desc->capsule.radius, point);
    default:
        return mesh_winding_number(object->geometry, point);
    }
}

/* Records whether the object's surface comes within a range of t. */
typedef struct nearby_surface {
    real t_low, t_high;
    bool found;
} nearby_surface;

static void note_if_nearby(void *context, const intersection *found) {
    nearby_surface *nearby = context;
    nearby->found |= found->t_high >= nearby->t_low && found->t_low <= nearby->t_high;
}

void find_cap(const tracked_object *object, const fpk_ray *ray, const fpk_plane *planes,
              uint32_t index, void (*report)(void *context, const intersection *found),
              void *context) {
    const vec3l normal = to_vec3l(planes[index].normal);
    const real rate = vec3l_dot(normal, to_vec3l(ray->direction));
    const real t = -(vec3l_dot(normal, to_vec3l(ray->origin)) + planes[index].offset) / rate;
    const vec3l offset = vec3l_sub(vec3l_along(to_vec3l(ray->origin), to_vec3l(ray->direction), t),
                                   to_vec3l(matrix_position(&object->transform)));
    const real slack = section_slack(object, planes[index]) / fabsl(rate) + 0x1p-22L * fabsl(t);
    if (!(vec3l_length(offset) <=
          object_radius(object) + slack * vec3l_length(to_vec3l(ray->direction)))) {
        return;
    }
    nearby_surface nearby = {t - slack, t + slack, false};
    find_intersections(object, ray, note_if_nearby, &nearby);
    const float *m = object->transform.m;
    const inverse_matrix inverse =
        invert((vec3l[]){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}});
    const real winding =
        inverse.determinant != 0 ? winding_number(object, inverse_apply(&inverse, offset)) : 0;
    /* Near the surface, or in a mesh that is open, either answer passes. */
    const bool certain = !nearby.found && fabsl(winding - roundl(winding)) < 1e-9L;
    if (winding > 0.5L || !certain) {
        const real t_error = nearby.found ? slack : 0x1p-40L * fabsl(t);
        report(context, &(intersection){.primitive = index,
                                        .on_cap = true,
                                        .certain = certain,
                                        .side = rate > 0 ? SIDE_FRONT : SIDE_BACK,
                                        .t_low = t - t_error,
                                        .t_high = t + t_error,
                                        .normal = vec3l_unit(vec3l_scale(normal, -1))});
    }
}
