/* Where vertices end up: by nodes, instancing, morph weights and skins. */
#include "writer.h"

#include <criterion/criterion.h>
#include <string.h>

#define QUARTER_TURN "[0,0,0.7071067811865476,0.7071067811865476]" /* about z */

TestSuite(poses, .init = writer_begin, .fini = writer_end);

Test(poses, a_node_scales_then_turns_then_moves) {
    add_triangle();
    write_gltf(ONE_SCENE ONE_MESH
               ",'nodes':[{'matrix':[1,0,0,0, 0,0,1,0, 0,-1,0,0, 10,20,30,1],'children':[1]},"
               "{'mesh':0,'scale':[2,3,1],'rotation':" QUARTER_TURN ",'translation':[1,0,5]}]");
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 1, 11, 15, 32);
    expect_corner(0, 2, 8, 15, 30);
}

Test(poses, instancing_lies_between_the_mesh_and_its_node_and_spares_children) {
    add_triangle();
    ADD_FLOATS("VEC3", 2, 10, 0, 0, 0, 20, 0);
    ADD_FLOATS("VEC3", 2, 1, 1, 1, 3, 1, 1);
    add_view((int16_t[]){0, 0, 0, 32767, 0, 0, -32767, 0}, 16, 0);
    add_accessor("'bufferView':3,'componentType':5122,'normalized':true,'type':'VEC4','count':2");
    write_gltf(
        ONE_SCENE ONE_MESH
        ",'nodes':[{'mesh':0,'scale':[2,2,2],'children':[1],'extensions':{"
        "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'SCALE':2,'ROTATION':3}}}},"
        "{'mesh':0}]");
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert(loaded.instance_count == 3 && loaded.mesh_count == 1);
    expect_corner(0, 1, 22, 0, 0);
    expect_corner(1, 1, -6, 40, 0);
    expect_corner(2, 1, 2, 0, 0);
}

Test(poses, instancing_needs_equal_counts) {
    add_triangle();
    ADD_FLOATS("VEC3", 1, 1, 1, 1);
    write_gltf(ONE_SCENE ONE_MESH
               ",'nodes':[{'mesh':0,'extensions':{"
               "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0,'SCALE':1}}}}]");
    expect_refusal("m.gltf", "differ in their counts");
}

Test(poses, a_node_overrides_the_morph_weights_of_its_mesh) {
    add_triangle();
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 0, 0, 2, 0, 0, 0);
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 4, 0, 0, 0, 0, 0);
    write_gltf("'scenes':[{'nodes':[0,1,2]}],"
               "'nodes':[{'mesh':0},{'mesh':0,'weights':[0,-1]},{'mesh':0}],"
               "'meshes':[{'weights':[1,0.5],'primitives':[{'attributes':{'POSITION':0},"
               "'targets':[{'POSITION':1},{'POSITION':2}]}]}]");
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert_eq(loaded.mesh_count, 2);
    expect_corner(0, 1, 3, 0, 2);
    expect_corner(1, 1, -3, 0, 0);
    expect_corner(2, 1, 3, 0, 2);
}

/* Corner 0 follows joint 0. Corner 1 follows joint 1, through the second set. Corner 2 follows
 * both, by weights whose sum is not 1. The joints are outside of the scene. */
static void write_skinned(const char *rig, const char *skin, uint8_t last_joint) {
    add_triangle();
    add_view((uint8_t[]){0, 9, 9, 9, 9, 9, 9, 9, 0, last_joint, 9, 9}, 12, 0);
    add_accessor("'bufferView':1,'componentType':5121,'type':'VEC4','count':3");
    ADD_FLOATS("VEC4", 3, 1, 0, 0, 0, 0, 0, 0, 0, 0.2F, 0.6F, 0, 0);
    add_view((uint16_t[]){0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0}, 24, 0);
    add_accessor("'bufferView':3,'componentType':5123,'type':'VEC4','count':3");
    add_view((uint8_t[]){0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0}, 12, 0);
    add_accessor("'bufferView':4,'componentType':5121,'normalized':true,'type':'VEC4','count':3");
    ADD_FLOATS("MAT4", 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, /* */
               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -2, 0, 0, 1);
    write_gltf(ONE_SCENE
               "'nodes':[{'mesh':0,'skin':0,'translation':[99,99,99]},"
               "{%s,'children':[2]},{'translation':[2,0,0],'rotation':" QUARTER_TURN "}],"
               "'skins':[{%s'joints':[1,2]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
               "'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4}}]}]",
               rig, skin);
}

Test(poses, a_skin_follows_its_joints_and_not_its_node) {
    write_skinned("'translation':[0,0,7]", "'inverseBindMatrices':5,", 1);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 0, 0, 0, 7);
    expect_corner(0, 1, 2, -1, 7);
    expect_corner(0, 2, 0.75, -1.25, 7);
    write_skinned("'translation':[0,0,7]", "", 1);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 1, 2, 1, 7);
    write_skinned("'translation':[0,0,7]", "", 2);
    expect_refusal("m.gltf", "names a joint that its skin lacks");
}

