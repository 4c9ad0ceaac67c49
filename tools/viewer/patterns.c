#include "patterns.h"

#include "failure.h"

#include <stdlib.h>

enum { SIDE = 512 };

static rgba grey(uint32_t level) {
    return level * 0x01010100U | 0xFFU;
}

static bool inside_margin(uint32_t x, uint32_t y, uint32_t margin) {
    return x >= margin && x < SIDE - margin && y >= margin && y < SIDE - margin;
}

static rgba test_card(uint32_t x, uint32_t y) {
    static const rgba quadrants[2][2] = {{0xE0605AFFU, 0x62B86EFFU}, {0x5A86E0FFU, 0xE8CC5EFFU}};
    if (inside_margin(x, y, SIDE * 3 / 8)) {
        return grey((x + y) % 2 * 255);
    }
    return quadrants[y * 2 / SIDE][x * 2 / SIDE];
}

static rgba checks(uint32_t x, uint32_t y) {
    return grey((x * 16 / SIDE + y * 8 / SIDE) % 2 == 0 ? 255 : 196);
}

static rgba stripes(uint32_t x, uint32_t y) {
    return grey((x + y) * 8 / SIDE % 2 == 0 ? 255 : 200);
}

static rgba planks(uint32_t x, uint32_t y) {
    enum { FRAME = 56, PLANK = (SIDE - 2 * FRAME) / 4, GAP = 6 };
    if (!inside_margin(x, y, FRAME)) {
        return grey(250);
    }
    if (!inside_margin(x, y, FRAME + GAP) || (y - FRAME) % PLANK < GAP) {
        return grey(140);
    }
    return grey(205 + (y - FRAME) / PLANK % 2 * 14);
}

uint32_t viewer_scene_add_pattern(struct viewer_scene *scene, enum pattern pattern) {
    static rgba (*const painters[])(uint32_t, uint32_t) = {[PATTERN_TEST_CARD] = test_card,
                                                           [PATTERN_CHECKS] = checks,
                                                           [PATTERN_STRIPES] = stripes,
                                                           [PATTERN_PLANKS] = planks};
    uint8_t *pixels = allocate(SIDE * SIDE, 4);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const rgba color = painters[pattern](i % SIDE, i / SIDE);
        for (uint32_t channel = 0; channel < 4; channel++) {
            pixels[4 * i + channel] = (uint8_t)(color >> (24 - 8 * channel));
        }
    }
    const uint32_t texture = viewer_scene_add_texture(scene, &(image){SIDE, SIDE, pixels});
    free(pixels);
    return texture;
}
