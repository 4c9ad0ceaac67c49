#include "hud.h"

#include "failure.h"
#include "guides.h"
#include "palette.h"
#include "region_canvas.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define MARGIN 12.0F
#define PADDING 12.0F
#define LINE 18.0F
#define BAR_HEIGHT 28.0F
#define BAR_ROW_STEP 23.0F
#define KEY_PADDING 6.0F
#define SWITCH_GAP 18.0F
#define READOUT_WIDTH 262.0F
#define KEYS_WIDTH 256.0F

struct row {
    const char *label; /* NULL: a gap */
    char value[160];
    rgba color;
};

struct table {
    struct row rows[48];
    size_t count;
};

PRINTF_LIKE(4)
static void add_row(struct table *table, const char *label, rgba color, const char *format, ...) {
    struct row *row = &table->rows[table->count++];
    *row = (struct row){.label = label, .color = color};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->value, sizeof row->value, format, arguments);
    va_end(arguments);
}

static void add_gap(struct table *table) {
    table->rows[table->count++].label = NULL;
}

static void add_time(struct table *table, const char *label, double seconds) {
    if (seconds == 0) {
        add_row(table, label, COLOR_LABEL, "-");
        return;
    }
    const bool brief = seconds < 1e-3;
    add_row(table, label, COLOR_TEXT, brief ? "%.1f \xC2\xB5s" : "%.1f ms",
            seconds * (brief ? 1e6 : 1e3));
}

static void draw_table(const struct canvas *canvas, const struct table *table, float left,
                       float width, float label_width, rgba label_color) {
    float height = 2 * PADDING + FONT_HEIGHT - LINE;
    for (size_t i = 0; i < table->count; i++) {
        height += table->rows[i].label != NULL ? LINE : LINE / 2;
    }
    canvas_panel(canvas, (fpk_rect){left, MARGIN, width, height}, COLOR_PANEL);
    fpk_vec2 at = {left + PADDING, MARGIN + PADDING};
    for (const struct row *row = table->rows; row < table->rows + table->count; row++) {
        if (row->label != NULL) {
            canvas_text(canvas, at, row->label, label_color, label_width);
            canvas_text(canvas, (fpk_vec2){at.x + label_width, at.y}, row->value, row->color,
                        width - 2 * PADDING - label_width);
        }
        at.y += row->label != NULL ? LINE : LINE / 2;
    }
}

static const char *primitive_name(const struct prototype *prototype) {
    static const char *const names[] = {
        [FPK_TRIANGLES] = "Triangle", [FPK_LINES] = "Line", [FPK_POINTS] = "Point"};
    return prototype->shape.shape == FPK_SHAPE_BOX ? "Box face" : names[prototype->topology];
}

static void add_hit(struct table *table, const struct viewer_scene *scene, const fpk_hit *hit,
                    const char *label, rgba color) {
    const struct prototype *prototype = viewer_scene_prototype(scene, (size_t)hit->user_data);
    add_row(table, label, color, "%s", scene->objects[hit->user_data].name);
    if (hit->on_cap) {
        add_row(table, "Cap", COLOR_TEXT, "of plane %u", (unsigned)hit->primitive);
    } else if (prototype->shape.shape == FPK_SHAPE_SPHERE ||
               prototype->shape.shape == FPK_SHAPE_CAPSULE) {
        add_row(table, "Shape", COLOR_TEXT, "exact %s",
                prototype->shape.shape == FPK_SHAPE_SPHERE ? "sphere" : "capsule");
    } else {
        add_row(table, primitive_name(prototype), COLOR_TEXT, "%u", (unsigned)hit->primitive);
    }
    add_row(table, "Distance", COLOR_TEXT, "%.5g", hit->t);
}

/* On one row if three decimals suit it, else on three. */
static void add_vector(struct table *table, const char *label, vec3s v) {
    v = glms_vec3_adds(v, 0); /* drops the sign of -0 */
    const float largest = fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z)));
    if (largest == 0 || (largest >= 0.01F && largest < 100)) {
        add_row(table, label, COLOR_TEXT, "%.3f  %.3f  %.3f", v.x, v.y, v.z);
    } else {
        add_row(table, label, COLOR_TEXT, "x  %.7g", v.x);
        add_row(table, "", COLOR_TEXT, "y  %.7g", v.y);
        add_row(table, "", COLOR_TEXT, "z  %.7g", v.z);
    }
}

