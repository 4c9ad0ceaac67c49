/* VISIBLE draws depths to spare itself rays. These scenes span several of its tiles, and each
 * answer must be exactly what picking every pixel gives, on every ISA. */
#include "support/cameras.h"
#include "support/check.h"
#include "support/isa.h"
#include "support/runner.h"
#include "support/tracked_scene.h"
#include "support/vec.h"
#include "support/workload.h"

#include <fastpick/select.h>

#include <stdlib.h>

enum { SHAPES = 7, POINTS = 4000 };

/* A reduced run has a quarter of the pixels, and still more than one tile. */
static fpk_rect viewport(void) {
    return workload_divisor() == 1 ? (fpk_rect){7, 3, 280, 150} : (fpk_rect){7, 3, 150, 70};
}

typedef struct crowd_spec {
    size_t count;
    float size;   /* of an object, in a cube from -4 to 4 */
    float scale;  /* of the whole scene */
    float offset; /* from the origin, before that scale */
    tracked_object (*make)(rng *random, const geometry *shapes, size_t index); /* or NULL */
    bool has_points;
    bool has_caps; /* and locked layers, clockwise meshes, and planes that lie in faces */
} crowd_spec;

typedef struct crowd {
    rng random;
    geometry shapes[SHAPES];
    geometry point;
    tracked_scene world;
    fpk_camera camera;
    fpk_query query;
    fpk_plane planes[2];
    fpk_object ignored[2];
} crowd;

static void make_shapes(crowd *test, bool some_are_clockwise) {
    rng *random = &test->random;
    test->shapes[0] = geometry_cube(1);
    test->shapes[1] = geometry_grid(8);
    test->shapes[2] = geometry_blob(random, 9, 0.2F);
    test->shapes[3] = geometry_blob(random, 3, 0);
    test->shapes[4] = geometry_soup(random, FPK_TRIANGLES, 150, 0.3F);
    test->shapes[5] = geometry_needles(random, 60);
    test->shapes[6] = geometry_lattice(random, 30, 2);
    for (size_t i = 0; i < SHAPES; i++) {
        if (some_are_clockwise && i % 2 == 0) {
            test->shapes[i] = geometry_rewound(test->shapes[i]);
        }
        require_ok(geometry_build(&test->shapes[i], NULL));
    }
}

static fpk_vec3 random_place(rng *random, float extent) {
    return vec_scale(rng_direction(random), rng_range(random, 0, extent));
}

/* A long thin capsule, box or mesh. Some run past the eye. */
static tracked_object strut(rng *random, const geometry *shapes, size_t index) {
    const float length = index % 50 == 0 ? 40 : 5;
    const fpk_vec3 end = vec_scale(rng_direction(random), length);
    const matrix place = random_transform(random, TRANSFORM_RIGID, 3);
    if (index % 4 < 2) {
        return object_under(capsule_object(vec_scale(end, -1), end, 0.02F), place);
    }
    return object_under(index % 4 == 2 ? box_object(vec(-1, -1, -1), vec(1, 1, 1))
                                       : mesh_object(&shapes[3]),
                        matrix_then(matrix_scaling(vec(0.02F, length, 0.02F)), place));
}

/* A few skies and grounds, which may hold the eye or be flattened, among ordinary objects. */
static tracked_object scenery(rng *random, const geometry *shapes, size_t index) {
    if (index >= 7) {
        return index % 2 == 0 ? random_object(random, shapes, SHAPES, 4)
                              : strut(random, shapes, index / 2);
    }
    const float size = rng_range(random, 15, 40);
    const tracked_object kinds[] = {sphere_object(vec(0, 0, 0), 1),
                                    capsule_object(vec(0, 0, 0), random_place(random, 1), 1),
                                    box_object(vec(-1, -1, -1), vec(1, 1, 1)),
                                    mesh_object(&shapes[1]), mesh_object(&shapes[2])};
    const float thickness =
        index == 5 || rng_one_in(random, 2) ? (float)rng_below(random, 2) / 8 : size;
    const float width = index == 5 ? 1 : size; /* it may be an overlay */
    return object_under(kinds[rng_below(random, COUNT_OF(kinds))],
                        matrix_then(matrix_scaling(vec(width, width, thickness)),
                                    random_transform(random, TRANSFORM_RIGID, 8)));
}

/* Boxes and cubes on a lattice, whose faces lie in each other and in the planes of `cut_open`. */
static tracked_object brick(rng *random, const geometry *shapes, size_t index) {
    const matrix place = matrix_translation(rng_lattice_point(random, 3));
    return object_under(
        index % 2 == 0 ? box_object(vec(0, 0, 0), vec(1, 2, 1)) : mesh_object(&shapes[0]), place);
}

