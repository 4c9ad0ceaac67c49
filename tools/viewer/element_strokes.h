/* Draws edit mode: the mesh's wireframe, and its selected elements. */
#ifndef FASTPICK_VIEWER_ELEMENT_STROKES_H
#define FASTPICK_VIEWER_ELEMENT_STROKES_H

#include "app.h"

/* A mesh with more primitives gets no wireframe, and a longer list of elements is thinned. */
#define MAX_DRAWN_ELEMENTS 50000U

/* Adds them as strokes, in world space. Nothing is added outside edit mode. */
void element_strokes_build(const struct app *app, struct geometry *strokes);

#endif
