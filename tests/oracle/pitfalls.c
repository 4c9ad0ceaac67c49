/* Picks that other libraries are known to get wrong, each with its right answer. The other files
 * cover the kinds that these belong to. */
#include "support/cameras.h"
#include "support/expect.h"
#include "support/runner.h"

static fpk_ray center_ray(float near_plane, float far_plane, fpk_depth_range depth_range) {
    const camera_spec spec = {.target = {0, 0, -1},
                              .half_height = 1,
                              .near_plane = near_plane,
                              .far_plane = far_plane,
                              .viewport = {0, 0, 100, 100},
                              .depth_range = depth_range};
    const fpk_camera camera = camera_from_spec(&spec);
    fpk_ray ray;
    ASSERT_OK(fpk_camera_ray(&camera, (fpk_vec2){50, 50}, &ray));
    return ray;
}

static void every_depth_range_picks_the_nearer_sphere(void) {
    const tracked_object spheres[] = {unit_sphere_at(0, 0, -9), unit_sphere_at(0, 0, -4)};
    tracked_scene world = scene_of(spheres, 2);
    for (uint32_t i = 0; i < 6; i++) {
        const fpk_ray ray = center_ray(0.5F, i < 3 ? 100 : INFINITY, (fpk_depth_range)(i % 3));
        ASSERT_NEAR(pick(&world, ray, NULL).position, vec(0, 0, -3));
    }
    tracked_scene_free(&world);
}

static void what_the_near_or_far_plane_cuts_is_not_picked(void) {
    geometry quad = built(geometry_grid(1));
    const tracked_object large = object_under(mesh_object(&quad), matrix_scaling(vec(50, 50, 1)));
    const tracked_object quads[] = {object_at(large, 0, 0, -1), object_at(large, 0, 0, -6)};
    tracked_scene world = scene_of(quads, 2);
    for (uint32_t i = 0; i < 3; i++) {
        const fpk_depth_range range = (fpk_depth_range)i;
        ASSERT_NEAR(pick(&world, center_ray(2, 100, range), NULL).position, vec(0, 0, -6));
        ASSERT_MISS(pick(&world, center_ray(2, 5, range), NULL));
    }
    tracked_scene_free(&world);
    geometry_free(&quad);
}

static void a_mirror_keeps_the_front_in_front(void) {
    geometry triangle = built(geometry_triangle());
    for (uint32_t axes = 0; axes < 8; axes++) {
        const fpk_vec3 signs = vec(axes & 1U ? -1 : 1, axes & 2U ? -1 : 1, axes & 4U ? -1 : 1);
        const tracked_object mirrored = object_under(mesh_object(&triangle), matrix_scaling(signs));
        const fpk_vec3 front = vec(signs.x / 4, signs.y / 4, 3 * signs.z);
        const fpk_vec3 back = vec(front.x, front.y, -front.z);
        const fpk_hit hit =
            pick_object(mirrored, fpk_ray_make(front, vec(0, 0, -signs.z)), &culling);
        ASSERT_HIT_AT(hit, 3);
        ASSERT_NEAR(hit.normal, vec(0, 0, signs.z));
        ASSERT(hit.front_face);
        ASSERT_MISS(pick_object(mirrored, fpk_ray_make(back, vec(0, 0, signs.z)), &culling));
    }
    geometry_free(&triangle);
}

static void distance_is_in_the_units_of_the_ray(void) {
    geometry quad = built(geometry_grid(1));
    const float scales[] = {0.1F, 10, 1e-20F, 1e20F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const matrix scaling = matrix_scaling(vec(scales[i], scales[i], scales[i]));
        const tracked_object quads[] = {
            object_at(object_under(mesh_object(&quad), scaling), 0, 0, -4),
            object_at(mesh_object(&quad), 0, 0, -7)};
        tracked_scene world = scene_of(quads, 2);
        const fpk_hit hit = pick(&world, ray_down(0, 0, 0), NULL);
        ASSERT_HIT_AT(hit, 4);
        ASSERT(hit.object == world.objects[0].handle);
        ASSERT_HIT_AT(pick(&world, fpk_ray_make(vec(0, 0, 0), vec(0, 0, -8)), NULL), 0.5F);
        tracked_scene_free(&world);
    }
    geometry_free(&quad);
}

