/* libFuzzer's input is a program: meshes, edits, failing allocations and queries, one after the
 * other. Each status must be one that the input has earned, and each answer must pass the audit. */
#include "input.h"

#include "support/allocator.h"
#include "support/audit.h"
#include "support/cameras.h"
#include "support/check.h"
#include "support/digest.h"
#include "support/isa.h"
#include "support/stage.h"
#include "support/vec.h"

#include <stdlib.h>
#include <string.h>

enum { SHAPES = 3, MOST_OBJECTS = 1500, MOST_RAYS = 26, SCREEN_SIDE = 9 };

/* Every kind of click on a larger pile would take most of the fuzzer's time. */
enum { MOST_TO_SNAP = 80 };

/* Bounds may be padded, so the limit on coordinates may strike from here up. */
#define NEARLY_TOO_LARGE (FPK_MAX_COORDINATE / 64)

typedef struct session {
    input bytes;
    heap memory;
    size_t failures_seen;
    geometry shapes[SHAPES];
    model world;
    fpk_object removed;
} session;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void pass(const char *fault) {
    require(fault == NULL, fault);
}

/* A status as a member of a set. */
static uint32_t only(fpk_status status) {
    return 1U << (uint32_t)status;
}

/* Whether the call succeeded. `earned` is the set of statuses that its input allows. */
static bool settle(session *run, fpk_status status, uint32_t earned) {
    if (run->memory.failures > run->failures_seen) {
        earned |= only(FPK_ERROR_OUT_OF_MEMORY);
    }
    run->failures_seen = run->memory.failures;
    require((earned & only(status)) != 0, fpk_status_string(status));
    return status == FPK_OK;
}

/* The largest magnitude; infinite if one of them is not finite. */
static double largest(const void *floats, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = ((const float *)floats)[i];
        most = fmax(most, isfinite(value) ? fabsf(value) : INFINITY);
    }
    return most;
}

static uint32_t earned_by_vertices(const geometry *shape) {
    uint32_t earned = only(FPK_OK);
    for (size_t i = 0; i < 3 * shape->vertex_count; i++) {
        const float value = vec_axis(shape->vertices[i / 3], i % 3);
        if (isfinite(value) && fabsf(value) > FPK_MAX_COORDINATE) {
            earned |= only(FPK_ERROR_TOO_LARGE);
        }
    }
    for (size_t i = 0; i < shape->index_count; i++) {
        if (shape->indices[i] >= shape->vertex_count) {
            earned = (earned & ~only(FPK_OK)) | only(FPK_ERROR_INDEX_OUT_OF_RANGE);
        }
    }
    return earned;
}

static uint32_t earned_by_object(const model_object *object) {
    const fpk_object_desc *desc = &object->desc;
    const fpk_box box = desc->box;
    const double own =
        largest(&box, 6) + 2 * largest(&desc->sphere, 4) + 2 * largest(&desc->capsule, 7);
    const double size = object->geometry != NULL ? object->geometry->reach : own;
    const double reach =
        size * (1 + largest(object->transform.m, 12)) + largest(&object->transform.m[12], 3);
    uint32_t errors = 0;
    if (isinf(own) || desc->sphere.radius < 0 || desc->capsule.radius < 0 ||
        box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z) {
        errors |= only(FPK_ERROR_INVALID_ARGUMENT);
    }
    if (isinf(largest(object->transform.m, 16))) {
        errors |= only(FPK_ERROR_INVALID_TRANSFORM);
    }
    return (errors != 0 ? errors : only(FPK_OK)) |
           (reach < NEARLY_TOO_LARGE ? 0 : only(FPK_ERROR_TOO_LARGE));
}

static bool is_valid(const fpk_ray *ray) {
    const double speed = largest(&ray->direction, 3);
    return isfinite(largest(&ray->origin, 3) + speed) && speed > 0 && ray->t_min >= 0 &&
           !isnan(ray->t_max);
}

static size_t take_index(session *run) {
    const size_t high = run->world.count > 256 ? take_byte(&run->bytes) : 0;
    return (high << 8U | take_byte(&run->bytes)) % run->world.count;
}

static fpk_status build(session *run, geometry *shape) {
    return geometry_build(
        shape, &(fpk_mesh_desc){.deformable = true, .allocator = heap_allocator(&run->memory)});
}

