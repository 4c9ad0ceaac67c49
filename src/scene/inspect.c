/* A scene's statistics, bounds and BVH levels, for profilers and debug views. */
#include "bvh/dynamic_memory.h"
#include "bvh/level.h"
#include "scene/object_bounds.h"
#include "scene/slots.h"

#include <fastpick/inspect.h>

static fpk_box committed_bounds(const fpk_scene *scene) {
    fpki_aabb all = fpki_aabb_empty();
    fpk_box box = {{0, 0, 0}, {0, 0, 0}};
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        const fpki_bvh *bvh = &scene->bvhs[kind].committed;
        if (bvh->root != FPKI_EMPTY_REF) {
            all = f32x8_max(all, fpki_aabb_from_box(&bvh->bounds));
            box = fpki_aabb_to_box(all);
        }
    }
    return box;
}

fpk_status fpk_scene_get_stats(const fpk_scene *scene, fpk_stats *stats) {
    if (stats != NULL) {
        memset(stats, 0, sizeof *stats);
    }
    if (scene == NULL || stats == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    stats->count = scene->object_count;
    stats->bytes = sizeof *scene + fpki_slots_bytes(scene) +
                   (uint64_t)scene->subscription_count * sizeof(fpki_subscription);
    for (size_t kind = 0; kind < FPKI_BVH_KINDS; kind++) {
        stats->node_count += scene->bvhs[kind].node_count;
        stats->bytes += fpki_dynamic_bvh_bytes(&scene->bvhs[kind]);
    }
    stats->bounds = committed_bounds(scene);
    return FPK_OK;
}

/* Returns the smallest float that is not below the value. */
static float round_up(double value) {
    const float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

/* The BVH's AABBs are padded for the slab test, which would show far from the origin, so these
 * bounds are computed afresh in double. */
static fpk_box tight_bounds(const fpki_affine_f64 *transform, fpki_box_sphere local_bounds) {
    const vec3d center = fpki_point_to_world(transform, vec3d_from(local_bounds.center));
    const vec3d *axes = transform->axes;
    const vec3d rows[3] = {{axes[0].x, axes[1].x, axes[2].x},
                           {axes[0].y, axes[1].y, axes[2].y},
                           {axes[0].z, axes[1].z, axes[2].z}};
    double half[3];
    for (size_t axis = 0; axis < 3; axis++) {
        half[axis] =
            fpki_min(vec3d_dot(vec3d_abs(rows[axis]), vec3d_from(local_bounds.half_extents)),
                     vec3d_length(rows[axis]) * local_bounds.radius) +
            vec3d_sum_norm(rows[axis]) * local_bounds.max_abs_coord * 0x1p-21;
    }
    return (fpk_box){
        {-round_up(half[0] - center.x), -round_up(half[1] - center.y),
         -round_up(half[2] - center.z)},
        {round_up(half[0] + center.x), round_up(half[1] + center.y), round_up(half[2] + center.z)}};
}

fpk_status fpk_scene_get_bounds(const fpk_scene *scene, fpk_object object, fpk_box *bounds) {
    if (bounds == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(bounds, 0, sizeof *bounds);
    fpk_scene view;
    scene = fpki_slot_view(scene, fpki_slot_of(object), &view);
    const fpk_status status = fpki_check_handle(scene, object);
    if (status != FPK_OK) {
        return status;
    }
    const uint32_t slot = fpki_slot_of(object);
    const fpki_object *stored = &scene->objects[slot];
    if (stored->mesh != NULL && stored->mesh->storage.count == 0) {
        return FPK_OK;
    }
    fpki_aabb padded;
    if (!fpki_object_world_bounds(scene, slot, &padded)) {
        return FPK_ERROR_TOO_LARGE; /* its mesh has grown since it was added */
    }
    const fpki_affine_f64 transform = fpki_object_transform_f64(scene, slot);
    *bounds = tight_bounds(&transform, fpki_object_local_bounds(stored, &scene->details[slot]));
    return FPK_OK;
}

fpk_status fpk_scene_get_tree_level(const fpk_scene *scene, uint32_t level, fpk_box *boxes,
                                    size_t capacity, size_t *count) {
    if (count != NULL) {
        *count = 0;
    }
    if (count == NULL || (boxes == NULL && capacity > 0)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_query *no_query = NULL;
    const fpk_status status = fpki_scene_check(scene, &no_query);
    for (size_t kind = 0; kind < FPKI_BVH_KINDS && status == FPK_OK; kind++) {
        fpki_bvh_append_level(&scene->bvhs[kind].committed, level, boxes, capacity, count);
    }
    return status;
}
