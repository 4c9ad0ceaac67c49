#include "model/assimp/validate.h"

#include "model/assimp/off.h"
#include "model/assimp/stl.h"
#include "model/error.h"

#include <inttypes.h>
#include <string.h>

static bool validate_mesh(const struct aiScene *scene, const struct aiMesh *mesh,
                          model_error *error) {
    if (!mesh || (mesh->mNumVertices && !mesh->mVertices) || (mesh->mNumFaces && !mesh->mFaces)) {
        return model_fail(error, "a mesh lacks its vertices or its faces");
    }
    if (mesh->mMaterialIndex >= scene->mNumMaterials) {
        return model_fail(error, "a mesh names a material that does not exist");
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (!face->mIndices) {
            return model_fail(error, "it is cut short, or has a face with no vertices");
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
        return model_fail(error, "it holds no geometry");
    }
    bool valid = node_is_valid(scene, scene->mRootNode) ||
                 model_fail(error, "a node names a mesh or a child that does not exist");
    for (unsigned i = 0; valid && i < scene->mNumMeshes; i++) {
        valid = validate_mesh(scene, scene->mMeshes[i], error);
    }
    return valid;
}

static bool validate_off(const struct aiMesh *mesh, const char *text, model_error *warning,
                         model_error *error) {
    const off_header header = off_read_header(text);
    if (mesh->mNumFaces < header.face_count) {
        model_warn_of_loss(warning, "Assimp read %u of the %" PRIu64 " faces in its OFF header",
                           mesh->mNumFaces, header.face_count);
    }
    return off_indices_in_range(&header) ||
           model_fail(error, "a face names a vertex that does not exist");
}

/* Warns unless `closer` comes after the last `opener`. */
static void expect_closer(const char *text, const char *opener, const char *closer,
                          model_error *warning) {
    for (const char *at = strstr(text, opener); at; at = strstr(at + 1, opener)) {
        text = at;
    }
    if (!strstr(text, closer)) {
        model_warn_of_loss(warning, "the file ends before its %s", closer);
    }
}

/* Assimp also reads files whose extension it does not know, so the formats go by their content. */
bool validate_against_file(const struct aiScene *scene, const char *path, const file_contents *file,
                           model_error *warning, model_error *error) {
    const char *text = (const char *)file->bytes;
    if (file_has_extension(path, ".off") || strncmp(text, "OFF", 3) == 0) {
        return validate_off(scene->mMeshes[0], text, warning, error);
    }
    if (stl_is_text(file)) {
        expect_closer(text, "\nsolid", "endsolid", warning);
    } else if (strncmp(text, "ISO-10303-21", 12) == 0) { /* STEP, the syntax of IFC */
        expect_closer(text, "DATA;", "ENDSEC", warning);
    }
    return true;
}