Test(poses, figures_in_their_bind_pose_share_a_mesh) {
    add_triangle();
    ADD_FLOATS("VEC4", 3, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
    ADD_FLOATS("MAT4", 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, /* */
               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.1F, 0, 0, 1);
    write_gltf("'nodes':[{'mesh':0,'skin':0,'weights':[0]},{'mesh':0,'skin':1,'scale':[9,9,9]},"
               "{'translation':[0,0,3],'children':[3]},{'translation':[0.1,0,0]},"
               "{'scale':[2,2,2],'children':[5]},{'translation':[0.1,0,0]}],"
               "'skins':[{'joints':[2,3],'inverseBindMatrices':2},"
               "{'joints':[4,5],'inverseBindMatrices':2}],'meshes':[{'primitives':["
               "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':1}}]}]");
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert_eq(loaded.mesh_count, 1);
    expect_corner(0, 1, 1, 0, 3);
    expect_corner(1, 1, 2, 0, 0);
}

Test(poses, a_mirrored_skin_keeps_its_fronts) {
    write_skinned("'scale':[-1,1,1]", "'inverseBindMatrices':5,", 1);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 1, -0.75, -1.25, 0);
    expect_corner(0, 2, -2, -1, 0);
}

Test(poses, far_nodes_and_joints_keep_their_digits) {
    add_triangle();
    write_gltf(ONE_SCENE ONE_MESH ",'nodes':[{'translation':[500000.1,5400000.1,100],"
                                  "'children':[1]},{'mesh':0,'translation':[0.01,0.02,0.03]}]");
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 2, 500000.11, 5400001.12, 100.03);
    cr_assert(loaded.has_origins && !*loaded.precision_warning.message);
    cr_assert_float_eq(loaded.world_bounds.max.y, 5400001.12, 1e-6);
    cr_assert_float_eq(loaded.bounds.max.y, 0.5F, 1e-6F);

    write_skinned("'translation':[0,5400000.1,0]", "'inverseBindMatrices':5,", 1);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 2, 0.75, 5399998.85, 0);
    cr_assert_str_empty(loaded.precision_warning.message);
}

Test(poses, two_sites_get_origins_though_zero_lies_between_them) {
    add_triangle();
    write_gltf(
        "'scenes':[{'nodes':[0,1]}]," ONE_MESH ",'nodes':["
        "{'mesh':0,'translation':[-5000000.1,0,0]},{'mesh':0,'translation':[5000000.2,0,0]}]");
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 1, -4999999.1, 0, 0);
    expect_corner(1, 1, 5000001.2, 0, 0);
}

Test(poses, a_large_tile_gets_an_origin_though_a_marker_is_at_zero) {
    add_triangle();
    write_gltf("'nodes':[{'mesh':0},{'mesh':0,'scale':[500,500,1],'translation':[0,5400000.2,0]}]"
               "," ONE_MESH);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(1, 2, 0, 5400500.2, 0);
}

Test(poses, far_floats_give_a_warning_and_near_ones_none) {
    ADD_FLOATS("VEC3", 3, 0, 5400000, 0, 1, 5400000, 0, 0, 5400001.5F, 0);
    write_gltf(ONE_NODE ONE_MESH);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 2, 0, 5400001.5, 0);
    cr_assert(strstr(loaded.precision_warning.message, "0.5 apart"));

    add_triangle();
    ADD_FLOATS("VEC3", 1, 600000, 0, 0);
    write_gltf(ONE_SCENE ONE_MESH ",'nodes':[{'mesh':0,'extensions':{"
                                  "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}]");
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert(strstr(loaded.precision_warning.message, "0.062 apart"));

    ADD_FLOATS("VEC3", 3, 900, 0, 0, 901, 0, 0, 900, 1, 0);
    write_gltf(ONE_NODE ONE_MESH);
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert(!loaded.has_origins && !*loaded.precision_warning.message);

    ADD_FLOATS("VEC3", 3, 20000, 0, 0, 21000, 0, 0, 20000, 1000, 0); /* a part in a plant, in mm */
    write_gltf(ONE_NODE ONE_MESH);
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert_str_empty(loaded.precision_warning.message);
}

/* The turned AABB reaches 20, and the unturned instance 15. */
Test(poses, bounds_are_tight_under_any_turn) {
    ADD_FLOATS("VEC3", 6, 0, 0, 0, 10, 0, 0, 0, 10, 0, 0, 0, -1, 0, 0, 1, 9, 9, 0);
    write_gltf(ONE_MESH ",'nodes':[{'mesh':0,'translation':[5,0,0]},"
                        "{'mesh':0,'matrix':[1,-1,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}]");
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert_arr_eq(&loaded.bounds, (&(fpk_box){{0, -10, -1}, {18, 10, 1}}), sizeof(fpk_box));
}
