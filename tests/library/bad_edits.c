/* A bad edit gets the status that names its cause, and changes nothing: not even the need to
 * commit. */
#include "support/expect.h"

#include <criterion/criterion.h>

static tracked_scene world;
static fpk_object handle;

static void set_up(void) {
    world = scene_with(unit_sphere_at(0, 0, -3));
    handle = world.objects[0].handle;
}

static void tear_down(void) {
    tracked_scene_free(&world);
}

TestSuite(bad_edits, .init = set_up, .fini = tear_down);

static void assert_unchanged(void) {
    fpk_stats stats;
    ASSERT_OK(fpk_scene_get_stats(world.scene, &stats));
    cr_assert_eq(stats.count, world.count);
    ASSERT_HIT_AT(pick(&world, ray_down(0, 0, 0), NULL), 2);
}

static void assert_object_refused(tracked_object object, fpk_status status) {
    ASSERT_STATUS(tracked_scene_add(&world, object), status);
    ASSERT_STATUS(tracked_scene_replace(&world, 0, object), status);
    assert_unchanged();
}

static void assert_transform_refused(matrix transform, fpk_status status) {
    ASSERT_STATUS(fpk_scene_set_transform(world.scene, handle, transform.m), status);
    ASSERT_STATUS(fpk_scene_set_transforms(world.scene, &handle, 1, transform.m, 0), status);
    assert_object_refused(object_under(centered_box(), transform), status);
}

static void assert_handle_refused(fpk_object object, fpk_status status) {
    matrix transform = matrix_identity();
    fpk_object_desc desc = {.shape = FPK_SHAPE_SPHERE};
    fpk_box bounds;
    ASSERT_STATUS(fpk_scene_remove(world.scene, object), status);
    ASSERT_STATUS(fpk_scene_set_object(world.scene, object, &desc), status);
    ASSERT_STATUS(fpk_scene_set_transform(world.scene, object, transform.m), status);
    ASSERT_STATUS(fpk_scene_set_transforms(world.scene, &object, 1, transform.m, 0), status);
    ASSERT_STATUS(fpk_scene_set_positions(world.scene, &object, 1, transform.m, 0), status);
    ASSERT_STATUS(fpk_scene_get_object(world.scene, object, &desc), status);
    ASSERT_STATUS(fpk_scene_get_transform(world.scene, object, transform.m), status);
    ASSERT_STATUS(fpk_scene_get_bounds(world.scene, object, &bounds), status);
}

Test(bad_edits, shapes_that_make_no_sense) {
    const fpk_vec3 zero = {0, 0, 0};
    const tracked_object objects[] = {
        mesh_object(NULL),
        box_object(vec(0, 1, 0), zero),
        box_object(vec(NAN, 0, 0), zero),
        box_object(zero, vec(0, 0, INFINITY)),
        sphere_object(zero, -1),
        sphere_object(zero, NAN),
        sphere_object(zero, INFINITY),
        sphere_object(vec(0, NAN, 0), 1),
        capsule_object(zero, zero, -1),
        capsule_object(zero, vec(0, 0, NAN), 1),
        capsule_object(vec(-INFINITY, 0, 0), zero, 1),
        {.desc = {.shape = (fpk_shape)4}, .transform = matrix_identity()},
        {.desc = {.shape = FPK_SHAPE_BOX, .layer = 32}, .transform = matrix_identity()},
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        assert_object_refused(objects[i], FPK_ERROR_INVALID_ARGUMENT);
    }
}

Test(bad_edits, the_fields_of_other_shapes_are_not_read) {
    tracked_object sphere = unit_sphere_at(0, 0, -3);
    sphere.desc.box.min.x = NAN;
    sphere.desc.capsule.radius = -1;
    fpk_object_desc desc = object_desc(&sphere);
    desc.mesh = (fpk_mesh *)&desc;
    ASSERT_OK(fpk_scene_set_object(world.scene, handle, &desc));
    ASSERT_OK(fpk_scene_commit(world.scene));
    assert_unchanged();
}

Test(bad_edits, a_pixel_radius_or_depth_bias_that_is_negative_or_not_finite) {
    const float values[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        tracked_object wide = centered_box();
        wide.desc.pixel_radius = values[i];
        assert_object_refused(wide, FPK_ERROR_INVALID_ARGUMENT);
        tracked_object biased = centered_box();
        biased.desc.depth_bias = values[i];
        assert_object_refused(biased, FPK_ERROR_INVALID_ARGUMENT);
    }
}

