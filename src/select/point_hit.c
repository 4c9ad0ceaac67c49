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
static void set_barycentrics(const fpki_piece *triangle, vec3d point, fpk_hit *hit) {
    const vec3d *corners = triangle->corners;
    const vec3d offset = vec3d_sub(point, corners[0]);
    const vec3d normal = fpki_piece_normal(triangle);
    const double whole = vec3d_dot(normal, normal);
    hit->u = unit_share(vec3d_dot(vec3d_cross(offset, vec3d_sub(corners[2], corners[0])), normal),
                        whole);
    hit->v = unit_share(vec3d_dot(vec3d_cross(vec3d_sub(corners[1], corners[0]), offset), normal),
                        whole);
}

/* It moves the point from its flat patch out to the surface. */
static vec3d round_normal(const fpki_body *body, vec3d *point) {
    const fpk_capsule capsule = fpki_body_capsule(body);
    const vec3d a = vec3d_from(capsule.a);
    const vec3d b = vec3d_from(capsule.b);
    const vec3d axis = vec3d_sub(b, a);
    const double share = vec3d_dot(vec3d_sub(*point, a), axis) / vec3d_dot(axis, axis);
    const vec3d center = vec3d_along(a, axis, fpki_min(fpki_max(share, 0), 1));
    const vec3d outwards = vec3d_sub(*point, center);
    const vec3d normal = vec3d_sum_norm(outwards) > 0 ? vec3d_unit(outwards) : (vec3d){0, 0, 1};
    *point = vec3d_along(center, normal, capsule.radius);
    return normal;
}

static void describe_surface(const fpki_body *body, const fpki_piece *piece, vec3d *point,
                             fpk_hit *hit) {
    const bool round = fpki_object_is_round(body->object);
    const vec3d normal = round ? round_normal(body, point) : fpki_piece_normal(piece);
    const fpki_eye eye = fpki_body_eye(body);
    const vec3d to_eye = fpki_eye_seen_from(&eye, round ? *point : piece->corners[0]);
    hit->front_face =
        vec3d_dot(normal, to_eye) > (round ? -OUTLINE_ANGLE * vec3d_length(to_eye) : 0);
    fpki_inverse inverse;
    (void)fpki_affine_invert(&body->object->transform, &inverse);
    hit->normal = vec3d_round(vec3d_unit(fpki_inverse_normal(&inverse, normal)));
    if (body->object->mesh != NULL) {
        set_barycentrics(piece, *point, hit);
    }
}

void fpki_describe_point(const fpki_stage *stage, const fpki_body *body, const fpki_piece *piece,
                         vec3d point, fpk_hit *hit) {
    memset(hit, 0, sizeof *hit);
    if (body->corners == 3) {
        describe_surface(body, piece, &point, hit);
    } else if (body->corners == 2) {
        hit->u = share_along(piece->corners[0], piece->corners[1], point);
    }
    const vec3d position = fpki_body_to_world(body, point);
    const double t = fpki_lens_distance(&stage->lens, position);
    if (body->corners < 3) {
        const vec3d to_eye = stage->lens.perspective
                                 ? vec3d_unit(vec3d_sub(stage->lens.origin, position))
                                 : vec3d_scale(stage->lens.direction, -1);
        hit->normal = vec3d_round(to_eye);
        hit->front_face = true;
    }
    hit->object = fpki_handle_of(stage->scene, body->slot);
    hit->user_data = body->detail->user_data;
    hit->position = vec3d_round(position);
    hit->t = (float)t;
    hit->primitive = piece->primitive;
    hit->found = true;
}
