#include "app.h"

#include "demo.h"
#include "failure.h"
#include "journal.h"

#include <math.h>

void app_start(struct app *app, struct screen screen) {
    const struct options *options = &app->options;
    gizmo_init(&app->gizmo, &app->stage);
    stage_finish(&app->stage);
    const double build_seconds = stage_commit(&app->stage);
    app->home = stage_bounds(&app->stage, app->stage.handles, app->stage.content_count);
    app->orbit = (struct orbit){.yaw = options->yaw * RADIANS_PER_DEGREE,
                                .pitch = options->pitch * RADIANS_PER_DEGREE,
                                .orthographic = options->orthographic,
                                .reversed_z = options->reversed_z};
    app_resize(app, screen);
    orbit_frame(&app->orbit, app->home);
    app->tree_level = NO_TREE_LEVEL;
    app->hud_shown = !options->no_hud;
    app->keys_shown = true;
    app_update(app);
    app->commit_seconds = build_seconds;
}

void app_free(struct app *app) {
    gizmo_free(&app->gizmo);
    selection_free(&app->selection);
    stage_free(&app->stage);
}

void app_resize(struct app *app, struct screen screen) {
    if (app->options.scale > 0) {
        screen.scale = (float)app->options.scale / 100;
    }
    app->orbit.screen = screen;
}

float app_scene_size(const struct app *app) {
    const float size = aabb_diagonal(app->home);
    return size > 0 ? size : 1;
}

fpk_box app_ground(const struct app *app) {
    const vec3s center = aabb_center(app->home);
    const float reach = app_scene_size(app);
    return (fpk_box){{center.x - reach, app->home.min.y, center.z - reach},
                     {center.x + reach, app->home.min.y, center.z + reach}};
}

void app_animate(struct app *app, double seconds) {
    if (!app->moving || app->gizmo.dragging) {
        return;
    }
    struct stage *stage = &app->stage;
    for (size_t i = 0; i < stage->content_count; i++) {
        const mat4s motion = demo_motion(stage, i, app->motion_time, app->motion_time + seconds);
        stage->instances[i].transform = glms_mat4_mul(motion, stage->instances[i].transform);
        if (stage->handles[i] == app->selection.hit.object) {
            selection_carry_hit(&app->selection, &motion);
        }
    }
    stage_moved(stage, 0, stage->content_count);
    app->motion_time += seconds;
}

/* All that must lie between the near and far planes. */
static fpk_box visible_bounds(const struct app *app) {
    fpk_stats stats = {0};
    require(fpk_scene_get_stats(app->stage.scene, &stats), "measure the scene");
    const fpk_box box = aabb_grow(aabb_grow(app_ground(app), stats.bounds.min), stats.bounds.max);
    return app->ray_frozen ? aabb_grow(box, app->frozen_ray.origin) : box;
}

void app_update(struct app *app) {
    struct stage *stage = &app->stage;
    struct selection *selection = &app->selection;
    if (app->gesture == GESTURE_GIZMO) {
        gizmo_drag(&app->gizmo, stage, selection, &app->orbit, app->cursor);
    }
    double seconds = stage_commit(stage); /* the gizmo stands on the objects' new bounds */
    gizmo_place(&app->gizmo, stage, selection, &app->orbit);
    seconds += stage_commit(stage);
    app->commit_seconds = seconds > 0 ? seconds : app->commit_seconds;
    orbit_update(&app->orbit, visible_bounds(app));

    if (app->gesture == GESTURE_REGION) {
        region_preview(selection, stage, &app->orbit);
        journal(app, "region %zu points %zu objects", selection->outline_count,
                selection->in_region.count);
    }
    /* A press keeps the hover that it began with, so that a dragged handle stays lit. */
    if (app->gesture != GESTURE_CLICK && app->gesture != GESTURE_GIZMO) {
        const fpk_object before = selection->hover.object;
        const bool pointing = app->cursor_inside && app->gesture == GESTURE_NONE;
        selection_hover(selection, stage, &app->orbit, pointing ? &app->cursor : NULL);
        if (selection->hover.object != before) {
            journal_hit(app, "hover", &selection->hover);
        }
    }
}
