#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PACKAGE_3MF_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PACKAGE_3MF_H

#include "model/assimp/repair.h"

/* Assimp 5.2.5 frees the thumbnail of a 3MF twice, can crash on its textures, which it never loads,
 * and finds no object that a slicer keeps in a part of its own (the production extension). This
 * makes a package of one model part that holds every object, and of nothing else. */
bool package_3mf_repair(const repair_job *job);

#endif
