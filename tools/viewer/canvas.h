/* Flat shapes and text over the scene, in logical pixels from the top left. */
#ifndef FASTPICK_VIEWER_CANVAS_H
#define FASTPICK_VIEWER_CANVAS_H

#include "font.h"

struct canvas {
    struct geometry *quads; /* in physical pixels, with the font's texture */
    struct font *font;
    float scale;
    fpk_vec2 size;
};

/* Its colour goes from `top` to `bottom`. */
void canvas_rect(const struct canvas *canvas, fpk_rect rect, rgba top, rgba bottom);
/* With round corners. */
void canvas_panel(const struct canvas *canvas, fpk_rect rect, rgba color);
/* These two are in physical pixels. A span is part of one row of them, and an outline is closed. */
void canvas_span(const struct canvas *canvas, float left, float right, float top, rgba color);
void canvas_outline(const struct canvas *canvas, const fpk_vec2 *points, size_t count, rgba color);

/* Both return its width. What is wider than `room` ends in dots. */
float canvas_text(const struct canvas *canvas, fpk_vec2 at, const char *text, rgba color,
                  float room);
float canvas_text_width(const struct canvas *canvas, const char *text);

#endif
