#include "model/assimp/scene.h"

#include "model/assimp/import.h"
#include "model/assimp/material.h"
#include "model/error.h"

#include <stdlib.h>

/* Our meshes for one of Assimp's, which may mix triangles, lines and points. */
typedef struct mesh_range {
    uint32_t first, count;
} mesh_range;

typedef struct conversion {
    model_builder *builder;
    const struct aiScene *scene;
    const mesh_faces *faces; /* for each of Assimp's meshes */
    mesh_range *ranges;      /* likewise */
} conversion;

static bool add_primitives(const conversion *job, const struct aiMesh *mesh,
                           const mesh_faces *faces, mesh_source source) {
    source.indices = faces->indices[model_corner_count(source.topology) - 1];
    source.index_count = faces->index_count[model_corner_count(source.topology) - 1];
    return source.index_count == 0 ||
           (material_read(job->builder, job->scene, mesh, &source.material) &&
            builder_add_mesh(job->builder, &source));
}

static bool add_meshes(const conversion *job, const struct aiMesh *mesh, const mesh_faces *faces) {
    static const fpk_topology topologies[] = {FPK_TRIANGLES, FPK_LINES, FPK_POINTS};
    const struct aiVector3D *source_uvs =
        job->builder->content == MODEL_SURFACES ? material_uvs(job->scene, mesh) : NULL;
    fpk_vec3d *positions = calloc((size_t)mesh->mNumVertices + 1, sizeof *positions);
    fpk_vec2 *uvs = source_uvs ? calloc((size_t)mesh->mNumVertices + 1, sizeof *uvs) : NULL;
    bool added = positions && (uvs || !source_uvs);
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
        added = add_primitives(job, mesh, faces, source);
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
        if (!add_meshes(job, job->scene->mMeshes[i], &job->faces[i])) {
            return false;
        }
        job->ranges[i] = (mesh_range){(uint32_t)first, (uint32_t)(result->mesh_count - first)};
    }
    return add_node(job, job->scene->mRootNode, &AFFINE_IDENTITY) &&
           (result->instance_count > 0 ||
            model_fail(job->builder->error, "Assimp finds no geometry in it"));
}

bool assimp_read(model_builder *builder) {
    imported_scene imported;
    bool done = import_scene(builder->path, builder->content, &imported,
                             &builder->result->loss_warning, builder->error);
    if (done) {
        builder->shift = imported.shift;
        const conversion job = {builder, imported.scene, imported.faces,
                                calloc(imported.mesh_count, sizeof *job.ranges)};
        done = job.ranges ? convert(&job) : model_fail(builder->error, "out of memory");
        free(job.ranges);
    }
    import_free(&imported);
    return done;
}
