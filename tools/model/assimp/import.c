#include "model/assimp/import.h"

#include "model/assimp/sources.h"
#include "model/assimp/validate.h"
#include "model/error.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <inttypes.h>
#include <string.h>

#define CREASE_DEGREES 50.0F /* generated normals are not smoothed over a sharper edge */

/* Assimp's glTF and PLY readers report dropped faces only in the log, and warn of nothing in a
 * well-formed file. Its other readers also warn of harmless things, such as a missing material. */
static bool warnings_mean_damage(const file_contents *file) {
    const char *text = (const char *)file->bytes;
    return text[strspn(text, " \t\r\n")] == '{' || strncmp(text, "glTF", 4) == 0 ||
           strncmp(text, "ply", 3) == 0 || strncmp(text, "PLY", 3) == 0;
}

/* A log line is "Warn,  T0: message": the severity, the thread and the message.
 * NOLINTNEXTLINE(readability-non-const-parameter): the type is Assimp's. */
static void pass_on_warning(const char *line, char *warning) {
    const char *message = strstr(line, ": ");
    if (warning && message && strncmp(line, "Warn", 4) == 0) {
        model_warn_of_loss((model_error *)(void *)warning, "%s", message + 2);
    }
}

/* Without an extension that it knows, Assimp guesses the format, and its failure says little. */
static bool has_known_extension(const char *path) {
    const char *extension = strrchr(file_name(path), '.');
    return extension && aiIsExtensionSupported(extension);
}

/* Reads with no post-processing. `warning`, unless NULL, receives Assimp's first warning. */
static const struct aiScene *read_scene(source_set *sources, model_error *warning) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
    struct aiFileIO io = sources_as_io(sources);
    const struct aiLogStream log = {pass_on_warning, (char *)warning};
    aiAttachLogStream(&log);
    const struct aiScene *scene =
        aiImportFileExWithProperties(sources->model_path, 0, &io, settings);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(settings);
    return scene;
}

static const struct aiScene *read_valid_scene(source_set *sources, model_error *warning,
                                              model_error *error) {
    const char *path = sources->model_path;
    const file_contents *file = sources_read(sources, path, error);
    if (!file) {
        return NULL;
    }
    const struct aiScene *scene = read_scene(sources, warnings_mean_damage(file) ? warning : NULL);
    const char *message = *aiGetErrorString() ? aiGetErrorString() : "it failed";
    const bool valid =
        scene ? validate_geometry(scene, error) : model_fail(error, "Assimp says: %s", message);
    if (valid && validate_against_file(scene, path, file, warning, error)) {
        return scene;
    }
    if (!valid && !has_known_extension(path)) {
        model_fail(error, "it is not in a format that Assimp knows");
    }
    aiReleaseImport(scene);
    return NULL;
}

/* A polygon of n corners counts as n - 2 triangles. */
static uint64_t count_triangles(const struct aiScene *scene) {
    uint64_t count = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (unsigned face = 0; face < mesh->mNumFaces; face++) {
            const unsigned corners = mesh->mFaces[face].mNumIndices;
            count += corners > 2 ? corners - 2 : 0;
        }
    }
    return count;
}

/* On failure, Assimp has released the scene. */
static const struct aiScene *post_process(const struct aiScene *scene, model_content content,
                                          model_error *warning, model_error *error) {
    const unsigned surface_steps =
        aiProcess_GenSmoothNormals | aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const unsigned steps = aiProcess_Triangulate | (content == MODEL_SURFACES ? surface_steps : 0);
    const uint64_t expected = count_triangles(scene);
    scene = aiApplyPostProcessing(scene, steps);
    if (!scene) {
        model_fail(error, "Assimp cannot triangulate it, or cannot make its normals");
        return NULL;
    }
    const uint64_t made = count_triangles(scene);
    if (made < expected) {
        model_warn_of_loss(warning, "its polygons gave %" PRIu64 " triangles, not %" PRIu64, made,
                           expected);
    }
    return scene;
}

const struct aiScene *import_scene(const char *path, model_content content, model_error *warning,
                                   model_error *error) {
    source_set sources = {.model_path = path};
    const struct aiScene *scene = read_valid_scene(&sources, warning, error);
    sources_free(&sources);
    return scene ? post_process(scene, content, warning, error) : NULL;
}
