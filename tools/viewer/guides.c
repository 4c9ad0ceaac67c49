#include "guides.h"

#include "content_query.h"
#include "failure.h"
#include "palette.h"

#include <math.h>
#include <stdlib.h>

static void add_dot(struct geometry *strokes, vec3s point, rgba color, float size) {
    geometry_add_stroke(strokes, point, point, (struct pen){COLOR_PANEL, size + 3, true});
    geometry_add_stroke(strokes, point, point, (struct pen){color, size, true});
}

/* The lines that cross one axis of the ground, at round numbers in the model's file. They fade
 * towards the edge of a disc. */
static void add_grid_lines(const struct app *app, vec3s across, vec3s along,
                           struct geometry *strokes) {
    const vec3s center = app->ground.center;
    const float radius = app->ground.half_side;
    const double step = pow(10, floor(log10(radius / 6.0)));
    const fpk_vec3d origin = app->scene.origin;
    const double origin_across = origin.x * across.x + origin.y * across.y + origin.z * across.z;
    const double phase = fmod(origin_across + glms_vec3_dot(center, across), 5 * step);
    for (int line = -65; line <= 65; line++) {
        const float offset = (float)(line * step - phase);
        if (fabsf(offset) < radius) {
            const float share = fabsf(offset) / radius;
            const float alpha = (line % 5 == 0 ? 90.0F : 42.0F) * (1 - share);
            const struct pen pen = {WITH_ALPHA(COLOR_GRID, (rgba)alpha), 1, false};
            const vec3s middle = glms_vec3_add(center, glms_vec3_scale(across, offset));
            const vec3s half = glms_vec3_scale(along, radius * sqrtf(1 - share * share));
            const rgba faded = WITH_ALPHA(COLOR_GRID, 0U);
            geometry_add_fading_stroke(strokes, middle, glms_vec3_add(middle, half), pen, faded);
            geometry_add_fading_stroke(strokes, middle, glms_vec3_sub(middle, half), pen, faded);
        }
    }
}

static void add_aabb_edges(struct geometry *strokes, fpk_box aabb, const mat4s *transform,
                           struct pen pen) {
    for (unsigned corner = 0; corner < 8; corner++) {
        for (unsigned axis = 1; axis < 8; axis *= 2) {
            if ((corner & axis) == 0) {
                geometry_add_stroke(
                    strokes, glms_mat4_mulv3(*transform, aabb_corner(aabb, corner), 1),
                    glms_mat4_mulv3(*transform, aabb_corner(aabb, corner | axis), 1), pen);
            }
        }
    }
}

static void add_selection_bounds(const struct app *app, struct geometry *strokes) {
    const struct object_list *selected = &app->selection.objects;
    const mat4s identity = glms_mat4_identity();
    const struct pen pen = {WITH_ALPHA(COLOR_SELECTED, 0xC0U), 1.25F, false};
    const size_t per_aabb = selected->count > MAX_DRAWN_AABBS ? selected->count : 1;
    for (size_t i = 0; i < selected->count; i += per_aabb) {
        add_aabb_edges(strokes, viewer_scene_bounds(&app->scene, selected->handles + i, per_aabb),
                       &identity, pen);
    }
}

/* Outlines the triangle, line or box face that was hit. */
static void add_primitive(const struct viewer_scene *scene, const fpk_hit *hit,
                          struct geometry *strokes, struct pen pen) {
    const struct prototype *prototype = viewer_scene_prototype(scene, (size_t)hit->user_data);
    const mat4s *transform = &scene->instances[hit->user_data].transform;
    if (hit->on_cap) {
        return;
    }
    if (prototype->shape.shape == FPK_SHAPE_BOX) {
        fpk_box face = prototype->shape.box;
        float *const bounds[] = {&face.max.x, &face.min.x, &face.max.y,
                                 &face.min.y, &face.max.z, &face.min.z};
        *bounds[hit->primitive] = *bounds[hit->primitive ^ 1U];
        add_aabb_edges(strokes, face, transform, pen);
    } else if (prototype->shape.shape == FPK_SHAPE_MESH && prototype->topology != FPK_POINTS) {
        const size_t count = prototype->topology == FPK_TRIANGLES ? 3 : 2;
        const uint32_t *corners = prototype->corners + count * hit->primitive;
        for (size_t i = 0; i < count; i++) {
            const vec3s from = to_cglm(prototype->positions[corners[i]]);
            const vec3s to = to_cglm(prototype->positions[corners[(i + 1) % count]]);
            geometry_add_stroke(strokes, glms_mat4_mulv3(*transform, from, 1),
                                glms_mat4_mulv3(*transform, to, 1), pen);
        }
    }
}