static void a_collapsed_object_is_never_hit_and_hides_nothing(void) {
    geometry cube = built(geometry_cube(1));
    const tracked_object shapes[] = {centered_box(), mesh_object(&cube), unit_sphere_at(0, 0, 0),
                                     capsule_object(vec(0, 0, -1), vec(0, 0, 1), 1)};
    const fpk_vec3 scales[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(scales); i++) {
        const tracked_object collapsed = object_under(shapes[i / 4], matrix_scaling(scales[i % 4]));
        const tracked_object objects[] = {object_at(collapsed, 0, 0, -2), unit_sphere_at(5, 0, -6)};
        tracked_scene world = scene_of(objects, 2);
        ASSERT_HIT_AT(pick(&world, ray_down(5, 0, 0), NULL), 5);
        ASSERT_MISS(pick(&world, ray_down(0, 0, 0), NULL));
        tracked_scene_free(&world);
    }
    geometry_free(&cube);
}

static void a_flattened_object_is_hit(void) {
    geometry triangle = built(geometry_triangle());
    const tracked_object shapes[] = {mesh_object(&triangle), centered_box(),
                                     unit_sphere_at(0, 0, 0),
                                     capsule_object(vec(0, 0, -1), vec(1, 0, 1), 1)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const tracked_object flat = object_under(shapes[i], matrix_scaling(vec(1, 1, 0)));
        const fpk_hit hit = pick_object(flat, ray_down(0.25F, 0.25F, 2), &culling);
        ASSERT_HIT_AT(hit, 2);
        ASSERT_NEAR(hit.normal, vec(0, 0, 1));
        ASSERT_MISS(pick_object(flat, ray_down(0.25F, 1.25F, 2), NULL));
    }
    geometry_free(&triangle);
}

