#include "select/point_hit.h"

/* A round shape's silhouette is found to within this angle, in radians, and all of it counts as
 * front-facing. */
#define SILHOUETTE_ANGLE 0x1p-5

static float clamped_ratio(double numerator, double denominator) {
    return denominator > 0 ? (float)fpki_max(fpki_min(numerator / denominator, 1), 0) + 0.0F : 0;
}

static float fraction_along(vec3d a, vec3d b, vec3d point) {
    const vec3d side = vec3d_sub(b, a);
    return clamped_ratio(vec3d_dot(vec3d_sub(point, a), side), vec3d_dot(side, side));
}

/* At a corner u and v are exactly 0 or 1, since the numerator is then 0 or the same product as the
 * denominator. */
static void set_barycentrics(const fpki_primitive *triangle, vec3d point, fpk_hit *hit) {
    const vec3d *corners = triangle->corners;
    const vec3d offset = vec3d_sub(point, corners[0]);
    const vec3d normal = fpki_primitive_normal(triangle);
    const double denominator = vec3d_dot(normal, normal);
    hit->u = clamped_ratio(
        vec3d_dot(vec3d_cross(offset, vec3d_sub(corners[2], corners[0])), normal), denominator);
    hit->v = clamped_ratio(
        vec3d_dot(vec3d_cross(vec3d_sub(corners[1], corners[0]), offset), normal), denominator);
}

/* Returns the normal of a sphere or capsule, and moves the point from its flat patch out to the
 * surface. */
static vec3d round_normal(const fpki_instance *instance, vec3d *point) {
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    const vec3d center = fpki_nearest_on_capsule_axis(&capsule, *point);
    const vec3d outwards = vec3d_sub(*point, center);
    const vec3d normal =
        vec3d_sum_norm(outwards) > 0 ? vec3d_normalize(outwards) : (vec3d){0, 0, 1};
    *point = vec3d_add_scaled(center, normal, capsule.radius);
    return normal;
}

static void set_surface_fields(const fpki_select_context *context, const fpki_instance *instance,
                               const fpki_primitive *primitive, vec3d *point, fpk_hit *hit) {
    const bool round = fpki_object_is_round(instance->object);
    const vec3d normal =
        round ? round_normal(instance, point)
              : vec3d_scale(fpki_primitive_normal(primitive), fpki_instance_front_sign(instance));
    const fpki_eye eye = fpki_instance_local_eye(instance, context->eye);
    const vec3d to_eye = fpki_direction_to_eye(&eye, round ? *point : primitive->corners[0]);
    hit->front_face =
        vec3d_dot(normal, to_eye) > (round ? -SILHOUETTE_ANGLE * vec3d_length(to_eye) : 0);
    fpki_inverse inverse;
    (void)fpki_object_inverse(context->scene, instance->slot, &inverse);
    hit->normal = vec3d_round(vec3d_normalize(fpki_normal_to_world(&inverse, normal)));
    if (instance->object->mesh != NULL) {
        set_barycentrics(primitive, *point, hit);
    }
}

void fpki_hit_from_point(const fpki_select_context *context, const fpki_instance *instance,
                         const fpki_primitive *primitive, vec3d point, fpk_hit *hit) {
    memset(hit, 0, sizeof *hit);
    if (instance->corner_count == 3) {
        set_surface_fields(context, instance, primitive, &point, hit);
    } else if (instance->corner_count == 2) {
        hit->u = fraction_along(primitive->corners[0], primitive->corners[1], point);
    }
    const vec3d position = fpki_point_to_world(&instance->transform, point);
    const double t = fpki_camera_frame_distance(&context->frame, position);
    if (instance->corner_count < 3) {
        const vec3d to_eye = context->frame.perspective
                                 ? vec3d_normalize(vec3d_sub(context->frame.origin, position))
                                 : vec3d_scale(context->frame.direction, -1);
        hit->normal = vec3d_round(to_eye);
        hit->front_face = true;
    }
    hit->object = fpki_handle_of(context->scene, instance->slot);
    hit->user_data = instance->details->user_data;
    hit->position = vec3d_round(position);
    hit->t = (float)t;
    hit->primitive = primitive->id;
    hit->found = true;
}
