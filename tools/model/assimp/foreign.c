#include "model/assimp/foreign.h"

#include "model/error.h"
#include "support/file.h"

#include <ctype.h>
#include <string.h>

#define HEAD_SIZE 4096
#define UNREAD ", which Assimp does not read; export it as glTF, OBJ or STL"

/* Both are in lower case, and either may be NULL. */
static const struct {
    const char *start, *extension;
    const char *what;
} kinds[] = {
    {"version https://git-lfs", NULL, "a Git LFS pointer; \"git lfs pull\" fetches the model"},
    {"<!doctype html", NULL, "a web page; download the raw file instead"},
    {"<html", NULL, "a web page; download the raw file instead"},
    {"#usda", NULL, "a USD file" UNREAD},
    {"pxr-usdc", NULL, "a USD file" UNREAD},
    {"pk\3\4", ".usdz", "a USD file" UNREAD},
    {"\x28\xB5\x2F\xFD", ".blend", "a compressed file of Blender 3 or later" UNREAD},
    {"#vrml", NULL, "a VRML file" UNREAD},
    {"3d geometry file format", NULL, "a Rhino file" UNREAD},
    {"ac10", NULL, "a DWG file" UNREAD},
    {"lasf", NULL, "a LAS point cloud, which Assimp does not read; export it as PLY"},
    {"astm-e57", NULL, "an E57 point cloud, which Assimp does not read; export it as PLY"},
    {"draco", NULL, "a bare Draco mesh" UNREAD},
    {NULL, ".igs", "an IGES file" UNREAD},
    {NULL, ".iges", "an IGES file" UNREAD},
    {NULL, ".jt", "a JT file" UNREAD},
    {NULL, ".skp", "a SketchUp file" UNREAD},
    {NULL, ".sldprt", "a SolidWorks file" UNREAD},
    {NULL, ".sldasm", "a SolidWorks file" UNREAD},
    {NULL, ".max", "a 3ds Max file" UNREAD},
    {NULL, ".fcstd", "a FreeCAD file" UNREAD},
    {NULL, ".f3d", "a Fusion file" UNREAD},
    {NULL, ".rvt", "a Revit file, which Assimp does not read; export it as IFC or FBX"},
    {"\x89png", NULL, "a picture"},
    {"\xFF\xD8\xFF", NULL, "a picture"},
    {"%pdf", NULL, "a PDF document"},
    {"\x64\x86", ".obj", "a compiler's object file"},
    {"\x4C\x01", ".obj", "a compiler's object file"},
    {"7z\xBC\xAF", NULL, "a 7-Zip archive; unpack it first"},
    {"rar!", NULL, "a RAR archive; unpack it first"},
};

static bool starts_with(const char *head, const char *start) {
    while (*start && tolower((unsigned char)*head) == tolower((unsigned char)*start)) {
        head++;
        start++;
    }
    return !*start;
}

/* Some formats are compressed by nature, and there the reader's own message stands. */
static bool may_be_packed(const char *path) {
    static const char *const extensions[] = {".3mf", ".amf",   ".zae", ".ifczip",
                                             ".pk3", ".blend", ".zgl"};
    bool found = false;
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        found |= file_has_extension(path, extensions[i]);
    }
    return found;
}

/* "BLENDER-v405" is from 4.5, and "BLENDER17-01v0500" from 5.0. */
static void explain_blend(const char *head, model_error *error) {
    const bool is_long = isdigit((unsigned char)head[7]);
    const char *version = head + (is_long ? 14 : 9);
    if (*version >= '3' && *version <= '9') {
        const model_error reason = *error;
        model_fail(error,
                   "it is from Blender %c, and Assimp reads few files after 2.x; export it as glTF "
                   "(%.200s)",
                   *version, reason.message);
    }
}

static void explain_step(const char *head, model_error *error) {
    const char *schema = strstr(head, "FILE_SCHEMA");
    const char *name = schema ? strchr(schema, '\'') : NULL;
    if (name && !starts_with(name, "'ifc")) {
        model_fail(error, "it is a STEP file" UNREAD);
    } else if (name && !starts_with(name, "'ifc2")) {
        const model_error reason = *error;
        model_fail(error, "it is in %.*s, and Assimp reads only IFC2X3 in full (%.200s)",
                   (int)strcspn(name + 1, "'"), name + 1, reason.message);
    }
}

void explain_foreign_file(const char *path, model_error *error) {
    char bytes[HEAD_SIZE + 32] = {0};
    FILE *file = file_open(path, "rb");
    const size_t size = file ? fread(bytes, 1, HEAD_SIZE, file) : 0;
    if (file) {
        fclose(file);
    }
    const char *head = bytes + strspn(bytes, "\xEF\xBB\xBF \t\r\n");
    for (size_t i = 0; size > 0 && i < sizeof kinds / sizeof *kinds; i++) {
        if ((!kinds[i].start || starts_with(head, kinds[i].start)) &&
            (!kinds[i].extension || file_has_extension(path, kinds[i].extension))) {
            model_fail(error, "it is %s", kinds[i].what);
            return;
        }
    }
    if (starts_with(head, "blender")) {
        explain_blend(head, error);
    } else if (starts_with(head, "iso-10303-21")) {
        explain_step(head, error);
    } else if ((starts_with(head, "pk\3\4") || starts_with(head, "\x1F\x8B")) &&
               !may_be_packed(path)) {
        model_fail(error, "it is a %s archive; unpack it first", *head == 'P' ? "zip" : "gzip");
    }
}
