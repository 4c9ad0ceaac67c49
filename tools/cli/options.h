/* The command line. */
#ifndef FASTPICK_CLI_OPTIONS_H
#define FASTPICK_CLI_OPTIONS_H

#include "support/vector.h"

typedef enum command { COMMAND_NONE, COMMAND_PICK, COMMAND_RENDER, COMMAND_INFO } command;

typedef enum flag {
    FLAG_PIXEL,
    FLAG_RAY,
    FLAG_OUTPUT,
    FLAG_MODE,
    FLAG_CULL_BACK_FACES,
    FLAG_SIZE,
    FLAG_ORBIT,
    FLAG_ZOOM,
    FLAG_EYE,
    FLAG_TARGET,
    FLAG_UP,
    FLAG_FOV,
    FLAG_ORTHO,
    FLAG_JSON,
    FLAG_THREADS,
    FLAG_LOAD_TIMEOUT,
    FLAG_LOAD_MEMORY,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} flag;

typedef enum render_mode { MODE_OBJECTS, MODE_NORMALS, MODE_DEPTH, MODE_COST } render_mode;

typedef struct options {
    command command;
    bool given[FLAG_COUNT];
    const char *model_path;
    const char *output_path;
    render_mode mode;
    uint32_t width, height;
    uint32_t pixel_x, pixel_y;
    fpk_vec3d ray_origin, eye, target; /* in world space */
    vec3s ray_direction, up;
    float yaw, pitch, fov; /* degrees */
    float zoom;
    uint32_t threads;                   /* 0 is one a CPU */
    float load_seconds, load_mebibytes; /* 0 is the default */
} options;

/* On a mistake, says so and returns false. */
bool options_parse(int count, char **arguments, options *parsed);

#endif
