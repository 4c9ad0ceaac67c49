#include "select/region_lasso_culling.h"

/* This covers the roundings of a plane and of its value, as a fraction of the value's terms. */
#define RELATIVE_ERROR 0x1p-20

/* `planes` receives the projection's planes, with the new centre, origin and scale. */
static void set_planes(const fpki_projection *screen, vec2d center, fpki_lasso_culling *culling,
                       plane3d planes[FPKI_SCREEN_PLANES]) {
    const plane3d w = screen->planes[FPKI_SCREEN_W];
    planes[FPKI_SCREEN_X] =
        plane3d_add_scaled(screen->planes[FPKI_SCREEN_X], w, screen->center.x - center.x);
    planes[FPKI_SCREEN_Y] =
        plane3d_add_scaled(screen->planes[FPKI_SCREEN_Y], w, screen->center.y - center.y);
    planes[FPKI_SCREEN_W] = w;
    const double scale = fpki_screen_planes_scale(planes);
    const fpk_vec3 origin = {culling->origin[0], culling->origin[1], culling->origin[2]};
    culling->center = center;
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        const plane3d plane = planes[i] =
            fpki_plane_from_origin(plane3d_scale(planes[i], scale), origin);
        const double size = vec3d_sum_norm(plane.normal);
        culling->normals[i][0] = (float)plane.normal.x;
        culling->normals[i][1] = (float)plane.normal.y;
        culling->normals[i][2] = (float)plane.normal.z;
        culling->offsets[i] = (float)plane.offset;
        culling->error_slopes[i] = (float)(RELATIVE_ERROR * size + FLT_MIN);
        culling->error_offsets[i] =
            (float)(RELATIVE_ERROR * (fabs(plane.offset) + size * fpki_origin_rounding(origin)) +
                    8 * FLT_MIN);
    }
}

/* The ends are relative to the culling's centre, and `size` is the window's. */
static void set_edge(const plane3d planes[FPKI_SCREEN_PLANES], vec2d size, vec2d a, vec2d b,
                     fpki_nearby_edge *edge) {
    const double scale = 1 / (fabs(b.x - a.x) + fabs(b.y - a.y));
    const vec3d line = {(a.y - b.y) * scale, (b.x - a.x) * scale, (a.x * b.y - a.y * b.x) * scale};
    const vec3d slope = vec3d_abs(fpki_plane_of_screen_line(planes, line).normal);
    const f32x4 ends = f32x4_set((float)a.x, (float)a.y, (float)b.x, (float)b.y);
    const f32x4 limits = f32x4_set((float)size.x, (float)size.y, (float)size.x, (float)size.y);
    const f32x4 halved =
        f32x4_mul(f32x4_min(f32x4_max(ends, f32x4_splat(0)), limits), f32x4_splat(0.5F));
    const f32x4 swapped = f32x4_swap_halves(halved);
    f32x4_store(edge->ends, ends);
    f32x4_store(edge->box,
                f32x4_join_xy(f32x4_add(halved, swapped), f32x4_abs(f32x4_sub(halved, swapped))));
    edge->line = vec3d_round(line);
    edge->slope = vec3d_round(slope);
}

/* Returns false if there are too many edges, or if one passes too near the window's corner for
 * floats to tell its side. */
static bool list_edges(const fpki_lasso *lasso, const fpki_projection *screen,
                       const fpki_window *window, fpki_lasso_culling *culling) {
    plane3d planes[FPKI_SCREEN_PLANES];
    set_planes(screen, window->min, culling, planes);
    const vec2d size = vec2d_sub(window->max, window->min);
    const double rounding = 4 * RELATIVE_ERROR * (size.x + size.y);
    /* This adds the rounding of the edges to the error of every image. */
    culling->error_slopes[FPKI_SCREEN_X] +=
        (float)(rounding * vec3d_sum_norm(planes[FPKI_SCREEN_W].normal));
    culling->error_offsets[FPKI_SCREEN_X] += (float)(rounding * fabs(planes[FPKI_SCREEN_W].offset));
    culling->size[0] = (float)size.x;
    culling->size[1] = (float)size.y;
    culling->edge_count = 0;
    fpki_edge_reader reader;
    fpki_edge_reader_init(lasso, window, &reader);
    for (const fpki_segment2 *edge = NULL; (edge = fpki_read_edge(&reader)) != NULL;) {
        if (culling->edge_count == FPKI_MAX_NEARBY_EDGES) {
            return false;
        }
        fpki_nearby_edge *added = &culling->edges[culling->edge_count++];
        set_edge(planes, size, vec2d_sub(vec2d_from(edge->a), window->min),
                 vec2d_sub(vec2d_from(edge->b), window->min), added);
        if (!(fabsf(added->line.z) > rounding)) {
            return false;
        }
    }
    culling->is_center_inside = fpki_lasso_contains(lasso, window->min);
    return true;
}

/* Beyond this many pixels, the products of an edge's ends could lose too much in double. */
#define MAX_COORDINATE 0x1p20

static bool is_moderate(const fpki_window *window) {
    return fpki_max(-window->min.x, -window->min.y) < MAX_COORDINATE &&
           fpki_max(window->max.x, window->max.y) < MAX_COORDINATE;
}

void fpki_lasso_culling_make(const fpki_lasso *lasso, const fpki_projection *screen,
                             const fpki_window *window, fpk_vec3 origin,
                             fpki_lasso_culling *culling) {
    memcpy(culling->origin, &origin, sizeof culling->origin);
    const double scale = fpki_max(lasso->grid.scale.x, lasso->grid.scale.y);
    culling->max_half = scale < 0x1p60 ? 0x1p60F : 0;
    culling->has_edges = is_moderate(window) && is_moderate(&lasso->bounds) &&
                         list_edges(lasso, screen, window, culling);
    if (!culling->has_edges) {
        plane3d planes[FPKI_SCREEN_PLANES];
        set_planes(screen, fpki_lasso_anchor(lasso, screen->center), culling, planes);
    }
}
