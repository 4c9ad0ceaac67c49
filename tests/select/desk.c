#include "desk.h"

#include <string.h>

/* Three depth ranges, two projections, two hands, and y up or down. */
enum { CONVENTIONS = 24 };

bool desk_next(desk *d) {
    const uint32_t index = d->convention;
    if (index > 0) {
        model_free(&d->world);
        for (size_t i = 0; i < d->shape_count; i++) {
            geometry_free(&d->shapes[i]);
        }
    }
    if (index == CONVENTIONS) {
        return false;
    }
    const bool orthographic = (index & 1) != 0;
    *d = (desk){.convention = index + 1,
                .spec = {.target = {0, 0, -1},
                         .half_height = orthographic ? 10 : 1,
                         .near_plane = 1,
                         .far_plane = 100,
                         .viewport = {0, 0, 100, 100},
                         .depth_range = (fpk_depth_range)(index / 8),
                         .orthographic = orthographic,
                         .left_handed = (index & 2) != 0,
                         .clip_y_down = (index & 4) != 0},
                .world = model_create(NULL)};
    desk_look(d);
    return true;
}

void desk_look(desk *d) {
    d->camera = camera_from_spec(&d->spec);
}

fpk_vec3 at(const desk *d, float x, float y, float depth) {
    const double pixel = d->spec.half_height / 50.0 * (d->spec.orthographic ? 1 : depth);
    const double right = d->spec.left_handed ? -pixel : pixel;
    return vec((float)((x - 50) * right), (float)((50 - y) * pixel), -depth);
}

fpk_object put(desk *d, model_object object) {
    require(d->world.count < DESK_OBJECTS, "the desk is full");
    object.desc.user_data = 'a' + d->world.count;
    require_ok(model_add(&d->world, object));
    require_ok(fpk_scene_commit(d->world.scene));
    return newest(d).handle;
}

fpk_object put_mesh(desk *d, geometry shape, matrix transform) {
    require(d->shape_count < DESK_OBJECTS, "the desk is full");
    geometry *kept = &d->shapes[d->shape_count++];
    *kept = shape;
    require_ok(geometry_build(kept, NULL));
    return put(d, object_under(mesh_object(kept), transform));
}

fpk_object put_point(desk *d, fpk_vec3 point) {
    return put_mesh(d, geometry_from(&point, 1, FPK_POINTS), matrix_identity());
}

fpk_object put_line(desk *d, fpk_vec3 a, fpk_vec3 b) {
    return put_mesh(d, geometry_from((fpk_vec3[]){a, b}, 2, FPK_LINES), matrix_identity());
}

fpk_object put_triangle(desk *d, fpk_vec3 a, fpk_vec3 b, fpk_vec3 c) {
    return put_mesh(d, geometry_from((fpk_vec3[]){a, b, c}, 3, FPK_TRIANGLES), matrix_identity());
}

fpk_object put_card(desk *d, fpk_rect pixels, float depth) {
    const fpk_vec3 first = at(d, pixels.x, pixels.y, depth);
    const fpk_vec3 last = at(d, pixels.x + pixels.width, pixels.y + pixels.height, depth);
    const fpk_vec3 sides[2] = {{first.x, last.y, first.z}, {last.x, first.y, first.z}};
    const size_t side = d->spec.left_handed;
    const fpk_vec3 corners[] = {first, sides[side], last, first, last, sides[1 - side]};
    return put_mesh(d, geometry_from(corners, 6, FPK_TRIANGLES), matrix_identity());
}

model_object newest(const desk *d) {
    return d->world.objects[d->world.count - 1];
}

void amend(desk *d, model_object object) {
    const model_object *old = model_find(&d->world, object.handle);
    require(old != NULL, "no such object is on the desk");
    require_ok(model_replace(&d->world, (size_t)(old - d->world.objects), object));
    require_ok(fpk_scene_commit(d->world.scene));
}

static const char *names_of(desk *d, const fpk_object *objects, size_t count) {
    require(count <= d->world.count, "more objects were selected than there are");
    for (size_t i = 0; i < count; i++) {
        const model_object *object = model_find(&d->world, objects[i]);
        require(object != NULL, "an unknown object was selected");
        d->names[i] = (char)object->desc.user_data;
    }
    d->names[count] = '\0';
    return d->names;
}

const char *in_rect(desk *d, fpk_rect rect, fpk_select_mode mode) {
    fpk_object objects[DESK_OBJECTS];
    size_t count = 0;
    require_ok(fpk_scene_select_rect(d->world.scene, &d->camera, rect, mode, &d->query, objects,
                                     DESK_OBJECTS, &count));
    return names_of(d, objects, count);
}

const char *in_lasso(desk *d, const fpk_vec2 *points, size_t count, fpk_select_mode mode) {
    fpk_object objects[DESK_OBJECTS];
    size_t found = 0;
    require_ok(fpk_scene_select_lasso(d->world.scene, &d->camera, points, count, mode, &d->query,
                                      objects, DESK_OBJECTS, &found));
    return names_of(d, objects, found);
}

fpk_hit clicked(const desk *d, float x, float y, float radius) {
    fpk_hit hit;
    require_ok(
        fpk_scene_pick_near(d->world.scene, &d->camera, (fpk_vec2){x, y}, radius, &d->query, &hit));
    return hit;
}

snapped snap(const desk *d, float x, float y, float radius, uint32_t kinds) {
    snapped result;
    require_ok(fpk_scene_snap(d->world.scene, &d->camera, (fpk_vec2){x, y}, radius, kinds,
                              &d->query, &result.hit, &result.kind));
    return result;
}

bool is_at(fpk_hit hit, fpk_vec3 point) {
    return hit.found &&
           wide_distance(widen(hit.position), widen(point)) <= 2e-6L * wide_length(widen(point));
}

void expect_on(const desk *d, bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        cr_assert_fail("%s:%d: convention %u: %s", file, line, d->convention, text);
    }
}

void expect_names(const desk *d, const char *given, const char *expected, const char *file,
                  int line) {
    if (strcmp(given, expected) != 0) {
        cr_assert_fail("%s:%d: convention %u: \"%s\" instead of \"%s\"", file, line, d->convention,
                       given, expected);
    }
}
