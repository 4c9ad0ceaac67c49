/* The viewer's state, and what input does to it. Drawing only reads it. */
#ifndef FASTPICK_VIEWER_APP_H
#define FASTPICK_VIEWER_APP_H

#include "edit_mode.h"
#include "gizmo.h"
#include "ground.h"
#include "measure.h"
#include "options.h"
#include "region.h"
#include "section.h"

enum gesture {
    GESTURE_NONE,
    GESTURE_CLICK, /* a press that has not yet moved far enough to be a drag */
    GESTURE_REGION,
    GESTURE_GIZMO,
    GESTURE_SECTION,
    GESTURE_ORBIT,
    GESTURE_PAN
};

#define NO_BVH_LEVEL (-1)

struct app {
    struct options options;
    struct viewer_scene scene;
    struct orbit orbit;
    struct selection selection;
    struct region region;
    struct gizmo gizmo;
    struct edit_mode edit;
    struct section section;
    struct measure measure;
    fpk_box initial_bounds; /* the scene's bounds at the start */
    struct ground ground;
    double commit_seconds; /* of the last update that edited the scene */

    fpk_vec2 cursor;
    bool cursor_inside;
    enum gesture gesture;
    struct event press; /* the event that began the gesture */

    bool ray_frozen;
    fpk_ray frozen_ray;
    int bvh_level;
    bool moving;
    double motion_time; /* seconds */
    bool hud_shown, keys_shown;
    char notice[128]; /* for the HUD, until the next key or press */
    bool screenshot_wanted, quit;
};

/* Call this once the scene has its content. */
void app_start(struct app *app, struct screen screen);
void app_free(struct app *app);

void app_resize(struct app *app, struct screen screen);
void app_animate(struct app *app, double seconds);
/* Brings the scene, the camera, the gizmo and the hover up to date with the input so far. */
void app_update(struct app *app);

float app_scene_size(const struct app *app);

struct coordinate_text {
    char text[32];
};

/* A coordinate of a point of the scene as the model's file has it, for the HUD and the log. */
struct coordinate_text app_file_coordinate(const struct app *app, vec3s point, unsigned axis);

#endif
