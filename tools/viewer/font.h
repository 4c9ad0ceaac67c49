/* Text, from the system's fonts. If none is installed, stb_easy_font is used. */
#ifndef FASTPICK_VIEWER_FONT_H
#define FASTPICK_VIEWER_FONT_H

#include "geometry.h"

#define FONT_HEIGHT 15.0F /* logical pixels */

struct font;

/* `path` may be NULL; if not, it is tried first, and must be a font. */
struct font *font_create(struct gpu *gpu, const char *path);
void font_destroy(struct font *font);

/* Call it before each frame's text. */
void font_set_scale(struct font *font, float scale);

/* Adds UTF-8 text, in physical pixels from its top left, and returns its width. What is wider
 * than `room` ends in dots. With NULL for `quads`, it only measures. */
float font_write(struct font *font, struct geometry *quads, fpk_vec2 at, const char *text,
                 rgba color, float room);

/* The atlas, with every glyph written so far. */
const struct gpu_texture *font_texture(struct font *font);
/* The UV of an opaque white texel, so that untextured shapes share the draw call. */
fpk_vec2 font_white(const struct font *font);

#endif
