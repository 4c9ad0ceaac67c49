/* A scene's references to the meshes that its objects use, and its subscriptions to the deformable
 * ones. */
#ifndef FPK_SCENE_MESH_USE_H
#define FPK_SCENE_MESH_USE_H

#include "scene/scene.h"

/* Finds or creates the scene's subscription to a deformable mesh. NULL means no memory. */
fpki_subscription *fpki_subscribe(fpk_scene *scene, fpk_mesh *mesh);

/* Gets the subscription that an instance of `mesh` needs; *subscription is NULL if it
 * needs none. Returns false if memory ran out. Otherwise fpki_retain_mesh must follow. */
FPKI_INLINE bool fpki_prepare_subscription(fpk_scene *scene, fpk_mesh *mesh,
                                           fpki_subscription **subscription) {
    const bool needs_one = mesh != NULL && mesh->deformable;
    *subscription = needs_one ? fpki_subscribe(scene, mesh) : NULL;
    return !needs_one || *subscription != NULL;
}

/* fpki_retain_mesh and fpki_release_mesh do nothing for an object that has no mesh. */
void fpki_retain_mesh(fpk_scene *scene, uint32_t slot, fpki_subscription *subscription);
void fpki_release_mesh(fpk_scene *scene, uint32_t slot);

/* Gives the instances of each updated mesh their new bounds, and empties the update queue. */
fpk_status fpki_apply_mesh_updates(fpk_scene *scene);

#endif
