/* The panels over the scene, and the region being dragged. */
#ifndef FASTPICK_VIEWER_HUD_H
#define FASTPICK_VIEWER_HUD_H

#include "app.h"
#include "canvas.h"

struct frame_stats {
    uint32_t draws;
    size_t uploaded; /* bytes of instances and guides */
    size_t bvh_aabb_count;
};

void hud_build(const struct app *app, const struct frame_stats *stats, const struct canvas *canvas);

#endif
