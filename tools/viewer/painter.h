/* Draws the app's state through gpu.h. */
#ifndef FASTPICK_VIEWER_PAINTER_H
#define FASTPICK_VIEWER_PAINTER_H

#include "hud.h"

/* Vertices that are made anew for each frame, and uploaded only if they differ from the last. */
struct stream {
    struct geometry next, uploaded;
    struct gpu_buffer *buffer;
    size_t buffer_size;
};

struct painter {
    struct gpu *gpu;
    struct font *font;
    struct gpu_buffer *plain_instance;
    struct stream backdrop, caps, elements, guides, overlay;
    struct frame_stats stats; /* of the last frame */
};

void painter_init(struct painter *painter, struct gpu *gpu, const char *font_path);
void painter_free(struct painter *painter);

/* Each leaves a frame for gpu_present or gpu_read. */
void paint_frame(struct painter *painter, struct app *app);
/* The surfaces alone, each pixel's four bytes being its object's ID, low byte first, or 0. */
void paint_ids(struct painter *painter, struct app *app);

#endif