static void add_position(struct table *table, const struct app *app, vec3s point) {
    const fpk_vec3d origin = app->scene.origin;
    if (origin.x == 0 && origin.y == 0 && origin.z == 0) {
        add_vector(table, "Position", point);
        return;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        add_row(table, axis == 0 ? "Position" : "", COLOR_TEXT, "%c  %s", "xyz"[axis],
                app_file_coordinate(app, point, axis).text);
    }
}

static void add_snap(struct table *table, const struct viewer_scene *scene, const char *label,
                     const struct snap *snap) {
    add_row(table, label, COLOR_REGION, "%s of %s", snap_kind_name(snap->kind),
            scene->objects[snap->hit.user_data].name);
}

static void add_measure(struct table *table, const struct app *app) {
    const struct measure *measure = &app->measure;
    const struct snap *first = measure->end_count > 0 ? &measure->ends[0] : &measure->hover;
    if (!first->hit.found) {
        add_row(table, "From", COLOR_LABEL, "nothing");
        return;
    }
    add_snap(table, &app->scene, "From", first);
    if (measure_far_end(measure) != NULL) {
        add_snap(table, &app->scene, "To", measure_far_end(measure));
        add_vector(table, "Span", measure_span(measure));
        add_row(table, "Length", COLOR_HIT, "%.5g", vec3_length(measure_span(measure)));
    }
}

static void add_elements(struct table *table, const struct app *app) {
    const struct edit_mode *edit = &app->edit;
    const bool is_dragging = app->gesture == GESTURE_REGION;
    add_row(table, "Editing", COLOR_TEXT, "%s",
            app->scene.objects[viewer_scene_index(&app->scene, edit->object)].name);
    add_row(table, is_dragging ? "In region" : "Selected", COLOR_SELECTED, "%zu %s",
            is_dragging ? edit->in_region.count : edit->selected.count,
            edit_mode_kind_name(edit, &app->scene));
    add_time(table, "Select", edit->region_seconds);
}

static void add_selection(struct table *table, const struct app *app) {
    const struct selection *selection = &app->selection;
    if (app->gesture == GESTURE_REGION) {
        add_row(table, "In region", COLOR_SELECTED, "%zu %s", selection->in_region.count,
                select_mode_name(selection->mode));
        add_time(table, "Select", selection->region_seconds);
        return;
    }
    if (selection->hit.found) {
        add_hit(table, &app->scene, &selection->hit, "Clicked", COLOR_SELECTED);
        add_position(table, app, to_cglm(selection->hit.position));
        add_vector(table, "Normal", to_cglm(selection->hit.normal));
        add_row(table, "Depth", COLOR_TEXT, "%zu of %zu", selection->depth + 1,
                selection->depth_count);
    }
    add_row(table, "Selected", COLOR_TEXT, "%zu of %zu", selection->objects.count,
            app->scene.content_count);
    if (app->gizmo.dragging) {
        add_vector(table, "Moved", app->gizmo.offset);
    }
    if (app->gizmo.snap.hit.found) {
        add_snap(table, &app->scene, "Snapped", &app->gizmo.snap);
    }
}

