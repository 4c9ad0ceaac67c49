/* The command line. */
#ifndef FASTPICK_VIEWER_OPTIONS_H
#define FASTPICK_VIEWER_OPTIONS_H

#include "support/vector.h"

#include <stdbool.h>
#include <stdint.h>

struct options {
    const char *model_path, *screenshot_path, *font_path, *keys; /* or NULL */
    int32_t objects;                                             /* 0 if not given */
    uint32_t size[2];
    vec3s up;          /* of unit length */
    float yaw, pitch;  /* degrees */
    uint32_t click[2]; /* if `clicks` */
    int32_t scale;     /* percent; 0 if not given */
    int32_t pick_offset;
    bool clicks, orthographic, reversed_z, no_hud, self_check, log;
};

/* After --help or --version it exits with status 0, and after a mistake with status 2. */
struct options options_parse(int count, char **arguments);

#endif
