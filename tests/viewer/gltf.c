#include "gltf.h"

#include "support/file.h"

#include <stdio.h>
#include <string.h>

/* The square's indices are those of the cube's first face. */
static const struct {
    float cube[8][3], square[4][3];
    float uvs[4][2], tiled_uvs[4][2];
    float cube_uvs[8][2];
    uint8_t indices[36];
} buffer = {{{-1, 1, 1},
             {1, 1, 1},
             {-1, -1, 1},
             {1, -1, 1},
             {-1, 1, -1},
             {1, 1, -1},
             {-1, -1, -1},
             {1, -1, -1}},
            {{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}},
            {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
            {{-1, -1}, {2, -1}, {-1, 2}, {2, 2}},
            {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {1, 0}, {2, 0}, {1, 1}, {2, 1}},
            {0, 2, 3, 0, 3, 1, 4, 7, 6, 4, 5, 7, 0, 1, 5, 0, 5, 4,
             2, 7, 3, 2, 6, 7, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};

enum { CUBE, SQUARE, UVS, TILED_UVS, CUBE_UVS, CUBE_INDICES, SQUARE_INDICES };

static void print_accessors(FILE *file) {
    enum { BYTE = 5121, FLOAT = 5126 };
    static const struct {
        const void *start;
        int count, component;
        const char *type;
    } accessors[] = {[CUBE] = {buffer.cube, 8, FLOAT, "VEC3"},
                     [SQUARE] = {buffer.square, 4, FLOAT, "VEC3"},
                     [UVS] = {buffer.uvs, 4, FLOAT, "VEC2"},
                     [TILED_UVS] = {buffer.tiled_uvs, 4, FLOAT, "VEC2"},
                     [CUBE_UVS] = {buffer.cube_uvs, 8, FLOAT, "VEC2"},
                     [CUBE_INDICES] = {buffer.indices, 36, BYTE, "SCALAR"},
                     [SQUARE_INDICES] = {buffer.indices, 6, BYTE, "SCALAR"}};
    fprintf(file,
            "\"buffers\":[{\"uri\":\"model.bin\",\"byteLength\":%zu}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":[",
            sizeof buffer, sizeof buffer);
    for (size_t i = 0; i < sizeof accessors / sizeof *accessors; i++) {
        fprintf(file,
                "%s{\"bufferView\":0,\"byteOffset\":%td,\"count\":%d,\"componentType\":%d,\"type\":"
                "\"%s\"}",
                i > 0 ? "," : "", (const char *)accessors[i].start - (const char *)&buffer,
                accessors[i].count, accessors[i].component, accessors[i].type);
    }
    fputs("]", file);
}

static void print_mesh(FILE *file, const struct part *part, size_t material) {
    const int square_uvs = part->is_tiled ? TILED_UVS : UVS;
    fprintf(file,
            "{\"primitives\":[{\"attributes\":{\"POSITION\":%d,\"TEXCOORD_0\":%d},"
            "\"indices\":%d,\"material\":%zu}]}",
            part->is_cube ? CUBE : SQUARE, part->is_cube ? CUBE_UVS : square_uvs,
            part->is_cube ? CUBE_INDICES : SQUARE_INDICES, material);
}

void save_gltf(const struct part *parts, size_t count, const char *textures) {
    cr_assert_null(file_replace("model.bin", &buffer, sizeof buffer));
    FILE *file = fopen("model.gltf", "w");
    cr_assert_not_null(file);
    fprintf(file, "{\"asset\":{\"version\":\"2.0\"},%s,", textures);
    print_accessors(file);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%s%zu", i > 0 ? "," : ",\"scenes\":[{\"nodes\":[", i);
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%s{\"name\":\"%s\",\"mesh\":%zu,%s}", i > 0 ? "," : "]}],\"nodes\":[",
                parts[i].name, i, parts[i].node);
    }
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "],\"meshes\":[", file);
        print_mesh(file, &parts[i], i);
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%s{%s}", i > 0 ? "," : "],\"materials\":[", parts[i].material);
    }
    fputs("]}", file);
    cr_assert_eq(fclose(file), 0);
}

void save_quarters(const char *path, uint32_t side, const uint8_t colors[4][4]) {
    image texture;
    cr_assert_null(image_create(side, side, &texture));
    for (size_t i = 0; i < (size_t)side * side; i++) {
        memcpy(texture.pixels + 4 * i, colors[i / side * 2 / side * 2 + i % side * 2 / side], 4);
    }
    cr_assert_null(image_write_png(path, &texture));
    image_free(&texture);
}

void save_card_texture(const char *path) {
    static const uint8_t colors[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}};
    save_quarters(path, 254, colors); /* not a power of two */
}
