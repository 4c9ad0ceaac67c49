/* A scene's hold on the meshes that its objects use. Instances of a deformable mesh follow it. */
#ifndef FPK_SCENE_MESH_USE_H
#define FPK_SCENE_MESH_USE_H

#include "scene/scene.h"

/* The part that can fail: finds or makes the watch that an instance of `mesh` needs. *watch is
 * NULL if it needs none. On success, fpki_retain_mesh must follow. */
bool fpki_prepare_subscription(fpk_scene *scene, fpk_mesh *mesh, fpki_subscription **subscription);

/* Both do nothing for an object that has no mesh. */
void fpki_retain_mesh(fpk_scene *scene, uint32_t slot, fpki_subscription *subscription);
void fpki_release_mesh(fpk_scene *scene, uint32_t slot);

/* Gives the instances of each updated mesh their new bounds, and empties the inbox. */
fpk_status fpki_apply_mesh_updates(fpk_scene *scene);

#endif
