#include "model/assimp/scene.h"

#include "model/assimp/import.h"
#include "model/assimp/material.h"
#include "model/error.h"

#include <assimp/cimport.h>
#include <stdlib.h>
#include <string.h>

/* Our meshes for one of Assimp's, which may mix triangles, lines and points. */
typedef struct mesh_range {
    uint32_t first, count;
} mesh_range;

typedef struct conversion {
    model_builder *builder;
    const struct aiScene *scene;
    mesh_range *ranges; /* one for each of Assimp's meshes */
} conversion;

/* Writes the corners of the faces of that topology, unless `indices` is NULL, and counts them.
 * A mesh with no faces is a point cloud. */
static size_t gather_indices(const struct aiMesh *mesh, fpk_topology topology, uint32_t *indices) {
    const unsigned corners = model_corner_count(topology);
    const unsigned face_count = mesh->mNumFaces ? mesh->mNumFaces : mesh->mNumVertices;
    size_t count = 0;
    for (unsigned i = 0; i < face_count; i++) {
        const struct aiFace face = mesh->mNumFaces ? mesh->mFaces[i] : (struct aiFace){1, &i};
        if (face.mNumIndices == corners && indices) {
            memcpy(&indices[count], face.mIndices, corners * sizeof *indices);
        }
        count += face.mNumIndices == corners ? corners : 0;
    }
    return count;
}

static bool add_primitives(const conversion *job, const struct aiMesh *mesh, mesh_source source) {
    source.index_count = gather_indices(mesh, source.topology, NULL);
    if (source.index_count == 0) {
        return true;
    }
    uint32_t *indices = calloc(source.index_count, sizeof *indices);
    if (!indices) {
        return model_fail(job->builder->error, "out of memory");
    }
    gather_indices(mesh, source.topology, indices);
    source.indices = indices;
    const bool added = material_read(job->builder, job->scene, mesh, &source.material) &&
                       builder_add_mesh(job->builder, &source);
    free(indices);
    return added;
}

static bool add_meshes(const conversion *job, const struct aiMesh *mesh) {
    static const fpk_topology topologies[] = {FPK_TRIANGLES, FPK_LINES, FPK_POINTS};
    const struct aiVector3D *source_uvs = material_uvs(job->scene, mesh);
    fpk_vec3d *positions = calloc((size_t)mesh->mNumVertices + 1, sizeof *positions);
    fpk_vec2 *uvs = calloc((size_t)mesh->mNumVertices + 1, sizeof *uvs);
    bool added = positions && uvs;
    if (!added) {
        model_fail(job->builder->error, "out of memory");
    }
    for (unsigned i = 0; added && i < mesh->mNumVertices; i++) {
        const struct aiVector3D position = mesh->mVertices[i];
        positions[i] = (fpk_vec3d){position.x, position.y, position.z};
        if (source_uvs) {
            uvs[i] = (fpk_vec2){source_uvs[i].x, 1 - source_uvs[i].y}; /* Assimp's v goes up */
        }
    }
    mesh_source source = {.positions = positions,
                          .normals = (const fpk_vec3 *)mesh->mNormals,
                          .uvs = uvs,
                          .vertex_count = mesh->mNumVertices,
                          .from_floats = true};
    for (size_t i = 0; added && i < sizeof topologies / sizeof *topologies; i++) {
        source.topology = topologies[i];
        added = add_primitives(job, mesh, source);
    }
    free(positions);
    free(uvs);
    return added;
}

/* Assimp itself moves vertices by the top three rows alone. */
static affine affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static bool add_node(const conversion *job, const struct aiNode *node, const affine *parent) {
    const affine own = affine_from_assimp(&node->mTransformation);
    const affine transform = affine_multiply(parent, &own);
    bool added = true;
    for (unsigned i = 0; added && i < node->mNumMeshes; i++) {
        const struct aiString *mesh_name = &job->scene->mMeshes[node->mMeshes[i]]->mName;
        const char *name = *node->mName.data ? node->mName.data : mesh_name->data;
        const mesh_range range = job->ranges[node->mMeshes[i]];
        for (uint32_t mesh = range.first; added && mesh < range.first + range.count; mesh++) {
            added = builder_add_instance(job->builder, name, mesh, &transform,
                                         vec3d_max_abs(transform.translation));
        }
    }
    for (unsigned i = 0; added && i < node->mNumChildren; i++) {
        added = add_node(job, node->mChildren[i], &transform);
    }
    return added;
}

static bool convert(const conversion *job) {
    const model *result = job->builder->result;
    for (unsigned i = 0; i < job->scene->mNumMeshes; i++) {
        const size_t first = result->mesh_count;
        if (!add_meshes(job, job->scene->mMeshes[i])) {
            return false;
        }
        job->ranges[i] = (mesh_range){(uint32_t)first, (uint32_t)(result->mesh_count - first)};
    }
    return add_node(job, job->scene->mRootNode, &AFFINE_IDENTITY);
}

bool assimp_read(model_builder *builder) {
    const struct aiScene *scene = import_scene(builder->path, builder->content,
                                               &builder->result->loss_warning, builder->error);
    if (!scene) {
        return false;
    }
    const conversion job = {builder, scene, calloc(scene->mNumMeshes, sizeof *job.ranges)};
    const bool done = job.ranges ? convert(&job) : model_fail(builder->error, "out of memory");
    aiReleaseImport(scene);
    free(job.ranges);
    return done;
}
