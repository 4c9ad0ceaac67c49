#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_OBJ_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_OBJ_H

#include "model/assimp/repair.h"

/* Assimp skips, without a word, a vertex or a face that is not spelled as it expects, and after a
 * skipped vertex every face is wrong. This respells those that are valid, and fails on the rest. */
bool obj_repair(const repair_job *job);

#endif