Test(bad_edits, reserved_fields_and_half_an_allocator) {
    fpk_scene *scene = world.scene;
    for (size_t i = 0; i < 3; i++) {
        tracked_object box = centered_box();
        box.desc.reserved[i] = 1;
        assert_object_refused(box, FPK_ERROR_UNSUPPORTED);
    }
    for (size_t i = 0; i < 4; i++) {
        fpk_scene_desc desc = {0};
        desc.reserved[i] = 1;
        ASSERT_STATUS(fpk_scene_create(&desc, &scene), FPK_ERROR_UNSUPPORTED);
        cr_assert_null(scene);
    }
    const fpk_scene_desc half = {.allocator = {.release = counting_allocator(NULL).release}};
    ASSERT_INVALID(fpk_scene_create(&half, &scene));
}

Test(bad_edits, a_non_finite_number_anywhere_in_a_transform) {
    const float non_finite[] = {NAN, INFINITY, -INFINITY};
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < 16 * 3; i++) {
            matrix transform = matrix_identity();
            transform.m[i / 3] = non_finite[i % 3];
            ASSERT_STATUS(fpk_scene_set_transforms(world.scene, &handle, 1, transform.m, 0),
                          FPK_ERROR_INVALID_TRANSFORM);
            if (i / 3 >= 12 && i / 3 < 15) {
                ASSERT_STATUS(fpk_scene_set_positions(world.scene, &handle, 1, &transform.m[12], 0),
                              FPK_ERROR_INVALID_TRANSFORM);
            }
        }
    }
    for (size_t i = 0; i < 16; i++) {
        matrix transform = matrix_identity();
        transform.m[i] = non_finite[i % 3];
        assert_transform_refused(transform, FPK_ERROR_INVALID_TRANSFORM);
    }
}

Test(bad_edits, a_transposed_or_projective_transform) {
    for (size_t i = 3; i < 16; i += 4) {
        matrix transform = matrix_identity();
        transform.m[i] = 0.25F;
        assert_transform_refused(transform, FPK_ERROR_INVALID_TRANSFORM);
    }
    assert_transform_refused((matrix){{0}}, FPK_ERROR_INVALID_TRANSFORM);
}

Test(bad_edits, the_rounding_of_an_inverted_matrix_is_forgiven) {
    matrix transform = world.objects[0].transform;
    transform.m[3] = 1e-9F;
    transform.m[15] = nextafterf(1, 0);
    ASSERT_OK(fpk_scene_set_transform(world.scene, handle, transform.m));
    ASSERT_OK(fpk_scene_commit(world.scene));
    assert_unchanged();
}

Test(bad_edits, world_bounds_past_the_limit) {
    const matrix far_away = matrix_translation(vec(0, -2 * FPK_MAX_COORDINATE, 0));
    assert_transform_refused(far_away, FPK_ERROR_TOO_LARGE);
    assert_transform_refused(matrix_scaling(vec(1, 1, FLT_MAX)), FPK_ERROR_TOO_LARGE);
    ASSERT_STATUS(fpk_scene_set_positions(world.scene, &handle, 1, &far_away.m[12], 0),
                  FPK_ERROR_TOO_LARGE);
    assert_object_refused(sphere_object(vec(0, 0, 0), FLT_MAX), FPK_ERROR_TOO_LARGE);
    assert_object_refused(
        object_under(sphere_object(vec(0, 0, 0), 1e30F), matrix_scaling(vec(1e30F, 1e30F, 1e30F))),
        FPK_ERROR_TOO_LARGE);

    const float most = 0.49F * FPK_MAX_COORDINATE;
    ASSERT_HIT_AT(pick_object(sphere_object(vec(0, 0, -most), most), ray_down(0, 0, most), NULL),
                  most);
}

Test(bad_edits, a_removed_handle_is_stale_for_good) {
    enum { ROUNDS = 70000 }; /* more than 16 bits of generation would count */
    ASSERT_OK(tracked_scene_add(&world, centered_box()));
    const fpk_object first = world.objects[1].handle;
    for (size_t i = 0; i < ROUNDS; i++) {
        const fpk_object previous = world.objects[1].handle;
        ASSERT_OK(tracked_scene_remove(&world, 1));
        assert_handle_refused(previous, FPK_ERROR_STALE_OBJECT);
        if (i % 3 == 0) {
            ASSERT_OK(fpk_scene_commit(world.scene));
        }
        ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(9, 9, 9)));
        assert_handle_refused(first, FPK_ERROR_STALE_OBJECT);
    }
    ASSERT_OK(fpk_scene_commit(world.scene));
    assert_handle_refused(first, FPK_ERROR_STALE_OBJECT);
    assert_unchanged();
}

