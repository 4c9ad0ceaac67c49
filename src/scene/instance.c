#include "scene/instance.h"

#include "scene/object_bounds.h"

fpk_status fpki_stage_make(const fpk_scene *scene, const fpk_camera *camera, const fpk_query *query,
                           fpki_stage *stage) {
    fpk_status status = fpki_scene_check(scene, &query);
    if (status == FPK_OK) {
        status = fpki_lens_make(camera, &stage->lens);
    }
    if (status != FPK_OK) {
        return status;
    }
    stage->scene = scene;
    stage->query = query;
    stage->viewport = camera->viewport;
    const double side = fpki_max(camera->viewport.width, camera->viewport.height);
    return side <= FPK_MAX_VIEWPORT ? FPK_OK : FPK_ERROR_TOO_LARGE;
}

bool fpki_body_make(const fpki_stage *stage, uint32_t slot, fpki_body *body) {
    const fpki_object *object = &stage->scene->objects[slot];
    body->object = object;
    body->detail = &stage->scene->details[slot];
    body->extent = fpki_extent_of(object, body->detail);
    body->lens = &stage->lens;
    body->slot = slot;
    body->corners = fpki_object_corners(object);
    body->culled = stage->query->cull_back_faces && !object->two_sided && body->corners == 3;
    for (size_t i = 0; i < 3; i++) {
        body->axes[i] = vec3d_from(object->transform.axes[i]);
    }
    body->translation = vec3d_from(object->transform.translation);
    return !fpki_object_is_collapsed(object) &&
           (!fpki_object_is_round(object) || fpki_body_capsule(body).radius > 0);
}

fpk_capsule fpki_body_capsule(const fpki_body *body) {
    if (body->object->shape == FPK_SHAPE_CAPSULE) {
        return body->detail->capsule;
    }
    const fpk_sphere sphere = body->detail->sphere;
    return (fpk_capsule){sphere.center, sphere.center, sphere.radius};
}

static fpki_span box_heights(const fpk_box *box, plane3d plane) {
    const vec3d n = plane.normal;
    const vec3d a = {n.x * box->min.x, n.y * box->min.y, n.z * box->min.z};
    const vec3d b = {n.x * box->max.x, n.y * box->max.y, n.z * box->max.z};
    return (fpki_span){fpki_min(a.x, b.x) + fpki_min(a.y, b.y) + fpki_min(a.z, b.z) + plane.offset,
                       fpki_max(a.x, b.x) + fpki_max(a.y, b.y) + fpki_max(a.z, b.z) + plane.offset};
}

fpki_span fpki_body_heights(const fpki_body *body, plane3d plane) {
    const fpk_mesh *mesh = body->object->mesh;
    if (mesh != NULL) {
        const fpki_span box = box_heights(&mesh->bounds, plane);
        const double middle = plane3d_height(plane, vec3d_from(mesh->extent.center));
        const double swing = fpki_body_radius(body) * vec3d_length(plane.normal);
        return (fpki_span){fpki_max(box.low, middle - swing), fpki_min(box.high, middle + swing)};
    }
    if (!fpki_object_is_round(body->object)) {
        return box_heights(&body->detail->box, plane);
    }
    const fpk_capsule capsule = fpki_body_capsule(body);
    const double a = plane3d_height(plane, vec3d_from(capsule.a));
    const double b = plane3d_height(plane, vec3d_from(capsule.b));
    const double lift = capsule.radius * vec3d_length(plane.normal);
    return (fpki_span){fpki_min(a, b) - lift, fpki_max(a, b) + lift};
}

fpki_eye fpki_body_eye(const fpki_body *body) {
    const fpki_lens *lens = body->lens;
    const vec3d eye = lens->perspective ? vec3d_sub(lens->origin, body->translation)
                                        : vec3d_scale(lens->direction, -1);
    fpki_inverse inverse;
    (void)fpki_affine_invert(&body->object->transform, &inverse);
    return (fpki_eye){fpki_inverse_direction(&inverse, eye), lens->perspective ? 1 : 0};
}
