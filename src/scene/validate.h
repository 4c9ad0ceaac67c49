/* The validator of a scene: see bvh/validate.h. */
#ifndef FPK_SCENE_VALIDATE_H
#define FPK_SCENE_VALIDATE_H

#include "scene/scene.h"

/* Checks both BVHs of a committed scene, and that each object that queries can find is in the right
 * one, once, on its layer and inside its AABB. It allocates nothing. */
const char *fpki_scene_validate(const fpk_scene *scene);

#endif