static void replace_mesh(session *run) {
    geometry *slot = &run->shapes[take_byte(&run->bytes) % SHAPES];
    geometry shape = take_geometry(&run->bytes);
    if (!settle(run, build(run, &shape), earned_by_vertices(&shape))) {
        geometry_free(&shape);
        return;
    }
    for (size_t i = run->world.count; i-- > 0;) {
        while (i < run->world.count && run->world.objects[i].geometry == slot) {
            settle(run, model_remove(&run->world, i), only(FPK_OK));
        }
    }
    geometry_free(slot);
    *slot = shape;
}

static void deform_mesh(session *run) {
    geometry *shape = &run->shapes[take_byte(&run->bytes) % SHAPES];
    fpk_vec3 *vertex = &shape->vertices[take_byte(&run->bytes) % shape->vertex_count];
    const fpk_vec3 old = *vertex;
    *vertex = take_point(&run->bytes);
    if (!settle(run, geometry_update(shape), earned_by_vertices(shape))) {
        *vertex = old;
    }
}

static void add_object(session *run) {
    const model_object object = take_object(&run->bytes, run->shapes, SHAPES);
    settle(run, model_add(&run->world, object), earned_by_object(&object));
}

/* Enough copies of one object to give the scene's tree some depth. */
static void add_crowd(session *run) {
    const model_object object = take_object(&run->bytes, run->shapes, SHAPES);
    const float spread = take_number(&run->bytes) * 16 * run->bytes.scale;
    const uint32_t code = take_byte(&run->bytes);
    rng random = {code};
    for (size_t i = 0; i < code * code / 128 && run->world.count < MOST_OBJECTS; i++) {
        const model_object copy =
            object_under(object, matrix_placed(object.transform, rng_point(&random, spread)));
        settle(run, model_add(&run->world, copy), earned_by_object(&copy));
    }
}

static void remove_objects(session *run) {
    const uint32_t code = take_byte(&run->bytes);
    const size_t first = take_index(run);
    for (size_t i = 0; i < (code < 192 ? 1 : 8 * (code - 191)) && first < run->world.count; i++) {
        const fpk_object handle = run->world.objects[first].handle;
        if (settle(run, model_remove(&run->world, first), only(FPK_OK))) {
            run->removed = handle;
        }
    }
}

static void replace_object(session *run) {
    const size_t index = take_index(run);
    const model_object object = take_object(&run->bytes, run->shapes, SHAPES);
    settle(run, model_replace(&run->world, index, object), earned_by_object(&object));
}

static void set_transform(session *run) {
    const size_t index = take_index(run);
    const model_object moved = object_under(run->world.objects[index], take_transform(&run->bytes));
    settle(run, model_set_transform(&run->world, index, moved.transform), earned_by_object(&moved));
}

static bool is_in_place(const fpk_scene *scene, const model_object *object) {
    matrix read;
    require_ok(fpk_scene_get_transform(scene, object->handle, read.m));
    return memcmp(&read.m[12], &object->transform.m[12], sizeof(fpk_vec3)) == 0;
}

static void shift_objects(session *run) {
    const size_t step = 1 + take_byte(&run->bytes);
    const fpk_vec3 offset = take_point(&run->bytes);
    const size_t first = take_index(run);
    const size_t count = 1 + (run->world.count - 1 - first) / step;
    fpk_object *handles = test_array(count, sizeof *handles);
    model_object *moved = test_array(count, sizeof *moved);
    uint32_t errors = 0;
    uint32_t success = only(FPK_OK);
    for (size_t i = 0; i < count; i++) {
        const model_object old = run->world.objects[first + i * step];
        const fpk_vec3 position = vec_add(matrix_position(&old.transform), offset);
        moved[i] = object_under(old, matrix_placed(old.transform, position));
        handles[i] = old.handle;
        errors |= earned_by_object(&moved[i]) & ~only(FPK_OK);
        success &= earned_by_object(&moved[i]);
    }
    fpk_scene *scene = run->world.scene;
    const float *m = moved->transform.m;
    const bool all =
        settle(run,
               first % 2 ? fpk_scene_set_positions(scene, handles, count, &m[12], sizeof *moved)
                         : fpk_scene_set_transforms(scene, handles, count, m, sizeof *moved),
               errors | success);
    for (size_t i = 0; i < count; i++) {
        model_object *object = &run->world.objects[first + i * step];
        if (!all && earned_by_object(&moved[i]) != only(FPK_OK) && is_in_place(scene, object)) {
            continue;
        }
        require(is_in_place(scene, &moved[i]), "a bulk edit passed over a good entry");
        *object = moved[i];
    }
    free(handles);
    free(moved);
}

