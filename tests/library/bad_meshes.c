/* A bad mesh gets the status that names its cause, and leaves nothing behind. */
#include "support/expect.h"

#include <criterion/criterion.h>

static const fpk_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
static const uint32_t in_order[] = {0, 1, 2};
static const fpk_mesh_desc good = {
    .positions = corners, .vertex_count = 3, .indices = in_order, .index_count = 3};

/* Returns how often the allocator was called. */
static size_t refuse(fpk_mesh_desc desc, fpk_status status, int line) {
    counting_heap memory = {0};
    if (desc.allocator.allocate == NULL && desc.allocator.release == NULL) {
        desc.allocator = counting_allocator(&memory);
    }
    fpk_mesh *mesh = (fpk_mesh *)&memory;
    assert_status(fpk_mesh_create(&desc, &mesh), status, __FILE__, line);
    cr_assert(mesh == NULL && memory.live_blocks == 0, "line %d", line);
    return memory.calls;
}

/* The good mesh with one field changed. */
#define ASSERT_REFUSED(field, value, status)                                                       \
    do {                                                                                           \
        fpk_mesh_desc changed = good;                                                              \
        changed.field = (value);                                                                   \
        refuse(changed, (status), __LINE__);                                                       \
    } while (0)

Test(bad_meshes, fields_that_make_no_sense) {
    const fpk_status invalid = FPK_ERROR_INVALID_ARGUMENT;
    const fpk_allocator whole = counting_allocator(NULL);
    ASSERT_REFUSED(positions, NULL, invalid);
    ASSERT_REFUSED(indices, NULL, invalid);
    ASSERT_REFUSED(position_stride, 11, invalid);
    ASSERT_REFUSED(index_count, 2, invalid);
    ASSERT_REFUSED(topology, FPK_LINES, invalid);
    ASSERT_REFUSED(topology, (fpk_topology)3, invalid);
    ASSERT_REFUSED(index_type, (fpk_index_type)2, invalid);
    ASSERT_REFUSED(allocator.allocate, whole.allocate, invalid);
    ASSERT_REFUSED(allocator.release, whole.release, invalid);
    refuse((fpk_mesh_desc){.positions = corners, .vertex_count = 2}, invalid, __LINE__);
    for (size_t i = 0; i < COUNT_OF(good.reserved_1); i++) {
        ASSERT_REFUSED(reserved_1[i], 1, FPK_ERROR_UNSUPPORTED);
    }
    for (size_t i = 0; i < COUNT_OF(good.reserved); i++) {
        ASSERT_REFUSED(reserved[i], 1, FPK_ERROR_UNSUPPORTED);
    }

    fpk_mesh *mesh = (fpk_mesh *)&mesh;
    ASSERT_INVALID(fpk_mesh_create(NULL, &mesh));
    cr_assert_null(mesh);
    ASSERT_INVALID(fpk_mesh_create(&good, NULL));
    fpk_mesh_release(NULL);
}

Test(bad_meshes, an_index_past_the_vertices_at_any_place) {
    geometry sheet = geometry_grid(3);
    const uint32_t wrong[] = {(uint32_t)sheet.vertex_count, 0x80000000U, UINT32_MAX};
    for (size_t i = 0; i < 3 * sheet.index_count; i++) {
        const uint32_t old = sheet.indices[i / 3];
        sheet.indices[i / 3] = wrong[i % 3];
        sheet.topology = (fpk_topology)(i / 3 % 3);
        ASSERT_STATUS(geometry_build(&sheet, NULL), FPK_ERROR_INDEX_OUT_OF_RANGE);
        sheet.indices[i / 3] = old;
    }
    geometry_free(&sheet);

    fpk_mesh_desc narrow_indices = good;
    narrow_indices.indices = (uint16_t[]){0, 1, 3};
    narrow_indices.index_type = FPK_INDEX_U16;
    refuse(narrow_indices, FPK_ERROR_INDEX_OUT_OF_RANGE, __LINE__);
    ASSERT_REFUSED(vertex_count, 0, FPK_ERROR_INDEX_OUT_OF_RANGE);
}

Test(bad_meshes, past_a_limit_nothing_is_read_or_allocated) {
    const size_t too_many = (size_t)FPK_MAX_PRIMITIVES + 1;
    fpk_mesh_desc descs[] = {good, good, good, good, good, good};
    descs[0].vertex_count = (size_t)FPK_MAX_VERTICES + 1;
    descs[1].vertex_count = SIZE_MAX;
    descs[2].index_count = 3 * too_many;
    descs[3].index_count = SIZE_MAX;
    descs[4].index_count = too_many;
    descs[4].topology = FPK_POINTS;
    descs[5] = (fpk_mesh_desc){.positions = corners, .vertex_count = 3 * too_many};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        cr_assert_eq(refuse(descs[i], FPK_ERROR_TOO_LARGE, __LINE__), 0, "desc %zu", i);
    }
}

