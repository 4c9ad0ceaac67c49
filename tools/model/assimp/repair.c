#include "model/assimp/repair.h"

#include "model/assimp/obj.h"
#include "model/assimp/off.h"
#include "model/assimp/package_3mf.h"
#include "model/assimp/ply.h"
#include "model/assimp/stl.h"
#include "model/assimp/words.h"
#include "model/encoding.h"

#include <assimp/cimport.h>

static bool repair_encoding(const repair_job *job) {
    return make_utf8(job->contents, job->error);
}

static bool repair_lines(const repair_job *job) {
    if (!repair_encoding(job)) {
        return false;
    }
    byte_buffer tidy = {0};
    buffer_append_tidy_lines(&tidy, span_of(job->contents));
    return buffer_replace(&tidy, job->contents, job->error);
}

/* In a DXF a blank line is a value, and Assimp takes spaces at a line's end for part of one. */
static bool repair_line_ends(const repair_job *job) {
    if (!repair_encoding(job)) {
        return false;
    }
    byte_buffer trimmed = {0};
    for (span text = span_of(job->contents); span_size(text);) {
        buffer_append_span(&trimmed, take_line(&text));
        buffer_append_text(&trimmed, "\n");
    }
    return buffer_replace(&trimmed, job->contents, job->error);
}

static const struct {
    const char *extension;
    bool (*repair)(const repair_job *job);
    const char *first_word; /* by which it is known under another name */
} formats[] = {
    {".obj", obj_repair, NULL},         {".mtl", repair_lines, NULL},
    {".stl", stl_repair, "solid"},      {".ply", ply_repair, "ply"},
    {".off", off_repair, "off"},
#ifdef FASTPICK_HAS_MINIZIP
    {".3mf", package_3mf_repair, NULL},
#endif
    {".gltf", repair_encoding, NULL},   {".dae", repair_encoding, NULL},
    {".ifc", repair_encoding, NULL},    {".dxf", repair_line_ends, NULL},
    {".fbx", repair_encoding, NULL},    {".x", repair_encoding, NULL},
    {".ase", repair_encoding, NULL},    {".ac", repair_encoding, NULL},
    {".irr", repair_encoding, NULL},    {".irrmesh", repair_encoding, NULL},
};

bool has_known_extension(const char *path) {
    const char *extension = strrchr(file_name(path), '.');
    return extension && aiIsExtensionSupported(extension);
}

bool repair_file(const char *path, const repair_job *job) {
    span text = span_of(job->contents);
    const span first_word = take_word(&text);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (file_has_extension(path, formats[i].extension)) {
            return formats[i].repair(job);
        }
        if (job->extension && formats[i].first_word && word_is(first_word, formats[i].first_word) &&
            !has_known_extension(path)) {
            *job->extension = formats[i].extension;
            return formats[i].repair(job);
        }
    }
    return true;
}
