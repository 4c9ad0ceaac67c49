/* The files of one import, as Assimp sees them: found even if their names were written on another
 * system, read once, and repaired. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_SOURCES_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_SOURCES_H

#include "model/model.h"
#include "support/file.h"

#include <assimp/cfileio.h>

typedef struct source source;

typedef struct source_set {
    const char *model_path;
    model_content content;
    source *first;
    /* sources_read_model sets these two. */
    const char *assimp_path; /* the model's, with the extension of what it has become */
    fpk_vec3d shift;
} source_set;

/* The contents belong to the set. NULL on failure. */
const file_contents *sources_read_model(source_set *sources, model_error *warning,
                                        model_error *error);

struct aiFileIO sources_as_io(source_set *sources);

void sources_free(source_set *sources);

#endif
