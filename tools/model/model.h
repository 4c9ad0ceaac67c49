/* A model file, read through Assimp: its meshes, their textures, and their instances.
 *
 * Link fastpick_model, which exists only where CMake finds Assimp, and which defines
 * FASTPICK_HAS_MODEL. Names and messages may hold any bytes: show them with text_print. */
#ifndef FASTPICK_TOOLS_MODEL_H
#define FASTPICK_TOOLS_MODEL_H

#include "support/image.h"
#include "support/vector.h"

#include <fastpick/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MODEL_NO_TEXTURE UINT32_MAX

/* Never empty, and of one topology. Polygons are cut into triangles, in the file's order. */
typedef struct model_mesh {
    fpk_topology topology;
    size_t vertex_count;
    fpk_vec3 *positions;
    fpk_vec3 *normals; /* unit length, or zero on lines and points; NULL without MODEL_SURFACES */
    fpk_vec2 *uvs;     /* (0, 0) is a picture's top left; NULL without MODEL_SURFACES */
    size_t index_count;
    uint32_t *indices;
    float color[4];   /* the material's, to multiply the texture by */
    uint32_t texture; /* in model.textures, or MODEL_NO_TEXTURE */
} model_mesh;

typedef struct model_texture {
    char *name;          /* as the file gives it */
    image picture;       /* zeroed if there is a problem */
    const char *problem; /* NULL, or why it could not be read */
} model_texture;

typedef struct model_instance {
    char *name; /* its node's, else its mesh's, else empty */
    uint32_t mesh;
    mat4s transform; /* to world space; finite and affine */
} model_instance;

typedef struct model_error {
    char message[512]; /* one line, without the model's path */
} model_error;

typedef struct model {
    model_mesh *meshes;
    size_t mesh_count;
    model_texture *textures;
    size_t texture_count;
    model_instance *instances; /* at least one */
    size_t instance_count;
    fpk_box bounds;      /* tight, in world space */
    model_error warning; /* empty, unless some of the file's geometry could not be read */
} model;

typedef enum model_content {
    MODEL_GEOMETRY, /* all that picking needs, and quicker to read */
    MODEL_SURFACES  /* also normals, UVs and textures; a missing texture is no failure */
} model_content;

/* `path` is UTF-8. On failure *loaded is zeroed. One thread at a time may load. */
bool model_load(const char *path, model_content content, model *loaded, model_error *error);

/* Zeroes *loaded, which may be zeroed already. */
void model_free(model *loaded);

/* Indices a primitive: 3, 2 or 1. */
unsigned model_corner_count(fpk_topology topology);

/* For fpk_mesh_create. It points into the mesh. */
fpk_mesh_desc model_mesh_desc(const model_mesh *mesh);

#ifdef __cplusplus
}
#endif
#endif
