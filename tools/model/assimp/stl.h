#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_STL_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_STL_H

#include "model/assimp/repair.h"

/* Assimp takes an STL for binary only if its size is exact, and decodes even that as text after a
 * byte order mark. In text it knows only lower case, and stops at anything between two solids. */
bool stl_repair(const repair_job *job);

#endif
