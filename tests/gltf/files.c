/* The container, the JSON, the scene's order and names, and what is refused. */
#include "support/file.h"
#include "writer.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(files, .init = writer_begin, .fini = writer_end);

Test(files, a_glb_with_any_padding_and_any_name) {
    for (size_t padding = 0; padding < 4; padding++) {
        for (size_t counted = 0; counted <= padding; counted++) {
            add_triangle();
            write_glb(ONE_NODE ONE_MESH, padding, counted);
            cr_assert_eq(rename("m.glb", "m"), 0);
            load("m", MODEL_GEOMETRY);
            expect_corner(0, 2, 0, 1, 0);
        }
    }
}

Test(files, a_file_is_cut_short_wherever_it_ends) {
    add_triangle();
    for (size_t size = write_glb(ONE_NODE ONE_MESH, 1, 1); size-- > 8;) {
        cr_assert_eq(truncate("m.glb", (off_t)size), 0);
        expect_refusal("m.glb", "cut short");
    }
    add_triangle();
    write_gltf(ONE_NODE ONE_MESH);
    cr_assert_eq(truncate("m 1.bin", 35), 0);
    expect_refusal("m.gltf", "buffers[0] is cut short: it has 35 of its 36 bytes");
    cr_assert_eq(remove("m 1.bin"), 0);
    expect_refusal("m.gltf", "buffers[0] (m%201.bin): there is no such file");
}

static void write_embedded(const char *start, const char *uri) {
    char json[1024];
    snprintf(json, sizeof json,
             "%s{'asset':{'version':'2.0'}," ONE_NODE ONE_MESH ",'accessors':[{'bufferView':0,"
             "'componentType':5121,'type':'VEC3','count':3.0}],"
             "'bufferViews':[{'buffer':0,'byteOffset':1,'byteLength':9}],"
             "'buffers':[{'byteLength':10,'uri':'%s'}]}",
             start, uri);
    write_text("m.gltf", json);
}

Test(files, base64_in_any_spelling) {
    static const char *const uris[] = {
        "data:application/octet-stream;base64,AAAA+///AQIDBA==",
        "data:application\\/gltf-buffer;base64,AAAA+\\/\\/\\/AQID\\nBA",
        "data:;base64,AAAA-___AQIDBA"};
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        write_embedded(i ? "\xEF\xBB\xBF\r\n" : "", uris[i]);
        load("m.gltf", MODEL_GEOMETRY);
        expect_corner(0, 0, 0, 0, 251);
        expect_corner(0, 1, 255, 255, 1);
        expect_corner(0, 2, 2, 3, 4);
    }
    write_embedded("", "data:;base64,AAAA*///AQIDBA==");
    expect_refusal("m.gltf", "not base64");
}

Test(files, malformed_json_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"{'a':1\n 'b':2}", "line 1, column 3"},  {"{'a':1,\n'b'}", "line 2, column 2"},
        {"{'a':[1,\n NaN]}", "line 2, column 2"}, {"{'a':1.5.2}", "line 1, column 6"},
        {"{'a':nul}", "line 1, column 6"},        {"{'a':['b':1]}", "line 1, column 8"},
        {"{'a':'\\q'}", "line 1, column 6"},      {"{'a':[1}}", "line 1, column 8"},
        {"{'a':1}{}", "line 1, column 8"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("m.gltf", cases[i][0]);
        expect_refusal("m.gltf", cases[i][1]);
    }
}

