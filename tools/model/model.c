#include "model/model.h"

#include "model/error.h"
#include "model/gltf/gltf.h"
#include "support/file.h"

#ifdef FASTPICK_HAS_ASSIMP
#include "model/assimp/scene.h"
#endif

#include <stdlib.h>

static bool read_any_format(model_builder *builder) {
    size_t size = 0;
    const char *problem = file_size(builder->path, &size);
    if (problem || size == 0) {
        return model_fail(builder->error, "%s", problem ? problem : "it is empty");
    }
    const gltf_outcome outcome = gltf_read(builder);
    if (outcome != GLTF_OTHER_FORMAT) {
        return outcome == GLTF_READ;
    }
#ifdef FASTPICK_HAS_ASSIMP
    return assimp_read(builder);
#else
    return model_fail(builder->error, "it is not glTF 2, and this build has no Assimp for others");
#endif
}

bool model_load(const char *path, model_content content, model *loaded, model_error *error) {
    *loaded = (model){0};
    model_builder builder = {.path = path, .content = content, .result = loaded, .error = error};
    const bool done = read_any_format(&builder) && builder_finish(&builder);
    builder_free(&builder);
    if (!done) {
        model_free(loaded);
    }
    return done;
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

mat4s model_centered_transform(const model *loaded, const model_instance *instance) {
    const fpk_vec3 shift = vec3d_to_float(vec3d_subtract(instance->origin, loaded->origin));
    mat4s transform = instance->transform;
    transform.col[3] = glms_vec4_add(transform.col[3], glms_vec4(to_cglm(shift), 0));
    return transform;
}