static void use_removed_handle(session *run) {
    settle(run, fpk_scene_set_transform(run->world.scene, run->removed, NULL),
           only(run->removed != 0 ? FPK_ERROR_STALE_OBJECT : FPK_ERROR_INVALID_ARGUMENT));
}

static void fail_an_allocation(session *run) {
    run->memory.fail_at = run->memory.calls + 1 + take_byte(&run->bytes) % 8;
}

/* Builds and edits use it until the next audit. */
static void switch_isa(session *run) {
    isa_cursor isa = {0};
    for (size_t steps = 1 + take_byte(&run->bytes) % 4; steps > 0 && isa_next(&isa); steps--) {
    }
}

/* A deformed mesh can take its objects past the limit. Commits then fail until they are gone. */
static void commit(session *run) {
    for (bool done = false; !done;) {
        const fpk_status status = fpk_scene_commit(run->world.scene);
        uint32_t earned = only(FPK_OK);
        for (size_t i = run->world.count; status == FPK_ERROR_TOO_LARGE && i-- > 0;) {
            const model_object *object = &run->world.objects[i];
            if (object->geometry != NULL && earned_by_object(object) != only(FPK_OK)) {
                earned |= only(FPK_ERROR_TOO_LARGE);
                settle(run, model_remove(&run->world, i), only(FPK_OK));
            }
        }
        done = settle(run, status, earned);
    }
}

/* One ray, or a fanned or parallel bundle of any width. Invalid rays are refused and left out. */
static size_t take_rays(session *run, fpk_ray rays[MOST_RAYS]) {
    const fpk_ray first = take_ray(&run->bytes);
    const uint32_t code = take_byte(&run->bytes);
    const float widths[] = {0x1p-22F, 0x1p-10F, 0x1p-6F, 1};
    const float jitter = (float)largest(&first.direction, 3) * widths[code % 4];
    rng random = {code};
    size_t count = 0;
    for (size_t i = 0; i < (code < 192 ? 1 : MOST_RAYS); i++) {
        rays[count] = first;
        if (i > 0) {
            fpk_vec3 *varied = code / 4 % 3 ? &rays[count].direction : &rays[count].origin;
            *varied = vec_add(*varied, rng_point(&random, jitter));
        }
        fpk_hit hit;
        const uint32_t earned = is_valid(&rays[count]) ? only(FPK_OK) : only(FPK_ERROR_INVALID_RAY);
        count += settle(run, fpk_mesh_pick(run->shapes[0].mesh, &rays[count], NULL, &hit), earned);
    }
    return count;
}

static void query(session *run) {
    const uint32_t form = take_byte(&run->bytes);
    fpk_ray rays[MOST_RAYS];
    filter some;
    random_filter(&(rng){form}, &run->world, run->bytes.scale, &some);
    const probe all = {rays, take_rays(run, rays), form < 128 ? NULL : &some.query, 7};
    if (form % 4 == 0) {
        pass(audit_mesh(&run->shapes[form / 4 % SHAPES], all));
    } else if (form % 8 == 1) {
        flat_set set = take_flat_set(&run->bytes);
        pass(audit_flat(&set, all));
        flat_free(&set);
    } else {
        commit(run);
        pass(audit_scene(&run->world, all));
    }
}

static bool has_surface(const model *world, fpk_object handle) {
    const model_object *object = model_find(world, handle);
    require(object != NULL, "an object that does not exist is selected");
    return object->geometry == NULL || object->geometry->topology == FPK_TRIANGLES;
}

