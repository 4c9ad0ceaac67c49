/* Assimp reads every coordinate into a float. A model that is far from zero keeps its digits if its
 * centre is first taken from every vertex, in double. Other models keep their bits. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_SHIFT_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_SHIFT_H

#include "model/assimp/repair.h"

/* Whether more vertices could still make a far model of these. Most files show after a few that
 * none could. */
bool shift_may_be_needed(model_aabb vertices);

/* Zero unless they are far. */
fpk_vec3d shift_for(model_aabb vertices);

/* Shifts repaired text, in which each vertex is a line of `prefix` and at least three numbers. */
bool shift_vertex_lines(const repair_job *job, const char *prefix);

#endif
