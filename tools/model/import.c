#include "model/import.h"

#include "model/error.h"
#include "model/sources.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

#define CREASE_DEGREES 50.0F /* made-up normals are not smoothed over a sharper edge */

/* What Assimp tells only its log. */
typedef struct findings {
    model_error *warning;
    bool made_up_vertex;
} findings;

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is Assimp's. */
static void read_log(const char *line, char *context) {
    static const char *const signs_of_loss[] = {"were dropped", "in the header is incorrect",
                                                "unexpected EOF", "Failed to triangulate",
                                                "Skipping this element"};
    findings *found = (findings *)(void *)context;
    const char *level_end = strstr(line, ": ");
    found->made_up_vertex |= strstr(line, "OFF: Vertex index is out of range") != NULL;
    for (size_t i = 0; level_end && i < sizeof signs_of_loss / sizeof *signs_of_loss; i++) {
        if (strstr(line, signs_of_loss[i]) && !found->warning->message[0]) {
            model_fail(found->warning, "some geometry may be missing: %s", level_end + 2);
        }
    }
}

static const struct aiScene *run_assimp(source_set *sources, unsigned steps) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
    struct aiFileIO io = sources_as_io(sources);
    const struct aiScene *scene =
        aiImportFileExWithProperties(sources->model_path, steps, &io, settings);
    aiReleasePropertyStore(settings);
    return scene;
}

static bool mesh_is_sound(const struct aiScene *scene, const struct aiMesh *mesh) {
    if (!mesh || (mesh->mNumVertices && !mesh->mVertices) || (mesh->mNumFaces && !mesh->mFaces) ||
        mesh->mMaterialIndex >= scene->mNumMaterials) {
        return false;
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (!face->mIndices || face->mNumIndices == 0) {
            return false;
        }
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (face->mIndices[corner] >= mesh->mNumVertices) {
                return false;
            }
        }
    }
    return true;
}

static bool node_is_sound(const struct aiScene *scene, const struct aiNode *node) {
    bool sound = node != NULL;
    for (unsigned i = 0; sound && i < node->mNumMeshes; i++) {
        sound = node->mMeshes[i] < scene->mNumMeshes;
    }
    for (unsigned i = 0; sound && i < node->mNumChildren; i++) {
        sound = node_is_sound(scene, node->mChildren[i]);
    }
    return sound;
}

static bool geometry_is_sound(const struct aiScene *scene) {
    bool sound = scene && scene->mNumMeshes && node_is_sound(scene, scene->mRootNode);
    for (unsigned i = 0; sound && i < scene->mNumMeshes; i++) {
        sound = mesh_is_sound(scene, scene->mMeshes[i]);
    }
    return sound;
}

static void explain_failure(const char *path, const char *message, model_error *error) {
    static const char *const plain_words[][2] = {
        {"No suitable reader", "it is damaged, or in a version that Assimp does not read"},
        {"bad_alloc", "it asks for more memory than there is, and may be damaged"},
        {"bad_array_new_length", "it asks for more memory than there is, and may be damaged"},
        {"mNumMeshes is 0", "it holds no geometry"},
        {"OBJ-file is too small", "it holds no geometry"},
        {"STL storage representation", "it is cut short, or is not an STL"},
        {"mIndices is nullptr", "it is cut short, or has a face with no vertices"}};
    const char *extension = strrchr(file_name(path), '.');
    if (!extension || !aiIsExtensionSupported(extension)) { /* Assimp went by a guess */
        model_fail(error, "it is not in a format that Assimp knows");
        return;
    }
    for (size_t i = 0; i < sizeof plain_words / sizeof *plain_words; i++) {
        if (strstr(message, plain_words[i][0])) {
            model_fail(error, "%s", plain_words[i][1]);
            return;
        }
    }
    model_fail(error, "Assimp says: %s", *message ? message : "it failed");
}

/* Assimp's steps trust their input, so its validation goes first. That also refuses point clouds,
 * and files whose flaw is in a light or an animation: those get a second look. */
static const struct aiScene *import_valid(source_set *sources, unsigned steps, model_error *error) {
    const struct aiScene *scene = run_assimp(sources, steps | aiProcess_ValidateDataStructure);
    if (scene) {
        return scene;
    }
    explain_failure(sources->model_path, aiGetErrorString(), error);
    if (!strstr(aiGetErrorString(), "Validation failed")) {
        return NULL;
    }
    const struct aiScene *raw = run_assimp(sources, 0);
    const bool sound = geometry_is_sound(raw);
    aiReleaseImport(raw);
    return sound ? run_assimp(sources, steps) : NULL;
}

const struct aiScene *import_scene(const char *path, model_content content, model_error *warning,
                                   model_error *error) {
    size_t size = 0;
    const char *problem = file_size(path, &size);
    if (problem || size == 0) {
        model_fail(error, "%s", problem ? problem : "it is empty");
        return NULL;
    }
    const unsigned surface_steps =
        aiProcess_GenSmoothNormals | aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const unsigned steps = aiProcess_Triangulate | (content == MODEL_SURFACES ? surface_steps : 0);
    source_set sources = {.model_path = path};
    findings found = {.warning = warning};
    const struct aiLogStream log = {read_log, (char *)&found};
    aiAttachLogStream(&log);
    const struct aiScene *scene =
        sources_read(&sources, path, error) ? import_valid(&sources, steps, error) : NULL;
    aiDetachLogStream(&log);
    sources_free(&sources);
    if (scene && found.made_up_vertex) {
        aiReleaseImport(scene);
        model_fail(error, "a face names a vertex that does not exist");
        return NULL;
    }
    return scene;
}
