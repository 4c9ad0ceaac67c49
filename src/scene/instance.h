/* One object as a camera sees it. Planes are brought into the object's space, and its geometry
 * stays where it is: that holds under any transform, a flattening one too. */
#ifndef FPK_SCENE_INSTANCE_H
#define FPK_SCENE_INSTANCE_H

#include "geometry/polygon.h"
#include "scene/scene.h"

#include <fastpick/camera.h>

/* What every screen-space query starts from. */
typedef struct fpki_stage {
    const fpk_scene *scene;
    const fpk_query *query;
    fpki_lens lens;
    fpk_rect viewport;
} fpki_stage;

typedef struct fpki_body {
    const fpki_object *object;
    const fpki_detail *detail;
    const fpki_lens *lens;
    uint32_t slot;
    uint32_t corners; /* 1 for points, 2 for lines, 3 for any surface */
    bool culled;      /* its back faces do not count */
    vec3d axes[3], translation;
    fpki_extent extent;
} fpki_body;

/* Makes the checks that open every screen-space query. `query` may be NULL. */
fpk_status fpki_stage_make(const fpk_scene *scene, const fpk_camera *camera, const fpk_query *query,
                           fpki_stage *stage);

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
bool fpki_body_make(const fpki_stage *stage, uint32_t slot, fpki_body *body);

FPKI_INLINE plane3d fpki_body_plane(const fpki_body *body, plane3d world) {
    return plane3d_pull_back(world, body->axes, body->translation);
}

FPKI_INLINE vec3d fpki_body_to_world(const fpki_body *body, vec3d point) {
    const vec3d x = vec3d_along(body->translation, body->axes[0], point.x);
    return vec3d_along(vec3d_along(x, body->axes[1], point.y), body->axes[2], point.z);
}

/* Of a ball around the extent's centre, with the rounding of both allowed for. */
FPKI_INLINE double fpki_body_radius(const fpki_body *body) {
    return body->extent.radius + 0x1p-20 * ((double)body->extent.radius + body->extent.reach);
}

/* The heights that the shape reaches: exact, but only bounds for a mesh. */
fpki_span fpki_body_heights(const fpki_body *body, plane3d plane);

/* A sphere is a capsule whose ends are one. */
fpk_capsule fpki_body_capsule(const fpki_body *body);

/* The size of the terms in its world coordinates, which their rounding is a share of. */
FPKI_INLINE double fpki_body_reach(const fpki_body *body) {
    const vec3d swing = vec3d_add(vec3d_add(vec3d_abs(body->axes[0]), vec3d_abs(body->axes[1])),
                                  vec3d_abs(body->axes[2]));
    return vec3d_max_norm(vec3d_along(vec3d_abs(body->translation), swing, body->extent.reach));
}

/* The eye in a surface's space, as a homogeneous point: an orthographic one has no weight. */
typedef struct fpki_eye {
    vec3d position;
    double weight;
} fpki_eye;

fpki_eye fpki_body_eye(const fpki_body *body);

FPKI_INLINE vec3d fpki_eye_seen_from(const fpki_eye *eye, vec3d point) {
    return vec3d_along(eye->position, point, -eye->weight);
}

#endif
