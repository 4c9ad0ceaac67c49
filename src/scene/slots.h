/* The pool of a scene's slots. */
#ifndef FPK_SCENE_SLOTS_H
#define FPK_SCENE_SLOTS_H

#include "scene/scene.h"

enum {
    FPKI_SLOT_BYTES = sizeof(fpki_object) + sizeof(fpki_object_details) + sizeof(fpki_location)
};

/* Makes room for one more object, which may move the arrays. */
fpk_status fpki_reserve_slot(fpk_scene *scene);

/* Returns a reserved slot, with its new generation set and no proxy. */
uint32_t fpki_allocate_slot(fpk_scene *scene);

void fpki_free_slot(fpk_scene *scene, uint32_t slot);

#endif
