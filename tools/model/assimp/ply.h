#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PLY_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PLY_H

#include "model/assimp/repair.h"

/* Given a PLY that is cut short, Assimp hangs or makes up the rest, so this fails on one. It gives
 * every PLY a plain header. One with triangle strips, with loosely written text or with vertices
 * that are far from zero also gets new data. */
bool ply_repair(const repair_job *job);

#endif
