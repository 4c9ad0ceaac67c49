/* The builder of meshes, with inputs that stress its depth limit, its runs and its shared vertices.
 */
#include "mesh/leaf.h"
#include "mesh/lookup.h"
#include "mesh/traverse.h"
#include "mesh/validate.h"

#include "support/expect.h"
#include "support/jobs.h"

#include <criterion/criterion.h>

static void assert_valid(geometry shape) {
    for (size_t i = 0; i < 2; i++) {
        ASSERT_OK(geometry_build(&shape, &(fpk_mesh_desc){.deformable = i == 1}));
        ASSERT_PASSES(fpki_mesh_validate(shape.mesh, &(fpk_allocator){0}));
    }
    geometry_free(&shape);
}

Test(mesh_builder, every_small_count_of_every_topology_is_valid) {
    rng random = {1};
    for (size_t count = 1; count <= 300; count++) {
        assert_valid(geometry_soup(&random, (fpk_topology)(count % 3), count, 0.2F));
        assert_valid(geometry_lattice(&random, count, 1));
    }
}

Test(mesh_builder, a_large_soup_of_every_topology_is_valid) {
    rng random = {2};
    for (size_t i = 0; i < 3; i++) {
        assert_valid(geometry_soup(&random, (fpk_topology)i, 3000, 0.2F));
    }
}

static void assert_holds_every_corner(const geometry *shape) {
    for (uint32_t id = 0; id < geometry_primitive_count(shape); id++) {
        fpki_primitive primitive;
        cr_assert(fpki_mesh_find_primitive(
            shape->mesh, id, vec3d_from(geometry_corner(shape, id, 0)), 0, &primitive));
        for (size_t k = 0; k < shape->mesh->corner_count; k++) {
            const vec3d expected = vec3d_from(geometry_corner(shape, id, k));
            cr_assert_eq(vec3d_max_norm(vec3d_sub(primitive.corners[k], expected)), 0);
        }
    }
}

Test(mesh_builder, a_mesh_with_no_indices_is_refitted_without_vertex_numbers) {
    rng random = {7};
    for (size_t count = 1; count <= 90; count++) {
        geometry shape = geometry_soup(&random, (fpk_topology)(count % 3), count / 3 + 1, 0.2F);
        fpk_mesh_desc desc = {.positions = shape.vertices,
                              .vertex_count = shape.vertex_count,
                              .topology = shape.topology};
        fpk_mesh *rigid = NULL;
        ASSERT_OK(fpk_mesh_create(&desc, &rigid));
        desc.deformable = true;
        ASSERT_OK(fpk_mesh_create(&desc, &shape.mesh));
        cr_assert_eq(shape.mesh->storage.leaf_bytes, rigid->storage.leaf_bytes);

        geometry_move(&shape, 1, vec(0.5F, -2, 3));
        ASSERT_OK(geometry_update(&shape));
        ASSERT_PASSES(fpki_mesh_validate(shape.mesh, &(fpk_allocator){0}));
        assert_holds_every_corner(&shape);
        fpk_mesh_release(rigid);
        geometry_free(&shape);
    }
}

/* The SAH peels a few triangles off such a row at each split, which makes the deepest tree. */
static geometry doubling_row(size_t copies) {
    enum { SIZES = 230 };
    geometry row = geometry_blank(3 * SIZES * copies, 3 * SIZES * copies);
    for (size_t i = 0; i < row.vertex_count; i++) {
        const size_t copy = i / 3 / SIZES;
        const float x = ldexpf(1 + (float)copy / 1024, (int)(i / 3 % SIZES) - 112);
        row.vertices[i] = vec(x, i % 3 == 1 ? x / 8 : 0, i % 3 == 2 ? x / 8 : 0);
    }
    return row;
}

Test(mesh_builder, the_depth_limit_holds) {
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        assert_valid(doubling_row(1));
        assert_valid(doubling_row(40));
        assert_valid(geometry_blank(3 * 20000, 3 * 20000)); /* no split separates these */
    }
}

static uint32_t enter_all(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)query;
    (void)node;
    (void)limit;
    memset(keys, 0, FPKI_BVH_WIDTH * sizeof *keys);
    return lanes;
}

/* Scales near the smallest floats are too fine for the bins, and are left out. */
static float assert_two_scales_at_most(void *leaf_count, fpki_leaf leaf, float limit) {
    float min = INFINITY;
    float max = 0;
    for (size_t i = 0; i < leaf.count; i++) {
        min = fminf(min, fpki_leaf_corner(leaf, i, 0).x);
        max = fmaxf(max, fpki_leaf_corner(leaf, i, 0).x);
    }
    cr_assert(max < 4 * min || max < 0x1p-100F, "%a to %a", min, max);
    ++*(size_t *)leaf_count;
    return limit;
}

