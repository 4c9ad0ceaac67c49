#include "caps.h"

#include "content_query.h"
#include "failure.h"
#include "palette.h"

#include <math.h>
#include <stdlib.h>

struct cap_scan {
    const struct viewer_scene *scene;
    const struct orbit *orbit;
    fpk_box bounds;
    bool ids;
    fpk_hit *crossings;
    size_t crossing_capacity;
    float *columns; /* where the row's crossings are drawn, between the screen's two sides */
    size_t column_capacity;
    struct geometry *quads;
};

static fpk_ray ray_at(const struct cap_scan *scan, float x, float y) {
    fpk_ray ray = {0};
    succeeded(fpk_camera_ray(&scan->orbit->camera, (fpk_vec2){x, y}, &ray), "draw the caps");
    return ray;
}

/* Makes the ray through the whole scene that lies in the section plane and is drawn along a row.
 * Returns false if there is none. */
static bool ray_along_row(const struct cap_scan *scan, float y, fpk_ray *ray) {
    const fpk_plane plane = scan->scene->section;
    const fpk_ray left = ray_at(scan, 0, y);
    const vec3s row_normal =
        vec3_normalize(glms_vec3_cross(to_cglm(left.direction), orbit_right(scan->orbit)));
    const vec3s direction = vec3_normalize(glms_vec3_cross(row_normal, to_cglm(plane.normal)));
    const vec3s across = glms_vec3_cross(direction, to_cglm(plane.normal));
    const vec3s center = aabb_center(scan->bounds);
    const float height = glms_vec3_dot(to_cglm(plane.normal), center) + plane.offset;
    const vec3s on_plane = glms_vec3_sub(center, glms_vec3_scale(to_cglm(plane.normal), height));
    const float shift = glms_vec3_dot(row_normal, glms_vec3_sub(to_cglm(left.origin), on_plane)) /
                        glms_vec3_dot(row_normal, across);
    const float size = aabb_diagonal(scan->bounds);
    const vec3s middle = glms_vec3_add(on_plane, glms_vec3_scale(across, shift));
    *ray = fpk_ray_make(to_fpk(glms_vec3_sub(middle, glms_vec3_scale(direction, size))),
                        to_fpk(direction));
    return fabsf(shift) <= size;
}

static int compare_floats(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Fills in the columns, in ascending order, and returns their number. */
static size_t find_columns(struct cap_scan *scan, const fpk_ray *ray) {
    /* An object with holes has no cap, and a forest of them would cut each row into slivers. */
    const fpk_query query = {.ignore_layers = 1U << GIZMO_LAYER | MASKED_LAYERS};
    size_t count = 0;
    do {
        scan->crossings =
            reserve(scan->crossings, &scan->crossing_capacity, count, sizeof(fpk_hit));
        succeeded(fpk_scene_pick_crossings(scan->scene->pick_scene, ray, &query, scan->crossings,
                                           scan->crossing_capacity, &count),
                  "draw the caps");
    } while (count > scan->crossing_capacity);
    scan->columns = reserve(scan->columns, &scan->column_capacity, count + 2, sizeof(float));
    const float width = (float)scan->orbit->screen.width;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        fpk_vec2 pixel;
        if (orbit_project(scan->orbit, to_cglm(scan->crossings[i].position), &pixel) &&
            pixel.x > 0 && pixel.x < width) {
            scan->columns[found++] = pixel.x;
        }
    }
    scan->columns[found++] = 0;
    scan->columns[found++] = width;
    qsort(scan->columns, found, sizeof(float), compare_floats);
    return found;
}

/* Mixes `over` into `under`, by the alpha of `over`. */
static rgba blend(rgba under, rgba over) {
    const rgba alpha = over & 0xFFU;
    rgba mixed = 0xFFU;
    for (unsigned shift = 8; shift < 32; shift += 8) {
        mixed |= ((under >> shift & 0xFFU) * (255 - alpha) + (over >> shift & 0xFFU) * alpha) / 255
                 << shift;
    }
    return mixed;
}

static rgba color_of(const struct cap_scan *scan, const struct instance *instance) {
    const uint32_t id = instance->id;
    return scan->ids ? id << 24 | (id & 0xFF00U) << 8 | (id >> 8 & 0xFF00U) | id >> 24
                     : blend(blend(instance->color, COLOR_CAP), instance->highlight);
}

static void add_span(const struct cap_scan *scan, float left, float right, float top) {
    fpk_query query = content_query(scan->scene);
    query.blocking_layers = 0; /* a locked object's cap is drawn too */
    const fpk_ray middle = ray_at(scan, (left + right) / 2, top + 0.5F);
    fpk_hit hit;
    if (!succeeded(fpk_scene_pick(scan->scene->pick_scene, &middle, &query, &hit),
                   "draw the caps") ||
        !hit.on_cap) {
        return;
    }
    struct vertex corners[4];
    for (size_t i = 0; i < 4; i++) {
        const fpk_vec2 pixel = {i == 1 || i == 2 ? right : left, top + (i < 2 ? 0.0F : 1.0F)};
        vec3s point;
        if (!orbit_meet_plane(scan->orbit, pixel, scan->scene->section, &point)) {
            return;
        }
        corners[i] =
            (struct vertex){.position = to_fpk(point),
                            .color = color_of(scan, &scan->scene->instances[hit.user_data])};
    }
    geometry_add_quad(scan->quads, corners);
}

void caps_build(const struct viewer_scene *scene, const struct orbit *orbit, bool ids,
                struct geometry *quads) {
    if (!scene->is_cut) {
        return;
    }
    fpk_stats stats = {0};
    require(fpk_scene_get_stats(scene->pick_scene, &stats), "measure the scene");
    struct cap_scan scan = {
        .scene = scene, .orbit = orbit, .bounds = stats.bounds, .ids = ids, .quads = quads};
    for (uint32_t row = 0; row < orbit->screen.height; row++) {
        fpk_ray ray;
        const size_t count =
            ray_along_row(&scan, (float)row + 0.5F, &ray) ? find_columns(&scan, &ray) : 0;
        for (size_t i = 1; i < count; i++) {
            if (scan.columns[i - 1] < scan.columns[i]) {
                add_span(&scan, scan.columns[i - 1], scan.columns[i], (float)row);
            }
        }
    }
    free(scan.crossings);
    free(scan.columns);
}
