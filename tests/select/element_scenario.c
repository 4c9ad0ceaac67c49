#include "element_scenario.h"

#include "support/allocator.h"
#include "support/check.h"
#include "support/vec.h"

#include <stdlib.h>
#include <string.h>

/* The first two corners of each triangle, as lines; or its first, as a point. */
static geometry as_wires(geometry shape, fpk_topology topology) {
    const size_t corners = 3 - (size_t)topology, count = geometry_primitive_count(&shape);
    for (size_t i = 0; i < count * corners; i++) {
        shape.indices[i] = shape.indices[i / corners * 3 + i % corners];
    }
    shape.index_count = count * corners;
    shape.topology = topology;
    return shape;
}

static geometry random_shape(rng *random, uint32_t cells) {
    const size_t count = (size_t)4 * cells * cells;
    switch (rng_below(random, 9)) {
    case 0:
        return geometry_cube(cells);
    case 1:
        return geometry_grid(2 * cells);
    case 2:
        return geometry_soup(random, FPK_TRIANGLES, count, 1.0F / (float)cells);
    case 3: {
        geometry lattice = geometry_lattice(random, count < 60 ? count : 60, 1);
        lattice.indices[1] = lattice.indices[0];
        return lattice;
    }
    case 4:
        return as_wires(geometry_blob(random, cells, 0.2F), FPK_LINES);
    case 5:
        return as_wires(geometry_blob(random, cells, 0.2F), FPK_POINTS);
    case 6:
        return geometry_rewound(geometry_blob(random, cells, 0.3F));
    default:
        return geometry_blob(random, cells, 0.6F / (float)cells);
    }
}

/* The library is given no indices, and the shape's own count up. */
static void build_unindexed(geometry *shape, bool deformable) {
    geometry flat = geometry_blank(shape->index_count, shape->index_count);
    flat.topology = shape->topology;
    flat.clockwise = shape->clockwise;
    for (size_t i = 0; i < flat.vertex_count; i++) {
        flat.vertices[i] = shape->vertices[shape->indices[i]];
    }
    geometry_free(shape);
    *shape = flat;
    require_ok(geometry_build(shape, NULL)); /* which measures it for the oracle */
    fpk_mesh_release(shape->mesh);
    require_ok(fpk_mesh_create(&(fpk_mesh_desc){.positions = shape->vertices,
                                                .vertex_count = shape->vertex_count,
                                                .topology = shape->topology,
                                                .clockwise = shape->clockwise,
                                                .deformable = deformable},
                               &shape->mesh));
}

/* Moves some vertices far enough to change leaves, and makes a hole of one. */
static void deform(geometry *shape, rng *random) {
    for (int step = 0; step < 12; step++) {
        const uint32_t vertex = rng_below(random, shape->vertex_count);
        shape->vertices[vertex] = step == 0 ? vec(NAN, 0, 0) : rng_point(random, 1);
        require_ok(geometry_update_some(shape, &vertex, 1));
    }
}

void element_scenario_init(element_scenario *test, uint64_t seed, uint32_t cells,
                           const fpk_scene_desc *desc) {
    scenario_init(&test->base, seed, 12, desc);
    rng *random = &test->base.random;
    test->shape = random_shape(random, cells);
    const bool deformable = rng_one_in(random, 3);
    if (rng_one_in(random, 4)) {
        build_unindexed(&test->shape, deformable);
    } else {
        require_ok(geometry_build(
            &test->shape, &(fpk_mesh_desc){.deformable = deformable, .selectable = !deformable}));
    }
    if (deformable) {
        deform(&test->shape, random);
    }
    const matrix placed =
        random_transform(random, (transform_kind)(seed % TRANSFORM_KIND_COUNT), 1);
    tracked_object object =
        object_under(mesh_object(&test->shape), matrix_then(matrix_scaling(vec(2, 2, 2)), placed));
    randomize_attributes(random, &object);
    if (test->shape.topology != FPK_TRIANGLES) {
        object.desc.pixel_radius = rng_one_in(random, 2) ? rng_range(random, 0, 6) : 0;
        object.desc.depth_bias = rng_one_in(random, 2) ? rng_range(random, 0, 0.5F) : 0;
    }
    require_ok(tracked_scene_add(&test->base.world, object));
    require_ok(fpk_scene_commit(test->base.world.scene));
    element_scenario_randomize(test);
}

void element_scenario_free(element_scenario *test) {
    scenario_free(&test->base);
    geometry_free(&test->shape);
}

void element_scenario_randomize(element_scenario *test) {
    scenario *base = &test->base;
    rng *random = &base->random;
    scenario_randomize_view(base);
    base->query.x_ray = rng_one_in(random, 4);
    base->query.cap_sections = rng_one_in(random, 2);
    base->query.blocking_layers = rng_one_in(random, 4) ? rng_below(random, 15) : 0;
    for (size_t i = 0; i < MAX_LASSO_POINTS; i++) {
        test->points[i] = scenario_cursor(base);
    }
    const fpk_vec2 a = test->points[0], b = test->points[1];
    test->area = (fpk_region){.rect = {a.x, a.y, b.x - a.x, b.y - a.y}, .points = test->points};
    test->area.shape = (fpk_region_shape)rng_below(random, 3);
    test->area.radius = rng_range(random, 1, 14);
    test->area.point_count = test->area.shape == FPK_REGION_BRUSH
                                 ? 1 + rng_below(random, 3)
                                 : 3 + rng_below(random, MAX_LASSO_POINTS - 2);
    test->kind = (fpk_element_kind)rng_below(random, 3);
    const uint32_t mode = rng_below(random, 4);
    test->mode = mode < FPK_SELECT_VISIBLE ? (fpk_select_mode)mode : FPK_SELECT_VISIBLE;
}

const tracked_object *element_target(const element_scenario *test) {
    return &test->base.world.objects[test->base.world.count - 1];
}

fpk_status element_scenario_select(const element_scenario *test, fpk_element *elements,
                                   size_t capacity, size_t *count) {
    return fpk_scene_select_elements(test->base.world.scene, element_target(test)->handle,
                                     &test->base.camera, &test->area, test->kind, test->mode,
                                     &test->base.query, elements, capacity, count);
}

element_list selected_elements(const element_scenario *test) {
    element_list list = {test_array(test->shape.index_count, sizeof(fpk_element)), 0};
    require_ok(element_scenario_select(test, list.elements, test->shape.index_count, &list.count));
    require(list.count <= test->shape.index_count, "more is selected than the mesh has");
    return list;
}

bool same_elements(element_list a, element_list b) {
    return a.count == b.count && memcmp(a.elements, b.elements, a.count * sizeof *a.elements) == 0;
}
