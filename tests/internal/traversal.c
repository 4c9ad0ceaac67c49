/* The general traversal, against plain loops over the same geometry. */
#include "architecture_query.h"

#include "support/expect.h"

#include <criterion/criterion.h>

/* Finds the corner with the smallest x, which is negative, and counts the leaves that it took. */
typedef struct leftmost_query {
    uint32_t leaf_count;
    bool stops_at_first;
} leftmost_query;

static uint32_t key_by_min_x(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                             float keys[FPKI_BVH_WIDTH]) {
    (void)query;
    (void)limit;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        keys[lane] = fpki_child_box(node, lane).min.x;
    }
    return lanes;
}

static float keep_min_x(void *data, fpki_leaf leaf, float limit) {
    leftmost_query *query = data;
    query->leaf_count++;
    for (size_t lane = 0; lane < leaf.count; lane++) {
        limit = fminf(limit, fpki_aabb_to_box(fpki_leaf_primitive_aabb(leaf, lane)).min.x);
    }
    return query->stops_at_first ? FPKI_STOP : limit;
}

Test(traversal, nearest_first_prunes_and_unordered_does_not) {
    geometry shape = built(geometry_soup(&(rng){1}, FPK_TRIANGLES, 5000, 0.02F));
    float expected = INFINITY;
    for (size_t i = 0; i < shape.vertex_count; i++) {
        expected = fminf(expected, shape.vertices[i].x);
    }
    leftmost_query ordered = {0};
    leftmost_query unordered = {0};
    cr_assert_eq(fpki_mesh_traverse(shape.mesh, FPKI_NEAREST_FIRST, INFINITY, key_by_min_x,
                                    keep_min_x, &ordered),
                 expected);
    cr_assert_eq(fpki_mesh_traverse(shape.mesh, FPKI_UNORDERED, INFINITY, key_by_min_x, keep_min_x,
                                    &unordered),
                 expected);
    cr_assert_eq(ordered.leaf_count, 1);
    cr_assert_geq(unordered.leaf_count, 5000 / FPKI_MAX_LEAF_PRIMITIVES);
    geometry_free(&shape);
}

Test(traversal, a_visitor_can_stop_either_order) {
    geometry shape = built(geometry_soup(&(rng){2}, FPK_LINES, 500, 0.1F));
    for (fpki_order order = FPKI_UNORDERED; order <= FPKI_NEAREST_FIRST; order++) {
        leftmost_query query = {.stops_at_first = true};
        cr_assert_eq(
            fpki_mesh_traverse(shape.mesh, order, INFINITY, key_by_min_x, keep_min_x, &query),
            FPKI_STOP);
        cr_assert_eq(query.leaf_count, 1);
    }
    geometry_free(&shape);
}

Test(traversal, an_empty_mesh_has_no_leaf) {
    geometry nothing = built(geometry_blank(0, 0));
    leftmost_query query = {0};
    cr_assert_eq(
        fpki_mesh_traverse(nothing.mesh, FPKI_UNORDERED, 7, key_by_min_x, keep_min_x, &query), 7);
    cr_assert_eq(query.leaf_count, 0);
    geometry_free(&nothing);
}

static size_t count_by_loop(const tracked_object *object, vec3l normal, long double offset) {
    size_t count = 0;
    for (size_t i = 0; i < geometry_primitive_count(object->geometry); i++) {
        bool is_inside = false;
        for (size_t corner = 0; corner < 3; corner++) {
            const vec3l local = to_vec3l(geometry_corner(object->geometry, i, corner));
            is_inside |= vec3l_dot(normal, matrix_point(&object->transform, local)) + offset >= 0;
        }
        count += is_inside;
    }
    return count;
}

Test(traversal, the_query_in_the_manual_counts_what_a_loop_counts) {
    rng random = {3};
    geometry shape = built(geometry_soup(&random, FPK_TRIANGLES, 200, 0.2F));
    tracked_scene world = tracked_scene_create(NULL);
    for (uint8_t i = 0; i < 200; i++) {
        tracked_object object =
            object_under(mesh_object(&shape),
                         matrix_placed(matrix_scaling(vec(1, -2, 0.5F)), rng_point(&random, 8)));
        object.desc.layer = i % 3;
        ASSERT_OK(tracked_scene_add(&world, object));
    }
    ASSERT_OK(fpk_scene_commit(world.scene));

    const fpk_query query = {.ignore_layers = 1U << 2,
                             .ignore_objects = &world.objects[0].handle,
                             .ignore_object_count = 1};
    for (size_t round = 0; round < 20; round++) {
        const fpk_vec3 normal = rng_direction(&random);
        const fpk_plane plane = {normal, rng_range(&random, -4, 4)};
        size_t expected = 0;
        for (size_t i = 1; i < world.count; i++) {
            if (world.objects[i].desc.layer != 2) {
                expected += count_by_loop(&world.objects[i], to_vec3l(normal), plane.offset);
            }
        }
        cr_assert_gt(expected, 0);
        cr_assert_eq(count_in_half_space(world.scene, &query, plane), expected);
    }
    tracked_scene_free(&world);
    geometry_free(&shape);
}
