/* Rewrites a file as people save it into the form that Assimp reads right, and fails on damage that
 * Assimp would pass over. Each format that needs more than UTF-8 has a function of its own. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_REPAIR_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_REPAIR_H

#include "model/model.h"
#include "support/file.h"

typedef struct repair_job {
    file_contents *contents;
    model_content content; /* for MODEL_GEOMETRY, normals and UVs may be left out, to save time */
    model_error *warning, *error;
    /* These are NULL for a file that the model refers to, which stays where and what it is. */
    fpk_vec3d *shift; /* receives what was taken from every vertex, if they are far from zero */
    const char **extension; /* receives what Assimp must take the file for, if its name misleads */
} repair_job;

bool repair_file(const char *path, const repair_job *job);

/* Without such an extension, Assimp guesses the format. */
bool has_known_extension(const char *path);

#endif
