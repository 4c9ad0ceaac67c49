/* Caps, and surfaces that lie in a section plane. */
#include "support/cameras.h"
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

static const fpk_plane below_zero = {{0, 0, -1}, 0};
static const fpk_query capped = {
    .clip_planes = &below_zero, .clip_plane_count = 1, .cap_sections = true};

/* One mesh of both shapes' triangles. It frees them. */
static geometry joined(geometry a, geometry b) {
    geometry both = geometry_blank(a.index_count + b.index_count, a.index_count + b.index_count);
    for (size_t i = 0; i < both.index_count; i++) {
        both.vertices[i] =
            i < a.index_count ? a.vertices[a.indices[i]] : b.vertices[b.indices[i - a.index_count]];
    }
    geometry_free(&a);
    geometry_free(&b);
    return both;
}

static geometry cube_at(float scale, fpk_vec3 offset) {
    geometry cube = geometry_cube(1);
    geometry_move(&cube, scale, offset);
    return cube;
}

static void assert_balanced(const tracked_scene *world, fpk_ray ray, fpk_query query) {
    fpk_hit hits[256];
    size_t count = 0;
    query.accept = NULL;
    query.cull_back_faces = false;
    ray = fpk_ray_make(vec_sub(ray.origin, vec_scale(ray.direction, 1e4F)), ray.direction);
    ASSERT_OK(fpk_scene_pick_crossings(world->scene, &ray, &query, hits, COUNT_OF(hits), &count));
    ASSERT(count <= COUNT_OF(hits));
    size_t entries = 0;
    for (size_t i = 0; i < count; i++) {
        entries += hits[i].front_face;
    }
    ASSERT_MSG(2 * entries == count, "%zu of %zu", entries, count);
}

/* Returns how many of the rays hit a cap. */
static size_t audit_caps(const tracked_scene *world, ray_set rays) {
    ASSERT_PASSES(audit_scene(world, rays));
    ASSERT_PASSES(audit_crossings(world, rays));
    size_t cap_count = 0;
    for (size_t i = 0; i < rays.count; i++) {
        fpk_hit hit;
        ASSERT_OK(fpk_scene_pick(world->scene, &rays.rays[i], rays.query, &hit));
        cap_count += hit.on_cap;
        assert_balanced(world, rays.rays[i], *rays.query);
    }
    return cap_count;
}

static void capped_filter(rng *random, const tracked_scene *world, filter *result) {
    do {
        random_filter(random, world, 1.5F, result);
    } while (result->query.clip_plane_count == 0);
    result->query.cap_sections = true;
}

static void random_solids_under_random_filters(void) {
    enum { RAYS = 24 };
    rng random = {1};
    geometry shapes[] = {built(geometry_cube(2)), built(geometry_blob(&random, 2, 0.5F)),
                         built(geometry_rewound(geometry_blob(&random, 2, 0.3F)))};
    size_t cap_count = 0;
    const size_t rounds = reduced(150);
    for (size_t round = 0; round < rounds; round++) {
        tracked_object objects[8];
        for (size_t i = 0; i < COUNT_OF(objects); i++) {
            objects[i] = random_object(&random, shapes, COUNT_OF(shapes), 1.5F);
            randomize_attributes(&random, &objects[i]);
        }
        tracked_scene world = scene_of(objects, COUNT_OF(objects));
        filter some;
        capped_filter(&random, &world, &some);
        fpk_ray *rays = rng_rays(&random, RAYS, 1.5F);
        cap_count += audit_caps(&world, (ray_set){rays, RAYS, &some.query, 0});
        ASSERT_PASSES(audit_mesh(&shapes[round % 3], (ray_set){rays, RAYS, &some.query, 0}));
        free(rays);
        tracked_scene_free(&world);
    }
    ASSERT_MSG(cap_count > rounds, "%zu", cap_count);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        geometry_free(&shapes[i]);
    }
}