Test(bad_meshes, a_stride_that_would_wrap_the_address_space) {
    fpk_mesh_desc desc = good;
    desc.position_stride = SIZE_MAX / 2 + 1;
    fpk_mesh *mesh = NULL;
    ASSERT_STATUS(fpk_mesh_create(&desc, &mesh), FPK_ERROR_TOO_LARGE);

    geometry triangle = built_deformable(geometry_triangle());
    ASSERT_STATUS(fpk_mesh_update(triangle.mesh, corners, desc.position_stride),
                  FPK_ERROR_TOO_LARGE);
    geometry_free(&triangle);
}

Test(bad_meshes, coordinates_up_to_the_limit_and_past_it) {
    geometry quad = geometry_grid(1);
    geometry_move(&quad, FPK_MAX_COORDINATE, vec(0, 0, -FPK_MAX_COORDINATE));
    quad = built(quad);
    ASSERT_HIT_AT(pick_mesh(&quad, ray_down(1, 2, FPK_MAX_COORDINATE), NULL),
                  2 * FPK_MAX_COORDINATE);
    quad.vertices[2].x = -nextafterf(FPK_MAX_COORDINATE, INFINITY);
    ASSERT_STATUS(geometry_build(&quad, NULL), FPK_ERROR_TOO_LARGE);
    geometry_free(&quad);
}

Test(bad_meshes, a_refused_update_changes_nothing) {
    geometry rigid = built(geometry_triangle());
    ASSERT_INVALID(geometry_update(&rigid));
    geometry_free(&rigid);

    geometry sheet = built_deformable(geometry_grid(20));
    tracked_scene world = scene_with(mesh_object(&sheet));
    geometry raised = geometry_grid(20);
    geometry_move(&raised, 1, vec(0, 0, 1));
    ASSERT_INVALID(fpk_mesh_update(NULL, raised.vertices, 0));
    ASSERT_INVALID(fpk_mesh_update(sheet.mesh, NULL, 0));
    ASSERT_INVALID(fpk_mesh_update(sheet.mesh, raised.vertices, 8));
    raised.vertices[raised.vertex_count - 1].y = FLT_MAX;
    ASSERT_STATUS(fpk_mesh_update(sheet.mesh, raised.vertices, 0), FPK_ERROR_TOO_LARGE);
    ASSERT_HIT_AT(pick(&world, ray_down(-0.9F, -0.9F, 3), NULL), 3);
    tracked_scene_free(&world);
    geometry_free(&raised);
    geometry_free(&sheet);
}

Test(bad_meshes, a_refused_update_of_some_vertices_changes_nothing) {
    geometry rigid = built(geometry_triangle());
    ASSERT_INVALID(geometry_update_some(&rigid, (uint32_t[]){0}, 1));
    geometry_free(&rigid);

    geometry sheet = built_deformable(geometry_grid(1));
    tracked_scene world = scene_with(mesh_object(&sheet));
    uint32_t numbers[] = {0, 1, 2, 3};
    fpk_vec3 raised[] = {{-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}};
    ASSERT_INVALID(fpk_mesh_update_vertices(NULL, numbers, 4, raised, 0));
    ASSERT_INVALID(fpk_mesh_update_vertices(sheet.mesh, NULL, 4, raised, 0));
    ASSERT_INVALID(fpk_mesh_update_vertices(sheet.mesh, numbers, 4, NULL, 0));
    ASSERT_INVALID(fpk_mesh_update_vertices(sheet.mesh, numbers, 4, raised, 8));
    ASSERT_STATUS(fpk_mesh_update_vertices(sheet.mesh, numbers, 4, raised, SIZE_MAX / 2),
                  FPK_ERROR_TOO_LARGE);
    const uint32_t bad_numbers[] = {4, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        numbers[3] = bad_numbers[i];
        ASSERT_STATUS(fpk_mesh_update_vertices(sheet.mesh, numbers, 4, raised, 0),
                      FPK_ERROR_INDEX_OUT_OF_RANGE);
    }
    numbers[3] = 3;
    raised[3].y = -FLT_MAX;
    ASSERT_STATUS(fpk_mesh_update_vertices(sheet.mesh, numbers, 4, raised, 0), FPK_ERROR_TOO_LARGE);
    ASSERT_HIT_AT(pick(&world, ray_down(-0.9F, -0.8F, 3), NULL), 3);

    ASSERT_OK(fpk_mesh_update_vertices(sheet.mesh, NULL, 0, NULL, 0));
    ASSERT_OK(fpk_scene_commit(world.scene));
    ASSERT_HIT_AT(pick(&world, ray_down(-0.9F, -0.8F, 3), NULL), 3);
    tracked_scene_free(&world);
    geometry_free(&sheet);
}

Test(bad_meshes, an_update_finds_too_large_a_coordinate_at_any_place) {
    geometry sheet = built_deformable(geometry_grid(8));
    for (size_t i = 0; i < 3 * sheet.vertex_count; i++) {
        float *coordinate = (float *)sheet.vertices + i;
        const float old = *coordinate;
        *coordinate = (i % 2 ? -1.0F : 1.0F) * nextafterf(FPK_MAX_COORDINATE, INFINITY);
        ASSERT_STATUS(geometry_update(&sheet), FPK_ERROR_TOO_LARGE);
        *coordinate = FPK_MAX_COORDINATE;
        ASSERT_OK(geometry_update(&sheet));
        *coordinate = old;
    }
    geometry_free(&sheet);
}
