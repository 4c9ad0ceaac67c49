/* The bytes that a mesh takes for each triangle. */
#include "support/expect.h"

#include <criterion/criterion.h>

typedef struct mesh_bytes {
    double held, peak;
} mesh_bytes;

static mesh_bytes measure(const geometry *shape, bool has_indices) {
    fpk_vec3 *corners = test_array(shape->index_count, sizeof *corners);
    for (size_t i = 0; i < shape->index_count; i++) {
        corners[i] = geometry_corner(shape, i / 3, i % 3);
    }
    counting_heap memory = {0};
    fpk_mesh_desc desc = {.positions = corners,
                          .vertex_count = shape->index_count,
                          .allocator = counting_allocator(&memory)};
    if (has_indices) {
        desc.positions = shape->vertices;
        desc.vertex_count = shape->vertex_count;
        desc.indices = shape->indices;
        desc.index_count = shape->index_count;
    }
    fpk_mesh *mesh = NULL;
    ASSERT_OK(fpk_mesh_create(&desc, &mesh));
    const double count = (double)geometry_primitive_count(shape);
    const mesh_bytes bytes = {(double)memory.live_bytes / count, (double)memory.peak_bytes / count};
    fpk_mesh_release(mesh);
    free(corners);
    return bytes;
}

Test(mesh_memory, a_smooth_mesh_shares_its_vertices_with_or_without_indices) {
    geometry shapes[] = {geometry_blob(&(rng){1}, 60, 0.01F), geometry_grid(150),
                         geometry_cube(40)};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        const mesh_bytes bytes = measure(&shapes[i / 2], i % 2 == 0);
        cr_assert_leq(bytes.held, 28, "input %zu: %.1f", i, bytes.held);
        cr_assert_leq(bytes.peak, 64, "input %zu: %.1f", i, bytes.peak);
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        geometry_free(&shapes[i]);
    }
}

Test(mesh_memory, unconnected_triangles_pay_for_no_indices) {
    geometry soup = geometry_soup(&(rng){2}, FPK_TRIANGLES, 50000, 0.01F);
    const mesh_bytes bytes = measure(&soup, true);
    cr_assert_leq(bytes.held, 49, "%.1f", bytes.held);
    geometry_free(&soup);
}

Test(mesh_memory, shuffled_triangles_are_not_taken_for_a_soup) {
    geometry shape = geometry_grid(100);
    geometry_shuffle(&shape, &(rng){3});
    const mesh_bytes bytes = measure(&shape, false);
    cr_assert_leq(bytes.held, 28, "%.1f", bytes.held);
    geometry_free(&shape);
}

/* A quad's first corner is in one triangle only, and the count makes an even sample of the corners
 * meet no other. Stored with no indices, a triangle would take 40 bytes before its share of nodes.
 */
Test(mesh_memory, separate_quads_are_not_taken_for_a_soup) {
    enum { QUADS = 128 * 64 };
    static const uint32_t corners[6] = {0, 1, 2, 2, 1, 3};
    geometry quads = geometry_blank(6 * QUADS, 6 * QUADS);
    rng random = {4};
    for (size_t quad = 0; quad < QUADS; quad++) {
        const fpk_vec3 origin = rng_point(&random, 100);
        for (size_t i = 0; i < 6; i++) {
            quads.vertices[6 * quad + i] =
                vec_add(origin, vec((float)(corners[i] & 1), (float)(corners[i] >> 1), 0));
        }
    }
    const mesh_bytes bytes = measure(&quads, false);
    cr_assert_leq(bytes.held, 40, "%.1f", bytes.held);
    geometry_free(&quads);
}
