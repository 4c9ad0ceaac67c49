#include "model/import.h"

#include "model/error.h"
#include "model/sources.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

#define CREASE_DEGREES 50.0F /* made-up normals are not smoothed over a sharper edge */

static unsigned steps_for(model_content content) {
    const unsigned geometry = aiProcess_RemoveComponent | aiProcess_Triangulate |
                              aiProcess_SortByPType | aiProcess_JoinIdenticalVertices;
    const unsigned surfaces = aiProcess_GenSmoothNormals | aiProcess_GenUVCoords |
                              aiProcess_TransformUVCoords | aiProcess_FlipUVs;
    return content == MODEL_SURFACES ? geometry | surfaces : geometry;
}

static const struct aiScene *run_assimp(source_set *sources, model_content content,
                                        unsigned steps) {
    /* Without the attributes that nobody reads, more vertices are found to be the same. */
    int unused = aiComponent_TANGENTS_AND_BITANGENTS | aiComponent_COLORS |
                 aiComponent_BONEWEIGHTS | aiComponent_ANIMATIONS;
    if (content == MODEL_GEOMETRY) {
        unused |= aiComponent_NORMALS | aiComponent_TEXCOORDS;
    }
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_PP_RVC_FLAGS, unused);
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

static void explain_failure(const char *message, model_error *error) {
    if (strstr(message, "No suitable reader")) {
        model_fail(error, "it is not in a format that Assimp knows");
    } else if (strstr(message, "bad_alloc") || strstr(message, "bad_array_new_length")) {
        model_fail(error, "it asks for more memory than there is, and may be damaged");
    } else {
        model_fail(error, "%s", *message ? message : "Assimp gives no reason");
    }
}

/* Assimp's steps trust their input, so its validation goes first. That also refuses point clouds,
 * and files whose flaw is in a light or an animation: those get a second look. */
static const struct aiScene *import_sources(source_set *sources, model_content content,
                                            model_error *error) {
    const unsigned steps = steps_for(content);
    const struct aiScene *scene =
        run_assimp(sources, content, steps | aiProcess_ValidateDataStructure);
    if (scene) {
        return scene;
    }
    explain_failure(aiGetErrorString(), error);
    if (!strstr(error->message, "Validation failed")) {
        return NULL;
    }
    const struct aiScene *raw = run_assimp(sources, content, 0);
    const bool sound = geometry_is_sound(raw);
    aiReleaseImport(raw);
    return sound ? run_assimp(sources, content, steps) : NULL;
}

const struct aiScene *import_scene(const char *path, model_content content, model_error *error) {
    source_set sources = {.model_path = path};
    file_contents contents = {0};
    /* By size first: a file that a model names is searched for, but the model itself is not. */
    const char *problem = file_size(path, &contents.size);
    if (!problem) {
        problem = sources_read(&sources, path, &contents);
    }
    const struct aiScene *scene = NULL;
    if (problem || contents.size == 0) {
        model_fail(error, "%s", problem ? problem : "it is empty");
    } else {
        scene = import_sources(&sources, content, error);
    }
    sources_free(&sources);
    return scene;
}