static void add_hit(const struct app *app, const fpk_hit *hit, rgba color,
                    struct geometry *strokes) {
    const vec3s position = to_cglm(hit->position);
    const float length = 56 * app->orbit.screen.scale * orbit_pixel_size(&app->orbit, position);
    const vec3s tip = glms_vec3_add(position, glms_vec3_scale(to_cglm(hit->normal), length));
    /* A wider dark line underneath keeps the line visible on any surface. */
    const struct pen pens[] = {{WITH_ALPHA(COLOR_PANEL, 0xA0U), 4, true}, {color, 1.75F, true}};
    for (size_t i = 0; i < COUNT_OF(pens); i++) {
        add_primitive(&app->scene, hit, strokes, pens[i]);
        geometry_add_stroke(strokes, position, tip, pens[i]);
    }
    add_dot(strokes, position, color, 6);
}

/* The ray is cast again each frame, so its hits follow objects that move through it. */
static void add_frozen_ray(const struct app *app, struct geometry *strokes) {
    const fpk_ray *ray = &app->frozen_ray;
    const fpk_query query = content_query(&app->scene);
    fpk_hit hits[32];
    size_t count = 0;
    succeeded(fpk_scene_pick_all(app->scene.pick_scene, ray, &query, hits, COUNT_OF(hits), &count),
              "cast the frozen ray");
    const vec3s origin = to_cglm(ray->origin);
    const vec3s end = glms_vec3_add(origin, glms_vec3_scale(to_cglm(ray->direction), ray->t_max));
    const vec3s first = count > 0 ? to_cglm(hits[0].position) : end;
    geometry_add_stroke(strokes, origin, first, (struct pen){COLOR_RAY, 2, false});
    add_dot(strokes, origin, COLOR_RAY, 4);
    if (count > 0) {
        geometry_add_stroke(strokes, first, end,
                            (struct pen){WITH_ALPHA(COLOR_RAY, 0x70U), 1.25F, true});
        add_hit(app, &hits[0], COLOR_RAY, strokes);
    }
    for (size_t i = 1; i < count && i < COUNT_OF(hits); i++) {
        add_dot(strokes, to_cglm(hits[i].position), COLOR_RAY, 4);
    }
}

const fpk_mesh *guides_bvh_mesh(const struct app *app) {
    const struct object_list *selected = &app->selection.objects;
    if (selected->count != 1) {
        return NULL;
    }
    return viewer_scene_prototype(&app->scene,
                                  viewer_scene_index(&app->scene, selected->handles[0]))
        ->shape.mesh;
}

size_t guides_bvh_level(const struct app *app, int level, fpk_box *aabbs, size_t capacity) {
    const fpk_mesh *mesh = guides_bvh_mesh(app);
    const uint32_t depth = (uint32_t)level;
    size_t count = 0;
    succeeded(mesh != NULL
                  ? fpk_mesh_get_tree_level(mesh, depth, aabbs, capacity, &count)
                  : fpk_scene_get_tree_level(app->scene.pick_scene, depth, aabbs, capacity, &count),
              "read the BVH");
    return count;
}

static size_t add_bvh_level(const struct app *app, struct geometry *strokes) {
    const struct viewer_scene *scene = &app->scene;
    fpk_box *aabbs = allocate(MAX_DRAWN_AABBS, sizeof *aabbs);
    const size_t count = guides_bvh_level(app, app->bvh_level, aabbs, MAX_DRAWN_AABBS);
    mat4s transform = glms_mat4_identity();
    if (guides_bvh_mesh(app) != NULL) {
        transform = scene->instances[viewer_scene_index(scene, app->selection.objects.handles[0])]
                        .transform;
    }
    for (size_t i = 0; i < count && i < MAX_DRAWN_AABBS; i++) {
        add_aabb_edges(strokes, aabbs[i], &transform,
                       (struct pen){WITH_ALPHA(COLOR_BVH, 0xB0U), 1, false});
    }
    free(aabbs);
    return count;
}