static void bounds_follow_a_rotation(void) {
    const float half = sqrtf(0.5F);
    const matrix turn = {{half, half, 0, 0, -half, half, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    const tracked_object box = object_under(centered_box(), turn);
    ASSERT_HIT_AT(pick_object(box, ray_down(1.4F, 0, 5), NULL), 4);
    ASSERT_HIT_AT(pick_object(box, ray_down(0, -1.4F, 5), NULL), 4);
    ASSERT_MISS(pick_object(box, ray_down(0.9F, 0.9F, 5), NULL));
}

/* Takes z to `axis`. */
static fpk_vec3 turned_to(fpk_vec3 a, size_t axis) {
    return vec(vec_axis(a, (5 - axis) % 3), vec_axis(a, (6 - axis) % 3),
               vec_axis(a, (7 - axis) % 3));
}

static float flat_box_distance(fpk_box box, fpk_ray ray) {
    flat_set set = flat_blank(FLAT_BOXES, 1);
    flat_put(&set, 0, (fpk_vec3[3]){box.min, box.max});
    float t = 0;
    ASSERT_PASSES(audit_flat(&set, (ray_set){.rays = &ray, .count = 1}));
    ASSERT_OK(flat_distances(&set, &ray, &t));
    flat_free(&set);
    return t;
}

static void a_ray_in_a_face_or_along_an_edge_hits_the_box(void) {
    const tracked_object box = box_object(vec(0, 0, 0), vec(2, 2, 2));
    geometry cube = geometry_cube(2);
    geometry_move(&cube, 1, vec(1, 1, 1));
    cube = built(cube);
    const float places[] = {0, 1, 2, -0.001F, 2.001F};
    for (size_t i = 0; i < 5 * 5 * 3 * 2 * 2; i++) {
        const size_t axis = i / 25 % 3;
        const float zero = i / 75 % 2 ? -0.0F : 0.0F;
        const float way = i / 150 ? 1 : -1;
        const fpk_vec3 origin = vec(places[i % 5], places[i / 5 % 5], 1 - 4 * way);
        const fpk_ray ray =
            fpk_ray_make(turned_to(origin, axis), turned_to(vec(zero, zero, way), axis));
        const bool hits = i % 5 < 3 && i / 5 % 5 < 3;
        const fpk_hit answers[] = {pick_object(box, ray, NULL), pick_mesh(&cube, ray, NULL)};
        for (size_t k = 0; k < 2; k++) {
            ASSERT_PASSES(hits ? check_hit_at(answers[k], 3) : check_miss(answers[k]));
        }
        ASSERT(flat_box_distance(box.desc.box, ray) == (hits ? 3 : INFINITY));
    }
    geometry_free(&cube);
}

static void a_box_of_no_thickness_is_hit_from_both_sides(void) {
    for (uint32_t i = 0; i < 6; i++) {
        const size_t axis = i / 2;
        const float side = i % 2 ? 1 : -1;
        const tracked_object box =
            box_object(turned_to(vec(0, 0, 3), axis), turned_to(vec(4, 4, 3), axis));
        const fpk_ray ray = fpk_ray_make(turned_to(vec(1, 1, 3 + 5 * side), axis),
                                         turned_to(vec(0, 0, -side), axis));
        const fpk_hit hit = pick_object(box, ray, &culling);
        ASSERT_HIT_AT(hit, 5);
        ASSERT(hit.primitive == i);
        ASSERT(flat_box_distance(box.desc.box, ray) == 5);
    }
}

static void a_shared_edge_does_not_leak_in_any_vertex_order(void) {
    const fpk_vec3 corners[] = {{3, 0, 0}, {3, 3, 0}, {0, 0, 0}, {0, 3, 0}, {0, 0, 0}, {3, 3, 0}};
    const fpk_ray ray = fpk_ray_make(vec(1, 1, 7), vec(-0.75F, -0.75F, -7));
    for (uint32_t turn = 0; turn < 9; turn++) {
        geometry quad = geometry_from(corners, 6, FPK_TRIANGLES);
        for (uint32_t i = 0; i < 3; i++) {
            quad.indices[i] = (i + turn) % 3;
            quad.indices[3 + i] = 3 + (i + turn / 3) % 3;
        }
        quad = built(quad);
        const fpk_hit hit = pick_mesh(&quad, ray, NULL);
        ASSERT_HIT_AT(hit, 1);
        ASSERT(hit.primitive == 0);
        ASSERT_HIT_AT(pick_object(mesh_object(&quad), ray, NULL), 1);
        geometry_free(&quad);
    }
}

static void a_tiny_triangle_is_hit(void) {
    const float sizes[] = {1e-4F, 1e-8F, 1e-16F, 1e-24F, 1e-36F};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        geometry triangle = geometry_triangle();
        geometry_move(&triangle, sizes[i], vec(0, 0, 0));
        triangle = built(triangle);
        const fpk_hit hit = pick_mesh(&triangle, ray_down(sizes[i] / 4, sizes[i] / 4, 1), NULL);
        ASSERT_HIT_AT(hit, 1);
        ASSERT_NEAR(vec(hit.u, hit.v, 0), vec(0.25F, 0.25F, 0));
        ASSERT_NEAR(hit.normal, vec(0, 0, 1));
        ASSERT_MISS(pick_mesh(&triangle, ray_down(sizes[i], sizes[i], 1), NULL));
        geometry_free(&triangle);
    }
}

static void one_surface_is_listed_once(void) {
    geometry quad = built(geometry_grid(1));
    geometry fan = built(geometry_grid(2)); /* six triangles meet in its middle */
    const tracked_object shapes[] = {mesh_object(&quad), mesh_object(&fan),
                                     box_object(vec(-1, -1, -1), vec(1, 1, 0)),
                                     sphere_object(vec(0, 0, -1), 1)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        tracked_scene world = scene_with(object_at(shapes[i], 1, 1, 0));
        const fpk_ray ray = ray_down(1, 1, 4);
        size_t count = 0;
        ASSERT_OK(fpk_scene_pick_all(world.scene, &ray, NULL, NULL, 0, &count));
        ASSERT(count == 1);
        ASSERT_HIT_AT(pick(&world, ray, NULL), 4);
        tracked_scene_free(&world);
    }
    geometry_free(&quad);
    geometry_free(&fan);
}

static void a_ray_from_inside_hits_the_back_face(void) {
    const tracked_object shapes[] = {sphere_object(vec(0, 0, 0), 5),
                                     capsule_object(vec(0, 0, -2), vec(0, 0, 2), 5),
                                     box_object(vec(-4, -4, -4), vec(4, 4, 4))};
    const fpk_vec3 normals[] = {{0.6F, 0.8F, 0}, {0.6F, 0.8F, 0}, {0, 1, 0}};
    const fpk_ray ray = fpk_ray_make(vec(3, 0, 0), vec(0, 1, 0));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const fpk_hit hit = pick_object(shapes[i], ray, NULL);
        ASSERT_HIT_AT(hit, 4);
        ASSERT_NEAR(hit.normal, normals[i]);
        ASSERT(!hit.front_face);
        ASSERT_MISS(pick_object(shapes[i], ray, &culling));
    }
}

