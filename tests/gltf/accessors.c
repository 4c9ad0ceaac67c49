/* How vertices and indices are stored. */
#include "writer.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(accessors, .init = writer_begin, .fini = writer_end);

/* One interleaved, unaligned point with the components `lowest`, `highest` and 51. */
static void load_quantized(int type, size_t size, int32_t lowest, int32_t highest,
                           bool normalized) {
    uint8_t bytes[17];
    memset(bytes, 0x55, sizeof bytes);
    const int32_t values[] = {lowest, highest, 51};
    for (size_t i = 0; i < 3; i++) {
        memcpy(&bytes[9 + i * size], &values[i], size);
    }
    add_view(bytes, 9 + 3 * size, 8);
    add_accessor("'bufferView':0,'byteOffset':1,'componentType':%d,'normalized':%s,'type':'VEC3',"
                 "'count':2",
                 type, normalized ? "true" : "false");
    write_gltf(ONE_NODE "'extensionsRequired':['KHR_mesh_quantization'],"
                        "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}]");
    load("m.gltf", MODEL_GEOMETRY);
}

Test(accessors, quantized_positions_of_every_type) {
    static const struct {
        int type;
        size_t size;
        int32_t lowest, highest;
    } types[] = {
        {5120, 1, -128, 127}, {5121, 1, 0, 255}, {5122, 2, -32768, 32767}, {5123, 2, 0, 65535}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        load_quantized(types[i].type, types[i].size, types[i].lowest, types[i].highest, false);
        expect_corner(0, 1, types[i].lowest, types[i].highest, 51);
        cr_assert_str_empty(loaded.precision_warning.message);
        load_quantized(types[i].type, types[i].size, types[i].lowest, types[i].highest, true);
        expect_corner(0, 1, types[i].lowest < 0 ? -1 : 0, 1, 51.0 / types[i].highest);
    }
}

Test(accessors, sparse_over_an_interleaved_view_with_any_index_type) {
    static const int index_types[] = {5121, 5123, 5125};
    for (size_t i = 0; i < 3; i++) {
        add_view((int16_t[]){0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9}, 24, 8);
        add_view((const void *[]){(uint8_t[]){0, 2}, (uint16_t[]){0, 2}, (uint32_t[]){0, 2}}[i],
                 (size_t)2 << i, 0);
        add_view((int16_t[]){9, -1, -2, -3, 4, 5, 6}, 14, 0);
        add_accessor("'bufferView':0,'componentType':5122,'type':'VEC3','count':3,'sparse':{"
                     "'count':2,'indices':{'bufferView':1,'componentType':%d},"
                     "'values':{'bufferView':2,'byteOffset':2}}",
                     index_types[i]);
        write_gltf(ONE_NODE ONE_MESH);
        load("m.gltf", MODEL_GEOMETRY);
        expect_corner(0, 0, -1, -2, -3);
        expect_corner(0, 1, 1, 0, 0);
        expect_corner(0, 2, 4, 5, 6);
    }
}

static void write_sparse_over_zeros(uint8_t index) {
    add_view(&index, 1, 0);
    add_view((float[]){7, 8, 9}, 12, 0);
    add_accessor("'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,"
                 "'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':1}}");
    write_gltf(ONE_NODE ONE_MESH);
}

Test(accessors, sparse_over_zeros) {
    write_sparse_over_zeros(1);
    load("m.gltf", MODEL_GEOMETRY);
    expect_corner(0, 1, 7, 8, 9);
    expect_corner(0, 2, 0, 0, 0);
    write_sparse_over_zeros(3);
    expect_refusal("m.gltf", "accessors[0].sparse names an element that does not exist");
}

/* Vertex n is at x = n. */
static void load_mode(int mode, const uint8_t *indices, size_t count) {
    ADD_FLOATS("VEC3", 6, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0);
    add_view(indices, count, 0);
    add_accessor("'bufferView':1,'componentType':5121,'type':'SCALAR','count':%zu", count);
    write_gltf(ONE_NODE "'meshes':[{'primitives':[{'mode':%d,'indices':1,"
                        "'attributes':{'POSITION':0}}]}]",
               mode);
    load("m.gltf", MODEL_GEOMETRY);
}

static void expect_vertices(const char *digits) {
    cr_assert_eq(loaded.meshes[0].index_count, strlen(digits));
    for (size_t i = 0; digits[i]; i++) {
        expect_corner(0, i, digits[i] - '0', 0, 0);
    }
}

Test(accessors, every_mode) {
    static const char *const corners[] = {"543210", "543210",       "544332211005", "5443322110",
                                          "543210", "543342321120", "543532521510"};
    static const fpk_topology topologies[] = {FPK_POINTS,    FPK_LINES,     FPK_LINES,    FPK_LINES,
                                              FPK_TRIANGLES, FPK_TRIANGLES, FPK_TRIANGLES};
    for (int mode = 0; mode < 7; mode++) {
        load_mode(mode, (uint8_t[]){5, 4, 3, 2, 1, 0}, 6);
        cr_assert_eq(loaded.meshes[0].topology, topologies[mode]);
        expect_vertices(corners[mode]);
        cr_assert_str_empty(loaded.loss_warning.message);
    }
}

Test(accessors, a_primitive_may_use_a_little_of_its_accessor) {
    load_mode(4, (uint8_t[]){4, 1, 5}, 3);
    expect_vertices("415");
    cr_assert_eq(loaded.meshes[0].vertex_count, 3);
    cr_assert_eq(loaded.bounds.min.x, 1);
}

Test(accessors, faces_that_lack_vertices_give_a_warning) {
    load_mode(4, (uint8_t[]){0, 6, 1, 2, 3, 4}, 6);
    expect_vertices("234");
    cr_assert(strstr(loaded.loss_warning.message, "primitives[0] has faces whose vertices do not"));
    load_mode(4, (uint8_t[]){0, 1, 2, 3}, 4);
    expect_vertices("012");
    cr_assert(strstr(loaded.loss_warning.message, "ends in the middle of a face"));
}

Test(accessors, bad_layouts_are_named) {
    static const char *const cases[][2] = {
        {"'componentType':5126,'type':'VEC3','count':4", "accessors[0] reaches past the end"},
        {"'componentType':5126,'type':'VEC3','count':3,'byteOffset':1", "reaches past the end"},
        {"'componentType':5126,'type':'VEC2','count':3", "\"VEC2\" where VEC3 is needed"},
        {"'componentType':5130,'type':'VEC3','count':1", "componentType 5130"},
        {"'componentType':5126,'type':'VEC3'", "accessors[0] has no \"count\""},
        {"'componentType':5126,'type':'VEC3','count':-3", "count must be a whole number"},
        {"'componentType':5126,'type':'VEC3','count':'3'", "count must be a number"},
        {"'componentType':5126,'type':'VEC3','count':4000000000", "limit of 1000000000"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        add_view((float[9]){0}, 36, 0);
        add_accessor("'bufferView':0,%s", cases[i][0]);
        write_gltf(ONE_NODE ONE_MESH);
        expect_refusal("m.gltf", cases[i][1]);
    }
}
