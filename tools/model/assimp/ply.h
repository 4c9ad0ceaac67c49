#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PLY_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PLY_H

#include "model/assimp/repair.h"

/* Given a PLY that is cut short, Assimp hangs or makes up the rest, so this fails on one. It gives
 * Assimp either tidy text or a binary PLY of our own, with triangles in place of strips. */
bool ply_repair(const repair_job *job);

#endif
