#include "pixel_scene.h"

#include <string.h>

/* Three depth ranges, two projections, two hands, and y up or down. */
enum { CONVENTIONS = 24 };

bool pixel_scene_next(pixel_scene *scene) {
    const uint32_t index = scene->convention;
    if (index > 0) {
        tracked_scene_free(&scene->world);
        for (size_t i = 0; i < scene->shape_count; i++) {
            geometry_free(&scene->shapes[i]);
        }
    }
    if (index == CONVENTIONS) {
        return false;
    }
    const bool orthographic = (index & 1) != 0;
    *scene = (pixel_scene){.convention = index + 1,
                           .spec = {.target = {0, 0, -1},
                                    .half_height = orthographic ? 10 : 1,
                                    .near_plane = 1,
                                    .far_plane = 100,
                                    .viewport = {0, 0, 100, 100},
                                    .depth_range = (fpk_depth_range)(index / 8),
                                    .orthographic = orthographic,
                                    .left_handed = (index & 2) != 0,
                                    .clip_y_down = (index & 4) != 0},
                           .world = tracked_scene_create(NULL)};
    pixel_scene_update_camera(scene);
    return true;
}

void pixel_scene_update_camera(pixel_scene *scene) {
    scene->camera = camera_from_spec(&scene->spec);
}

fpk_vec3 point_at(const pixel_scene *scene, float x, float y, float depth) {
    const double pixel = scene->spec.half_height / 50.0 * (scene->spec.orthographic ? 1 : depth);
    const double right = scene->spec.left_handed ? -pixel : pixel;
    return vec((float)((x - 50) * right), (float)((50 - y) * pixel), -depth);
}

fpk_object add_object(pixel_scene *scene, tracked_object object) {
    require(scene->world.count < PIXEL_SCENE_OBJECTS, "the scene is full");
    object.desc.user_data = 'a' + scene->world.count;
    require_ok(tracked_scene_add(&scene->world, object));
    require_ok(fpk_scene_commit(scene->world.scene));
    return last_object(scene).handle;
}

fpk_object add_mesh(pixel_scene *scene, geometry shape, matrix transform) {
    require(scene->shape_count < PIXEL_SCENE_OBJECTS, "the scene is full");
    geometry *kept = &scene->shapes[scene->shape_count++];
    *kept = shape;
    require_ok(geometry_build(kept, &scene->mesh_options));
    return add_object(scene, object_under(mesh_object(kept), transform));
}

fpk_object add_point(pixel_scene *scene, fpk_vec3 point) {
    return add_mesh(scene, geometry_from(&point, 1, FPK_POINTS), matrix_identity());
}

fpk_object add_line(pixel_scene *scene, fpk_vec3 a, fpk_vec3 b) {
    return add_mesh(scene, geometry_from((fpk_vec3[]){a, b}, 2, FPK_LINES), matrix_identity());
}

fpk_object add_triangle(pixel_scene *scene, fpk_vec3 a, fpk_vec3 b, fpk_vec3 c) {
    return add_mesh(scene, geometry_from((fpk_vec3[]){a, b, c}, 3, FPK_TRIANGLES),
                    matrix_identity());
}

fpk_object add_quad(pixel_scene *scene, fpk_rect pixels, float depth) {
    const fpk_vec3 first = point_at(scene, pixels.x, pixels.y, depth);
    const fpk_vec3 last = point_at(scene, pixels.x + pixels.width, pixels.y + pixels.height, depth);
    const fpk_vec3 sides[2] = {{first.x, last.y, first.z}, {last.x, first.y, first.z}};
    const size_t side = scene->spec.left_handed;
    const fpk_vec3 corners[] = {first, sides[side], last, first, last, sides[1 - side]};
    return add_mesh(scene, geometry_from(corners, 6, FPK_TRIANGLES), matrix_identity());
}

tracked_object last_object(const pixel_scene *scene) {
    return scene->world.objects[scene->world.count - 1];
}

