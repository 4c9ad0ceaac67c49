/* The validators pass what the library builds, and name each kind of damage that is done to it. */
#include "bvh/validate.h"
#include "mesh/deformation.h"
#include "mesh/leaf.h"
#include "mesh/validate.h"
#include "scene/shape_class.h"
#include "scene/transform.h"
#include "scene/validate.h"

#include "support/expect.h"

#include <criterion/criterion.h>

static const fpk_allocator system_allocator = {0};

static void assert_fault(const char *fault, const char *expected) {
    cr_assert_not_null(fault, "no fault, where \"%s\" was expected", expected);
    cr_assert_not_null(strstr(fault, expected), "\"%s\" is not \"%s\"", fault, expected);
}

Test(validators, pass_meshes_of_every_kind_after_builds_and_updates) {
    rng random = {1};
    const size_t counts[] = {0, 1, 9, 700, 20000};
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < 3 * COUNT_OF(counts); i++) {
            geometry shape = built_deformable(
                geometry_soup(&random, (fpk_topology)(i % 3), counts[i / 3], 0.1F));
            for (size_t update = 0; update < 4; update++) {
                ASSERT_PASSES(fpki_mesh_validate(shape.mesh, &system_allocator));
                for (size_t k = 0; k < shape.vertex_count; k++) {
                    const float step = k == 0 && update == 1 ? NAN : 0.1F * (float)update;
                    shape.vertices[k] = vec_add(shape.vertices[k], rng_point(&random, step));
                }
                ASSERT_OK(geometry_update(&shape));
            }
            geometry_free(&shape);
        }
    }
}

Test(validators, pass_a_scene_through_random_edits) {
    random_scene *fixture = random_scene_create(2, 2000, NULL);
    for (uint64_t seed = 0; seed < 3000; seed++) {
        ASSERT_OK(random_scene_edit(fixture, seed));
        if (seed % 50 == 0) {
            ASSERT_OK(fpk_scene_commit(fixture->world.scene));
            ASSERT_PASSES(fpki_scene_validate(fixture->world.scene));
        }
    }
    random_scene_free(fixture);
}

/* ---- Damaged meshes. Each function damages a BVH of three levels or more. */

/* The last node has only leaves. */
static fpki_node_ref last_leaf(const fpk_mesh *mesh) {
    return mesh->storage.nodes[mesh->storage.node_count - 1].halves[0].children[0];
}

/* Replaces that leaf with one of the same size, with one position, and IDs of 0 after the first. */
static void overwrite_last_leaf(fpk_mesh *mesh, uint32_t first_id, fpk_vec3 position) {
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, last_leaf(mesh));
    const fpki_leaf_contents contents = {.size = {(uint8_t)leaf.count, (uint8_t)leaf.vertex_count},
                                         .ids = {first_id}};
    (void)fpki_leaf_write(mesh, &mesh->storage, last_leaf(mesh), &contents,
                          &(fpki_mesh_source){.positions = (const char *)&position});
}

static void shrink_a_child(fpk_mesh *mesh) {
    mesh->storage.nodes[0].halves[0].planes[0][1][0] -= 0.01F;
}

static void point_outside_the_nodes(fpk_mesh *mesh) {
    mesh->storage.nodes[0].halves[0].children[0] = mesh->storage.node_count * FPKI_WIDE_NODE_UNITS;
}

static void point_at_the_root(fpk_mesh *mesh) {
    mesh->storage.nodes[0].halves[0].children[0] = 0;
}

static void drop_a_subtree(fpk_mesh *mesh) {
    mesh->storage.nodes[0].halves[0].children[0] = FPKI_EMPTY_REF;
    fpki_set_child_aabb(mesh->storage.nodes[0].halves, 0, fpki_aabb_empty());
}

static void repeat_a_primitive(fpk_mesh *mesh) {
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, last_leaf(mesh));
    overwrite_last_leaf(mesh, 0, fpki_leaf_vertex(leaf, 0));
}

static void move_a_corner(fpk_mesh *mesh) {
    overwrite_last_leaf(mesh, fpki_leaf_primitive_id(fpki_mesh_leaf(mesh, last_leaf(mesh)), 0),
                        vec(5, 5, 5));
}

static void point_outside_the_leaves(fpk_mesh *mesh) {
    mesh->storage.nodes[0].halves[0].children[0] =
        FPKI_LEAF_BIT | (uint32_t)(mesh->storage.leaf_bytes / FPKI_NODE_REF_UNIT);
}

static void point_into_a_leaf(fpk_mesh *mesh) {
    mesh->storage.nodes[0].halves[0].children[0] = last_leaf(mesh) + 1;
}

static void shorten_the_bounds(fpk_mesh *mesh) {
    mesh->storage.bounds.max.x = nextafterf(mesh->storage.bounds.max.x, 0);
}

