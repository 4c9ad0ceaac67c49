#include "input.h"

#include "journal.h"
#include "keys.h"

#include <math.h>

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

/* A handle is grabbed only once the cursor moves, so that a click selects what is behind it. */
static void start_drag(struct app *app) {
    if (gizmo_grab(&app->gizmo, &app->scene, &app->selection, &app->orbit, app->press.cursor)) {
        app->gesture = GESTURE_GIZMO;
        journal_hit(app, "grab", &app->selection.hover);
    } else if (section_grab(&app->section, &app->orbit, app->press.cursor)) {
        app->gesture = GESTURE_SECTION;
        journal(app, "grab section");
    } else if (!app->measure.on) {
        app->gesture = GESTURE_REGION;
        app->region.count = 0;
        region_extend(&app->region, app->press.cursor);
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
        region_extend(&app->region, cursor);
    } else if (app->gesture == GESTURE_ORBIT) {
        orbit_turn(&app->orbit, movement);
    } else if (app->gesture == GESTURE_PAN) {
        orbit_pan(&app->orbit, movement);
    }
}

static void end_gizmo_drag(struct app *app, bool keep) {
    const char *snapped =
        keep && app->gizmo.snap.hit.found ? snap_kind_name(app->gizmo.snap.kind) : NULL;
    gizmo_release(&app->gizmo, &app->scene, &app->selection, keep);
    const vec3s offset = app->gizmo.offset;
    journal(app, "moved %g %g %g%s%s", offset.x, offset.y, offset.z, snapped != NULL ? " to " : "",
            snapped != NULL ? snapped : "");
}

/* In edit mode, a click is a dab of a small brush. */
static void click_elements(struct app *app) {
    const float radius = app->region.shape == FPK_REGION_BRUSH ? BRUSH_RADIUS : PICK_RADIUS;
    const fpk_region dab = {FPK_REGION_BRUSH, radius * app->orbit.screen.scale,
                            .points = &app->press.cursor, .point_count = 1};
    edit_mode_preview(&app->edit, &app->selection, &app->scene, &app->orbit.camera, &dab);
}

static void end_elements(struct app *app) {
    if (app->gesture == GESTURE_CLICK) {
        click_elements(app);
    }
    edit_mode_accept(&app->edit, app->press.shift);
    journal(app, "selected %zu %s", app->edit.selected.count,
            edit_mode_kind_name(&app->edit, &app->scene));
}

static void end_objects(struct app *app) {
    struct selection *selection = &app->selection;
    if (app->gesture == GESTURE_CLICK) {
        selection_click(selection, &app->scene, &app->orbit, app->press.cursor, app->press.shift);
        journal_hit(app, "click", &selection->hit);
    } else {
        selection_accept_preview(selection, &app->scene, app->press.shift);
    }
    journal(app, "selected %zu", selection->objects.count);
}

static void end_measure_click(struct app *app) {
    const struct measure *measure = &app->measure;
    if (measure_click(&app->measure) && measure->end_count == 2) {
        journal(app, "measured %g from %s to %s", vec3_length(measure_span(measure)),
                snap_kind_name(measure->ends[0].kind), snap_kind_name(measure->ends[1].kind));
    }
}

static void on_release(struct app *app, const struct event *event) {
    if (event->button != app->press.button) {
        return;
    }
    if (app->gesture == GESTURE_GIZMO) {
        end_gizmo_drag(app, true);
    } else if (app->gesture == GESTURE_SECTION) {
        journal_section(app);
    } else if (app->gesture == GESTURE_CLICK && app->measure.on) {
        end_measure_click(app);
    } else if (app->gesture == GESTURE_CLICK || app->gesture == GESTURE_REGION) {
        (app->edit.object != 0 ? end_elements : end_objects)(app);
    }
    app->gesture = GESTURE_NONE;
}

static void cancel_gesture(struct app *app) {
    if (app->gesture == GESTURE_GIZMO) {
        end_gizmo_drag(app, false);
    } else if (app->gesture == GESTURE_SECTION) {
        section_cancel_drag(&app->section, &app->scene);
        journal_section(app);
    } else if (app->gesture == GESTURE_REGION) {
        selection_cancel_preview(&app->selection, &app->scene);
        app->edit.in_region.count = 0;
    }
    app->gesture = GESTURE_NONE;
}

static void on_escape(struct app *app) {
    if (app->gesture == GESTURE_NONE) {
        selection_clear(&app->selection, &app->scene);
        app->edit.selected.count = app->measure.end_count = 0;
        journal(app, "selected 0");
    }
    cancel_gesture(app);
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
        if (event->key == KEY_ESCAPE) {
            on_escape(app);
        } else {
            keys_handle(app, event);
        }
        break;
    }
}