void replace_object(pixel_scene *scene, tracked_object object) {
    const tracked_object *old = tracked_scene_find(&scene->world, object.handle);
    require(old != NULL, "no such object is in the scene");
    require_ok(tracked_scene_replace(&scene->world, (size_t)(old - scene->world.objects), object));
    require_ok(fpk_scene_commit(scene->world.scene));
}

void style_last(pixel_scene *scene, float pixel_radius, float depth_bias) {
    tracked_object object = last_object(scene);
    object.desc.pixel_radius = pixel_radius;
    object.desc.depth_bias = depth_bias;
    replace_object(scene, object);
}

static const char *names_of(pixel_scene *scene, const fpk_object *objects, size_t count) {
    require(count <= scene->world.count, "more objects were selected than there are");
    for (size_t i = 0; i < count; i++) {
        const tracked_object *object = tracked_scene_find(&scene->world, objects[i]);
        require(object != NULL, "an unknown object was selected");
        scene->names[i] = (char)object->desc.user_data;
    }
    scene->names[count] = '\0';
    return scene->names;
}

const char *in_region(pixel_scene *scene, fpk_region area, fpk_select_mode mode) {
    fpk_object objects[PIXEL_SCENE_OBJECTS];
    size_t count = 0;
    require_ok(fpk_scene_select(scene->world.scene, &scene->camera, &area, mode, &scene->query,
                                objects, PIXEL_SCENE_OBJECTS, &count));
    return names_of(scene, objects, count);
}

const char *in_rect(pixel_scene *scene, fpk_rect rect, fpk_select_mode mode) {
    fpk_object objects[PIXEL_SCENE_OBJECTS];
    size_t count = 0;
    require_ok(fpk_scene_select_rect(scene->world.scene, &scene->camera, rect, mode, &scene->query,
                                     objects, PIXEL_SCENE_OBJECTS, &count));
    return names_of(scene, objects, count);
}

const char *in_lasso(pixel_scene *scene, const fpk_vec2 *points, size_t count,
                     fpk_select_mode mode) {
    fpk_object objects[PIXEL_SCENE_OBJECTS];
    size_t found = 0;
    require_ok(fpk_scene_select_lasso(scene->world.scene, &scene->camera, points, count, mode,
                                      &scene->query, objects, PIXEL_SCENE_OBJECTS, &found));
    return names_of(scene, objects, found);
}

fpk_hit clicked(const pixel_scene *scene, float x, float y, float radius) {
    fpk_hit hit;
    require_ok(fpk_scene_pick_near(scene->world.scene, &scene->camera, (fpk_vec2){x, y}, radius,
                                   &scene->query, &hit));
    return hit;
}

snapped snap(const pixel_scene *scene, float x, float y, float radius, uint32_t kinds) {
    snapped result;
    require_ok(fpk_scene_snap(scene->world.scene, &scene->camera, (fpk_vec2){x, y}, radius, kinds,
                              &scene->query, &result.hit, &result.kind));
    return result;
}

snapped snap_beside(const pixel_scene *scene, fpk_vec3 point, float radius, uint32_t kinds) {
    fpk_vec2 place;
    bool in_front = false;
    require_ok(fpk_camera_project(&scene->camera, point, &place, &in_front));
    return snap(scene, place.x + 2, place.y + 1, radius, kinds);
}

bool is_at(fpk_hit hit, fpk_vec3 point) {
    return hit.found && vec3l_distance(to_vec3l(hit.position), to_vec3l(point)) <=
                            2e-6L * vec3l_length(to_vec3l(point));
}

void expect_on(const pixel_scene *scene, bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        cr_assert_fail("%s:%d: convention %u: %s", file, line, scene->convention, text);
    }
}

void expect_names(const pixel_scene *scene, const char *given, const char *expected,
                  const char *file, int line) {
    if (strcmp(given, expected) != 0) {
        cr_assert_fail("%s:%d: convention %u: \"%s\" instead of \"%s\"", file, line,
                       scene->convention, given, expected);
    }
}
