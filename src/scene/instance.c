#include "scene/instance.h"

#include "scene/object_bounds.h"

fpk_status fpki_select_context_make(const fpk_scene *scene, const fpk_camera *camera,
                                    const fpk_query *query, fpki_select_context *view) {
    fpk_status status = fpki_scene_check(scene, &query);
    if (status == FPK_OK) {
        status = fpki_camera_frame_make(camera, &view->frame);
    }
    if (status != FPK_OK) {
        return status;
    }
    view->scene = scene;
    view->query = query;
    view->viewport = camera->viewport;
    const double side = fpki_max(camera->viewport.width, camera->viewport.height);
    return side <= FPK_MAX_VIEWPORT ? FPK_OK : FPK_ERROR_TOO_LARGE;
}

bool fpki_instance_make(const fpki_select_context *view, uint32_t slot, fpki_instance *instance) {
    const fpki_object *object = &view->scene->objects[slot];
    instance->object = object;
    instance->detail = &view->scene->details[slot];
    instance->local_bounds = fpki_object_local_bounds(object, instance->detail);
    instance->frame = &view->frame;
    instance->slot = slot;
    instance->corners = fpki_object_corners(object);
    instance->culled = view->query->cull_back_faces && !object->two_sided && instance->corners == 3;
    for (size_t i = 0; i < 3; i++) {
        instance->axes[i] = vec3d_from(object->transform.axes[i]);
    }
    instance->translation = vec3d_from(object->transform.translation);
    return !fpki_object_is_collapsed(object) &&
           (!fpki_object_is_round(object) || fpki_instance_capsule(instance).radius > 0);
}

fpk_capsule fpki_instance_capsule(const fpki_instance *instance) {
    if (instance->object->shape == FPK_SHAPE_CAPSULE) {
        return instance->detail->capsule;
    }
    const fpk_sphere sphere = instance->detail->sphere;
    return (fpk_capsule){sphere.center, sphere.center, sphere.radius};
}

static fpki_interval box_heights(const fpk_box *box, plane3d plane) {
    const vec3d n = plane.normal;
    const vec3d a = {n.x * box->min.x, n.y * box->min.y, n.z * box->min.z};
    const vec3d b = {n.x * box->max.x, n.y * box->max.y, n.z * box->max.z};
    return (fpki_interval){
        fpki_min(a.x, b.x) + fpki_min(a.y, b.y) + fpki_min(a.z, b.z) + plane.offset,
        fpki_max(a.x, b.x) + fpki_max(a.y, b.y) + fpki_max(a.z, b.z) + plane.offset};
}

fpki_interval fpki_instance_plane_range(const fpki_instance *instance, plane3d plane) {
    const fpk_mesh *mesh = instance->object->mesh;
    if (mesh != NULL) {
        const fpki_interval box = box_heights(&mesh->bounds, plane);
        const double middle = plane3d_eval(plane, vec3d_from(mesh->local_bounds.center));
        const double swing = fpki_instance_radius(instance) * vec3d_length(plane.normal);
        return (fpki_interval){fpki_max(box.low, middle - swing),
                               fpki_min(box.high, middle + swing)};
    }
    if (!fpki_object_is_round(instance->object)) {
        return box_heights(&instance->detail->box, plane);
    }
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    const double a = plane3d_eval(plane, vec3d_from(capsule.a));
    const double b = plane3d_eval(plane, vec3d_from(capsule.b));
    const double lift = capsule.radius * vec3d_length(plane.normal);
    return (fpki_interval){fpki_min(a, b) - lift, fpki_max(a, b) + lift};
}

fpki_eye fpki_instance_eye(const fpki_instance *instance) {
    const fpki_camera_frame *frame = instance->frame;
    const vec3d eye = frame->perspective ? vec3d_sub(frame->origin, instance->translation)
                                         : vec3d_scale(frame->direction, -1);
    fpki_inverse inverse;
    (void)fpki_affine_invert(&instance->object->transform, &inverse);
    return (fpki_eye){fpki_inverse_direction(&inverse, eye), frame->perspective ? 1 : 0};
}
