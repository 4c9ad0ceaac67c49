#include "model/model.h"

#include "model/error.h"
#include "model/import.h"
#include "model/material.h"
#include "support/text.h"

#include <assimp/cimport.h>
#include <math.h>
#include <stdlib.h>

#define NO_MESH UINT32_MAX

typedef struct conversion {
    const char *path;
    model_content content;
    const struct aiScene *scene;
    uint32_t *mesh_places; /* for each of Assimp's meshes, ours or NO_MESH */
    model *result;
    model_error *error;
} conversion;

static fpk_vec3 from_assimp(struct aiVector3D v) {
    return (fpk_vec3){v.x, v.y, v.z};
}

/* Assimp itself moves vertices by the top three rows alone. */
static mat4 affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (mat4){{m->a1, m->b1, m->c1, 0, m->a2, m->b2, m->c2, 0, //
                   m->a3, m->b3, m->c3, 0, m->a4, m->b4, m->c4, 1}};
}

/* A mesh with no faces is a point cloud. */
static bool copy_primitives(const struct aiMesh *source, model_mesh *mesh) {
    static const fpk_topology topologies[] = {FPK_POINTS, FPK_LINES, FPK_TRIANGLES};
    const unsigned first_size = source->mNumFaces ? source->mFaces[0].mNumIndices : 1;
    const unsigned size = first_size == 1 || first_size == 2 ? first_size : 3;
    const size_t count = source->mNumFaces ? source->mNumFaces : source->mNumVertices;
    mesh->topology = topologies[size - 1];
    mesh->indices = calloc(count, size * sizeof *mesh->indices);
    for (uint32_t i = 0; mesh->indices && i < count; i++) {
        const struct aiFace face = source->mNumFaces ? source->mFaces[i] : (struct aiFace){1, &i};
        for (unsigned corner = 0; face.mNumIndices == size && corner < size; corner++) {
            mesh->indices[mesh->index_count++] = face.mIndices[corner];
        }
    }
    return mesh->indices != NULL;
}

static bool is_direction(fpk_vec3 v) {
    return vec3_is_finite(v) && vec3_length(v) > 0;
}

/* Many exporters write zeros for normals. Such a vertex takes that of a triangle that has it. */
static void copy_normals(const struct aiMesh *source, model_mesh *mesh) {
    for (size_t i = 0; mesh->topology == FPK_TRIANGLES && i < mesh->index_count; i++) {
        const uint32_t vertex = mesh->indices[i];
        fpk_vec3 normal = source->mNormals ? from_assimp(source->mNormals[vertex]) : (fpk_vec3){0};
        if (!is_direction(normal)) {
            const uint32_t *corners = &mesh->indices[i - i % 3];
            const fpk_vec3 first = mesh->positions[corners[0]];
            normal = vec3_cross(vec3_subtract(mesh->positions[corners[1]], first),
                                vec3_subtract(mesh->positions[corners[2]], first));
        }
        mesh->normals[vertex] = is_direction(normal) ? vec3_normalize(normal) : (fpk_vec3){0, 1, 0};
    }
}

static bool copy_mesh(const conversion *job, const struct aiMesh *source, model_mesh *mesh) {
    const size_t count = source->mNumVertices;
    *mesh = (model_mesh){.vertex_count = count, .color = {1, 1, 1, 1}, .texture = MODEL_NO_TEXTURE};
    mesh->positions = calloc(count, sizeof *mesh->positions);
    if (!mesh->positions || !copy_primitives(source, mesh)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        mesh->positions[i] = from_assimp(source->mVertices[i]);
    }
    if (job->content == MODEL_GEOMETRY) {
        return true;
    }
    mesh->normals = calloc(count, sizeof *mesh->normals);
    mesh->uvs = calloc(count, sizeof *mesh->uvs);
    if (!mesh->normals || !mesh->uvs) {
        return false;
    }
    copy_normals(source, mesh);
    return material_apply(job->path, job->scene, source, job->result, mesh);
}