static void a_moved_object_is_never_picked_in_its_old_place(void) {
    tracked_scene world = scene_with(unit_sphere_at(0, 0, -5));
    const fpk_ray ray = ray_down(50, 0, 0);
    fpk_hit hit;
    ASSERT_OK(tracked_scene_set_transform(&world, 0, matrix_translation(vec(50, 0, -5))));
    ASSERT_STATUS(fpk_scene_pick(world.scene, &ray, NULL, &hit), FPK_ERROR_NOT_COMMITTED);
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_HIT_AT(pick(&world, ray, NULL), 4);
    ASSERT_MISS(pick(&world, ray_down(0, 0, 0), NULL));
    tracked_scene_free(&world);
}

static void a_deformed_mesh_is_picked_where_it_is_now(void) {
    geometry triangle = built_deformable(geometry_triangle());
    tracked_scene world = scene_with(mesh_object(&triangle));
    geometry_move(&triangle, 1, vec(3, 0, 1));
    ASSERT_OK(geometry_update(&triangle));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_HIT_AT(pick(&world, ray_down(3.25F, 0.25F, 5), NULL), 4);
    ASSERT_MISS(pick(&world, ray_down(0.25F, 0.25F, 5), NULL));
    tracked_scene_free(&world);
    geometry_free(&triangle);
}

static void empty_input_is_valid(void) {
    geometry nothing = {0};
    ASSERT_OK(fpk_mesh_create(&(fpk_mesh_desc){0}, &nothing.mesh));
    ASSERT_MISS(pick_mesh(&nothing, ray_down(0, 0, 0), NULL));
    ASSERT_MISS(pick_object(mesh_object(&nothing), ray_down(0, 0, 0), NULL));

    tracked_scene world = tracked_scene_create(NULL);
    ASSERT_MISS(pick(&world, ray_down(0, 0, 0), NULL));
    ASSERT_OK(tracked_scene_add(&world, mesh_object(&nothing)));
    ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(0, 0, -3)));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_HIT_AT(pick(&world, ray_down(0, 0, 0), NULL), 2);
    tracked_scene_free(&world);
    geometry_free(&nothing);
}

static void a_tie_goes_to_the_higher_priority_then_the_smaller_handle(void) {
    geometry quad = built(geometry_grid(1));
    const size_t counts[] = {2, 9, 3000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        tracked_scene world = tracked_scene_create(NULL);
        fpk_object smallest = UINT64_MAX;
        for (size_t k = 0; k < counts[i]; k++) {
            ASSERT_OK(tracked_scene_add(&world, mesh_object(&quad)));
            smallest = world.objects[k].handle < smallest ? world.objects[k].handle : smallest;
        }
        ASSERT_OK(fpk_scene_commit(world.scene));
        const fpk_ray ray = fpk_ray_make(vec(0.3F, 0.1F, 2), vec(0.1F, 0.2F, -0.7F));
        ASSERT(pick(&world, ray, NULL).object == smallest);

        tracked_object last = world.objects[counts[i] - 1];
        last.desc.priority = 1;
        ASSERT_OK(tracked_scene_replace(&world, counts[i] - 1, last));
        ASSERT_OK(fpk_scene_commit(world.scene));
        ASSERT(pick(&world, ray, NULL).object == last.handle);
        tracked_scene_free(&world);
    }
    geometry_free(&quad);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(every_depth_range_picks_the_nearer_sphere),
        TEST_CASE(what_the_near_or_far_plane_cuts_is_not_picked),
        TEST_CASE(a_mirror_keeps_the_front_in_front),
        TEST_CASE(distance_is_in_the_units_of_the_ray),
        TEST_CASE(a_collapsed_object_is_never_hit_and_hides_nothing),
        TEST_CASE(a_flattened_object_is_hit),
        TEST_CASE(bounds_follow_a_rotation),
        TEST_CASE(a_ray_in_a_face_or_along_an_edge_hits_the_box),
        TEST_CASE(a_box_of_no_thickness_is_hit_from_both_sides),
        TEST_CASE(a_shared_edge_does_not_leak_in_any_vertex_order),
        TEST_CASE(a_tiny_triangle_is_hit),
        TEST_CASE(one_surface_is_listed_once),
        TEST_CASE(a_ray_from_inside_hits_the_back_face),
        TEST_CASE(a_moved_object_is_never_picked_in_its_old_place),
        TEST_CASE(a_deformed_mesh_is_picked_where_it_is_now),
        TEST_CASE(empty_input_is_valid),
        TEST_CASE(a_tie_goes_to_the_higher_priority_then_the_smaller_handle),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
