#ifndef FASTPICK_TOOLS_MODEL_BOUNDS_H
#define FASTPICK_TOOLS_MODEL_BOUNDS_H

#include "model/model.h"

/* The tight AABB of all instances. False if memory runs out. */
bool bounds_of_model(const model *loaded, model_aabb *bounds);

#endif