static void draw_readout(const struct app *app, const struct frame_stats *stats,
                         const struct canvas *canvas) {
    const struct selection *selection = &app->selection;
    struct table table = {0};
    if (selection->hover.found) {
        add_hit(&table, &app->scene, &selection->hover, "Hover", COLOR_HOVERED);
    } else { /* the same rows, so that those below stay put */
        add_row(&table, "Hover", COLOR_LABEL, "nothing");
        add_row(&table, "Triangle", COLOR_LABEL, "-");
        add_row(&table, "Distance", COLOR_LABEL, "-");
    }
    add_gap(&table);
    add_time(&table, "Pick", selection->pick_seconds);
    add_time(&table, "Pick near", selection->near_seconds);
    add_time(&table, "Commit", app->commit_seconds);
    add_row(&table, "ISA", COLOR_TEXT, "%s", fpk_isa_name());
    add_row(&table, "Draws", COLOR_TEXT, "%u, in %s", (unsigned)stats->draws, gpu_name);
    add_gap(&table);
    if (app->measure.on) {
        add_measure(&table, app);
    } else {
        (app->edit.object != 0 ? add_elements : add_selection)(&table, app);
    }
    if (app->scene.hidden_count + app->scene.locked_count > 0) {
        add_row(&table, "Hidden", COLOR_TEXT, "%zu", app->scene.hidden_count);
        add_row(&table, "Locked", COLOR_TEXT, "%zu", app->scene.locked_count);
    }
    if (app->scene.is_cut) {
        add_row(
            &table, "Section", COLOR_SECTION, "%c = %s", section_axis_name(&app->section),
            app_file_coordinate(app, section_handle(&app->section), app->section.axis_index).text);
    }
    if (app->bvh_level != NO_BVH_LEVEL) {
        add_gap(&table);
        add_row(&table, "BVH", COLOR_BVH, "%s, level %d",
                guides_bvh_mesh(app) != NULL ? "mesh" : "scene", app->bvh_level);
        add_row(&table, "Boxes", COLOR_TEXT, "%zu%s", stats->bvh_aabb_count,
                stats->bvh_aabb_count > MAX_DRAWN_AABBS ? ", not all drawn" : "");
    }
    draw_table(canvas, &table, MARGIN, READOUT_WIDTH, 76, COLOR_LABEL);
}

static void draw_keys(const struct canvas *canvas) {
    static const char *const keys[][2] = {{"Click", "select; again: behind"},
                                          {"Drag", "select a region"},
                                          {"Shift", "add to it"},
                                          {"Right drag", "orbit"},
                                          {"Middle drag", "pan"},
                                          {"Wheel", "zoom"},
                                          {"F", "frame the selection"},
                                          {"G", "drop it to the floor"},
                                          {"V, N", "hide, lock it"},
                                          {"Shift V, N", "show, unlock all"},
                                          {"Esc", "cancel, deselect"},
                                          {"P", "save a picture"},
                                          {"K, H", "hide keys, HUD"}};
    struct table table = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        add_row(&table, keys[i][0], COLOR_LABEL, "%s", keys[i][1]);
    }
    draw_table(canvas, &table, canvas->size.x - MARGIN - KEYS_WIDTH, KEYS_WIDTH, 90, COLOR_TEXT);
}

struct bar_switch {
    const char *key, *state;
    bool lit; /* while it is not at its default */
};

static float switch_width(const struct canvas *canvas, const struct bar_switch *item) {
    return canvas_text_width(canvas, item->key) + 3 * KEY_PADDING +
           canvas_text_width(canvas, item->state);
}

static void draw_switch(const struct canvas *canvas, const struct bar_switch *item,
                        fpk_vec2 corner) {
    const float key_width = canvas_text_width(canvas, item->key) + 2 * KEY_PADDING;
    canvas_panel(canvas, (fpk_rect){corner.x, corner.y + 5, key_width, BAR_HEIGHT - 10},
                 item->lit ? COLOR_REGION : WITH_ALPHA(COLOR_LABEL, 0x48U));
    fpk_vec2 at = {corner.x + KEY_PADDING, corner.y + (BAR_HEIGHT - FONT_HEIGHT) / 2};
    canvas_text(canvas, at, item->key, item->lit ? COLOR_GROUND : COLOR_TEXT, INFINITY);
    at.x += key_width;
    canvas_text(canvas, at, item->state, item->lit ? COLOR_REGION : COLOR_LABEL, INFINITY);
}

