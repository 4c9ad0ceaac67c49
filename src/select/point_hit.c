#include "select/point_hit.h"

/* The outline of a round shape is found to within this angle, and all of it counts as the front. */
#define OUTLINE_ANGLE 0x1p-5

static float unit_share(double part, double whole) {
    return whole > 0 ? (float)fpki_max(fpki_min(part / whole, 1), 0) + 0.0F : 0;
}

static float share_along(vec3d a, vec3d b, vec3d point) {
    const vec3d side = vec3d_sub(b, a);
    return unit_share(vec3d_dot(vec3d_sub(point, a), side), vec3d_dot(side, side));
}

/* At a corner these are exactly 0 or 1, since a part is then the same product as the whole. */
static void set_barycentrics(const fpki_primitive *triangle, vec3d point, fpk_hit *hit) {
    const vec3d *corners = triangle->corners;
    const vec3d offset = vec3d_sub(point, corners[0]);
    const vec3d normal = fpki_primitive_normal(triangle);
    const double whole = vec3d_dot(normal, normal);
    hit->u = unit_share(vec3d_dot(vec3d_cross(offset, vec3d_sub(corners[2], corners[0])), normal),
                        whole);
    hit->v = unit_share(vec3d_dot(vec3d_cross(vec3d_sub(corners[1], corners[0]), offset), normal),
                        whole);
}

/* It moves the point from its flat patch out to the surface. */
static vec3d round_normal(const fpki_instance *instance, vec3d *point) {
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    const vec3d a = vec3d_from(capsule.a);
    const vec3d b = vec3d_from(capsule.b);
    const vec3d axis = vec3d_sub(b, a);
    const double share = vec3d_dot(vec3d_sub(*point, a), axis) / vec3d_dot(axis, axis);
    const vec3d center = vec3d_add_scaled(a, axis, fpki_min(fpki_max(share, 0), 1));
    const vec3d outwards = vec3d_sub(*point, center);
    const vec3d normal =
        vec3d_sum_norm(outwards) > 0 ? vec3d_normalize(outwards) : (vec3d){0, 0, 1};
    *point = vec3d_add_scaled(center, normal, capsule.radius);
    return normal;
}

static void describe_surface(const fpki_instance *instance, const fpki_primitive *primitive,
                             vec3d *point, fpk_hit *hit) {
    const bool round = fpki_object_is_round(instance->object);
    const vec3d normal = round ? round_normal(instance, point) : fpki_primitive_normal(primitive);
    const fpki_eye eye = fpki_instance_eye(instance);
    const vec3d to_eye = fpki_direction_to_eye(&eye, round ? *point : primitive->corners[0]);
    hit->front_face =
        vec3d_dot(normal, to_eye) > (round ? -OUTLINE_ANGLE * vec3d_length(to_eye) : 0);
    fpki_inverse inverse;
    (void)fpki_affine_invert(&instance->object->transform, &inverse);
    hit->normal = vec3d_round(vec3d_normalize(fpki_inverse_normal(&inverse, normal)));
    if (instance->object->mesh != NULL) {
        set_barycentrics(primitive, *point, hit);
    }
}

void fpki_hit_from_point(const fpki_select_context *view, const fpki_instance *instance,
                         const fpki_primitive *primitive, vec3d point, fpk_hit *hit) {
    memset(hit, 0, sizeof *hit);
    if (instance->corners == 3) {
        describe_surface(instance, primitive, &point, hit);
    } else if (instance->corners == 2) {
        hit->u = share_along(primitive->corners[0], primitive->corners[1], point);
    }
    const vec3d position = fpki_point_to_world(instance, point);
    const double t = fpki_camera_frame_distance(&view->frame, position);
    if (instance->corners < 3) {
        const vec3d to_eye = view->frame.perspective
                                 ? vec3d_normalize(vec3d_sub(view->frame.origin, position))
                                 : vec3d_scale(view->frame.direction, -1);
        hit->normal = vec3d_round(to_eye);
        hit->front_face = true;
    }
    hit->object = fpki_handle_of(view->scene, instance->slot);
    hit->user_data = instance->detail->user_data;
    hit->position = vec3d_round(position);
    hit->t = (float)t;
    hit->primitive = primitive->primitive;
    hit->found = true;
}