/* One object in eight repeats the last, so that the two tie at every pixel. */
static void add_objects(crowd *test, const crowd_spec *spec) {
    const matrix whole = matrix_then(matrix_translation(vec(spec->offset, 0, 0)),
                                     matrix_scaling(vec(spec->scale, spec->scale, spec->scale)));
    const matrix shrink = matrix_scaling(vec(spec->size, spec->size, spec->size));
    tracked_object object = {0};
    for (size_t i = 0; i < spec->count; i++) {
        if (i % 8 != 7) {
            object = spec->make != NULL ? spec->make(&test->random, test->shapes, i)
                                        : random_object(&test->random, test->shapes, SHAPES, 4);
            object.transform = matrix_then(matrix_then(shrink, object.transform), whole);
            randomize_attributes(&test->random, &object);
            object.desc.priority = i % 64 == 5 ? object.desc.priority : 0;
        }
        object.desc.user_data = i;
        require_ok(tracked_scene_add(&test->world, object));
    }
    require_ok(fpk_scene_commit(test->world.scene));
}

static void randomize_camera(crowd *test, const crowd_spec *spec) {
    camera_spec view = random_camera_spec(&test->random, 4, viewport());
    view.eye = vec_scale(vec_add(view.eye, vec(spec->offset, 0, 0)), spec->scale);
    view.target = vec_scale(vec_add(view.target, vec(spec->offset, 0, 0)), spec->scale);
    view.near_plane *= spec->scale;
    view.far_plane *= spec->scale;
    view.half_height *= view.orthographic ? spec->scale : 1;
    test->camera = camera_from_spec(&view);
}

static bool accept_some(void *context, const fpk_hit *hit, size_t ray) {
    (void)context, (void)ray;
    return (hit->user_data + hit->primitive) % 3 != 0;
}

static void randomize_query(crowd *test, const crowd_spec *spec) {
    rng *random = &test->random;
    fpk_query *query = &test->query;
    *query = (fpk_query){.clip_planes = test->planes, .ignore_objects = test->ignored};
    for (size_t i = 0; i < 2; i++) {
        const fpk_vec3 normal = rng_direction(random);
        const float offset = rng_range(random, 0, 3) - normal.x * spec->offset;
        test->planes[i] = (fpk_plane){normal, offset * spec->scale};
        test->ignored[i] = test->world.objects[rng_below(random, spec->count)].handle;
    }
    query->clip_plane_count = rng_one_in(random, 3) ? 2 : 0;
    query->ignore_object_count = rng_one_in(random, 4) ? 2 : 0;
    query->ignore_layers = rng_one_in(random, 4) ? 2 : 0;
    query->cull_back_faces = rng_one_in(random, 3);
    query->accept = rng_one_in(random, 4) ? accept_some : NULL;
    query->opaque_layers = rng_below(random, 16);
}

/* Mostly the first plane takes away the eye's side, so that its caps face the eye. */
static void cut_open(crowd *test, const crowd_spec *spec) {
    rng *random = &test->random;
    fpk_ray ray;
    require_ok(fpk_camera_ray(&test->camera, (fpk_vec2){100, 50}, &ray));
    fpk_vec3 normal = rng_one_in(random, 4) ? rng_direction(random) : ray.direction;
    float offset = rng_range(random, -1, 1);
    if (spec->make == brick) {
        normal = fabsf(normal.x) > fabsf(normal.y) ? vec(copysignf(3, normal.x), 0, 0)
                                                   : vec(0, copysignf(3, normal.y), 0);
        offset = 3 * (float)rng_below(random, 3);
    }
    test->planes[0] = (fpk_plane){normal, (offset - normal.x * spec->offset) * spec->scale};
    test->query.clip_plane_count = 1 + rng_below(random, 2);
    test->query.cap_sections = !rng_one_in(random, 4);
    test->query.blocking_layers = rng_one_in(random, 2) ? 4 : 0;
}

/* Marks each object that is the pick at a pixel centre of the rectangle, and returns their number.
 */
static size_t pick_every_pixel(const crowd *test, fpk_rect rect, bool *is_picked) {
    size_t count = 0;
    for (int y = (int)rect.y; y < (int)(rect.y + rect.height); y++) {
        for (int x = (int)rect.x; x < (int)(rect.x + rect.width); x++) {
            fpk_ray ray;
            fpk_hit hit;
            require_ok(
                fpk_camera_ray(&test->camera, (fpk_vec2){(float)x + 0.5F, (float)y + 0.5F}, &ray));
            require_ok(fpk_scene_pick(test->world.scene, &ray, &test->query, &hit));
            if (hit.found && !is_picked[hit.user_data]) {
                is_picked[hit.user_data] = true;
                count++;
            }
        }
    }
    return count;
}