Test(mesh_builder, neighbours_stay_together_at_the_depth_limit) {
    geometry row = doubling_row(40);
    geometry_shuffle(&row, &(rng){3});
    row = built(row);
    size_t leaf_count = 0;
    (void)fpki_mesh_traverse(row.mesh, FPKI_UNORDERED, 0, enter_all, assert_two_scales_at_most,
                             &leaf_count);
    cr_assert_geq(leaf_count, geometry_primitive_count(&row) / FPKI_MAX_LEAF_PRIMITIVES);
    geometry_free(&row);
}

/* Clumps of 150 unconnected triangles, far apart. Each needs 19 leaves or more, and so two nodes.
 */
Test(mesh_builder, small_details_of_a_large_model_fill_their_nodes) {
    enum { CLUMPS = 100, CORNERS = 3 * 150 };
    rng random = {4};
    geometry model = geometry_soup(&random, FPK_TRIANGLES, CLUMPS * CORNERS / 3, 0.1F);
    for (size_t first = 0; first < model.vertex_count; first += CORNERS) {
        const fpk_vec3 center = rng_point(&random, 100);
        for (size_t i = first; i < first + CORNERS; i++) {
            model.vertices[i] = vec_add(model.vertices[i], center);
        }
    }
    model = built(model);
    cr_assert_leq(model.mesh->storage.node_count, 2 * CLUMPS + CLUMPS / 5, "%u",
                  model.mesh->storage.node_count);
    geometry_free(&model);
}

static bool record_hit(void *record, const fpk_hit *hit, size_t ray) {
    (void)ray;
    *(fpk_hit *)record = *hit;
    return true;
}

/* Every ray meets a cloud of small triangles first, and then a ground that is in its midst. */
Test(mesh_builder, an_any_hit_query_tries_a_large_triangle_before_the_small_ones) {
    enum { GROUND = 12345 };
    rng random = {5};
    geometry model = geometry_soup(&random, FPK_TRIANGLES, 20000, 0.05F);
    const fpk_vec3 ground[3] = {vec(-900, -900, 0), vec(900, -900, 0), vec(0, 900, 0)};
    memcpy(&model.vertices[3 * GROUND], ground, sizeof ground);
    model = built(model);
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < 100; i++) {
            const fpk_vec3 origin = vec_add(vec(0, 0, 3), rng_point(&random, 0.5F));
            const fpk_ray ray = fpk_ray_make(origin, vec(0, 0, -1));
            fpk_hit first = {0};
            const fpk_query query = {.accept = record_hit, .context = &first};
            bool is_occluded = false;
            ASSERT_OK(fpk_mesh_occluded(model.mesh, &ray, &query, &is_occluded));
            cr_assert(is_occluded);
            cr_assert_eq(first.primitive, GROUND);
        }
    }
    geometry_free(&model);
}

static void assert_same_bytes(const fpki_mesh_storage *a, const fpki_mesh_storage *b) {
    cr_assert(a->node_count == b->node_count && a->leaf_bytes == b->leaf_bytes);
    cr_assert_eq(memcmp(a->nodes, b->nodes, a->node_count * sizeof *a->nodes), 0);
    cr_assert_eq(
        memcmp(fpki_leaf_start(a, FPKI_LEAF_BIT), fpki_leaf_start(b, FPKI_LEAF_BIT), a->leaf_bytes),
        0);
}

/* The two allocators fill their blocks differently, so a byte that is never written shows. */
Test(mesh_builder, every_isa_and_number_of_workers_gives_the_same_bytes) {
    for (size_t kind = 0; kind < 2; kind++) {
        geometry shapes[2];
        for (size_t i = 0; i < 2; i++) {
            shapes[i] =
                kind == 0 ? geometry_blob(&(rng){2}, 50, 0.1F) : geometry_needles(&(rng){2}, 30000);
        }
        shapes[0] = built(shapes[0]);
        counting_heap memory = {0};
        job_shuffler workers = {0};
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            const fpk_mesh_desc options = {
                .allocator = counting_allocator(&memory),
                .jobs = shuffled_jobs(&workers, (uint32_t)(isa.next * isa.next))};
            ASSERT_OK(geometry_build(&shapes[1], &options));
            assert_same_bytes(&shapes[0].mesh->storage, &shapes[1].mesh->storage);
        }
        cr_assert_gt(workers.tasks, 0);
        geometry_free(&shapes[0]);
        geometry_free(&shapes[1]);
    }
}