static void add_drag(const struct gizmo *gizmo, struct geometry *strokes) {
    const struct pen pen = {WITH_ALPHA(COLOR_TEXT, 0xB0U), 1.25F, true};
    geometry_add_stroke(strokes, gizmo->start, gizmo->pivot, pen);
    add_dot(strokes, gizmo->start, COLOR_TEXT, 4);
    if (gizmo->snap.hit.found) {
        geometry_add_stroke(strokes, to_cglm(gizmo->snap.hit.position), gizmo->pivot, pen);
        add_dot(strokes, to_cglm(gizmo->snap.hit.position), COLOR_REGION, 14);
    }
}

/* From the side that is cut away nothing can hide the contours, so there they are drawn on top, and
 * do not fight the caps for depth. */
static void add_contours(const struct app *app, struct geometry *strokes) {
    const vec3s to_eye = app->orbit.orthographic
                             ? orbit_back(&app->orbit)
                             : glms_vec3_sub(app->orbit.pose.eye, section_handle(&app->section));
    const struct pen pen = {COLOR_CONTOUR, 2, glms_vec3_dot(to_eye, app->section.axis) >= 0};
    fpk_segment *segments = reserve(NULL, &(size_t){0}, MAX_DRAWN_SEGMENTS, sizeof *segments);
    size_t count = 0;
    succeeded(fpk_scene_section(app->scene.pick_scene, app->scene.section, NULL, segments,
                                MAX_DRAWN_SEGMENTS, &count),
              "outline the section");
    for (size_t i = 0; i < count && i < MAX_DRAWN_SEGMENTS; i++) {
        geometry_add_stroke(strokes, to_cglm(segments[i].a), to_cglm(segments[i].b), pen);
    }
    free(segments);
}

/* The plane's frame around the content, its contours, and its handle on a piece of the axis. */
static void add_section(const struct app *app, struct geometry *strokes) {
    const struct section *section = &app->section;
    const vec3s handle = section_handle(section);
    mat4s flatten = glms_mat4_identity();
    for (size_t i = 0; i < 3; i++) {
        const bool is_axis = section->axis.raw[i] != 0;
        flatten.raw[i][i] = is_axis ? 0 : 1;
        flatten.raw[3][i] = is_axis ? handle.raw[i] : 0;
    }
    add_aabb_edges(strokes, section->bounds, &flatten,
                   (struct pen){WITH_ALPHA(COLOR_SECTION, 0x70U), 1.25F, false});
    add_contours(app, strokes);
    const vec3s reach = glms_vec3_scale(section->axis, 28 * app->orbit.screen.scale *
                                                           orbit_pixel_size(&app->orbit, handle));
    geometry_add_stroke(strokes, glms_vec3_sub(handle, reach), glms_vec3_add(handle, reach),
                        (struct pen){COLOR_SECTION, 2, true});
    add_dot(strokes, handle, COLOR_SECTION, 10);
}

static void add_measure(const struct measure *measure, struct geometry *strokes) {
    const struct snap *far_end = measure_far_end(measure);
    if (far_end != NULL) {
        const vec3s from = to_cglm(measure->ends[0].hit.position);
        const vec3s to = to_cglm(far_end->hit.position);
        geometry_add_stroke(strokes, from, to, (struct pen){COLOR_PANEL, 4, true});
        geometry_add_stroke(strokes, from, to, (struct pen){COLOR_HIT, 2, true});
    }
    if (measure->hover.hit.found) {
        add_dot(strokes, to_cglm(measure->hover.hit.position), COLOR_REGION, 10);
    }
    for (size_t i = 0; i < measure->end_count; i++) {
        add_dot(strokes, to_cglm(measure->ends[i].hit.position), COLOR_HIT, 7);
    }
}

size_t guides_build(const struct app *app, struct geometry *strokes) {
    add_grid_lines(app, app->ground.right, app->ground.front, strokes);
    add_grid_lines(app, app->ground.front, app->ground.right, strokes);
    const size_t bvh_aabb_count = app->bvh_level != NO_BVH_LEVEL ? add_bvh_level(app, strokes) : 0;
    add_selection_bounds(app, strokes);
    if (app->selection.hit.found) {
        add_hit(app, &app->selection.hit, COLOR_HIT, strokes);
    }
    if (app->ray_frozen) {
        add_frozen_ray(app, strokes);
    }
    if (app->gizmo.dragging) {
        add_drag(&app->gizmo, strokes);
    }
    if (app->scene.is_cut) {
        add_section(app, strokes);
    }
    add_measure(&app->measure, strokes);
    return bvh_aabb_count;
}