static void a_cut_wall_is_hit_on_its_cap_and_hides_the_floor(void) {
    geometry wall = built(geometry_cube(1));
    const matrix thin = matrix_scaling(vec(2, 0.1F, 1));
    const tracked_object objects[] = {object_under(mesh_object(&wall), thin),
                                      box_object(vec(-9, -9, -0.9F), vec(9, 9, -0.8F))};
    tracked_scene world = scene_of(objects, COUNT_OF(objects));
    const fpk_plane planes[] = {{{1, 0, 0}, 5}, {{0, 0, -3}, 0}};
    fpk_query query = {.clip_planes = planes, .clip_plane_count = 2};
    ASSERT(pick(&world, ray_down(0.3F, 0, 5), &query).object == world.objects[1].handle);
    query.cap_sections = true;
    const fpk_hit hit = pick(&world, ray_down(0.3F, 0, 5), &query);
    ASSERT(hit.object == world.objects[0].handle && hit.on_cap && hit.front_face);
    ASSERT(hit.primitive == 1 && hit.t == 5 && hit.position.z == 0 && hit.u == 0 && hit.v == 0);
    ASSERT_NEAR(hit.normal, vec(0, 0, 1));
    tracked_scene_free(&world);
    geometry_free(&wall);
}

static bool is_capped_at(geometry shape, float x, float y) {
    shape = built(shape);
    const bool on_cap = pick_mesh(&shape, ray_down(x, y, 5), &capped).on_cap;
    geometry_free(&shape);
    return on_cap;
}

static geometry inside_out(geometry shape) {
    shape = geometry_rewound(shape);
    shape.clockwise = false;
    return shape;
}

static geometry hollow_cube(void) {
    return joined(geometry_cube(1), inside_out(cube_at(0.5F, vec(0, 0, 0))));
}

static void overlapping_parts_are_capped_but_cavities_and_rooms_are_not(void) {
    ASSERT(is_capped_at(joined(geometry_cube(1), cube_at(1, vec(0.5F, 0, 0.2F))), 0.2F, 0.1F));
    ASSERT(is_capped_at(hollow_cube(), 0.7F, 0.1F));
    ASSERT(!is_capped_at(hollow_cube(), 0.2F, 0.1F));
    ASSERT(!is_capped_at(inside_out(geometry_cube(1)), 0.2F, 0.1F));
}

/* The cube less its face at z = `side`. */
static geometry open_cube(float side) {
    geometry cube = geometry_cube(1);
    for (size_t i = 0; i < geometry_primitive_count(&cube); i++) {
        if (geometry_corner(&cube, i, 0).z == side && geometry_corner(&cube, i, 1).z == side &&
            geometry_corner(&cube, i, 2).z == side) {
            cube.indices[3 * i] = cube.indices[3 * i + 1];
        }
    }
    return cube;
}

static void a_wall_with_no_top_or_underside_is_capped_but_a_sheet_is_not(void) {
    ASSERT(is_capped_at(open_cube(-1), 0.2F, 0.1F));
    ASSERT(is_capped_at(open_cube(1), 0.2F, 0.1F));
    geometry roof = geometry_grid(2);
    geometry_move(&roof, 1, vec(0, 0, 1));
    geometry post = cube_at(0.1F, vec(0.8F, 0.8F, -0.5F)); /* takes the bounds past the plane */
    ASSERT(!is_capped_at(joined(roof, post), 0.2F, 0.1F));
}

static void a_ray_from_inside_meets_the_back_of_a_cap(void) {
    const fpk_ray up = fpk_ray_make(vec(0, 0, -0.5F), vec(0, 0, 1));
    const fpk_hit hit = pick_object(unit_sphere_at(0, 0, 0), up, &capped);
    ASSERT(hit.on_cap && !hit.front_face && hit.t == 0.5F);
    fpk_query culled = capped;
    culled.cull_back_faces = true;
    ASSERT_MISS(pick_object(unit_sphere_at(0, 0, 0), up, &culled));
}

static void an_overlay_has_no_cap(void) {
    tracked_object handle = centered_box();
    handle.desc.priority = 1;
    const fpk_hit hit = pick_object(handle, ray_down(0, 0, 5), &capped);
    ASSERT(hit.t == 4 && !hit.on_cap);
}

/* Every pixel that shows the clicked face without the plane must show it with the plane, in a batch
 * and alone, with caps and without. */
