#include "input.h"

#include "guides.h"
#include "journal.h"

#include <math.h>
#include <stdio.h>

#define DRAG_THRESHOLD 4.0F /* logical pixels */

static void on_press(struct app *app, const struct event *event) {
    if (app->gesture != GESTURE_NONE) {
        return;
    }
    app->press = *event;
    if (event->button == BUTTON_LEFT && !event->alt) {
        app->gesture = GESTURE_CLICK;
    } else {
        app->gesture = event->button == BUTTON_MIDDLE || event->shift ? GESTURE_PAN : GESTURE_ORBIT;
    }
}

/* The gizmo is grabbed only once the cursor moves, so that a click selects what is behind it. */
static void start_drag(struct app *app) {
    if (gizmo_grab(&app->gizmo, &app->scene, &app->selection, &app->orbit, app->press.cursor)) {
        app->gesture = GESTURE_GIZMO;
        journal_hit(app, "grab", &app->selection.hover);
    } else {
        app->gesture = GESTURE_REGION;
        region_extend(&app->selection, app->press.cursor);
    }
}

static void on_move(struct app *app, fpk_vec2 cursor) {
    const fpk_vec2 movement = {cursor.x - app->cursor.x, cursor.y - app->cursor.y};
    app->cursor = cursor;
    app->cursor_inside = true;
    const float travel = hypotf(cursor.x - app->press.cursor.x, cursor.y - app->press.cursor.y);
    if (app->gesture == GESTURE_CLICK && travel > DRAG_THRESHOLD * app->orbit.screen.scale) {
        start_drag(app);
    }
    if (app->gesture == GESTURE_REGION) {
        region_extend(&app->selection, cursor);
    } else if (app->gesture == GESTURE_ORBIT) {
        orbit_turn(&app->orbit, movement);
    } else if (app->gesture == GESTURE_PAN) {
        orbit_pan(&app->orbit, movement);
    }
}

static void end_gizmo_drag(struct app *app, bool keep) {
    const char *snapped =
        keep && app->gizmo.snap.found ? snap_kind_name(app->gizmo.snap_kind) : NULL;
    gizmo_release(&app->gizmo, &app->scene, &app->selection, keep);
    const vec3s offset = app->gizmo.offset;
    journal(app, "moved %g %g %g%s%s", offset.x, offset.y, offset.z, snapped != NULL ? " to " : "",
            snapped != NULL ? snapped : "");
}

static void on_release(struct app *app, const struct event *event) {
    if (event->button != app->press.button) {
        return;
    }
    struct selection *selection = &app->selection;
    if (app->gesture == GESTURE_CLICK) {
        selection_click(selection, &app->scene, &app->orbit, app->press.cursor, app->press.shift);
        journal_hit(app, "click", &selection->hit);
    } else if (app->gesture == GESTURE_REGION) {
        region_accept(selection, &app->scene, app->press.shift);
    } else if (app->gesture == GESTURE_GIZMO) {
        end_gizmo_drag(app, true);
    }
    if (app->gesture == GESTURE_CLICK || app->gesture == GESTURE_REGION) {
        journal(app, "selected %zu", selection->objects.count);
    }
    app->gesture = GESTURE_NONE;
}

static void cancel_gesture(struct app *app) {
    if (app->gesture == GESTURE_GIZMO) {
        end_gizmo_drag(app, false);
    } else if (app->gesture == GESTURE_REGION) {
        region_cancel(&app->selection, &app->scene);
    }
    app->gesture = GESTURE_NONE;
}

static void on_escape(struct app *app) {
    if (app->gesture == GESTURE_NONE) {
        selection_clear(&app->selection, &app->scene);
        journal(app, "selected 0");
    }
    cancel_gesture(app);
}

static void frame_selection(struct app *app) {
    const struct viewer_scene *scene = &app->scene;
    const struct object_list *selected = &app->selection.objects;
    orbit_frame(&app->orbit,
                selected->count > 0
                    ? viewer_scene_bounds(scene, selected->handles, selected->count)
                    : viewer_scene_bounds(scene, scene->handles, scene->content_count));
}

static void toggle_frozen_ray(struct app *app) {
    app->ray_frozen =
        !app->ray_frozen &&
        succeeded(fpk_camera_ray(&app->orbit.camera, app->cursor, &app->frozen_ray), "freeze");
}

static void toggle_motion(struct app *app) {
    if (app->options.model_path == NULL) {
        app->moving = !app->moving;
    } else {
        snprintf(app->notice, sizeof app->notice, "Only the built-in scene moves");
    }
}

static size_t aabb_count_at(const struct app *app, int level) {
    return level >= 0 ? guides_bvh_level(app, level, NULL, 0) : 0;
}

/* Stepping past the root or the deepest level hides the BVH. The deepest level is the last that has
 * more AABBs than the one above. */
static void step_bvh_level(struct app *app, bool back) {
    const int level = app->bvh_level + (back ? -1 : 1);
    const bool inside =
        back ? level >= 0 : aabb_count_at(app, level) > aabb_count_at(app, level - 1);
    app->bvh_level = inside ? level : NO_BVH_LEVEL;
    journal(app, "tree %zu boxes", aabb_count_at(app, app->bvh_level));
}

static bool *switch_of(struct app *app, char key) {
    switch (key) {
    case 'o':
        return &app->orbit.orthographic;
    case 'z':
        return &app->orbit.reversed_z;
    case 's':
        return &app->gizmo.snapping;
    case 'l': /* an outline cannot change its kind half way */
        return app->gesture == GESTURE_REGION ? NULL : &app->selection.lasso;
    case 'h':
        return &app->hud_shown;
    case 'k':
        return &app->keys_shown;
    case 'p':
        return &app->screenshot_wanted;
    case 'q':
        return &app->quit;
    default:
        return NULL;
    }
}

static void on_key(struct app *app, const struct event *event) {
    bool *on = switch_of(app, event->key);
    if (on != NULL) {
        *on = !*on;
    } else if (event->key == 'm') {
        app->selection.mode = (app->selection.mode + 1) % (FPK_SELECT_VISIBLE + 1);
    } else if (event->key == 'f' && app->gesture == GESTURE_NONE) {
        frame_selection(app);
    } else if (event->key == 'r') {
        toggle_frozen_ray(app);
    } else if (event->key == 'b') {
        step_bvh_level(app, event->shift);
    } else if (event->key == ' ') {
        toggle_motion(app);
    } else if (event->key == KEY_ESCAPE) {
        on_escape(app);
    }
}

/* Cursor moves are merged until the next frame. Other events may act on the hover, so they need it
 * updated first. */
void input_handle(struct app *app, const struct event *event) {
    switch (event->kind) {
    case EVENT_REDRAW:
        break;
    case EVENT_QUIT:
        app->quit = true;
        break;
    case EVENT_MOVE:
        on_move(app, event->cursor);
        break;
    case EVENT_LEAVE:
        app->cursor_inside = false;
        break;
    case EVENT_FOCUS_LOST:
        cancel_gesture(app);
        break;
    case EVENT_PRESS:
    case EVENT_RELEASE:
        app->notice[0] = '\0';
        on_move(app, event->cursor);
        app_update(app);
        (event->kind == EVENT_PRESS ? on_press : on_release)(app, event);
        break;
    case EVENT_WHEEL:
        orbit_zoom(&app->orbit, app->cursor, event->wheel, app_scene_size(app));
        break;
    case EVENT_KEY:
        app->notice[0] = '\0';
        app_update(app);
        on_key(app, event);
        break;
    }
}
