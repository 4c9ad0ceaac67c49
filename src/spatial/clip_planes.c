#include "spatial/clip_planes.h"

#include "core/assert.h"

void fpki_clip_planes_add(fpki_clip_planes *clip, plane3d plane) {
    FPKI_ASSERT(clip->count < FPKI_MAX_QUERY_PLANES);
    clip->planes[clip->count] = plane;
    clip->cull_planes[clip->count++] = fpki_cull_plane_make(plane);
}

void fpki_clip_planes_init(fpki_clip_planes *clip, const fpk_query *query, fpki_bvh_kind kind) {
    clip->count = 0;
    clip->section_count = kind == FPKI_MAIN_BVH ? (uint32_t)query->clip_plane_count : 0;
    for (uint32_t i = 0; i < clip->section_count; i++) {
        fpki_clip_planes_add(clip, plane3d_from(query->clip_planes[i]));
    }
}

/* Lists the planes that do not have the instance's bounding sphere wholly inside, and returns their
 * number. Which planes those are is unpredictable, so the loop has no branch. */
FPKI_INLINE uint32_t list_near_planes(const fpki_clip_planes *world, const fpki_instance *instance,
                                      uint8_t indices[FPKI_MAX_QUERY_PLANES]) {
    const vec3d center =
        fpki_point_to_world(&instance->transform, vec3d_from(instance->local_bounds.center));
    const vec3d *axes = instance->transform.axes;
    const double radius = fpki_box_sphere_padded_radius(&instance->local_bounds);
    /* The Frobenius norm bounds the transform's scale. Comparing signed squares saves the roots. */
    const double radius_squared =
        radius * radius *
        (vec3d_dot(axes[0], axes[0]) + vec3d_dot(axes[1], axes[1]) + vec3d_dot(axes[2], axes[2]));
    uint32_t count = 0;
    for (uint8_t i = 0; i < world->count; i++) {
        const plane3d plane = world->planes[i];
        const double value = plane3d_eval(plane, center);
        indices[count] = i;
        count += !(value * fabs(value) > radius_squared * vec3d_dot(plane.normal, plane.normal));
    }
    return count;
}

bool fpki_clip_planes_to_local(const fpki_clip_planes *world, const fpki_instance *instance,
                               fpki_clip_planes *local) {
    local->count = 0;
    local->section_count = 0;
    uint8_t indices[FPKI_MAX_QUERY_PLANES] = {0};
    const uint32_t count = list_near_planes(world, instance, indices);
    for (uint32_t i = 0; i < count; i++) {
        const plane3d plane = fpki_plane_to_local(&instance->transform, world->planes[indices[i]]);
        const fpki_interval range = fpki_instance_plane_range(instance, plane);
        if (range.high < 0) {
            return false;
        }
        if (range.low < 0) {
            fpki_clip_planes_add(local, plane);
            local->section_count += indices[i] < world->section_count;
        }
    }
    return true;
}
