#include "model/assimp/validate.h"

#include "model/error.h"

#include <string.h>

static bool validate_mesh(const struct aiScene *scene, const struct aiMesh *mesh,
                          model_error *error) {
    if (!mesh || (mesh->mNumVertices && !mesh->mVertices) || (mesh->mNumFaces && !mesh->mFaces)) {
        return model_fail(error, "Assimp gives a mesh without its vertices or its faces");
    }
    if (mesh->mMaterialIndex >= scene->mNumMaterials) {
        return model_fail(error, "Assimp gives a mesh whose material does not exist");
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (!face->mIndices) {
            return model_fail(error, "Assimp gives a face with no vertices");
        }
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (face->mIndices[corner] >= mesh->mNumVertices) {
                return model_fail(error, "a face names a vertex that does not exist");
            }
        }
    }
    return true;
}

static bool node_is_valid(const struct aiScene *scene, const struct aiNode *node) {
    bool valid = node != NULL;
    for (unsigned i = 0; valid && i < node->mNumMeshes; i++) {
        valid = node->mMeshes[i] < scene->mNumMeshes;
    }
    for (unsigned i = 0; valid && i < node->mNumChildren; i++) {
        valid = node_is_valid(scene, node->mChildren[i]);
    }
    return valid;
}

bool validate_geometry(const struct aiScene *scene, model_error *error) {
    if (scene->mNumMeshes == 0 || !scene->mRootNode) {
        return model_fail(error, "Assimp finds no geometry in it");
    }
    bool valid = node_is_valid(scene, scene->mRootNode) ||
                 model_fail(error, "Assimp gives a node whose mesh or child does not exist");
    for (unsigned i = 0; valid && i < scene->mNumMeshes; i++) {
        valid = validate_mesh(scene, scene->mMeshes[i], error);
    }
    return valid;
}

/* STEP is the syntax of IFC. */
void validate_ending(const file_contents *file, model_error *warning) {
    const char *text = (const char *)file->bytes;
    const char *data = strncmp(text, "ISO-10303-21", 12) == 0 ? strstr(text, "DATA;") : NULL;
    if (data && !strstr(data, "ENDSEC")) {
        model_warn_of_loss(warning, "the file ends before its ENDSEC");
    }
}
