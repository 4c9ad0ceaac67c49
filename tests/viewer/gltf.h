/* Writes small glTF models, which the viewer opens with or without Assimp. */
#ifndef FASTPICK_TESTS_VIEWER_GLTF_H
#define FASTPICK_TESTS_VIEWER_GLTF_H

#include "driver.h"

/* A node with a mesh and a material of its own. The strings are members of JSON objects. */
struct part {
    const char *name;
    const char *node; /* such as its translation */
    const char *material;
    bool is_cube;  /* else a square that faces +z; both reach from -1 to 1 */
    bool is_tiled; /* its UVs run from -1 to 2, not from 0 to 1 */
};

/* Writes model.gltf and model.bin. `textures` has the members "textures", "images" and "samplers".
 */
void save_gltf(const struct part *parts, size_t count, const char *textures);

/* A picture of four quarters in reading order, each of red, green, blue and alpha. */
void save_quarters(const char *path, uint32_t side, const uint8_t colors[4][4]);

/* The quarters that find_card looks for. */
void save_card_texture(const char *path);

#endif
