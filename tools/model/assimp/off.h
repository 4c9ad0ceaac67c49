#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_OFF_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_OFF_H

#include "model/assimp/repair.h"

/* Assimp trusts the counts and indices of an OFF, and takes a comment for a vertex or a face. It
 * drops faces of more than 9 corners and refuses a point cloud, so a file with either becomes a
 * PLY. */
bool off_repair(const repair_job *job);

#endif
