#include "keys.h"

#include "drop.h"
#include "guides.h"
#include "journal.h"

#include <stdio.h>

static void frame_selection(struct app *app) {
    const struct viewer_scene *scene = &app->scene;
    const struct object_list edited = {&app->edit.object, 1, 1};
    const struct object_list *selected = app->edit.object != 0 ? &edited : &app->selection.objects;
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
    case 'x':
        return &app->selection.x_ray;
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

static void step_edit_mode(struct app *app) {
    if (!edit_mode_step(&app->edit, &app->selection, &app->scene)) {
        snprintf(app->notice, sizeof app->notice, "Select one mesh to edit");
    } else {
        app->measure = (struct measure){.on = false};
    }
    journal(app, "editing %s",
            app->edit.object != 0 ? edit_mode_kind_name(&app->edit, &app->scene) : "nothing");
}

static void toggle_measure(struct app *app) {
    if (app->edit.object != 0) {
        edit_mode_leave(&app->edit, &app->selection, &app->scene);
    }
    selection_clear(&app->selection, &app->scene);
    app->measure = (struct measure){.on = !app->measure.on};
}

/* Puts the selection in that state or, with `undo`, takes every object out of it. */
static void set_state(struct app *app, enum object_state state, bool undo) {
    struct viewer_scene *scene = &app->scene;
    const struct object_list *selected = &app->selection.objects;
    if (undo) {
        for (size_t i = 0; i < scene->content_count; i++) {
            if (scene->objects[i].state == state) {
                viewer_scene_set_state(scene, i, STATE_NORMAL);
            }
        }
    } else {
        for (size_t i = 0; i < selected->count; i++) {
            viewer_scene_set_state(scene, viewer_scene_index(scene, selected->handles[i]), state);
        }
        selection_clear(&app->selection, scene);
    }
    journal(app, "hidden %zu locked %zu", scene->hidden_count, scene->locked_count);
}

/* These would change what a drag is working on, so they wait until it ends. */
static void on_key_at_rest(struct app *app, const struct event *event) {
    switch (event->key) {
    case 'f':
        frame_selection(app);
        break;
    case 'l':
        app->region.shape = (app->region.shape + 1) % (FPK_REGION_BRUSH + 1);
        break;
    case 'e':
        step_edit_mode(app);
        break;
    case 'c':
        section_step(&app->section, &app->scene, &app->orbit);
        journal_section(app);
        break;
    case 'd':
        toggle_measure(app);
        break;
    case 'g':
        journal(app, "dropped %g", drop_selection(&app->selection, &app->scene, &app->ground));
        break;
    case 'v':
    case 'n':
        set_state(app, event->key == 'v' ? STATE_HIDDEN : STATE_LOCKED, event->shift);
        break;
    default:
        break;
    }
}

void keys_handle(struct app *app, const struct event *event) {
    if (app->gesture == GESTURE_NONE) {
        on_key_at_rest(app, event);
    }
    bool *on = switch_of(app, event->key);
    if (on != NULL) {
        *on = !*on;
    } else if (event->key == 'm') {
        app->selection.mode = (app->selection.mode + 1) % (FPK_SELECT_VISIBLE + 1);
    } else if (event->key == 'r') {
        toggle_frozen_ray(app);
    } else if (event->key == 'b') {
        step_bvh_level(app, event->shift);
    } else if (event->key == ' ') {
        toggle_motion(app);
    }
}