Test(validators, name_the_damage_to_a_mesh) {
    const struct {
        void (*damage)(fpk_mesh *mesh);
        const char *fault;
    } cases[] = {{shrink_a_child, "not inside its parent's"},
                 {point_outside_the_nodes, "outside the node array"},
                 {point_at_the_root, "before its parent"},
                 {point_outside_the_leaves, "outside the leaf array"},
                 {point_into_a_leaf, "malformed"},
                 {drop_a_subtree, "unreachable"},
                 {repeat_a_primitive, "stored twice"},
                 {move_a_corner, "not inside its leaf's AABB"},
                 {shorten_the_bounds, "not exact"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        geometry shape = built(geometry_soup(&(rng){3}, FPK_TRIANGLES, 20000, 0.02F));
        cases[i].damage(shape.mesh);
        assert_fault(fpki_mesh_validate(shape.mesh, &system_allocator), cases[i].fault);
        geometry_free(&shape);
    }
}

static void misplace_a_primitive(fpk_mesh *mesh) {
    mesh->deformation->locations[7] ^= 1;
}

static void misplace_a_node(fpk_mesh *mesh) {
    mesh->deformation->states[1].parent ^= 1;
}

static void miscount_a_node(fpk_mesh *mesh) {
    mesh->deformation->states[1].count--;
}

static void lose_some_leaf_space(fpk_mesh *mesh) {
    mesh->deformation->unused_leaf_units++;
}

static void show_a_hole(fpk_mesh *mesh) {
    fpki_leaf_writable_rows(&mesh->storage, last_leaf(mesh))[0] = FPKI_MISSING_COORDINATE;
}

Test(validators, name_the_damage_to_a_deformable_mesh) {
    const struct {
        void (*damage)(fpk_mesh *mesh);
        const char *fault;
    } cases[] = {{misplace_a_primitive, "location is not its leaf"},
                 {misplace_a_node, "parent link is wrong"},
                 {miscount_a_node, "counts are wrong"},
                 {lose_some_leaf_space, "do not fill the leaf array"},
                 {show_a_hole, "with a missing corner"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        geometry shape = built_deformable(geometry_soup(&(rng){3}, FPK_TRIANGLES, 2000, 0.02F));
        cases[i].damage(shape.mesh);
        assert_fault(fpki_mesh_validate(shape.mesh, &system_allocator), cases[i].fault);
        geometry_free(&shape);
    }
}

/* ---- Damaged scenes. Each function damages the path to the object in slot 0. */

static uint32_t parent_of_first(const fpk_scene *scene) {
    return scene->locations[0] / FPKI_BVH_WIDTH;
}

static void forget_a_layer(fpk_scene *scene) {
    fpki_dynamic_bvh *bvh = &scene->bvhs[FPKI_MAIN_BVH];
    const fpki_location above = bvh->states[parent_of_first(scene)].parent;
    bvh->nodes[above / FPKI_BVH_WIDTH].layers[above % FPKI_BVH_WIDTH] = 2;
}

static void break_a_parent_link(fpk_scene *scene) {
    scene->bvhs[FPKI_MAIN_BVH].states[parent_of_first(scene)].parent ^= 1;
}

static void break_a_location(fpk_scene *scene) {
    scene->locations[0] = scene->locations[1];
}

static void miscount_a_cluster(fpk_scene *scene) {
    fpki_dynamic_bvh *bvh = &scene->bvhs[FPKI_MAIN_BVH];
    bvh->clusters[bvh->states[parent_of_first(scene)].cluster].count++;
}

static void move_only_the_object(fpk_scene *scene) {
    fpki_affine_f32 transform = fpki_object_transform_f32(scene, 0);
    transform.columns[3] = f32x4_splat(1000);
    fpki_object_set_transform(scene, 0, &transform);
}

static void hide_only_the_object(fpk_scene *scene) {
    scene->objects[0].hidden = true;
}

static void mistag_the_parent(fpk_scene *scene) {
    scene->bvhs[FPKI_MAIN_BVH].states[parent_of_first(scene)].tags = FPKI_CLASS_LINES;
}

static void mistag_the_root(fpk_scene *scene) {
    fpki_dynamic_bvh *bvh = &scene->bvhs[FPKI_MAIN_BVH];
    bvh->states[fpki_dynamic_node_index(bvh->committed.root)].tags = FPKI_CLASS_FACETED;
}

static void forget_the_parents_tags(fpk_scene *scene) {
    scene->bvhs[FPKI_MAIN_BVH].states[parent_of_first(scene)].tags = 0;
}

Test(validators, name_the_damage_to_a_scene) {
    const struct {
        void (*damage)(fpk_scene *scene);
        const char *fault;
    } cases[] = {{forget_a_layer, "layer mask is wrong"},
                 {break_a_parent_link, "parent link is wrong"},
                 {break_a_location, "location is not its leaf"},
                 {miscount_a_cluster, "counts are wrong"},
                 {move_only_the_object, "not inside its leaf's AABB"},
                 {hide_only_the_object, "has a proxy"},
                 {mistag_the_parent, "lacks the shape class"},
                 {mistag_the_root, "lacks the shape class"},
                 {forget_the_parents_tags, "lacks the shape class"}};
    tracked_object spheres[300];
    for (size_t i = 0; i < COUNT_OF(spheres); i++) {
        spheres[i] = unit_sphere_at(3 * (float)i, 0, 0);
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tracked_scene world = scene_of(spheres, COUNT_OF(spheres));
        cases[i].damage(world.scene);
        assert_fault(fpki_scene_validate(world.scene), cases[i].fault);
        tracked_scene_free(&world);
    }
}

static const char *accept_child(void *context, const fpki_bvh_node *node, uint32_t lane) {
    (void)context;
    (void)node;
    (void)lane;
    return NULL;
}

Test(validators, a_cycle_ends_at_the_depth_limit) {
    fpki_bvh_node node;
    fpki_node_clear(&node);
    node.children[0] = 0;
    fpki_set_child_aabb(&node, 0, fpki_aabb_from_box(&(fpk_box){{0, 0, 0}, {1, 1, 1}}));
    const fpki_bvh bvh = fpki_bvh_make(&node, 0);
    const fpki_bvh_validation rules = {.node_size = sizeof node,
                                       .array_length = 1,
                                       .node_count = UINT32_MAX,
                                       .max_depth = FPKI_BVH_MAX_DEPTH,
                                       .check_child = accept_child};
    assert_fault(fpki_bvh_validate(&bvh, &rules), "too deep");
}
