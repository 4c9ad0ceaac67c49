/* One object as a camera sees it. Planes are brought into the object's space, and its geometry
 * stays where it is: that holds under any transform, a flattening one too. */
#ifndef FPK_SCENE_INSTANCE_H
#define FPK_SCENE_INSTANCE_H

#include "geometry/polygon.h"
#include "scene/scene.h"

#include <fastpick/camera.h>

/* What every screen-space query starts from. */
typedef struct fpki_select_context {
    const fpk_scene *scene;
    const fpk_query *query;
    fpki_camera_frame frame;
    fpk_rect viewport;
} fpki_select_context;

typedef struct fpki_instance {
    const fpki_object *object;
    const fpki_object_details *detail;
    const fpki_camera_frame *frame;
    uint32_t slot;
    uint32_t corners; /* 1 for points, 2 for lines, 3 for any surface */
    bool culled;      /* its back faces do not count */
    vec3d axes[3], translation;
    fpki_box_sphere local_bounds;
} fpki_instance;

/* Makes the checks that open every screen-space query. `query` may be NULL. */
fpk_status fpki_select_context_make(const fpk_scene *scene, const fpk_camera *camera,
                                    const fpk_query *query, fpki_select_context *view);

FPKI_INLINE uint32_t fpki_object_corners(const fpki_object *object) {
    return object->mesh != NULL ? object->mesh->corners : 3;
}

FPKI_INLINE bool fpki_object_is_round(const fpki_object *object) {
    return object->shape == FPK_SHAPE_SPHERE || object->shape == FPK_SHAPE_CAPSULE;
}

/* A surface that its transform leaves no area. Lines and points have none to lose. */
FPKI_INLINE bool fpki_object_is_collapsed(const fpki_object *object) {
    fpki_inverse inverse;
    return !fpki_affine_invert(&object->transform, &inverse) && fpki_object_corners(object) == 3;
}

/* False if the object is collapsed, or round with no radius. */
bool fpki_instance_make(const fpki_select_context *view, uint32_t slot, fpki_instance *instance);

FPKI_INLINE plane3d fpki_plane_to_local(const fpki_instance *instance, plane3d world) {
    return plane3d_to_local(world, instance->axes, instance->translation);
}

FPKI_INLINE vec3d fpki_point_to_world(const fpki_instance *instance, vec3d point) {
    const vec3d x = vec3d_add_scaled(instance->translation, instance->axes[0], point.x);
    return vec3d_add_scaled(vec3d_add_scaled(x, instance->axes[1], point.y), instance->axes[2],
                            point.z);
}

/* Of a ball around the extent's centre, with the rounding of both allowed for. */
FPKI_INLINE double fpki_instance_radius(const fpki_instance *instance) {
    return instance->local_bounds.radius +
           0x1p-20 * ((double)instance->local_bounds.radius + instance->local_bounds.max_abs_coord);
}

/* The heights that the shape reaches: exact, but only bounds for a mesh. */
fpki_interval fpki_instance_plane_range(const fpki_instance *instance, plane3d plane);

/* A sphere is a capsule whose ends are one. */
fpk_capsule fpki_instance_capsule(const fpki_instance *instance);

/* The size of the terms in its world coordinates, which their rounding is a share of. */
FPKI_INLINE double fpki_instance_max_abs_coord(const fpki_instance *instance) {
    const vec3d swing =
        vec3d_add(vec3d_add(vec3d_abs(instance->axes[0]), vec3d_abs(instance->axes[1])),
                  vec3d_abs(instance->axes[2]));
    return vec3d_max_norm(vec3d_add_scaled(vec3d_abs(instance->translation), swing,
                                           instance->local_bounds.max_abs_coord));
}

/* The eye in a surface's space, as a homogeneous point: an orthographic one has no weight. */
typedef struct fpki_eye {
    vec3d position;
    double weight;
} fpki_eye;

fpki_eye fpki_instance_eye(const fpki_instance *instance);

FPKI_INLINE vec3d fpki_direction_to_eye(const fpki_eye *eye, vec3d point) {
    return vec3d_add_scaled(eye->position, point, -eye->weight);
}

#endif
