/* Loads a model file into the viewer's scene. */
#ifndef FASTPICK_VIEWER_IMPORT_H
#define FASTPICK_VIEWER_IMPORT_H

#include "viewer_scene.h"

#include "model/model.h"

/* Needs no window, so that a bad file is reported before one opens. Failure ends the program. */
void import_read(const char *path, model *loaded);

/* Frees the model. A texture that could not be read gets a warning, and a checkerboard instead. */
void import_to_scene(struct viewer_scene *scene, model *loaded);

#endif
