/* A model file onto the stage. */
#ifndef FASTPICK_VIEWER_IMPORT_H
#define FASTPICK_VIEWER_IMPORT_H

#include "stage.h"

#include "model/model.h"

/* Needs no window, so that a bad file is reported before one opens. Failure ends the program. */
void import_read(const char *path, model *loaded);

/* Frees the model. A texture that could not be read gets a warning, and checks in its place. */
void import_to_stage(struct stage *stage, model *loaded);

#endif
