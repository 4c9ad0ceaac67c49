#include "flags.h"

#include "support/parse.h"

#include <stdio.h>

const char *const command_names[] = {"", "pick", "render", "info"};
const char *const mode_names[] = {"objects", "normals", "depth", "cost"};

const flag_spec flag_specs[] = {
    [FLAG_PIXEL] = {"--pixel", NULL, "X,Y",
                    "the pixel to pick, from 0,0 at the top left (the middle)", PIXEL_WANTED,
                    GROUP_PICK},
    [FLAG_RAY] = {"--ray", NULL, "X,Y,Z,DX,DY,DZ",
                  "an origin and a direction, instead of the camera",
                  "an origin and a direction that is not zero, such as 0,0,5,0,0,-1", GROUP_PICK},
    [FLAG_OUTPUT] = {"--output", "-o", "FILE.png", "the picture to write",
                     "the name of a .png file", GROUP_RENDER},
    [FLAG_MODE] = {"--mode", NULL, "MODE", "objects, normals, depth or cost (objects)",
                   "objects, normals, depth or cost", GROUP_RENDER},
    [FLAG_CULL_BACK_FACES] = {"--cull-back-faces", NULL, NULL,
                              "look through triangles that face away", NULL, GROUP_VIEW},
    [FLAG_SIZE] = {"--size", NULL, "WxH", "the viewport in pixels (640x480)", SIZE_WANTED,
                   GROUP_VIEW},
    [FLAG_ORBIT] = {"--orbit", NULL, "YAW,PITCH", "degrees around and above the target (30,20)",
                    ORBIT_WANTED, GROUP_VIEW},
    [FLAG_ZOOM] = {"--zoom", NULL, "FACTOR", "how many times closer to stand (1)",
                   "a number from 0.001 to 1000", GROUP_VIEW},
    [FLAG_EYE] = {"--eye", NULL, "X,Y,Z", "where to stand, instead of --orbit and --zoom",
                  "three numbers, such as 0,1.5,4", GROUP_VIEW},
    [FLAG_TARGET] = {"--target", NULL, "X,Y,Z", "where to look (the centre of the model's bounds)",
                     "three numbers, such as 0,1.5,0", GROUP_VIEW},
    [FLAG_UP] = {"--up", NULL, "X,Y,Z", "which way is up (0,1,0)",
                 "a direction that is not zero, such as 0,0,1", GROUP_VIEW},
    [FLAG_FOV] = {"--fov", NULL, "DEGREES", "the vertical field of view (40)",
                  "degrees from 0.01 to 179", GROUP_VIEW},
    [FLAG_ORTHO] = {"--ortho", NULL, NULL, "project in parallel", NULL, GROUP_VIEW},
    [FLAG_JSON] = {"--json", NULL, NULL, "print one JSON object", NULL, GROUP_ALL},
    [FLAG_THREADS] = {"--threads", NULL, "N", "how many threads to use (one a CPU)",
                      "a whole number from 1 to 1024", GROUP_ALL},
    [FLAG_LOAD_TIMEOUT] = {"--load-timeout", NULL, "SECONDS",
                           "when to give up reading (60, plus 2 a MiB of the file)",
                           "seconds, from 0.1 up", GROUP_ALL},
    [FLAG_LOAD_MEMORY] = {"--load-memory", NULL, "MIB",
                          "the most memory for reading (3/4 of the machine's)", "MiB, from 1 up",
                          GROUP_ALL},
    [FLAG_HELP] = {"--help", "-h", NULL, "print this", NULL, GROUP_ALL},
    [FLAG_VERSION] = {"--version", NULL, NULL, "print the version", NULL, GROUP_ALL},
};

bool flag_applies(flag which, command chosen) {
    const flag_group group = (flag_group)flag_specs[which].group;
    return group == GROUP_ALL || chosen == COMMAND_NONE ||
           (chosen == COMMAND_PICK && group != GROUP_RENDER) ||
           (chosen == COMMAND_RENDER && group != GROUP_PICK);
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
            flag_print(spec);
        }
    }
    puts("\nFASTPICK_ISA=sse2, say, holds the kernels to a lower instruction set.\n"
         "The exit status is 0 on success (a miss too), 1 on failure, 2 for a wrong command line.");
}
