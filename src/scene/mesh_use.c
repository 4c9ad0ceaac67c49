#include "scene/mesh_use.h"

#include "core/memory.h"
#include "scene/proxies.h"
#include "scene/slots.h"

fpki_subscription *fpki_subscribe(fpk_scene *scene, fpk_mesh *mesh) {
    fpki_subscription *subscription = fpki_subscription_find(mesh, &scene->updates);
    if (subscription == NULL) {
        subscription = fpki_allocate(&scene->allocator, 1, sizeof *subscription);
        if (subscription == NULL) {
            return NULL;
        }
        *subscription =
            (fpki_subscription){.updates = &scene->updates, .mesh = mesh, .first_slot = FPKI_NONE};
        fpki_subscription_attach(subscription);
        scene->subscription_count++;
    }
    return subscription;
}

/* An atomic addition waits for all earlier stores, so a run of instances of one mesh makes two. The
 * first keeps the mesh alive until this one, which must precede any release. */
static void settle_references(fpk_scene *scene, fpk_mesh *next) {
    if (scene->uncounted_references > 0) {
        (void)fpki_atomic_add(&scene->last_mesh->references, scene->uncounted_references);
    }
    scene->last_mesh = next;
    scene->uncounted_references = 0;
}

void fpki_retain_mesh(fpk_scene *scene, uint32_t slot, fpki_subscription *subscription) {
    fpk_mesh *mesh = scene->objects[slot].mesh;
    if (mesh == NULL) {
        return;
    }
    if (mesh == scene->last_mesh) {
        scene->uncounted_references++;
    } else {
        settle_references(scene, mesh);
        (void)fpki_atomic_add(&mesh->references, 1);
    }
    if (subscription != NULL) {
        fpki_gather_slots(scene); /* the list links earlier slots */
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
            fpki_subscription_detach(self.subscription);
            free_if_unused(scene, self.subscription);
        }
    }
    settle_references(scene, NULL);
    fpk_mesh_release(mesh);
    scene->objects[slot].mesh = NULL;
}

fpk_status fpki_apply_mesh_updates(fpk_scene *scene) {
    while (scene->updates.first != NULL) {
        fpki_subscription *subscription = scene->updates.first;
        for (uint32_t slot = subscription->first_slot; slot != FPKI_NONE;
             slot = scene->details[slot].instance_link.next) {
            /* An update may also have taken the last finite primitive, or added the first. */
            const fpk_status status = fpki_update_proxy(scene, slot);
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
