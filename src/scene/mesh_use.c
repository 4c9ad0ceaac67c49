#include "scene/mesh_use.h"

#include "core/memory.h"
#include "scene/object_bounds.h"

bool fpki_prepare_watch(fpk_scene *scene, fpk_mesh *mesh, fpki_watch **watch) {
    *watch = NULL;
    if (mesh == NULL || !mesh->deformable) {
        return true;
    }
    *watch = fpki_watch_find(mesh, &scene->inbox);
    if (*watch == NULL) {
        *watch = fpki_allocate(&scene->allocator, 1, sizeof(fpki_watch));
        if (*watch == NULL) {
            return false;
        }
        **watch = (fpki_watch){.inbox = &scene->inbox, .first_slot = FPKI_NONE};
        fpki_watch_attach(mesh, *watch);
        scene->watch_count++;
    }
    return true;
}

void fpki_hold_mesh(fpk_scene *scene, uint32_t slot, fpki_watch *watch) {
    if (scene->objects[slot].mesh != NULL) {
        (void)fpki_atomic_add(&scene->objects[slot].mesh->references, 1);
    }
    if (watch != NULL) {
        scene->details[slot].follower = (fpki_follower){watch, FPKI_NONE, watch->first_slot};
        if (watch->first_slot != FPKI_NONE) {
            scene->details[watch->first_slot].follower.previous = slot;
        }
        watch->first_slot = slot;
    }
}

/* A watch lives until it has no followers and is out of the inbox. */
static void free_if_idle(fpk_scene *scene, fpki_watch *watch) {
    if (watch->first_slot == FPKI_NONE && !watch->in_inbox) {
        fpki_release(&scene->allocator, watch, 1, sizeof *watch);
        scene->watch_count--;
    }
}

void fpki_drop_mesh(fpk_scene *scene, uint32_t slot) {
    fpk_mesh *mesh = scene->objects[slot].mesh;
    if (mesh != NULL && mesh->deformable) {
        const fpki_follower self = scene->details[slot].follower;
        if (self.next != FPKI_NONE) {
            scene->details[self.next].follower.previous = self.previous;
        }
        if (self.previous != FPKI_NONE) {
            scene->details[self.previous].follower.next = self.next;
        } else {
            self.watch->first_slot = self.next;
        }
        if (self.watch->first_slot == FPKI_NONE) {
            fpki_watch_detach(mesh, self.watch);
            free_if_idle(scene, self.watch);
        }
    }
    fpk_mesh_release(mesh);
    scene->objects[slot].mesh = NULL;
}

/* The mesh may also have lost its last finite primitive, or gained its first. */
static fpk_status follow(fpk_scene *scene, uint32_t slot) {
    const fpki_object *object = &scene->objects[slot];
    fpki_dynamic *tree = fpki_tree_for(scene, object);
    const bool in_tree = scene->places[slot] != FPKI_NOWHERE;
    fpki_bounds bounds;
    if (!fpki_belongs_in_tree(object)) {
        if (in_tree) {
            fpki_dynamic_remove(tree, slot);
        }
    } else if (!fpki_object_bounds(object, &scene->details[slot], &bounds)) {
        return FPK_ERROR_TOO_LARGE;
    } else if (in_tree) {
        fpki_dynamic_move(tree, slot, bounds);
    } else if (fpki_dynamic_reserve(tree, 1)) {
        fpki_dynamic_add(tree, bounds, fpki_id_make(slot, object->layer));
    } else {
        return FPK_ERROR_OUT_OF_MEMORY;
    }
    return FPK_OK;
}

fpk_status fpki_follow_meshes(fpk_scene *scene) {
    while (scene->inbox.first != NULL) {
        fpki_watch *watch = scene->inbox.first;
        for (uint32_t slot = watch->first_slot; slot != FPKI_NONE;
             slot = scene->details[slot].follower.next) {
            const fpk_status status = follow(scene, slot);
            if (status != FPK_OK) {
                return status;
            }
        }
        scene->inbox.first = watch->next_in_inbox;
        watch->in_inbox = false;
        free_if_idle(scene, watch);
    }
    return FPK_OK;
}
