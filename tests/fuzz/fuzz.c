/* libFuzzer's input is a program: meshes, edits, failing allocations and queries, one after the
 * other. Each status must be one that the input allows, each BVH must pass its validator, and each
 * answer must pass the audit. */
#include "input.h"

#include "mesh/validate.h"
#include "scene/validate.h"

#include "support/allocator.h"
#include "support/audit.h"
#include "support/cameras.h"
#include "support/check.h"
#include "support/digest_editor.h"
#include "support/isa.h"
#include "support/random_scene.h"
#include "support/vec.h"

#include <stdlib.h>
#include <string.h>

enum { SHAPES = 3, MAX_OBJECTS = 1500, MAX_RAYS = 26, MAX_MOVED_VERTICES = 32, SCREEN_SIDE = 9 };

/* Every kind of click on a larger pile would take most of the fuzzer's time. */
enum { MAX_TO_SNAP = 80 };

/* Bounds may be padded, so the limit on coordinates may be enforced from here up. */
#define NEARLY_TOO_LARGE (FPK_MAX_COORDINATE / 64)

typedef struct fuzz_state {
    input bytes;
    counting_heap memory;
    size_t failures_seen;
    geometry shapes[SHAPES];
    tracked_scene world;
    fpk_object removed;
} fuzz_state;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require_no_fault(const char *fault) {
    require(fault == NULL, fault);
}

/* A status's bit in a mask of allowed statuses. */
static uint32_t status_bit(fpk_status status) {
    return 1U << (uint32_t)status;
}

