#include "self_check.h"

#include "alpha_mask.h"
#include "content_query.h"
#include "failure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In pixels. A GPU moves each vertex to a grid of 1/256 pixel or finer, after rounding in float. */
#define SILHOUETTE_WIDTH 0.125F
#define FINEST_PROBE (1.0F / 1024)
/* A GPU may filter a texture with weights of 8 bits, and round to 8 bits after each axis. */
#define ALPHA_TOLERANCE (2.0F / 255)

struct tally {
    size_t covered, on_silhouettes, ties, wrong;
    uint32_t first_wrong[2];
};

static uint32_t id_of(const fpk_hit *hit) {
    return hit->found ? (uint32_t)hit->user_data + 1 : 0;
}

/* Every object that is drawn counts: the gizmo, and those that are locked. */
static fpk_query drawn_query(const struct app *app) {
    fpk_query query = content_query(&app->scene);
    query.ignore_layers = query.blocking_layers = 0;
    return query;
}

static fpk_ray ray_at(const struct app *app, fpk_vec2 cursor) {
    fpk_ray ray;
    require(fpk_camera_ray(&app->orbit.camera, cursor, &ray), "make a ray");
    return ray;
}

/* In pixels: how far inside the true outline of a round shape its drawn outline may lie. */
static float outline_error_pixels(const struct app *app, const fpk_hit *hit) {
    if (!hit->found) {
        return 0;
    }
    const fpk_box bounds = viewer_scene_bounds(&app->scene, &hit->object, 1);
    const vec3s size = glms_vec3_sub(to_cglm(bounds.max), to_cglm(bounds.min));
    const float radius = glms_vec3_max(size) / 2;
    return viewer_scene_prototype(&app->scene, (size_t)hit->user_data)->tessellation_error *
           radius / orbit_pixel_size(&app->orbit, to_cglm(hit->position));
}

/* Whether some ray very near the cursor's hits another object. */
static bool on_silhouette(const struct app *app, fpk_vec2 cursor, const fpk_hit *hit) {
    enum { DIRECTIONS = 8 };
    const fpk_query query = drawn_query(app);
    float radius = SILHOUETTE_WIDTH + fminf(1.1F * outline_error_pixels(app, hit), 64);
    while (radius >= FINEST_PROBE) {
        for (int i = 0; i < DIRECTIONS; i++) {
            const float angle = FULL_TURN * (float)i / (float)DIRECTIONS;
            const fpk_ray ray = ray_at(
                app, (fpk_vec2){cursor.x + radius * cosf(angle), cursor.y + radius * sinf(angle)});
            fpk_hit probe;
            require(fpk_scene_pick(app->scene.pick_scene, &ray, &query, &probe), "pick");
            if (probe.object != hit->object) {
                return true;
            }
        }
        radius /= 2;
    }
    return false;
}

struct shifted_masks {
    const struct viewer_scene *scene;
    float least_margin;
};

static bool passes_shifted_mask(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const struct shifted_masks *masks = context;
    return alpha_mask_margin(masks->scene, hit) >= masks->least_margin;
}

static uint32_t pick_with_margin(const struct app *app, const fpk_ray *ray, float least_margin) {
    struct shifted_masks masks = {&app->scene, least_margin};
    fpk_query query = drawn_query(app);
    query.accept = passes_shifted_mask;
    query.context = &masks;
    fpk_hit hit;
    require(fpk_scene_pick(app->scene.pick_scene, ray, &query, &hit), "pick");
    return id_of(&hit);
}

/* Whether slightly larger and slightly smaller holes give two objects, and one is the drawn one. */
static bool on_edge_of_hole(const struct app *app, const fpk_ray *ray, uint32_t drawn) {
    if (!app->scene.has_masks) {
        return false;
    }
    const uint32_t with_larger = pick_with_margin(app, ray, ALPHA_TOLERANCE);
    const uint32_t with_smaller = pick_with_margin(app, ray, -ALPHA_TOLERANCE);
    return with_larger != with_smaller && (drawn == with_larger || drawn == with_smaller);
}

/* Whether the drawn object is on the ray too, so near the picked one that a depth buffer cannot
 * tell them apart: faces that coincide, as they often do in CAD models. */
