#include "flags.h"

#include <stdio.h>

const char *const command_names[] = {"", "pick", "render", "info"};
const char *const mode_names[] = {"objects", "normals", "depth", "cost"};

const flag_spec flag_specs[] = {
    [FLAG_PIXEL] = {"--pixel", NULL, "X,Y", GROUP_PICK,
                    "the pixel to pick, from 0,0 at the top left (the middle)",
                    "two whole numbers, such as 320,240"},
    [FLAG_RAY] = {"--ray", NULL, "X,Y,Z,DX,DY,DZ", GROUP_PICK,
                  "an origin and a direction, instead of the camera",
                  "an origin and a direction that is not zero, such as 0,0,5,0,0,-1"},
    [FLAG_OUTPUT] = {"--output", "-o", "FILE.png", GROUP_RENDER, "the picture to write",
                     "the name of a .png file"},
    [FLAG_MODE] = {"--mode", NULL, "MODE", GROUP_RENDER,
                   "objects, normals, depth or cost (objects)", "objects, normals, depth or cost"},
    [FLAG_CULL_BACK_FACES] = {"--cull-back-faces", NULL, NULL, GROUP_VIEW,
                              "look through triangles that face away", NULL},
    [FLAG_SIZE] = {"--size", NULL, "WxH", GROUP_VIEW, "the viewport in pixels (640x480)",
                   "a width and a height from 1 to 16384, such as 640x480"},
    [FLAG_ORBIT] = {"--orbit", NULL, "YAW,PITCH", GROUP_VIEW,
                    "degrees around and above the target (30,20)",
                    "a yaw, and a pitch from -90 to 90, such as 30,20"},
    [FLAG_ZOOM] = {"--zoom", NULL, "FACTOR", GROUP_VIEW, "how many times closer to stand (1)",
                   "a number from 0.001 to 1000"},
    [FLAG_EYE] = {"--eye", NULL, "X,Y,Z", GROUP_VIEW,
                  "where to stand, instead of --orbit and --zoom",
                  "three numbers, such as 0,1.5,4"},
    [FLAG_TARGET] = {"--target", NULL, "X,Y,Z", GROUP_VIEW,
                     "where to look (the centre of the model's bounds)",
                     "three numbers, such as 0,1.5,0"},
    [FLAG_UP] = {"--up", NULL, "X,Y,Z", GROUP_VIEW, "which way is up (0,1,0)",
                 "a direction that is not zero, such as 0,0,1"},
    [FLAG_FOV] = {"--fov", NULL, "DEGREES", GROUP_VIEW, "the vertical field of view (40)",
                  "degrees from 0.01 to 179"},
    [FLAG_ORTHO] = {"--ortho", NULL, NULL, GROUP_VIEW, "project in parallel", NULL},
    [FLAG_JSON] = {"--json", NULL, NULL, GROUP_ALL, "print one JSON object", NULL},
    [FLAG_THREADS] = {"--threads", NULL, "N", GROUP_ALL, "how many threads to use (one a CPU)",
                      "a whole number from 1 to 1024"},
    [FLAG_LOAD_TIMEOUT] = {"--load-timeout", NULL, "SECONDS", GROUP_ALL,
                           "when to give up reading (60, plus 2 a MiB of the file)",
                           "seconds, from 0.1 up"},
    [FLAG_LOAD_MEMORY] = {"--load-memory", NULL, "MIB", GROUP_ALL,
                          "the most memory for reading (3/4 of the machine's)", "MiB, from 1 up"},
    [FLAG_HELP] = {"--help", "-h", NULL, GROUP_ALL, "print this", NULL},
    [FLAG_VERSION] = {"--version", NULL, NULL, GROUP_ALL, "print the version", NULL},
};

bool flag_applies(flag which, command chosen) {
    const flag_group group = flag_specs[which].group;
    return group == GROUP_ALL || chosen == COMMAND_NONE ||
           (chosen == COMMAND_PICK && group != GROUP_RENDER) ||
           (chosen == COMMAND_RENDER && group != GROUP_PICK);
}

static void print_flag(const flag_spec *spec) {
    char usage[40];
    snprintf(usage, sizeof usage, "%s%s%s %s", spec->short_name ? spec->short_name : "",
             spec->short_name ? ", " : "", spec->name, spec->value ? spec->value : "");
    printf("  %-23s %s\n", usage, spec->help);
}

void print_help(command chosen) {
    static const char *const usages[] = {
        [COMMAND_PICK] =
            "fastpick pick MODEL                  what is under a pixel, or along a ray",
        [COMMAND_RENDER] = "fastpick render MODEL -o FILE.png    a picture of one pick a pixel",
        [COMMAND_INFO] = "fastpick info MODEL                  counts, memory, build time and ISA"};
    static const char *const headings[] = {"For pick", "For render", "For pick and render",
                                           "For every command"};
    puts("Usage:");
    for (command each = COMMAND_PICK; each <= COMMAND_INFO; each++) {
        if (chosen == COMMAND_NONE || chosen == each) {
            printf("  %s\n", usages[each]);
        }
    }
    puts("\nMODEL is any file that Assimp reads: glTF, OBJ, FBX, STL, PLY, IFC and more.\n"
         "Defaults are in brackets.");
    for (flag each = 0; each < FLAG_COUNT; each++) {
        const flag_spec *spec = &flag_specs[each];
        if (flag_applies(each, chosen)) {
            if (each == 0 || spec->group != flag_specs[each - 1].group) {
                printf("\n%s:\n", headings[spec->group]);
            }
            print_flag(spec);
        }
    }
    puts("\nFASTPICK_ISA=sse2, say, holds the kernels to a lower instruction set.\n"
         "The exit status is 0 on success (a miss too), 1 on failure, 2 for a wrong command line.");
}
