#include "model/model.h"

#include "model/error.h"
#include "model/import.h"
#include "model/material.h"
#include "model/mesh.h"
#include "support/aabb.h"
#include "support/text.h"

#include <assimp/cimport.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOPOLOGY_COUNT 3

/* Our meshes for one of Assimp's, which may mix triangles, lines and points. */
typedef struct mesh_range {
    uint32_t first, count;
} mesh_range;

typedef struct conversion {
    const char *path;
    model_content content;
    const struct aiScene *scene;
    mesh_range *ranges; /* one for each of Assimp's meshes */
    model *result;
    model_error *error;
} conversion;

/* Assimp itself moves vertices by the top three rows alone. */
static mat4s affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (mat4s){{{m->a1, m->b1, m->c1, 0},
                    {m->a2, m->b2, m->c2, 0},
                    {m->a3, m->b3, m->c3, 0},
                    {m->a4, m->b4, m->c4, 1}}};
}

static bool copy_meshes(const conversion *job, const struct aiMesh *source, mesh_range *range) {
    static const fpk_topology topologies[TOPOLOGY_COUNT] = {FPK_TRIANGLES, FPK_LINES, FPK_POINTS};
    model *result = job->result;
    range->first = (uint32_t)result->mesh_count;
    for (size_t i = 0; i < TOPOLOGY_COUNT; i++) {
        const size_t count = mesh_count_primitives(source, topologies[i]);
        if (count > FPK_MAX_PRIMITIVES) {
            return model_fail(job->error, "a mesh has more than the limit of %u primitives",
                              FPK_MAX_PRIMITIVES);
        }
        if (count == 0) {
            continue;
        }
        range->count++;
        model_mesh *mesh = &result->meshes[result->mesh_count++];
        *mesh = (model_mesh){
            .topology = topologies[i], .color = {1, 1, 1, 1}, .texture = MODEL_NO_TEXTURE};
        if (!mesh_copy_geometry(source, material_uvs(job->scene, source), job->content, mesh) ||
            (job->content == MODEL_SURFACES &&
             !material_apply(job->path, job->scene, source, result, mesh))) {
            return model_fail(job->error, "out of memory");
        }
    }
    return true;
}

/* What a glTF leaves unnamed, Assimp calls "nodes[7]" or "meshes[7]". */
static const char *choose_name(const struct aiNode *node, const struct aiMesh *mesh) {
    const char *node_name = node->mName.data;
    const char *mesh_name = mesh->mName.data;
    const bool node_is_named = *node_name && strncmp(node_name, "nodes[", 6) != 0;
    const bool mesh_is_named = *mesh_name && strncmp(mesh_name, "meshes[", 7) != 0;
    return mesh_is_named && !node_is_named ? mesh_name : node_name;
}

static bool add_instances(const conversion *job, const struct aiNode *node, unsigned source_index,
                          const mat4s *transform) {
    const char *name = choose_name(node, job->scene->mMeshes[source_index]);
    for (size_t i = 0; i < 16; i++) {
        if (!isfinite(transform->raw[i / 4][i % 4])) {
            return model_fail(job->error, "the transform of \"%s\" is not finite", name);
        }
    }
    const mesh_range range = job->ranges[source_index];
    for (uint32_t i = 0; i < range.count; i++) {
        model_instance *instance = &job->result->instances[job->result->instance_count++];
        *instance = (model_instance){text_copy(name), range.first + i, *transform};
        if (!instance->name) {
            return model_fail(job->error, "out of memory");
        }
    }
    return true;
}

static bool add_node(const conversion *job, const struct aiNode *node, const mat4s *parent) {
    const mat4s transform = glms_mat4_mul(*parent, affine_from_assimp(&node->mTransformation));
    bool added = true;
    for (unsigned i = 0; added && i < node->mNumMeshes; i++) {
        added = add_instances(job, node, node->mMeshes[i], &transform);
    }
    for (unsigned i = 0; added && i < node->mNumChildren; i++) {
        added = add_node(job, node->mChildren[i], &transform);
    }
    return added;
}

static size_t count_instances(const conversion *job, const struct aiNode *node) {
    size_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        count += job->ranges[node->mMeshes[i]].count;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        count += count_instances(job, node->mChildren[i]);
    }
    return count;
}

/* glms_mat4_mulv3 adds in an order that depends on the instruction set, and the command prints the
 * bounds to their last digit. */
static fpk_vec3 transform_point(const mat4s *transform, fpk_vec3 point) {
    const vec3s turned = glms_mat3_mulv(glms_mat4_pick3(*transform), to_cglm(point));
    return to_fpk(glms_vec3_add(turned, glms_vec3(transform->col[3])));
}

static fpk_box measure(const model *loaded) {
    fpk_box bounds = aabb_empty();
    for (size_t i = 0; i < loaded->instance_count; i++) {
        const model_instance *instance = &loaded->instances[i];
        const model_mesh *mesh = &loaded->meshes[instance->mesh];
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            const fpk_vec3 position = mesh->positions[vertex];
            bounds = aabb_grow(bounds, transform_point(&instance->transform, position));
        }
    }
    return bounds;
}

static bool convert_meshes(conversion *job) {
    const struct aiScene *scene = job->scene;
    model *result = job->result;
    const size_t room = (size_t)scene->mNumMeshes + 1;
    job->ranges = calloc(room, sizeof *job->ranges);
    result->meshes = calloc(room, TOPOLOGY_COUNT * sizeof *result->meshes);
    result->textures = calloc((size_t)scene->mNumMaterials + 1, sizeof *result->textures);
    if (!job->ranges || !result->meshes || !result->textures) {
        model_fail(job->error, "out of memory");
        return false;
    }
    bool copied = true;
    for (unsigned i = 0; copied && i < scene->mNumMeshes; i++) {
        copied = copy_meshes(job, scene->mMeshes[i], &job->ranges[i]);
    }
    return copied;
}

static bool convert_nodes(const conversion *job) {
    const struct aiNode *root = job->scene->mRootNode;
    model *result = job->result;
    const size_t count = root ? count_instances(job, root) : 0;
    if (count == 0) {
        return model_fail(job->error, "it holds no geometry");
    }
    if (count > FPK_MAX_OBJECTS) {
        return model_fail(job->error, "it has more than the limit of %u objects", FPK_MAX_OBJECTS);
    }
    result->instances = calloc(count, sizeof *result->instances);
    if (!result->instances) {
        return model_fail(job->error, "out of memory");
    }
    const mat4s identity = glms_mat4_identity();
    if (!add_node(job, root, &identity)) {
        return false;
    }
    result->bounds = measure(result);
    return !aabb_is_empty(result->bounds) || model_fail(job->error, "it holds no finite vertex");
}

bool model_load(const char *path, model_content content, model *loaded, model_error *error) {
    *loaded = (model){0};
    conversion job = {.path = path, .content = content, .result = loaded, .error = error};
    job.scene = import_scene(path, content, &loaded->warning, error);
    const bool converted = job.scene && convert_meshes(&job) && convert_nodes(&job);
    aiReleaseImport(job.scene);
    free(job.ranges);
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
