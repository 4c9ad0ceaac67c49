#include "model/assimp/draco.h"

#include "model/error.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JSON_SIZE 1024U /* bytes, padded with spaces */

/* Assimp 5.2.5 loses the triangles if their indices are to have 32 bits, so 16 are asked for
 * wherever they are enough. */
#define MAX_SHORT_INDEXED_VERTICES 65536U

static void write_json(const draco_request *request, char *json) {
    static const char *const semantics[] = {[2] = "TEXCOORD_0", [3] = "NORMAL", [4] = "COLOR_0"};
    const char *semantic = semantics[request->component_count];
    const int length = snprintf(
        json, JSON_SIZE,
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],"
        "\"extensionsRequired\":[\"KHR_draco_mesh_compression\"],"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"indices\":2,\"attributes\":{\"POSITION\":0,\"%s\":1},"
        "\"extensions\":{\"KHR_draco_mesh_compression\":"
        "{\"bufferView\":0,\"attributes\":{\"POSITION\":%zu,\"%s\":%zu}}}}]}],"
        "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu},"
        "{\"componentType\":5126,\"type\":\"VEC%zu\",\"count\":%zu},"
        "{\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%zu}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"buffers\":[{\"byteLength\":%zu}]}",
        semantic, request->position_id, semantic, request->attribute_id, request->vertex_count,
        request->component_count, request->vertex_count,
        request->vertex_count > MAX_SHORT_INDEXED_VERTICES ? 5125 : 5123, request->index_count,
        request->size, request->size);
    memset(json + length, ' ', JSON_SIZE - (size_t)length);
}

static const struct aiScene *import_wrapped(const draco_request *request) {
    const uint32_t padded_size = ((uint32_t)request->size + 3) & ~3U;
    const uint32_t size = 28 + JSON_SIZE + padded_size;
    char *glb = size > request->size ? calloc(size, 1) : NULL;
    if (!glb) {
        return NULL;
    }
    memcpy(glb, (uint32_t[]){0x46546C67 /* glTF */, 2, size, JSON_SIZE, 0x4E4F534A /* JSON */}, 20);
    write_json(request, glb + 20);
    memcpy(glb + 20 + JSON_SIZE, (uint32_t[]){padded_size, 0x4E4942 /* BIN */}, 8);
    memcpy(glb + 28 + JSON_SIZE, request->bytes, request->size);
    const struct aiScene *scene = aiImportFileFromMemory(glb, size, 0, "glb");
    free(glb);
    return scene;
}

static bool copy_values(const struct aiMesh *mesh, size_t component_count, float *values) {
    const struct aiVector3D *uvs = mesh->mTextureCoords[0];
    const void *vectors = component_count == 3 ? (const void *)mesh->mNormals : mesh->mColors[0];
    if (vectors) {
        memcpy(values, vectors, mesh->mNumVertices * component_count * sizeof *values);
    }
    for (size_t i = 0; uvs && i < mesh->mNumVertices; i++) {
        values[2 * i] = uvs[i].x;
        values[2 * i + 1] = 1 - uvs[i].y; /* Assimp has turned v over */
    }
    return vectors || uvs;
}

static bool copy_mesh(const draco_request *request, const struct aiMesh *mesh, draco_result *result,
                      model_error *error) {
    if (mesh->mNumVertices != request->vertex_count) {
        return model_fail(error, "Assimp finds %u of its %zu vertices", mesh->mNumVertices,
                          request->vertex_count);
    }
    if (mesh->mNumFaces != request->index_count / 3) {
        return model_fail(error, "Assimp finds %u of its %zu triangles", mesh->mNumFaces,
                          request->index_count / 3);
    }
    result->index_count = request->index_count / 3 * 3;
    result->values = calloc(request->vertex_count + 1, request->component_count * sizeof(float));
    result->indices = calloc(result->index_count + 1, sizeof(uint32_t));
    if (!result->values || !result->indices) {
        return model_fail(error, "out of memory");
    }
    for (size_t i = 0; i < result->index_count; i++) {
        result->indices[i] = mesh->mFaces[i / 3].mIndices[i % 3];
    }
    return copy_values(mesh, request->component_count, result->values) ||
           model_fail(error, "Assimp does not find one of its attributes");
}

bool draco_decode(const draco_request *request, draco_result *result, model_error *error) {
    *result = (draco_result){0};
    const struct aiScene *scene = import_wrapped(request);
    const bool decoded = scene && scene->mNumMeshes == 1
                             ? copy_mesh(request, scene->mMeshes[0], result, error)
                             : model_fail(error, "Assimp says: %s", aiGetErrorString());
    if (!scene && request->vertex_count > MAX_SHORT_INDEXED_VERTICES) {
        model_fail(error,
                   "Assimp, which decodes Draco, fails on it, as its version 5.2.5 does on any "
                   "primitive of over %u vertices; export it without Draco",
                   MAX_SHORT_INDEXED_VERTICES);
    }
    aiReleaseImport(scene);
    if (!decoded) {
        free(result->values);
        free(result->indices);
    }
    return decoded;
}