/* Whether the call succeeded. `allowed` is the set of statuses that its input allows. */
static bool check_status(fuzz_state *run, fpk_status status, uint32_t allowed) {
    if (run->memory.failures > run->failures_seen) {
        allowed |= status_bit(FPK_ERROR_OUT_OF_MEMORY);
    }
    run->failures_seen = run->memory.failures;
    require((allowed & status_bit(status)) != 0, fpk_status_string(status));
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

static uint32_t allowed_for_vertices(const geometry *shape) {
    uint32_t allowed = status_bit(FPK_OK);
    for (size_t i = 0; i < 3 * shape->vertex_count; i++) {
        const float value = vec_axis(shape->vertices[i / 3], i % 3);
        if (isfinite(value) && fabsf(value) > FPK_MAX_COORDINATE) {
            allowed |= status_bit(FPK_ERROR_TOO_LARGE);
        }
    }
    for (size_t i = 0; i < shape->index_count; i++) {
        if (shape->indices[i] >= shape->vertex_count) {
            allowed = (allowed & ~status_bit(FPK_OK)) | status_bit(FPK_ERROR_INDEX_OUT_OF_RANGE);
        }
    }
    return allowed;
}

static uint32_t allowed_for_object(const tracked_object *object) {
    const fpk_object_desc *desc = &object->desc;
    const fpk_box box = desc->box;
    const double own =
        largest(&box, 6) + 2 * largest(&desc->sphere, 4) + 2 * largest(&desc->capsule, 7);
    const double size = object->geometry != NULL ? object->geometry->bounding_radius : own;
    const double max_abs_coord =
        size * (1 + largest(object->transform.m, 12)) + largest(&object->transform.m[12], 3);
    uint32_t errors = 0;
    if (isinf(own) || desc->sphere.radius < 0 || desc->capsule.radius < 0 ||
        box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z) {
        errors |= status_bit(FPK_ERROR_INVALID_ARGUMENT);
    }
    if (isinf(largest(object->transform.m, 16))) {
        errors |= status_bit(FPK_ERROR_INVALID_TRANSFORM);
    }
    return (errors != 0 ? errors : status_bit(FPK_OK)) |
           (max_abs_coord < NEARLY_TOO_LARGE ? 0 : status_bit(FPK_ERROR_TOO_LARGE));
}

static bool is_valid(const fpk_ray *ray) {
    const double speed = largest(&ray->direction, 3);
    return isfinite(largest(&ray->origin, 3) + speed) && speed > 0 && ray->t_min >= 0 &&
           !isnan(ray->t_max);
}

static size_t take_index(fuzz_state *run) {
    const size_t high = run->world.count > 256 ? take_byte(&run->bytes) : 0;
    return (high << 8U | take_byte(&run->bytes)) % run->world.count;
}

static void validate_mesh(const geometry *shape) {
    require_no_fault(fpki_mesh_validate(shape->mesh, &(fpk_allocator){0}));
}

/* The mesh's size chooses its options. */
static fpk_status build(fuzz_state *run, geometry *shape) {
    const fpk_mesh_desc options = {.deformable = true,
                                   .allocator = counting_allocator(&run->memory),
                                   .crease_angle = 0.4F * (float)(shape->vertex_count % 5 % 3),
                                   .clockwise = shape->vertex_count % 4 == 1};
    const fpk_status status = geometry_build(shape, &options);
    if (status == FPK_OK) {
        validate_mesh(shape);
    }
    return status;
}

static void replace_mesh(fuzz_state *run) {
    geometry *slot = &run->shapes[take_byte(&run->bytes) % SHAPES];
    geometry shape = take_geometry(&run->bytes);
    if (!check_status(run, build(run, &shape), allowed_for_vertices(&shape))) {
        geometry_free(&shape);
        return;
    }
    for (size_t i = run->world.count; i-- > 0;) {
        while (i < run->world.count && run->world.objects[i].geometry == slot) {
            check_status(run, tracked_scene_remove(&run->world, i), status_bit(FPK_OK));
        }
    }
    geometry_free(slot);
    *slot = shape;
}

static void deform_mesh(fuzz_state *run) {
    geometry *shape = &run->shapes[take_byte(&run->bytes) % SHAPES];
    fpk_vec3 *vertex = &shape->vertices[take_byte(&run->bytes) % shape->vertex_count];
    const fpk_vec3 old = *vertex;
    *vertex = take_point(&run->bytes);
    if (!check_status(run, geometry_update(shape), allowed_for_vertices(shape))) {
        *vertex = old;
    }
    validate_mesh(shape);
}

/* Moves a run of vertices by one offset. The run may wrap around and repeat itself. */
static void move_some_vertices(fuzz_state *run) {
    geometry *shape = &run->shapes[take_byte(&run->bytes) % SHAPES];
    const uint32_t first = take_byte(&run->bytes);
    const uint32_t code = take_byte(&run->bytes);
    const fpk_vec3 offset = take_point(&run->bytes);
    uint32_t numbers[MAX_MOVED_VERTICES];
    const size_t count = code % MAX_MOVED_VERTICES;
    const size_t size = shape->vertex_count * sizeof *shape->vertices;
    fpk_vec3 *old = memcpy(test_array(size, 1), shape->vertices, size);
    for (size_t i = 0; i < count; i++) {
        numbers[i] =
            (uint32_t)((first + i * (1 + code / MAX_MOVED_VERTICES)) % shape->vertex_count);
        shape->vertices[numbers[i]] = first % 2 ? offset : vec_add(old[numbers[i]], offset);
    }
    if (first == 255 && count > 0) {
        numbers[count - 1] += (uint32_t)shape->vertex_count;
        check_status(run,
                     fpk_mesh_update_vertices(shape->mesh, numbers, count,
                                              (fpk_vec3[MAX_MOVED_VERTICES]){{0}}, 0),
                     status_bit(FPK_ERROR_INDEX_OUT_OF_RANGE));
        memcpy(shape->vertices, old, size);
    } else if (!check_status(run, geometry_update_some(shape, numbers, count),
                             allowed_for_vertices(shape))) {
        memcpy(shape->vertices, old, size);
    }
    free(old);
    validate_mesh(shape);
}

static void add_object(fuzz_state *run) {
    const tracked_object object = take_object(&run->bytes, run->shapes, SHAPES);
    check_status(run, tracked_scene_add(&run->world, object), allowed_for_object(&object));
}

/* Enough copies of one object to give the scene's BVH some depth. */
static void add_many_objects(fuzz_state *run) {
    const tracked_object object = take_object(&run->bytes, run->shapes, SHAPES);
    const float spread = take_number(&run->bytes) * 16 * run->bytes.scale;
    const uint32_t code = take_byte(&run->bytes);
    rng random = {code};
    for (size_t i = 0; i < code * code / 128 && run->world.count < MAX_OBJECTS; i++) {
        const tracked_object copy =
            object_under(object, matrix_placed(object.transform, rng_point(&random, spread)));
        check_status(run, tracked_scene_add(&run->world, copy), allowed_for_object(&copy));
    }
}

static void remove_objects(fuzz_state *run) {
    const uint32_t code = take_byte(&run->bytes);
    const size_t first = take_index(run);
    for (size_t i = 0; i < (code < 192 ? 1 : 8 * (code - 191)) && first < run->world.count; i++) {
        const fpk_object handle = run->world.objects[first].handle;
        if (check_status(run, tracked_scene_remove(&run->world, first), status_bit(FPK_OK))) {
            run->removed = handle;
        }
    }
}

static void replace_object(fuzz_state *run) {
    const size_t index = take_index(run);
    const tracked_object object = take_object(&run->bytes, run->shapes, SHAPES);
    check_status(run, tracked_scene_replace(&run->world, index, object),
                 allowed_for_object(&object));
}

static void set_transform(fuzz_state *run) {
    const size_t index = take_index(run);
    const tracked_object moved =
        object_under(run->world.objects[index], take_transform(&run->bytes));
    check_status(run, tracked_scene_set_transform(&run->world, index, moved.transform),
                 allowed_for_object(&moved));
}

static bool is_in_place(const fpk_scene *scene, const tracked_object *object) {
    matrix read;
    require_ok(fpk_scene_get_transform(scene, object->handle, read.m));
    return memcmp(&read.m[12], &object->transform.m[12], sizeof(fpk_vec3)) == 0;
}

static void shift_objects(fuzz_state *run) {
    const size_t step = 1 + take_byte(&run->bytes);
    const fpk_vec3 offset = take_point(&run->bytes);
    const size_t first = take_index(run);
    const size_t count = 1 + (run->world.count - 1 - first) / step;
    fpk_object *handles = test_array(count, sizeof *handles);
    tracked_object *moved = test_array(count, sizeof *moved);
    uint32_t errors = 0;
    uint32_t success = status_bit(FPK_OK);
    for (size_t i = 0; i < count; i++) {
        const tracked_object old = run->world.objects[first + i * step];
        const fpk_vec3 position = vec_add(matrix_position(&old.transform), offset);
        moved[i] = object_under(old, matrix_placed(old.transform, position));
        handles[i] = old.handle;
        errors |= allowed_for_object(&moved[i]) & ~status_bit(FPK_OK);
        success &= allowed_for_object(&moved[i]);
    }
    fpk_scene *scene = run->world.scene;
    const float *m = moved->transform.m;
    const bool all = check_status(
        run,
        first % 2 ? fpk_scene_set_positions(scene, handles, count, &m[12], sizeof *moved)
                  : fpk_scene_set_transforms(scene, handles, count, m, sizeof *moved),
        errors | success);
    for (size_t i = 0; i < count; i++) {
        tracked_object *object = &run->world.objects[first + i * step];
        if (!all && allowed_for_object(&moved[i]) != status_bit(FPK_OK) &&
            is_in_place(scene, object)) {
            continue;
        }
        require(is_in_place(scene, &moved[i]), "a bulk edit passed over a good entry");
        *object = moved[i];
    }
    free(handles);
    free(moved);
}

static void use_removed_handle(fuzz_state *run) {
    check_status(
        run, fpk_scene_set_transform(run->world.scene, run->removed, NULL),
        status_bit(run->removed != 0 ? FPK_ERROR_STALE_OBJECT : FPK_ERROR_INVALID_ARGUMENT));
}

static void reserve(fuzz_state *run) {
    const size_t code = take_byte(&run->bytes);
    const size_t count = code == 255 ? (size_t)FPK_MAX_OBJECTS + 1 : code * code / 32;
    check_status(run, fpk_scene_reserve(run->world.scene, count),
                 status_bit(code == 255 ? FPK_ERROR_TOO_LARGE : FPK_OK));
}

static void fail_an_allocation(fuzz_state *run) {
    run->memory.fail_at = run->memory.calls + 1 + take_byte(&run->bytes) % 8;
}

/* Builds and edits use the chosen ISA until the next audit. */
static void switch_isa(fuzz_state *run) {
    isa_cursor isa = {0};
    for (size_t steps = 1 + take_byte(&run->bytes) % 4; steps > 0 && isa_next(&isa); steps--) {
    }
}

/* A deformed mesh can take its objects past the limit. Commits then fail until they are gone. */
static void commit(fuzz_state *run) {
    for (bool done = false; !done;) {
        const fpk_status status = fpk_scene_commit(run->world.scene);
        uint32_t allowed = status_bit(FPK_OK);
        for (size_t i = run->world.count; status == FPK_ERROR_TOO_LARGE && i-- > 0;) {
            const tracked_object *object = &run->world.objects[i];
            if (object->geometry != NULL && allowed_for_object(object) != status_bit(FPK_OK)) {
                allowed |= status_bit(FPK_ERROR_TOO_LARGE);
                check_status(run, tracked_scene_remove(&run->world, i), status_bit(FPK_OK));
            }
        }
        done = check_status(run, status, allowed);
    }
    require_no_fault(fpki_scene_validate(run->world.scene));
}

/* One ray, or a shared-origin or parallel packet of any spread. Invalid rays are left out. */
static size_t take_rays(fuzz_state *run, fpk_ray rays[MAX_RAYS]) {
    const fpk_ray first = take_ray(&run->bytes);
    const uint32_t code = take_byte(&run->bytes);
    const float widths[] = {0x1p-22F, 0x1p-10F, 0x1p-6F, 1};
    const float jitter = (float)largest(&first.direction, 3) * widths[code % 4];
    rng random = {code};
    size_t count = 0;
    for (size_t i = 0; i < (code < 192 ? 1 : MAX_RAYS); i++) {
        rays[count] = first;
        if (i > 0) {
            fpk_vec3 *varied = code / 4 % 3 ? &rays[count].direction : &rays[count].origin;
            *varied = vec_add(*varied, rng_point(&random, jitter));
        }
        fpk_hit hit;
        const uint32_t allowed =
            is_valid(&rays[count]) ? status_bit(FPK_OK) : status_bit(FPK_ERROR_INVALID_RAY);
        count += check_status(run, fpk_mesh_pick(run->shapes[0].mesh, &rays[count], NULL, &hit),
                              allowed);
    }
    return count;
}

static void query(fuzz_state *run) {
    const uint32_t form = take_byte(&run->bytes);
    fpk_ray rays[MAX_RAYS];
    filter some;
    random_filter(&(rng){form}, &run->world, run->bytes.scale, &some);
    const ray_set all = {rays, take_rays(run, rays), form < 128 ? NULL : &some.query, 7};
    if (form % 4 == 0) {
        require_no_fault(audit_mesh(&run->shapes[form / 4 % SHAPES], all));
    } else if (form % 8 == 1) {
        flat_set set = take_flat_set(&run->bytes);
        require_no_fault(audit_flat(&set, all));
        flat_free(&set);
    } else {
        commit(run);
        require_no_fault((form % 8 == 3 ? audit_crossings : audit_scene)(&run->world, all));
    }
}

static bool has_surface(const tracked_scene *world, fpk_object handle) {
    const tracked_object *object = tracked_scene_find(world, handle);
    require(object != NULL, "an object that does not exist is selected");
    return object->geometry == NULL || object->geometry->topology == FPK_TRIANGLES;
}

/* The surfaces that are visible in the whole viewport must be those that its pixels pick. */
static void compare_visible_with_picks(fuzz_state *run, const fpk_camera *camera,
                                       const fpk_query *query) {
    const tracked_scene *world = &run->world;
    fpk_object *selected = test_array(world->count, sizeof *selected);
    bool *picked = test_array(world->count, sizeof *picked);
    size_t count = 0;
    for (bool done = false; !done;) {
        done = check_status(run,
                            fpk_scene_select_rect(world->scene, camera, camera->viewport,
                                                  FPK_SELECT_VISIBLE, query, selected, world->count,
                                                  &count),
                            status_bit(FPK_OK));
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

static uint64_t digest_screen(const fuzz_state *run, const fpk_camera *camera,
                              const fpk_query *query, uint32_t form) {
    return form / 8 % 2 == 0 || run->world.count == 0
               ? digest_selection(0, run->world.scene, camera, query, form, MAY_MISS)
               : digest_editor(0, &run->world, camera, query, form, MAY_MISS);
}

static void select_on_screen(fuzz_state *run) {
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
    if (!check_status(run, fpk_camera_ray(&camera, (fpk_vec2){0, 0}, &ray),
                      status_bit(FPK_OK) |
                          (surely_valid ? 0 : status_bit(FPK_ERROR_INVALID_CAMERA)))) {
        return;
    }
    filter some;
    random_filter(&random, &run->world, run->bytes.scale, &some);
    some.query.cap_sections = form % 3 == 0;
    const fpk_query *query = form < 128 ? NULL : &some.query;
    commit(run);
    compare_visible_with_picks(run, &camera, query);

    if (run->world.count > MAX_TO_SNAP) {
        return;
    }
    run->memory.fail_at = 0;
    const uint64_t expected = digest_screen(run, &camera, query, form);
    isa_cursor isa = {0};
    for (size_t i = 0; isa_next(&isa); i++) {
        require(i != form / 2 % 3 || digest_screen(run, &camera, query, form) == expected,
                "a selection differs between ISAs");
    }
}

static void query_space(fuzz_state *run) {
    const uint32_t form = take_byte(&run->bytes);
    const float extent = 2 * run->bytes.scale;
    filter some;
    commit(run);
    random_filter(&(rng){form}, &run->world, extent, &some);
    const fpk_query *query = form < 128 ? NULL : &some.query;
    if (run->world.count == 0 || run->world.count > MAX_TO_SNAP) {
        return;
    }
    run->memory.fail_at = 0;
    const uint64_t expected = digest_spatial(0, &run->world, extent, query, form, MAY_MISS);
    isa_cursor isa = {0};
    for (size_t i = 0; isa_next(&isa); i++) {
        require(i != form % 3 ||
                    digest_spatial(0, &run->world, extent, query, form, MAY_MISS) == expected,
                "a spatial query differs between ISAs");
    }
}

static void step(fuzz_state *run) {
    static void (*const always[])(fuzz_state *) = {query,
                                                   query,
                                                   query,
                                                   query,
                                                   add_object,
                                                   add_object,
                                                   deform_mesh,
                                                   move_some_vertices,
                                                   commit,
                                                   replace_mesh,
                                                   add_many_objects,
                                                   use_removed_handle,
                                                   fail_an_allocation,
                                                   reserve,
                                                   switch_isa};
    static void (*const on_objects[])(fuzz_state *) = {remove_objects,   replace_object,
                                                       set_transform,    shift_objects,
                                                       select_on_screen, query_space};
    const size_t code = take_byte(&run->bytes) % (COUNT_OF(always) + COUNT_OF(on_objects));
    if (code < COUNT_OF(always)) {
        always[code](run);
    } else if (run->world.count > 0) {
        on_objects[code - COUNT_OF(always)](run);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_state run = {.bytes = {data, size, 1}};
    const int magnitude = (int)take_byte(&run.bytes);
    run.bytes.scale = magnitude < 128 ? 1 : ldexpf(1, (magnitude - 192) * 7 / 4);
    run.world =
        tracked_scene_create(&(fpk_scene_desc){.allocator = counting_allocator(&run.memory)});
    run.shapes[0] = geometry_triangle();
    run.shapes[1] = geometry_grid(2);
    run.shapes[2] = geometry_cube(1);
    for (size_t i = 0; i < SHAPES; i++) {
        geometry_move(&run.shapes[i], run.bytes.scale, vec(0, 0, 0));
        check_status(&run, build(&run, &run.shapes[i]), status_bit(FPK_OK));
    }
    while (run.bytes.left > 0) {
        step(&run);
    }
    for (size_t i = 0; i < SHAPES; i++) {
        geometry_free(&run.shapes[i]);
    }
    tracked_scene_free(&run.world);
    require(run.memory.live_blocks == 0, "the library leaked");
    require_ok(fpk_isa_select(NULL));
    return 0;
}