static bool tied(const struct app *app, const fpk_ray *ray, const fpk_hit *hit, uint32_t drawn) {
    const view *pose = &app->orbit.pose;
    const float depth_range = pose->orthographic ? pose->far_plane - pose->near_plane
                                                 : hit->t * hit->t / pose->near_plane;
    const float tolerance =
        ldexpf(depth_range, -21) +
        SILHOUETTE_WIDTH * orbit_pixel_size(&app->orbit, to_cglm(hit->position));
    const fpk_query query = drawn_query(app);
    fpk_hit hits[16];
    size_t count = 0;
    require(fpk_scene_pick_all(app->scene.pick_scene, ray, &query, hits, COUNT_OF(hits), &count),
            "pick");
    for (size_t i = 0; i < count && i < COUNT_OF(hits); i++) {
        if (id_of(&hits[i]) == drawn) {
            return fabsf(hits[i].t - hit->t) <= tolerance;
        }
    }
    return false;
}

struct row {
    fpk_vec2 *cursors;
    fpk_ray *rays;
    fpk_hit *hits;
};

static void check_row(const struct app *app, const image *ids, uint32_t y, const struct row *row,
                      struct tally *tally) {
    for (uint32_t x = 0; x < ids->width; x++) {
        row->cursors[x] =
            (fpk_vec2){(float)x + 0.5F + (float)app->options.pick_offset, (float)y + 0.5F};
    }
    const fpk_query query = drawn_query(app);
    require(fpk_camera_rays(&app->orbit.camera, row->cursors, ids->width, row->rays), "make rays");
    require(fpk_scene_pick_batch(app->scene.pick_scene, row->rays, ids->width, &query, row->hits),
            "pick");
    for (uint32_t x = 0; x < ids->width; x++) {
        const uint8_t *bytes = ids->pixels + 4 * ((size_t)y * ids->width + x);
        const uint32_t drawn = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                               (uint32_t)bytes[3] << 24;
        const fpk_hit *hit = &row->hits[x];
        tally->covered += drawn != 0 ? 1 : 0;
        if (drawn == id_of(hit)) {
            continue;
        }
        if (tied(app, &row->rays[x], hit, drawn)) {
            tally->ties++;
        } else if (on_silhouette(app, row->cursors[x], hit) ||
                   on_edge_of_hole(app, &row->rays[x], drawn)) {
            tally->on_silhouettes++;
        } else if (tally->wrong++ == 0) {
            tally->first_wrong[0] = x;
            tally->first_wrong[1] = y;
        }
    }
}

static struct tally check_picture(const struct app *app, const image *ids) {
    const struct row row = {allocate(ids->width, sizeof(fpk_vec2)),
                            allocate(ids->width, sizeof(fpk_ray)),
                            allocate(ids->width, sizeof(fpk_hit))};
    struct tally tally = {0};
    for (uint32_t y = 0; y < ids->height; y++) {
        check_row(app, ids, y, &row, &tally);
    }
    free(row.cursors);
    free(row.rays);
    free(row.hits);
    return tally;
}

bool self_check(struct app *app, struct painter *painter) {
    static const struct {
        const char *name;
        bool orthographic, reversed_z;
    } cameras[] = {
        {"perspective", false, false}, {"orthographic", true, false}, {"reversed-z", false, true}};
    const struct screen screen = app->orbit.screen;
    const size_t pixels = (size_t)screen.width * screen.height;
    image ids = {screen.width, screen.height, allocate(pixels, 4)};
    bool passed = true;
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        app->orbit.orthographic = cameras[i].orthographic;
        app->orbit.reversed_z = cameras[i].reversed_z;
        app_update(app);
        do {
            paint_ids(painter, app);
        } while (!gpu_read(painter->gpu, &ids));
        const struct tally tally = check_picture(app, &ids);
        printf("%s: %zu of %zu pixels disagree (%zu covered; %zu on silhouettes, %zu depth ties)",
               cameras[i].name, tally.wrong, pixels, tally.covered, tally.on_silhouettes,
               tally.ties);
        if (tally.wrong > 0) {
            printf(", first at %u,%u", (unsigned)tally.first_wrong[0],
                   (unsigned)tally.first_wrong[1]);
            passed = false;
        }
        putchar('\n');
    }
    free(ids.pixels);
    return passed;
}
