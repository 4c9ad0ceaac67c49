#include "app.h"

#include "demo.h"
#include "failure.h"
#include "journal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

void app_start(struct app *app, struct screen screen) {
    const struct options *options = &app->options;
    gizmo_init(&app->gizmo, &app->scene);
    viewer_scene_finish(&app->scene);
    const double build_seconds = viewer_scene_commit(&app->scene);
    app->initial_bounds =
        viewer_scene_bounds(&app->scene, app->scene.handles, app->scene.content_count);
    app->ground = ground_under(app->initial_bounds, options->up, app_scene_size(app));
    app->orbit = (struct orbit){.world_up = options->up,
                                .yaw = options->yaw * RADIANS_PER_DEGREE,
                                .pitch = options->pitch * RADIANS_PER_DEGREE,
                                .orthographic = options->orthographic,
                                .reversed_z = options->reversed_z};
    app_resize(app, screen);
    orbit_frame(&app->orbit, app->initial_bounds);
    app->bvh_level = NO_BVH_LEVEL;
    app->hud_shown = !options->no_hud;
    app->keys_shown = true;
    app_update(app);
    app->commit_seconds = build_seconds;
}

void app_free(struct app *app) {
    edit_mode_free(&app->edit);
    gizmo_free(&app->gizmo);
    region_free(&app->region);
    selection_free(&app->selection);
    viewer_scene_free(&app->scene);
}

void app_resize(struct app *app, struct screen screen) {
    if (app->options.scale > 0) {
        screen.scale = (float)app->options.scale / 100;
    }
    app->orbit.screen = screen;
}

float app_scene_size(const struct app *app) {
    const float size = aabb_diagonal(app->initial_bounds);
    return size > 0 ? size : 1;
}

/* The text has a float's seven digits, and one more for each power of ten by which the origin's
 * distance from zero exceeds the scene's size. */
struct coordinate_text app_file_coordinate(const struct app *app, vec3s point, unsigned axis) {
    const double origin[] = {app->scene.origin.x, app->scene.origin.y, app->scene.origin.z};
    const double extra_digits = ceil(log10(fmax(fabs(origin[axis]) / app_scene_size(app), 1)));
    struct coordinate_text result;
    snprintf(result.text, sizeof result.text, "%.*g", (int)fmin(7 + extra_digits, DBL_DECIMAL_DIG),
             origin[axis] + point.raw[axis]);
    return result;
}

void app_animate(struct app *app, double seconds) {
    if (!app->moving || app->gizmo.dragging) {
        return;
    }
    struct viewer_scene *scene = &app->scene;
    for (size_t i = 0; i < scene->content_count; i++) {
        const mat4s motion = demo_motion(scene, i, app->motion_time, app->motion_time + seconds);
        scene->instances[i].transform = glms_mat4_mul(motion, scene->instances[i].transform);
        if (scene->handles[i] == app->selection.hit.object) {
            selection_carry_hit(&app->selection, &motion);
        }
    }
    viewer_scene_update_transforms(scene, 0, scene->content_count);
    app->motion_time += seconds;
}

/* The AABB of everything that must lie between the near and far planes. */
static fpk_box visible_bounds(const struct app *app) {
    fpk_stats stats = {0};
    require(fpk_scene_get_stats(app->scene.pick_scene, &stats), "measure the scene");
    fpk_box aabb = ground_bounds(&app->ground);
    if (app->scene.hidden_count < app->scene.content_count) {
        aabb = aabb_grow(aabb_grow(aabb, stats.bounds.min), stats.bounds.max);
    }
    if (app->scene.is_cut) {
        aabb = aabb_grow(aabb, to_fpk(section_handle(&app->section)));
    }
    return app->ray_frozen ? aabb_grow(aabb, app->frozen_ray.origin) : aabb;
}

static void preview_region(struct app *app) {
    const fpk_region region = region_for_query(&app->region, app->orbit.screen.scale);
    if (app->edit.object != 0) {
        edit_mode_preview(&app->edit, &app->selection, &app->scene, &app->orbit.camera, &region);
        journal(app, "region %zu points %zu elements", app->region.count,
                app->edit.in_region.count);
    } else {
        selection_preview(&app->selection, &app->scene, &app->orbit.camera, &region);
        journal(app, "region %zu points %zu objects", app->region.count,
                app->selection.in_region.count);
    }
}

/* The measure tool hovers over snaps, and edit mode over nothing. */
static void update_hover(struct app *app) {
    struct selection *selection = &app->selection;
    const bool pointing = app->cursor_inside && app->gesture == GESTURE_NONE;
    const bool wants_objects = !app->measure.on && app->edit.object == 0;
    const fpk_object before = selection->hover.object;
    selection_hover(selection, &app->scene, &app->orbit,
                    pointing && wants_objects ? &app->cursor : NULL);
    if (selection->hover.object != before) {
        journal_hit(app, "hover", &selection->hover);
    }
    app->measure.hover.hit.found = false;
    if (pointing && app->measure.on) {
        const fpk_query query = selection_query(selection, &app->scene);
        app->measure.hover = snap_at(&app->scene, &app->orbit, app->cursor, &query);
    }
}

void app_update(struct app *app) {
    struct viewer_scene *scene = &app->scene;
    struct selection *selection = &app->selection;
    if (app->gesture == GESTURE_GIZMO) {
        gizmo_drag(&app->gizmo, scene, selection, &app->orbit, app->cursor);
    } else if (app->gesture == GESTURE_SECTION) {
        section_drag(&app->section, scene, &app->orbit, app->cursor);
    }
    double seconds =
        viewer_scene_commit(scene); /* placing the gizmo needs the objects' new AABBs */
    gizmo_place(&app->gizmo, scene, selection, &app->orbit);
    seconds += viewer_scene_commit(scene);
    app->commit_seconds = seconds > 0 ? seconds : app->commit_seconds;
    orbit_update(&app->orbit, visible_bounds(app));

    if (app->gesture == GESTURE_REGION) {
        preview_region(app);
    }
    /* A press keeps the hover that it began with, so that a dragged handle stays lit. */
    if (app->gesture != GESTURE_CLICK && app->gesture != GESTURE_GIZMO) {
        update_hover(app);
    }
}
