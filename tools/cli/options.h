/* The command line. */
#ifndef FASTPICK_CLI_OPTIONS_H
#define FASTPICK_CLI_OPTIONS_H

#include "plane.h"
#include "support/vector.h"

typedef enum command {
    COMMAND_NONE,
    COMMAND_PICK,
    COMMAND_CLOSEST,
    COMMAND_RENDER,
    COMMAND_SECTION,
    COMMAND_INFO
} command;

typedef enum flag {
    FLAG_PIXEL,
    FLAG_RAY,
    FLAG_RAYS,
    FLAG_ALL,
    FLAG_POINT,
    FLAG_POINTS,
    FLAG_MAX_DISTANCE,
    FLAG_MODE,
    FLAG_PLANE,
    FLAG_SCALE,
    FLAG_OBJECTS,
    FLAG_OUTPUT,
    FLAG_SIZE,
    FLAG_ORBIT,
    FLAG_ZOOM,
    FLAG_EYE,
    FLAG_TARGET,
    FLAG_FOV,
    FLAG_ORTHO,
    FLAG_CULL_BACK_FACES,
    FLAG_NO_CAPS,
    FLAG_UP,
    FLAG_CLIP,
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
    bool given[FLAG_COUNT], repeated[FLAG_COUNT];
    const char *model_path;
    const char *output_path;
    const char *rows_path; /* of --rays or --points */
    render_mode mode;
    uint32_t width, height;
    uint32_t pixel_x, pixel_y;
    fpk_vec3d point; /* of --point, or the origin of --ray */
    fpk_vec3d eye, target;
    vec3s ray_direction, up;
    float yaw, pitch, fov; /* degrees */
    float zoom, max_distance, scale;
    world_plane plane;
    world_plane clip_planes[FPK_MAX_CLIP_PLANES];
    size_t clip_plane_count;            /* as given, even past the limit */
    uint32_t threads;                   /* 0 is one a CPU */
    float load_seconds, load_mebibytes; /* 0 is the default */
} options;

/* On a mistake, says so and returns false. */
bool options_parse(int count, char **arguments, options *parsed);

#endif
