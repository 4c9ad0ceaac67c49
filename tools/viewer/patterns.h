/* Textures that need no file. */
#ifndef FASTPICK_VIEWER_PATTERNS_H
#define FASTPICK_VIEWER_PATTERNS_H

#include "viewer_scene.h"

enum pattern {
    /* Red and green above blue and yellow, to show which way is up, around a square of black and
     * white texels that mipmaps turn an even grey. */
    PATTERN_TEST_CARD,
    PATTERN_CHECKS,
    PATTERN_STRIPES,
    PATTERN_PLANKS
};

/* Returns the texture's number. */
uint32_t viewer_scene_add_pattern(struct viewer_scene *scene, enum pattern pattern);

#endif