/* The switches, in as many rows as the window's width calls for. Returns the bar's top. */
static float draw_bar(const struct app *app, const struct canvas *canvas) {
    const struct selection *selection = &app->selection;
    const bool is_editing = app->edit.object != 0;
    const fpk_select_mode mode = is_editing ? edit_mode_select_mode(selection) : selection->mode;
    const struct bar_switch switches[] = {
        {"M", select_mode_name(mode), mode != FPK_SELECT_TOUCHING},
        {"L", region_shape_name(app->region.shape), app->region.shape != FPK_REGION_RECT},
        {"E", is_editing ? edit_mode_kind_name(&app->edit, &app->scene) : "edit", is_editing},
        {"X", "x-ray", selection->x_ray},
        {"C", "section", app->scene.is_cut},
        {"D", "measure", app->measure.on},
        {"S", "snap", app->gizmo.snapping},
        {"R", "freeze ray", app->ray_frozen},
        {"B", "BVH level", app->bvh_level != NO_BVH_LEVEL},
        {"O", "orthographic", app->orbit.orthographic},
        {"Z", "reversed Z", app->orbit.reversed_z},
        {"Space", "move", app->moving},
    };
    fpk_vec2 places[COUNT_OF(switches)];
    fpk_vec2 next = {MARGIN, 0};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const float width = switch_width(canvas, &switches[i]);
        if (i > 0 && next.x + width > canvas->size.x - MARGIN) {
            next = (fpk_vec2){MARGIN, next.y + BAR_ROW_STEP};
        }
        places[i] = next;
        next.x += width + SWITCH_GAP;
    }
    const float height = next.y + BAR_HEIGHT;
    const float top = canvas->size.y - height;
    canvas_rect(canvas, (fpk_rect){0, top, canvas->size.x, height}, COLOR_PANEL, COLOR_PANEL);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        draw_switch(canvas, &switches[i], (fpk_vec2){places[i].x, top + places[i].y});
    }
    return top;
}

static void draw_notice(const char *notice, const struct canvas *canvas, float bar_top) {
    const float room = fmaxf(canvas->size.x - 2 * (MARGIN + PADDING), 3 * FONT_HEIGHT);
    const float width = fminf(canvas_text_width(canvas, notice), room);
    const fpk_vec2 at = {(canvas->size.x - width) / 2, bar_top - 1.2F * BAR_HEIGHT};
    canvas_panel(canvas,
                 (fpk_rect){at.x - PADDING, at.y - 7, width + 2 * PADDING, FONT_HEIGHT + 14},
                 COLOR_PANEL);
    canvas_text(canvas, at, notice, COLOR_TEXT, room);
}

/* The length, beside the middle of the line. */
static void draw_length(const struct app *app, const struct canvas *canvas) {
    const vec3s span = measure_span(&app->measure);
    const vec3s middle =
        glms_vec3_add(to_cglm(app->measure.ends[0].hit.position), glms_vec3_scale(span, 0.5F));
    fpk_vec2 at;
    if (orbit_project(&app->orbit, middle, &at)) {
        char text[32];
        snprintf(text, sizeof text, "%.5g", vec3_length(span));
        at = (fpk_vec2){at.x / canvas->scale + 14, at.y / canvas->scale - 14 - FONT_HEIGHT};
        canvas_panel(
            canvas,
            (fpk_rect){at.x - 6, at.y - 4, canvas_text_width(canvas, text) + 12, FONT_HEIGHT + 8},
            COLOR_PANEL);
        canvas_text(canvas, at, text, COLOR_HIT, INFINITY);
    }
}

static void draw_tools(const struct app *app, const struct canvas *canvas) {
    if (app->gesture == GESTURE_REGION) {
        const fpk_region region = region_for_query(&app->region, canvas->scale);
        canvas_region(canvas, &region, COLOR_REGION);
    }
    if (app->region.shape == FPK_REGION_BRUSH && app->cursor_inside && !app->measure.on) {
        canvas_circle(canvas, app->cursor, BRUSH_RADIUS * canvas->scale, COLOR_REGION);
    }
    if (measure_far_end(&app->measure) != NULL) {
        draw_length(app, canvas);
    }
}

void hud_build(const struct app *app, const struct frame_stats *stats,
               const struct canvas *canvas) {
    draw_tools(app, canvas);
    float bar_top = canvas->size.y - BAR_HEIGHT;
    if (app->hud_shown) {
        draw_readout(app, stats, canvas);
        bar_top = draw_bar(app, canvas);
        if (app->keys_shown && canvas->size.x > READOUT_WIDTH + KEYS_WIDTH + 3 * MARGIN) {
            draw_keys(canvas);
        }
    }
    if (app->notice[0] != '\0') {
        draw_notice(app->notice, canvas, bar_top);
    }
}