/* Puts points on the surfaces in view. Their own rays reach them, so the pixels around them decide.
 */
static void add_points(crowd *test, bool has_styles) {
    test->point = geometry_from(&(fpk_vec3){0, 0, 0}, 1, FPK_POINTS);
    require_ok(geometry_build(&test->point, NULL));
    static fpk_hit hits[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        const fpk_vec2 pixel = {rng_range(&test->random, 0, viewport().width),
                                rng_range(&test->random, 0, viewport().height)};
        fpk_ray ray;
        require_ok(fpk_camera_ray(&test->camera, pixel, &ray));
        require_ok(fpk_scene_pick(test->world.scene, &ray, &test->query, &hits[i]));
    }
    for (size_t i = 0; i < POINTS; i++) {
        tracked_object point =
            object_under(mesh_object(&test->point), matrix_translation(hits[i].position));
        point.desc.user_data = test->world.count;
        if (has_styles && i % 2 == 0) { /* these lie behind the surfaces by about their bias */
            point.desc.depth_bias = rng_range(&test->random, 0, 1);
            point.desc.pixel_radius = i % 500 == 0 ? 60 : rng_range(&test->random, 0, 5);
            point.transform =
                matrix_translation(vec_add(hits[i].position, rng_point(&test->random, 0.7F)));
        }
        require_ok(tracked_scene_add(&test->world, point));
    }
    require_ok(fpk_scene_commit(test->world.scene));
}

static bool accept_all(void *context, const fpk_hit *hit, size_t ray) {
    (void)context, (void)hit, (void)ray;
    return true;
}

/* Nothing that `accept` is asked about is drawn, so rays alone decide which points this marks. It
 * returns their number. */
static size_t mark_points(const crowd *test, fpk_rect rect, fpk_object *selected, bool *is_picked) {
    fpk_query query = test->query;
    query.accept = accept_all;
    query.opaque_layers = 0;
    size_t count = 0, points = 0;
    require_ok(fpk_scene_select_rect(test->world.scene, &test->camera, rect, FPK_SELECT_VISIBLE,
                                     &query, selected, test->world.count, &count));
    for (size_t i = 0; i < count; i++) {
        fpk_object_desc desc;
        require_ok(fpk_scene_get_object(test->world.scene, selected[i], &desc));
        if (desc.mesh == test->point.mesh) {
            is_picked[desc.user_data] = true;
            points++;
        }
    }
    return points;
}

/* Returns how many surfaces are selected. */
static size_t check_view(crowd *test, fpk_rect rect, uint64_t seed) {
    const size_t total = test->world.count;
    bool *is_picked = calloc(total, sizeof *is_picked);
    fpk_object *selected = calloc(total, sizeof *selected);
    require(is_picked != NULL && selected != NULL, "out of memory");
    const size_t surfaces = pick_every_pixel(test, rect, is_picked);
    const size_t expected =
        surfaces + (test->point.mesh != NULL ? mark_points(test, rect, selected, is_picked) : 0);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        size_t count = 0;
        require_ok(fpk_scene_select_rect(test->world.scene, &test->camera, rect, FPK_SELECT_VISIBLE,
                                         &test->query, selected, total, &count));
        ASSERT_MSG(count == expected, "seed %d, %s: %zu of %zu", (int)seed, isa.name, count,
                   expected);
        for (size_t i = 0; i < count; i++) {
            fpk_object_desc desc;
            require_ok(fpk_scene_get_object(test->world.scene, selected[i], &desc));
            ASSERT_MSG(is_picked[desc.user_data], "seed %d, %s", (int)seed, isa.name);
        }
    }
    free(is_picked);
    free(selected);
    return surfaces;
}

/* Some objects must be selected and some not, or the comparison would prove little. */
static void check_crowds(crowd_spec spec, size_t views) {
    const char *factor = getenv("FASTPICK_TRIALS");
    views = reduced(views) > 2 ? reduced(views) : 2; /* one alone may show next to nothing */
    views *= factor != NULL ? strtoull(factor, NULL, 10) : 1;
    size_t selected = 0;
    for (uint64_t seed = 0; seed < views; seed++) {
        crowd test = {.random = {seed + spec.count}, .world = tracked_scene_create(NULL)};
        make_shapes(&test, spec.has_caps);
        add_objects(&test, &spec);
        randomize_camera(&test, &spec);
        randomize_query(&test, &spec);
        if (spec.has_caps) {
            cut_open(&test, &spec);
        }
        if (spec.has_points) {
            test.query.accept = NULL;
            add_points(&test, spec.has_caps);
        }
        const float inset = (float)rng_below(&test.random, 10);
        const fpk_rect rect = {7 + inset, 3 + inset, viewport().width - 2 * inset,
                               viewport().height - 2 * inset};
        selected += check_view(&test, rect, seed);
        tracked_scene_free(&test.world);
        geometry_free(&test.point);
        for (size_t i = 0; i < SHAPES; i++) {
            geometry_free(&test.shapes[i]);
        }
    }
    ASSERT(selected > views * spec.count / 200 && selected < views * spec.count * 3 / 4);
}

