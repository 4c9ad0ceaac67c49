/* The command line. */
#ifndef FASTPICK_VIEWER_OPTIONS_H
#define FASTPICK_VIEWER_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct options {
    const char *model_path, *screenshot_path, *font_path; /* or NULL */
    int32_t objects;                                      /* 0 if not given */
    int32_t size[2];
    int32_t angles[2]; /* yaw and pitch, in degrees */
    int32_t click[2];  /* negative if not given */
    int32_t scale;     /* percent; 0 if not given */
    int32_t pick_offset;
    bool orthographic, reversed_z, no_hud, self_check, log;
};

/* After --help or --version it exits with status 0, and after a mistake with status 2. */
struct options options_parse(int count, char **arguments);

#endif
