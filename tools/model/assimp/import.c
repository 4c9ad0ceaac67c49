#include "model/assimp/import.h"

#include "model/assimp/foreign.h"
#include "model/assimp/repair.h"
#include "model/assimp/sources.h"
#include "model/assimp/validate.h"
#include "model/error.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

#define CREASE_DEGREES 50.0F /* generated normals are not smoothed over a sharper edge */

/* Assimp's glTF 1 reader reports dropped faces only in the log, and warns of nothing in a
 * well-formed file. Its other readers also warn of harmless things, such as a missing material. */
static bool warnings_mean_damage(const file_contents *file) {
    const char *text = (const char *)file->bytes;
    return text[strspn(text, " \t\r\n")] == '{' || strncmp(text, "glTF", 4) == 0;
}

/* A log line is "Warn,  T0: message": the severity, the thread and the message.
 * NOLINTNEXTLINE(readability-non-const-parameter): the type is Assimp's. */
static void pass_on_warning(const char *line, char *warning) {
    const char *message = strstr(line, ": ");
    if (warning && message && strncmp(line, "Warn", 4) == 0) {
        model_warn_of_loss((model_error *)(void *)warning, "%s", message + 2);
    }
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
        aiImportFileExWithProperties(sources->assimp_path, 0, &io, settings);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(settings);
    return scene;
}

/* Assimp's messages do not tell a damaged file from one that it reads wrongly. */
static void explain_failure(model_error *error) {
    const char *message = *aiGetErrorString() ? aiGetErrorString() : "it gives no reason";
    if (strstr(message, "No suitable reader")) {
        model_fail(error, "Assimp does not recognize it as what its extension says");
    } else if (strstr(message, "End of file or read limit")) {
        model_fail(error,
                   "Assimp reads past its end: either bytes are missing or Assimp misreads it");
    } else if (strstr(message, "bad_alloc")) {
        model_fail(error, "Assimp ran out of memory");
    } else {
        model_fail(error, "Assimp says: %s", message);
    }
}

static const struct aiScene *read_valid_scene(source_set *sources, model_error *warning,
                                              model_error *error) {
    const file_contents *file = sources_read_model(sources, warning, error);
    if (!file) {
        return NULL;
    }
    const struct aiScene *scene = read_scene(sources, warnings_mean_damage(file) ? warning : NULL);
    if (scene && validate_geometry(scene, error)) {
        validate_ending(file, warning);
        return scene;
    }
    if (!scene) {
        explain_failure(error);
    }
    if (!has_known_extension(
            sources->assimp_path)) { /* Assimp guessed, so its reason says little */
        model_fail(error, "it is not in a format that Assimp knows");
    }
    aiReleaseImport(scene);
    return NULL;
}

static bool post_process(imported_scene *imported, model_content content, model_error *warning,
                         model_error *error) {
    const unsigned surface_steps =
        aiProcess_GenSmoothNormals | aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const unsigned steps = aiProcess_Triangulate | (content == MODEL_SURFACES ? surface_steps : 0);
    imported->faces = calloc(imported->scene->mNumMeshes, sizeof *imported->faces);
    imported->mesh_count = imported->faces ? imported->scene->mNumMeshes : 0;
    bool has_memory = imported->faces != NULL;
    for (unsigned i = 0; has_memory && i < imported->mesh_count; i++) {
        has_memory = faces_keep_outlines(imported->scene->mMeshes[i], &imported->faces[i]);
    }
    if (has_memory) {
        imported->scene = aiApplyPostProcessing(imported->scene, steps); /* released on failure */
    }
    if (!imported->scene) {
        return model_fail(error, "Assimp cannot triangulate it, or cannot make its normals");
    }
    size_t crossing_count = 0;
    for (unsigned i = 0; has_memory && i < imported->mesh_count; i++) {
        has_memory =
            faces_gather(imported->scene->mMeshes[i], &imported->faces[i], &crossing_count);
    }
    if (crossing_count > 0 && !warning->message[0]) {
        model_fail(warning, "some geometry may be wrong: %zu %s", crossing_count,
                   crossing_count == 1 ? "polygon crosses itself or is far from flat"
                                       : "polygons cross themselves or are far from flat");
    }
    return has_memory || model_fail(error, "out of memory");
}

bool import_scene(const char *path, model_content content, imported_scene *imported,
                  model_error *warning, model_error *error) {
    source_set sources = {.model_path = path, .content = content};
    *imported = (imported_scene){.scene = read_valid_scene(&sources, warning, error)};
    imported->shift = sources.shift;
    sources_free(&sources);
    if (!imported->scene) {
        explain_foreign_file(path, error);
        return false;
    }
    return post_process(imported, content, warning, error);
}

void import_free(imported_scene *imported) {
    for (unsigned i = 0; i < imported->mesh_count; i++) {
        faces_free(&imported->faces[i]);
    }
    free(imported->faces);
    aiReleaseImport(imported->scene);
}