static void large_objects(void) {
    check_crowds((crowd_spec){.count = 100, .size = 1, .scale = 1}, 10);
}

static void small_objects(void) {
    check_crowds((crowd_spec){.count = 3000, .size = 0.15F, .scale = 1}, 10);
}

static void more_objects_than_a_tile_lists(void) {
    check_crowds((crowd_spec){.count = 40000, .size = 0.03F, .scale = 1}, 3);
}

static void far_from_the_origin(void) {
    check_crowds((crowd_spec){.count = 1000, .size = 0.25F, .scale = 1, .offset = 3000}, 5);
    check_crowds((crowd_spec){.count = 1001, .size = 0.25F, .scale = 1, .offset = 1e5F}, 5);
}

static void at_extreme_scales(void) {
    static const float scales[] = {1e-12F, 1e-6F, 1e6F, 1e12F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        check_crowds((crowd_spec){.count = 500 + i, .size = 0.3F, .scale = scales[i]}, 2);
    }
}

static void skies_and_grounds(void) {
    check_crowds((crowd_spec){.count = 40, .size = 1, .scale = 1, .make = scenery}, 8);
    check_crowds((crowd_spec){.count = 41, .size = 1, .scale = 1, .offset = 2e4F, .make = scenery},
                 3);
}

static void long_struts(void) {
    check_crowds((crowd_spec){.count = 200, .size = 1, .scale = 1, .make = strut}, 3);
}

/* They all cross the rectangle, and none is wholly behind the others, so its tile is divided. */
static void more_struts_than_a_tile_lists(void) {
    crowd test = {.random = {1}, .world = tracked_scene_create(NULL)};
    for (size_t i = 0; i < 3000; i++) {
        const fpk_vec3 middle = rng_point(&test.random, 0.3F);
        const fpk_vec3 half = vec(3, i % 2 == 0 ? 3 : -3, i % 4 < 2 ? 3 : -3);
        tracked_object object =
            capsule_object(vec_add(middle, vec_scale(half, -1)), vec_add(middle, half), 0.03F);
        object.desc.user_data = i;
        require_ok(tracked_scene_add(&test.world, object));
    }
    require_ok(fpk_scene_commit(test.world.scene));
    test.camera = camera_from_spec(&(camera_spec){.eye = {0, 0, 10},
                                                  .up = {0, 1, 0},
                                                  .half_height = 0.1F,
                                                  .near_plane = 1,
                                                  .far_plane = 20,
                                                  .viewport = {0, 0, 40, 40}});
    const size_t selected = check_view(&test, test.camera.viewport, 0);
    ASSERT(selected > 20 && selected < 2000);
    tracked_scene_free(&test.world);
}

static void drawn_depths_hide_only_the_points_that_rays_would(void) {
    check_crowds((crowd_spec){.count = 101, .size = 1, .scale = 1, .has_points = true}, 6);
    check_crowds((crowd_spec){.count = 2000, .size = 0.25F, .scale = 1, .has_points = true}, 6);
    check_crowds(
        (crowd_spec){.count = 500, .size = 0.5F, .scale = 1, .offset = 1e4F, .has_points = true},
        3);
}

static void caps_and_faces_in_section_planes(void) {
    check_crowds((crowd_spec){.count = 102, .size = 1, .scale = 1, .has_caps = true}, 2);
    check_crowds(
        (crowd_spec){.count = 42, .size = 1, .scale = 1, .make = scenery, .has_caps = true}, 2);
    check_crowds((crowd_spec){.count = 103, .size = 1, .scale = 1, .make = brick, .has_caps = true},
                 2);
    check_crowds(
        (crowd_spec){
            .count = 104, .size = 1, .scale = 1, .offset = 1e4F, .make = brick, .has_caps = true},
        2);
    check_crowds(
        (crowd_spec){.count = 1002, .size = 0.3F, .scale = 1, .has_points = true, .has_caps = true},
        2);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(large_objects),
        TEST_CASE(small_objects),
        TEST_CASE(more_objects_than_a_tile_lists),
        TEST_CASE(far_from_the_origin),
        TEST_CASE(at_extreme_scales),
        TEST_CASE(skies_and_grounds),
        TEST_CASE(long_struts),
        TEST_CASE(caps_and_faces_in_section_planes),
        TEST_CASE(more_struts_than_a_tile_lists),
        TEST_CASE(drawn_depths_hide_only_the_points_that_rays_would),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