/* The surfaces that are visible in the whole viewport must be those that its pixels pick. */
static void compare_visible_with_picks(session *run, const fpk_camera *camera,
                                       const fpk_query *query) {
    const model *world = &run->world;
    fpk_object *selected = test_array(world->count, sizeof *selected);
    bool *picked = test_array(world->count, sizeof *picked);
    size_t count = 0;
    for (bool done = false; !done;) {
        done =
            settle(run,
                   fpk_scene_select_rect(world->scene, camera, camera->viewport, FPK_SELECT_VISIBLE,
                                         query, selected, world->count, &count),
                   only(FPK_OK));
    }
    require(count <= world->count, "more objects are visible than there are");
    size_t pixels = 0;
    fpk_ray *rays = camera_pixel_rays(camera, 1, &pixels);
    for (size_t i = 0; i < pixels; i++) {
        fpk_hit hit;
        require_ok(fpk_scene_pick(world->scene, &rays[i], query, &hit));
        size_t place = 0;
        while (place < count && selected[place] != hit.object) {
            place++;
        }
        require(hit.found == (place < count), "a picked object is not selected as visible");
        if (hit.found) {
            picked[place] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        require(picked[i] == has_surface(world, selected[i]), "no pixel picks a visible surface");
    }
    free(rays);
    free(picked);
    free(selected);
}

static void select_on_screen(session *run) {
    const uint32_t form = take_byte(&run->bytes);
    rng random = {form};
    const fpk_rect viewport = {0, 0, SCREEN_SIDE, SCREEN_SIDE};
    camera_spec spec = random_camera_spec(&random, 2 * run->bytes.scale, viewport);
    if (form % 2 == 0) {
        spec.eye = take_point(&run->bytes);
        spec.target = take_point(&run->bytes);
        spec.up = vec(0, 1, 0);
    }
    const fpk_camera camera = camera_from_spec(&spec);
    /* Only the input's own eye and target, or an extreme scale, can make the camera invalid. */
    const bool surely_valid = form % 2 == 1 && run->bytes.scale == 1;
    fpk_ray ray;
    if (!settle(run, fpk_camera_ray(&camera, (fpk_vec2){0, 0}, &ray),
                only(FPK_OK) | (surely_valid ? 0 : only(FPK_ERROR_INVALID_CAMERA)))) {
        return;
    }
    filter some;
    random_filter(&random, &run->world, run->bytes.scale, &some);
    const fpk_query *query = form < 128 ? NULL : &some.query;
    commit(run);
    compare_visible_with_picks(run, &camera, query);

    if (run->world.count > MOST_TO_SNAP) {
        return;
    }
    run->memory.fail_at = 0;
    const uint64_t expected = digest_selection(0, run->world.scene, &camera, query, form, MAY_MISS);
    isa_cursor isa = {0};
    for (size_t i = 0; isa_next(&isa); i++) {
        require(i != form / 2 % 3 || digest_selection(0, run->world.scene, &camera, query, form,
                                                      MAY_MISS) == expected,
                "a selection differs between ISAs");
    }
}

static void step(session *run) {
    static void (*const always[])(session *) = {
        query,       query,  query,        query,     add_object,         add_object,
        deform_mesh, commit, replace_mesh, add_crowd, use_removed_handle, fail_an_allocation,
        switch_isa};
    static void (*const on_objects[])(session *) = {remove_objects, replace_object, set_transform,
                                                    shift_objects, select_on_screen};
    const size_t code = take_byte(&run->bytes) % (COUNT_OF(always) + COUNT_OF(on_objects));
    if (code < COUNT_OF(always)) {
        always[code](run);
    } else if (run->world.count > 0) {
        on_objects[code - COUNT_OF(always)](run);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    session run = {.bytes = {data, size, 1}};
    const int magnitude = (int)take_byte(&run.bytes);
    run.bytes.scale = magnitude < 128 ? 1 : ldexpf(1, (magnitude - 192) * 7 / 4);
    run.world = model_create(&(fpk_scene_desc){.allocator = heap_allocator(&run.memory)});
    run.shapes[0] = geometry_triangle();
    run.shapes[1] = geometry_grid(2);
    run.shapes[2] = geometry_cube(1);
    for (size_t i = 0; i < SHAPES; i++) {
        geometry_move(&run.shapes[i], run.bytes.scale, vec(0, 0, 0));
        settle(&run, build(&run, &run.shapes[i]), only(FPK_OK));
    }
    while (run.bytes.left > 0) {
        step(&run);
    }
    for (size_t i = 0; i < SHAPES; i++) {
        geometry_free(&run.shapes[i]);
    }
    model_free(&run.world);
    require(run.memory.live_blocks == 0, "the library leaked");
    require_ok(fpk_isa_select(NULL));
    return 0;
}