static void assert_face_is_kept_whole(const tracked_scene *world, fpk_vec3 eye, fpk_vec3 target,
                                      fpk_plane plane) {
    enum { SIDE = 16, PIXELS = SIDE * SIDE };
    const fpk_camera camera = camera_from_spec(&(camera_spec){.eye = eye,
                                                              .target = target,
                                                              .half_height = 0.15F,
                                                              .near_plane = 0.1F,
                                                              .far_plane = 100,
                                                              .viewport = {0, 0, SIDE, SIDE}});
    size_t count = 0;
    fpk_ray *rays = camera_pixel_rays(&camera, 1, &count);
    static fpk_hit whole[PIXELS];
    static fpk_hit cut[PIXELS];
    fpk_query query = {.clip_planes = &plane, .clip_plane_count = 1};
    ASSERT_OK(fpk_scene_pick_batch(world->scene, rays, count, NULL, whole));
    ASSERT_OK(fpk_scene_pick_batch(world->scene, rays, count, &query, cut));
    query.cap_sections = true;
    for (size_t i = 0; i < count; i++) {
        fpk_hit alone;
        ASSERT_OK(fpk_scene_pick(world->scene, &rays[i], &query, &alone));
        ASSERT(whole[i].found && same_hit(&whole[i], &cut[i]) && same_hit(&whole[i], &alone));
    }
    free(rays);
}

static void a_plane_made_from_a_hit_keeps_the_wall_whole(void) {
    rng random = {2};
    geometry cube = built(geometry_cube(2));
    for (size_t i = 0; i < reduced(100); i++) {
        const float slope = rng_range(&random, -3, 3);
        const float cosine = 1 / sqrtf(1 + slope * slope);
        const fpk_vec3 facing = vec(slope * cosine, 0, cosine);
        const fpk_vec3 place = rng_point(&random, i % 2 == 0 ? 3 : 300);
        const matrix turned = {{3 * facing.z, 0, -3 * facing.x, 0, 0, 2, 0, 0, 0.1F * facing.x, 0,
                                0.1F * facing.z, 0, place.x, place.y, place.z, 1}};
        tracked_scene world =
            scene_with(object_under(i % 3 == 0 ? centered_box() : mesh_object(&cube), turned));
        const fpk_vec3 eye = vec_add(vec_add(place, vec_scale(facing, 6)), rng_point(&random, 2));
        const fpk_hit hit = pick(&world, ray_towards(eye, place), NULL);
        const fpk_vec3 n = hit.normal;
        const float offset = n.x * hit.position.x + n.y * hit.position.y + n.z * hit.position.z;
        assert_face_is_kept_whole(&world, eye, place, (fpk_plane){vec_scale(n, -1), offset});
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

static void a_plane_at_a_slab_s_top_keeps_it_whole(void) {
    rng random = {3};
    for (size_t i = 0; i < reduced(100); i++) {
        const float y = rng_range(&random, 0, 50);
        tracked_scene world =
            scene_with(object_at(box_object(vec(-5, 0, -5), vec(5, 0.3F, 5)), 0, y, 0));
        assert_face_is_kept_whole(&world, vec(1, y + 8, 3), vec(0, y, 0),
                                  (fpk_plane){{0, -1, 0}, y + 0.3F});
        tracked_scene_free(&world);
    }
}

static void a_far_object_does_not_widen_the_slack_of_a_near_one(void) {
    const tracked_object objects[] = {box_object(vec(-1, -1, -1), vec(1, 1, 0.001F)),
                                      unit_sphere_at(0, 0, -1e7F)};
    tracked_scene world = scene_of(objects, COUNT_OF(objects));
    const fpk_query query = {.clip_planes = &below_zero, .clip_plane_count = 1};
    ASSERT_HIT_AT(pick(&world, ray_down(0, 0, 5), &query), 6);
    ASSERT_MISS(pick(&world, (fpk_ray){{0, 0, 5}, 0, {0, 0, -1}, 5.5F}, &query));
    tracked_scene_free(&world);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(random_solids_under_random_filters),
        TEST_CASE(a_cut_wall_is_hit_on_its_cap_and_hides_the_floor),
        TEST_CASE(overlapping_parts_are_capped_but_cavities_and_rooms_are_not),
        TEST_CASE(a_wall_with_no_top_or_underside_is_capped_but_a_sheet_is_not),
        TEST_CASE(a_ray_from_inside_meets_the_back_of_a_cap),
        TEST_CASE(an_overlay_has_no_cap),
        TEST_CASE(a_plane_made_from_a_hit_keeps_the_wall_whole),
        TEST_CASE(a_plane_at_a_slab_s_top_keeps_it_whole),
        TEST_CASE(a_far_object_does_not_widen_the_slack_of_a_near_one),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
