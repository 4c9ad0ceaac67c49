#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_IMPORT_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_IMPORT_H

#include "model/assimp/faces.h"

typedef struct imported_scene {
    const struct aiScene *scene; /* with every index in range */
    mesh_faces *faces;           /* for each mesh, in place of its own */
    unsigned mesh_count;
    fpk_vec3d shift; /* what was taken from every vertex before Assimp saw it */
} imported_scene;

/* `warning` is set if some geometry may be missing or wrong. Call import_free even on failure. */
bool import_scene(const char *path, model_content content, imported_scene *imported,
                  model_error *warning, model_error *error);

void import_free(imported_scene *imported);

#endif
