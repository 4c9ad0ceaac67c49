/* A scene: objects in slots, and two trees over those that are not hidden. */
#ifndef FPK_SCENE_SCENE_H
#define FPK_SCENE_SCENE_H

#include "bvh/dynamic_bvh.h"
#include "math/affine.h"
#include "mesh/subscription.h"

#include <fastpick/scene.h>

/* All that a ray needs of a mesh instance, in one cache line. */
typedef struct fpki_object {
    fpki_affine transform;
    fpk_mesh *mesh;      /* NULL for the other shapes */
    uint32_t generation; /* odd while the slot is in use */
    uint8_t shape;       /* an fpk_shape */
    uint8_t layer;
    uint8_t priority;
    bool two_sided : 1;
    bool hidden : 1;
} fpki_object;

/* The instances of a deformable mesh form a list of slots. */
typedef struct fpki_instance_link {
    fpki_subscription *subscription;
    uint32_t previous, next;
} fpki_instance_link;

/* The rest of an object. */
typedef struct fpki_object_details {
    uint64_t user_data;
    union {
        fpk_box box;
        fpk_sphere sphere;
        fpk_capsule capsule;
        fpki_instance_link instance_link;
        uint32_t next_free;
    };
} fpki_object_details;

/* Overlays have a tree of their own: they win at any distance, so no hit may cull them. */
typedef enum fpki_bvh_kind { FPKI_MAIN_BVH, FPKI_OVERLAY_BVH, FPKI_BVH_KINDS } fpki_bvh_kind;

struct fpk_scene {
    fpki_object *objects; /* these three by slot */
    fpki_object_details *details;
    fpki_location *locations;
    bool edited;
    fpki_update_queue updates; /* the meshes that were updated since the last commit */
    /* Leaves name slots: see fpki_proxy_slot. Hidden objects and empty meshes are in neither. */
    fpki_dynamic_bvh bvhs[FPKI_BVH_KINDS];
    uint32_t slot_capacity, slot_end, free_slot;
    uint32_t object_count;
    uint32_t subscription_count;
    fpk_allocator allocator;
};

/* The three arrays share one block. */
enum {
    FPKI_SLOT_BYTES = sizeof(fpki_object) + sizeof(fpki_object_details) + sizeof(fpki_location)
};

/* Makes sure that one more object has a slot. */
fpk_status fpki_scene_reserve_slot(fpk_scene *scene);

/* Handles sort as their slots do. */
FPKI_INLINE fpk_object fpki_handle_of(const fpk_scene *scene, uint32_t slot) {
    return (uint64_t)(slot + 1) << 32 | scene->objects[slot].generation;
}

FPKI_INLINE uint32_t fpki_slot_of(fpk_object object) {
    return (uint32_t)(object >> 32) - 1;
}

FPKI_INLINE fpk_status fpki_check_handle(const fpk_scene *scene, fpk_object object) {
    const uint32_t slot = fpki_slot_of(object);
    const uint32_t generation = (uint32_t)object;
    if (scene == NULL || slot >= scene->slot_end || generation % 2 == 0 ||
        generation > scene->objects[slot].generation) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    return generation == scene->objects[slot].generation ? FPK_OK : FPK_ERROR_STALE_OBJECT;
}

/* The checks that open every query. It replaces a NULL query with the defaults. */
FPKI_INLINE fpk_status fpki_scene_check(const fpk_scene *scene, const fpk_query **query) {
    if (scene == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    const fpk_status status = fpki_query_check(query);
    if (status == FPK_OK && (scene->edited || scene->updates.first != NULL)) {
        return FPK_ERROR_NOT_COMMITTED;
    }
    return status;
}

#endif
