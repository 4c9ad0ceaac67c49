/* Asks the ray queries where an instance has a cap, so that snaps agree with picks on what is
 * solid. */
#ifndef FPK_SELECT_CAP_PROBE_H
#define FPK_SELECT_CAP_PROBE_H

#include "geometry/section.h"
#include "select/context.h"

/* Returns whether the instance has a cap wherever a plane cuts its inside. */
FPKI_INLINE bool fpki_instance_has_caps(const fpki_instance *instance, const fpk_query *query) {
    return fpki_query_has_caps(query) && instance->corner_count == 3 &&
           instance->object->priority == 0;
}

/* Takes a section plane to an object's space. It stays exact, and its tolerance is how far it gives
 * way for that object's slack. */
FPKI_INLINE fpki_section fpki_section_to_local(fpk_plane plane, vec3d slack,
                                               const fpki_affine_f64 *transform) {
    const plane3d world = plane3d_from(plane);
    return (fpki_section){fpki_plane_to_local(transform, world),
                          vec3d_dot(vec3d_abs(world.normal), slack)};
}

/* The same for one of the query's planes, and an instance. */
fpki_section fpki_instance_section(const fpki_instance *instance, const fpk_query *query,
                                   uint32_t plane);

/* Returns whether that plane's cap has a world-space point of the plane, and the query's callback
 * and culling let it count. */
bool fpki_cap_is_hit_at(const fpki_select_context *context, const fpki_instance *instance,
                        uint32_t plane, vec3d point);

/* Where a plane cuts a face, in the instance's space. */
typedef struct fpki_face_cut {
    const fpki_primitive *face;
    fpki_segment side;
} fpki_face_cut;

/* Returns whether that plane's cap lies behind a face's cut, as it does not for a lone sheet. */
bool fpki_cut_borders_cap(const fpki_select_context *context, const fpki_instance *instance,
                          uint32_t plane, fpki_face_cut cut);

#endif