/* A mesh is copied when it is first placed, so that one which no node shows costs nothing. */
static bool add_instance(const conversion *job, const struct aiNode *node, unsigned source_index,
                         const mat4 *transform) {
    model *result = job->result;
    const struct aiMesh *source = job->scene->mMeshes[source_index];
    const char *name = node->mName.length ? node->mName.data : source->mName.data;
    if (source->mNumVertices == 0) {
        return true;
    }
    for (size_t i = 0; i < 16; i++) {
        if (!isfinite(transform->m[i])) {
            return model_fail(job->error, "the transform of \"%s\" is not finite", name);
        }
    }
    uint32_t *place = &job->mesh_places[source_index];
    if (*place == NO_MESH) {
        *place = (uint32_t)result->mesh_count++;
        if (!copy_mesh(job, source, &result->meshes[*place])) {
            return model_fail(job->error, "out of memory");
        }
    }
    model_instance *instance = &result->instances[result->instance_count++];
    *instance = (model_instance){text_copy(name), *place, *transform};
    return instance->name || model_fail(job->error, "out of memory");
}

static bool add_node(const conversion *job, const struct aiNode *node, const mat4 *parent) {
    const mat4 transform = mat4_multiply(*parent, affine_from_assimp(&node->mTransformation));
    bool added = true;
    for (unsigned i = 0; added && i < node->mNumMeshes; i++) {
        added = add_instance(job, node, node->mMeshes[i], &transform);
    }
    for (unsigned i = 0; added && i < node->mNumChildren; i++) {
        added = add_node(job, node->mChildren[i], &transform);
    }
    return added;
}

static size_t count_instances(const struct aiNode *node) {
    size_t count = node->mNumMeshes;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        count += count_instances(node->mChildren[i]);
    }
    return count;
}

static fpk_box measure(const model *loaded) {
    fpk_box bounds = box_empty();
    for (size_t i = 0; i < loaded->instance_count; i++) {
        const model_instance *instance = &loaded->instances[i];
        const model_mesh *mesh = &loaded->meshes[instance->mesh];
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            const fpk_vec3 position = mesh->positions[vertex];
            bounds = box_grow(bounds, mat4_transform_point(&instance->transform, position));
        }
    }
    return bounds;
}

static bool convert(conversion *job) {
    const struct aiScene *scene = job->scene;
    model *result = job->result;
    const size_t instance_count = scene->mRootNode ? count_instances(scene->mRootNode) : 0;
    if (instance_count == 0 || scene->mNumMeshes == 0) {
        return model_fail(job->error, "it holds no geometry");
    }
    if (instance_count > FPK_MAX_OBJECTS) {
        return model_fail(job->error, "it has more than the limit of %u objects", FPK_MAX_OBJECTS);
    }
    job->mesh_places = calloc(scene->mNumMeshes, sizeof *job->mesh_places);
    result->meshes = calloc(scene->mNumMeshes, sizeof *result->meshes);
    result->textures = calloc((size_t)scene->mNumMaterials + 1, sizeof *result->textures);
    result->instances = calloc(instance_count, sizeof *result->instances);
    if (!job->mesh_places || !result->meshes || !result->textures || !result->instances) {
        return model_fail(job->error, "out of memory");
    }
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        job->mesh_places[i] = NO_MESH;
    }
    const mat4 identity = mat4_identity();
    if (!add_node(job, scene->mRootNode, &identity)) {
        return false;
    }
    result->bounds = measure(result);
    return !box_is_empty(result->bounds) || model_fail(job->error, "it holds no finite vertex");
}

bool model_load(const char *path, model_content content, model *loaded, model_error *error) {
    *loaded = (model){0};
    conversion job = {.path = path, .content = content, .result = loaded, .error = error};
    job.scene = import_scene(path, content, error);
    const bool converted = job.scene && convert(&job);
    aiReleaseImport(job.scene);
    free(job.mesh_places);
    if (!converted) {
        model_free(loaded);
    }
    return converted;
}

void model_free(model *loaded) {
    for (size_t i = 0; i < loaded->mesh_count; i++) {
        free(loaded->meshes[i].positions);
        free(loaded->meshes[i].normals);
        free(loaded->meshes[i].uvs);
        free(loaded->meshes[i].indices);
    }
    for (size_t i = 0; i < loaded->texture_count; i++) {
        free(loaded->textures[i].name);
        image_free(&loaded->textures[i].picture);
    }
    for (size_t i = 0; i < loaded->instance_count; i++) {
        free(loaded->instances[i].name);
    }
    free(loaded->meshes);
    free(loaded->textures);
    free(loaded->instances);
    *loaded = (model){0};
}

fpk_mesh_desc model_mesh_desc(const model_mesh *mesh) {
    return (fpk_mesh_desc){.positions = mesh->positions,
                           .vertex_count = mesh->vertex_count,
                           .indices = mesh->indices,
                           .index_count = mesh->index_count,
                           .topology = mesh->topology};
}