Test(files, objects_come_in_node_order_with_their_names) {
    static const char *const names[] = {"pair-0", "pair-2",
                                        "\xC3\xA9\xE2\x82\xAC\xF0\xA0\x80\x80\xEF\xBF\xBD\t\xE9",
                                        "nodes[0]", "nodes[0]"};
    add_triangle();
    write_gltf(
        "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[2,0,3]}],'nodes':[{'mesh':0,'name':null},"
        "{'mesh':0,'n\\u0061me':'\\u00e9\\u20AC\\ud840\\udc00\\ud840\\t\xE9'},"
        "{'mesh':1,'children':[1,0]},"
        "{'mesh':0,'children':[0],'extensions':{'KHR_node_visibility':{'visible':false}}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},{'name':'pair','primitives':["
        "{'attributes':{'POSITION':0}},{'attributes':{}},{'attributes':{'POSITION':0}}]}]");
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert_eq(loaded.instance_count, sizeof names / sizeof *names);
    for (size_t i = 0; i < loaded.instance_count; i++) {
        cr_assert_str_eq(loaded.instances[i].name, names[i]);
    }
}

Test(files, with_no_scene_every_root_is_placed) {
    add_triangle();
    write_gltf("'nodes':[{'mesh':0},{'children':[0],'translation':[0,0,4]},{'mesh':0}]," ONE_MESH);
    load("m.gltf", MODEL_GEOMETRY);
    cr_assert_eq(loaded.instance_count, 2);
    expect_corner(0, 0, 0, 0, 4);
}

Test(files, harmless_slips_are_passed_over) {
    add_triangle();
    write_gltf("'nodes':[{'mesh':0,'name':7,'matrix':[],'rotation':[]}],"
               "'materials':[{'doubleSided':1}],"
               "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,'NORMAL':9}}]}]");
    load("m.gltf", MODEL_SURFACES);
    cr_assert(loaded.meshes[0].material.two_sided && loaded.meshes[0].normals[0].z == 1);
    expect_corner(0, 1, 1, 0, 0);
}

Test(files, a_long_chain_of_nodes_needs_no_deep_stack) {
    enum { DEPTH = 100000 };
    FILE *file = fopen("m.gltf", "w");
    fputs("{\"asset\":{\"version\":\"2.0\"},\"accessors\":[{\"componentType\":5126,\"count\":3,"
          "\"type\":\"VEC3\"}],\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
          "\"nodes\":[",
          file);
    for (int i = 1; i <= DEPTH; i++) {
        fprintf(file, "{\"children\":[%d],\"translation\":[0.25,0,0]},", i);
    }
    fputs("{\"mesh\":0}]}", file);
    cr_assert_eq(fclose(file), 0);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 0, 0.25 * DEPTH, 0, 0);
}

Test(files, only_a_required_extension_that_may_change_geometry_is_refused) {
    add_triangle();
    write_gltf(
        ONE_NODE ONE_MESH
        ",'extensionsUsed':['ACME_voxels'],'extensionsRequired':["
        "'KHR_texture_basisu','KHR_materials_unlit','KHR_lights_punctual','EXT_texture_webp']");
    load("m.gltf", MODEL_GEOMETRY);
    static const char *const refused[] = {"ACME_voxels", "CESIUM_RTC", "KHR_gaussian_splatting",
                                          "KHR_materials_displacement"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        add_triangle();
        write_gltf(ONE_NODE ONE_MESH ",'extensionsRequired':['%s']", refused[i]);
        expect_refusal("m.gltf", refused[i]);
    }
}

Test(files, bad_nodes_are_named) {
    static const char *const cases[][2] = {
        {"{'mesh':1}", "nodes[0].mesh names meshes[1], which does not exist"},
        {"{'children':[1]},{'children':[0]}", "nodes[0] is its own ancestor"},
        {"{'mesh':0,'scale':[0,5,1,1]}", "nodes[0].scale must have 3 numbers, not 4"},
        {"{'mesh':0,'scale':[1e999,1,1],'name':'lid'}", "transform of \"lid\" is not finite"},
        {"7", "nodes[0] must be an object"},
        {"{}", "no geometry that its scene shows"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        add_triangle();
        write_gltf(ONE_SCENE ONE_MESH ",'nodes':[%s]", cases[i][0]);
        expect_refusal("m.gltf", cases[i][1]);
    }
}
