#include "flags.h"

#include "support/parse.h"

#include <stdio.h>

const char *const command_names[] = {"", "pick", "closest", "render", "section", "info"};
const char *const mode_names[] = {"objects", "normals", "depth", "cost"};

#define ROWS_WANTED "the name of a file, or - for standard input"
#define PLANE_WANTED                                                                               \
    "a normal that is not zero and an offset, such as 0,-1,0,1.5, or a point and a normal"

const flag_spec flag_specs[] = {
    [FLAG_PIXEL] = {"--pixel", NULL, "X,Y",
                    "the pixel to pick, from 0,0 at the top left (the middle)", PIXEL_WANTED,
                    GROUP_PICK},
    [FLAG_RAY] = {"--ray", NULL, "X,Y,Z,DX,DY,DZ",
                  "an origin and a direction, instead of the camera",
                  "an origin and a direction that is not zero, such as 0,0,5,0,0,-1", GROUP_PICK},
    [FLAG_RAYS] = {"--rays", NULL, "FILE", "a table for a file of rays, six numbers a line",
                   ROWS_WANTED, GROUP_PICK},
    [FLAG_ALL] = {"--all", NULL, NULL, "a table of every crossing, not just the first", NULL,
                  GROUP_PICK},
    [FLAG_POINT] = {"--point", NULL, "X,Y,Z", "the point to measure from",
                    "three numbers, such as 0,1.5,4", GROUP_CLOSEST},
    [FLAG_POINTS] = {"--points", NULL, "FILE", "a table for a file of points, three numbers a line",
                     ROWS_WANTED, GROUP_CLOSEST},
    [FLAG_MAX_DISTANCE] = {"--max-distance", NULL, "LENGTH", "how far to look (no limit)",
                           "a distance, from 0 up", GROUP_CLOSEST},
    [FLAG_MODE] = {"--mode", NULL, "MODE", "objects, normals, depth or cost (objects)",
                   "objects, normals, depth or cost", GROUP_RENDER},
    [FLAG_PLANE] = {"--plane", NULL, "PLANE",
                    "where to cut; also as z=1.5 (level, through the centre)",
                    "an axis and a place such as z=1.5, or " PLANE_WANTED, GROUP_SECTION},
    [FLAG_SCALE] = {"--scale", NULL, "MM", "millimetres of paper for a unit (round, to fit A3)",
                    "millimetres, from 1e-12 to 1e12", GROUP_SECTION},
    [FLAG_OBJECTS] = {"--objects", NULL, NULL, "a table of the objects, with counts and bounds",
                      NULL, GROUP_INFO},
    [FLAG_OUTPUT] = {"--output", "-o", "FILE", "the PNG picture or SVG drawing to write",
                     "the name of a .png file, or for section an .svg file", GROUP_OUTPUT},
    [FLAG_SIZE] = {"--size", NULL, "WxH", "the viewport in pixels (640x480)", SIZE_WANTED,
                   GROUP_CAMERA},
    [FLAG_ORBIT] = {"--orbit", NULL, "YAW,PITCH", "degrees around and above the target (30,20)",
                    ORBIT_WANTED, GROUP_CAMERA},
    [FLAG_ZOOM] = {"--zoom", NULL, "FACTOR", "how many times closer to stand (1)",
                   "a number from 0.001 to 1000", GROUP_CAMERA},
    [FLAG_EYE] = {"--eye", NULL, "X,Y,Z", "where to stand, instead of --orbit and --zoom",
                  "three numbers, such as 0,1.5,4", GROUP_CAMERA},
    [FLAG_TARGET] = {"--target", NULL, "X,Y,Z", "where to look (the centre of the model's bounds)",
                     "three numbers, such as 0,1.5,0", GROUP_CAMERA},
    [FLAG_FOV] = {"--fov", NULL, "DEGREES", "the vertical field of view (40)",
                  "degrees from 0.01 to 179", GROUP_CAMERA},
    [FLAG_ORTHO] = {"--ortho", NULL, NULL, "project in parallel", NULL, GROUP_CAMERA},
    [FLAG_CULL_BACK_FACES] = {"--cull-back-faces", NULL, NULL,
                              "look through triangles that face away", NULL, GROUP_RAYS},
    [FLAG_NO_CAPS] = {"--no-caps", NULL, NULL, "leave the solids open that --clip cuts", NULL,
                      GROUP_RAYS},
    [FLAG_UP] = {"--up", NULL, "AXIS", "which way is up: y, z for most CAD files, or X,Y,Z (y)",
                 DIRECTION_WANTED, GROUP_UP},
    [FLAG_CLIP] = {"--clip", NULL, "PLANE",
                   "keep only the side that its normal points to; repeatable", PLANE_WANTED,
                   GROUP_CLIP},
    [FLAG_JSON] = {"--json", NULL, NULL, "print a JSON object; for a table, one a line, not CSV",
                   NULL, GROUP_ALL},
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

static const struct {
    const char *heading;
    bool takes[COMMAND_INFO + 1];
} groups[] = {
    [GROUP_PICK] = {"pick", {[COMMAND_PICK] = true}},
    [GROUP_CLOSEST] = {"closest", {[COMMAND_CLOSEST] = true}},
    [GROUP_RENDER] = {"render", {[COMMAND_RENDER] = true}},
    [GROUP_SECTION] = {"section", {[COMMAND_SECTION] = true}},
    [GROUP_INFO] = {"info", {[COMMAND_INFO] = true}},
    [GROUP_OUTPUT] = {"render and section", {[COMMAND_RENDER] = true, [COMMAND_SECTION] = true}},
    [GROUP_CAMERA] = {"the camera of pick and render",
                      {[COMMAND_PICK] = true, [COMMAND_RENDER] = true}},
    [GROUP_RAYS] = {"pick and render", {[COMMAND_PICK] = true, [COMMAND_RENDER] = true}},
    [GROUP_UP] = {"pick, render and section",
                  {[COMMAND_PICK] = true, [COMMAND_RENDER] = true, [COMMAND_SECTION] = true}},
    [GROUP_CLIP] = {"all but info",
                    {[COMMAND_PICK] = true,
                     [COMMAND_CLOSEST] = true,
                     [COMMAND_RENDER] = true,
                     [COMMAND_SECTION] = true}},
    [GROUP_ALL] = {"every command", {false}}};

bool flag_applies(flag which, command chosen) {
    const unsigned group = flag_specs[which].group;
    return group == GROUP_ALL || chosen == COMMAND_NONE || groups[group].takes[chosen];
}

void print_help(command chosen) {
    static const char *const usages[] = {
        [COMMAND_PICK] = "pick MODEL                   what is under a pixel, or along rays",
        [COMMAND_CLOSEST] = "closest MODEL --point X,Y,Z  the nearest surface to a point",
        [COMMAND_RENDER] = "render MODEL -o FILE.png     a picture of one pick a pixel",
        [COMMAND_SECTION] = "section MODEL -o FILE.svg    a drawing of what a plane cuts",
        [COMMAND_INFO] = "info MODEL                   counts, memory, build time and ISA"};
    puts("Usage:");
    for (command each = COMMAND_PICK; each <= COMMAND_INFO; each++) {
        if (chosen == COMMAND_NONE || chosen == each) {
            printf("  fastpick %s\n", usages[each]);
        }
    }
#ifdef FASTPICK_HAS_ASSIMP
    puts("\nMODEL is a glTF, OBJ, FBX, STL, PLY or IFC file, or another that Assimp reads.");
#else
    puts("\nMODEL is a glTF 2 file. Other formats need a build with Assimp.");
#endif
    puts("Defaults are in brackets.");
    for (flag each = 0; each < FLAG_COUNT; each++) {
        const flag_spec *spec = &flag_specs[each];
        if (flag_applies(each, chosen)) {
            if (each == 0 || spec->group != flag_specs[each - 1].group) {
                printf("\nFor %s:\n", groups[spec->group].heading);
            }
            flag_print(spec);
        }
    }
    if (flag_applies(FLAG_CLIP, chosen)) {
        puts("\nA PLANE is A,B,C,D for Ax + By + Cz + D = 0, or a point and a normal: "
             "X,Y,Z,NX,NY,NZ.\n"
             "For --rays and --points, the FILE - is standard input.");
    }
    puts("\nFASTPICK_ISA=sse2, say, holds the kernels to a lower instruction set.\n"
         "The exit status is 0 on success (a miss too), 1 on failure, 2 for a wrong command line.");
}
