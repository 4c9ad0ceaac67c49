#include "scene/mesh_use.h"

#include "bvh/dynamic_bvh.h"
#include "core/memory.h"
#include "scene/object_bounds.h"

bool fpki_prepare_subscription(fpk_scene *scene, fpk_mesh *mesh, fpki_subscription **subscription) {
    *subscription = NULL;
    if (mesh == NULL || !mesh->deformable) {
        return true;
    }
    *subscription = fpki_subscription_find(mesh, &scene->updates);
    if (*subscription == NULL) {
        *subscription = fpki_allocate(&scene->allocator, 1, sizeof(fpki_subscription));
        if (*subscription == NULL) {
            return false;
        }
        **subscription = (fpki_subscription){.updates = &scene->updates, .first_slot = FPKI_NONE};
        fpki_subscription_attach(mesh, *subscription);
        scene->subscription_count++;
    }
    return true;
}

void fpki_retain_mesh(fpk_scene *scene, uint32_t slot, fpki_subscription *subscription) {
    if (scene->objects[slot].mesh != NULL) {
        (void)fpki_atomic_add(&scene->objects[slot].mesh->references, 1);
    }
    if (subscription != NULL) {
        scene->details[slot].instance_link =
            (fpki_instance_link){subscription, FPKI_NONE, subscription->first_slot};
        if (subscription->first_slot != FPKI_NONE) {
            scene->details[subscription->first_slot].instance_link.previous = slot;
        }
        subscription->first_slot = slot;
    }
}

/* A subscription lives until it has no instances and is out of the update queue. */
static void free_if_unused(fpk_scene *scene, fpki_subscription *subscription) {
    if (subscription->first_slot == FPKI_NONE && !subscription->is_queued) {
        fpki_release(&scene->allocator, subscription, 1, sizeof *subscription);
        scene->subscription_count--;
    }
}

void fpki_release_mesh(fpk_scene *scene, uint32_t slot) {
    fpk_mesh *mesh = scene->objects[slot].mesh;
    if (mesh != NULL && mesh->deformable) {
        const fpki_instance_link self = scene->details[slot].instance_link;
        if (self.next != FPKI_NONE) {
            scene->details[self.next].instance_link.previous = self.previous;
        }
        if (self.previous != FPKI_NONE) {
            scene->details[self.previous].instance_link.next = self.next;
        } else {
            self.subscription->first_slot = self.next;
        }
        if (self.subscription->first_slot == FPKI_NONE) {
            fpki_subscription_detach(mesh, self.subscription);
            free_if_unused(scene, self.subscription);
        }
    }
    fpk_mesh_release(mesh);
    scene->objects[slot].mesh = NULL;
}

/* An update may also have taken the mesh's last finite primitive, or given it its first. */
static fpk_status update_instance(fpk_scene *scene, uint32_t slot) {
    const fpki_object *object = &scene->objects[slot];
    fpki_dynamic_bvh *bvh = &scene->bvhs[fpki_object_bvh_kind(object)];
    const bool has_proxy = scene->locations[slot] != FPKI_NO_LOCATION;
    fpki_aabb bounds;
    if (!fpki_belongs_in_bvh(object)) {
        if (has_proxy) {
            fpki_dynamic_bvh_remove(bvh, slot);
        }
    } else if (!fpki_object_world_bounds(scene, slot, &bounds)) {
        return FPK_ERROR_TOO_LARGE;
    } else if (has_proxy) {
        fpki_dynamic_bvh_move(bvh, slot, bounds);
    } else if (fpki_reserve_pending(bvh, 1)) {
        fpki_dynamic_bvh_add(bvh, bounds, fpki_proxy_id(slot, object->layer));
    } else {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    return FPK_OK;
}

fpk_status fpki_apply_mesh_updates(fpk_scene *scene) {
    while (scene->updates.first != NULL) {
        fpki_subscription *subscription = scene->updates.first;
        for (uint32_t slot = subscription->first_slot; slot != FPKI_NONE;
             slot = scene->details[slot].instance_link.next) {
            const fpk_status status = update_instance(scene, slot);
            if (status != FPK_OK) {
                return status;
            }
        }
        scene->updates.first = subscription->next_in_queue;
        subscription->is_queued = false;
        free_if_unused(scene, subscription);
    }
    return FPK_OK;
}
