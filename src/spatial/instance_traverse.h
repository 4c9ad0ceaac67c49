/* The general traversal of one instance's primitives, in its local space: see bvh/traverse.h. */
#ifndef FPK_SPATIAL_INSTANCE_TRAVERSE_H
#define FPK_SPATIAL_INSTANCE_TRAVERSE_H

#include "mesh/traverse.h"
#include "spatial/clip_planes.h"

/* Visits the primitives of a mesh, or the six faces of a box, and returns the final limit. Spheres
 * and capsules have capsule_patches.h instead.
 *
 * `eye` is in world space, and culls back faces if the instance does; NULL culls none. The planes
 * are in local space, and let the traversal skip primitives that are wholly outside one. A box's
 * faces skip the planes, the node test and the order. */
FPKI_INLINE float fpki_instance_traverse_within(const fpki_instance *instance, const fpki_eye *eye,
                                                const fpki_cull_plane *planes, uint32_t plane_count,
                                                fpki_order order, float limit, fpki_node_test *test,
                                                fpki_primitive_visitor *visit, void *query) {
    FPKI_ASSERT(!fpki_object_is_round(instance->object));
    fpki_eye local_eye;
    fpki_primitive_filter filter = {NULL, planes, plane_count};
    if (eye != NULL && instance->culls_back_faces) {
        local_eye = fpki_instance_culling_eye(instance, *eye);
        filter.eye = &local_eye;
    }
    if (instance->object->mesh != NULL) {
        return fpki_mesh_traverse_primitives(instance->object->mesh, filter, order, limit, test,
                                             visit, query);
    }
    for (uint32_t face = 0; face < 6 && limit != FPKI_STOP; face++) {
        const fpki_primitive quad = fpki_box_face(&instance->details->box, face);
        if (!fpki_primitive_is_culled(&quad, filter.eye)) {
            limit = visit(query, &quad, limit);
        }
    }
    return limit;
}

/* The same within local clip planes, which may be NULL. */
FPKI_INLINE float fpki_instance_traverse(const fpki_instance *instance, const fpki_eye *eye,
                                         const fpki_clip_planes *clip, fpki_order order,
                                         float limit, fpki_node_test *test,
                                         fpki_primitive_visitor *visit, void *query) {
    return fpki_instance_traverse_within(instance, eye, clip != NULL ? clip->cull_planes : NULL,
                                         clip != NULL ? clip->count : 0, order, limit, test, visit,
                                         query);
}

#endif