Test(bad_edits, handles_that_the_scene_never_had) {
    random_scene *larger = random_scene_create(1, 100, NULL);
    assert_handle_refused(0, FPK_ERROR_INVALID_ARGUMENT);
    assert_handle_refused(UINT64_MAX, FPK_ERROR_INVALID_ARGUMENT);
    for (size_t i = 1; i < 100; i++) {
        assert_handle_refused(larger->world.objects[i].handle, FPK_ERROR_INVALID_ARGUMENT);
    }
    assert_unchanged();
    random_scene_free(larger);
}

Test(bad_edits, a_bulk_edit_skips_its_bad_entries_and_returns_the_first_error) {
    enum { COUNT = 40 };
    for (size_t i = 1; i <= COUNT; i++) {
        ASSERT_OK(tracked_scene_add(&world, unit_sphere_at(3 * (float)i, 0, 0)));
    }
    const fpk_object stale = world.objects[COUNT].handle;
    ASSERT_OK(tracked_scene_remove(&world, COUNT));
    for (size_t round = 0; round < 2 * COUNT; round++) {
        const size_t with_nan = round / 2;
        const size_t with_stale = (with_nan + 13) % COUNT;
        fpk_object handles[COUNT];
        matrix transforms[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            handles[i] = i == with_stale ? stale : world.objects[i].handle;
            transforms[i] =
                matrix_translation(vec(3 * (float)i, 0, i == with_nan ? NAN : -(float)round));
            if (i != with_stale && i != with_nan) {
                world.objects[i].transform = transforms[i];
            }
        }
        ASSERT_STATUS(
            round % 2 ? fpk_scene_set_transforms(world.scene, handles, COUNT, transforms[0].m, 0)
                      : fpk_scene_set_positions(world.scene, handles, COUNT, &transforms[0].m[12],
                                                sizeof(matrix)),
            with_nan < with_stale ? FPK_ERROR_INVALID_TRANSFORM : FPK_ERROR_STALE_OBJECT);
        ASSERT_OK(fpk_scene_commit(world.scene));
        fpk_ray rays[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            rays[i] = ray_down(3 * (float)i, 0, 5);
        }
        ASSERT_PASSES(audit_scene(&world, (ray_set){.rays = rays, .count = COUNT}));
    }
}

Test(bad_edits, bad_arrays) {
    const matrix transform = matrix_identity();
    fpk_status (*const calls[])(fpk_scene *, const fpk_object *, size_t, const float *,
                                size_t) = {fpk_scene_set_transforms, fpk_scene_set_positions};
    const size_t short_strides[] = {63, 11};
    for (size_t i = 0; i < 2; i++) {
        ASSERT_INVALID(calls[i](NULL, &handle, 1, transform.m, 0));
        ASSERT_INVALID(calls[i](world.scene, NULL, 1, transform.m, 0));
        ASSERT_INVALID(calls[i](world.scene, &handle, 1, NULL, 0));
        ASSERT_INVALID(calls[i](world.scene, &handle, 1, transform.m, short_strides[i]));
        ASSERT_STATUS(calls[i](world.scene, &handle, (size_t)FPK_MAX_OBJECTS + 1, transform.m, 0),
                      FPK_ERROR_TOO_LARGE);
        const fpk_object thrice[] = {handle, handle, handle};
        ASSERT_STATUS(calls[i](world.scene, thrice, 3, transform.m, SIZE_MAX / 2 + 1),
                      FPK_ERROR_TOO_LARGE);
        ASSERT_OK(calls[i](world.scene, NULL, 0, NULL, 0));
    }
    assert_unchanged();
}

Test(bad_edits, null_arguments) {
    fpk_object_desc desc = {.shape = FPK_SHAPE_BOX};
    fpk_object added = 1;
    matrix transform = matrix_identity();
    ASSERT_INVALID(fpk_scene_create(NULL, NULL));
    ASSERT_INVALID(fpk_scene_add(NULL, &desc, &added));
    cr_assert_eq(added, 0);
    ASSERT_INVALID(fpk_scene_add(world.scene, NULL, &added));
    ASSERT_INVALID(fpk_scene_remove(NULL, handle));
    ASSERT_INVALID(fpk_scene_get_object(NULL, handle, &desc));
    ASSERT_INVALID(fpk_scene_get_object(world.scene, handle, NULL));
    ASSERT_INVALID(fpk_scene_set_object(NULL, handle, &desc));
    ASSERT_INVALID(fpk_scene_set_object(world.scene, handle, NULL));
    ASSERT_INVALID(fpk_scene_get_transform(NULL, handle, transform.m));
    ASSERT_INVALID(fpk_scene_get_transform(world.scene, handle, NULL));
    ASSERT_INVALID(fpk_scene_set_transform(NULL, handle, transform.m));
    ASSERT_INVALID(fpk_scene_commit(NULL));
    fpk_scene_destroy(NULL);
    assert_unchanged();
}
