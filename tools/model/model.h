/* A model file: its meshes, their textures, and their instances.
 *
 * Link fastpick_model, which defines FASTPICK_HAS_MODEL. It reads glTF 2 by itself, and the other
 * formats through Assimp where CMake finds that, which defines FASTPICK_HAS_ASSIMP.
 * Names and messages may hold any bytes: show them with text_print. */
#ifndef FASTPICK_TOOLS_MODEL_H
#define FASTPICK_TOOLS_MODEL_H

#include "support/image.h"
#include "support/vector.h"

#include <fastpick/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MODEL_NO_TEXTURE UINT32_MAX

/* What a texture shows outside of UVs from 0 to 1. */
typedef enum model_wrap { MODEL_REPEAT, MODEL_CLAMP, MODEL_MIRROR } model_wrap;

/* With MODEL_GEOMETRY, only two_sided comes from the file. */
typedef struct model_material {
    float color[4];     /* to multiply the texture by */
    uint32_t texture;   /* in model.textures, or MODEL_NO_TEXTURE */
    model_wrap wrap[2]; /* along u and v */
    float alpha_cutoff; /* a hole is where color[3] times the texture's alpha is less than this */
    bool two_sided;     /* its back faces are never culled */
} model_material;

/* Never empty, and of one topology. Polygons are cut into triangles, in the file's order. */
typedef struct model_mesh {
    fpk_topology topology;
    size_t vertex_count;
    fpk_vec3 *positions;
    fpk_vec3 *normals; /* unit length, or zero on lines and points; NULL without MODEL_SURFACES */
    fpk_vec2 *uvs;     /* (0, 0) is a picture's top left; NULL without MODEL_SURFACES */
    size_t index_count;
    uint32_t *indices;
    model_material material;
} model_mesh;

typedef struct model_texture {
    char *name;          /* as the file gives it */
    image picture;       /* zeroed if there is a problem */
    const char *problem; /* NULL, or why it could not be read */
} model_texture;

/* As in a scene, it stands at its origin plus its transform. */
typedef struct model_instance {
    char *name; /* its node's, else its mesh's, else empty */
    uint32_t mesh;
    mat4s transform;  /* finite and affine */
    fpk_vec3d origin; /* zero unless model.has_origins */
} model_instance;

/* An AABB in world space. It is empty if min.x > max.x. */
typedef struct model_aabb {
    fpk_vec3d min, max;
} model_aabb;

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
    bool has_origins;              /* some of it is too far from zero for float transforms */
    model_aabb world_bounds;       /* tight */
    fpk_vec3d origin;              /* the centre of the bounds, or zero without has_origins */
    fpk_box bounds;                /* the same bounds, from that origin */
    model_error loss_warning;      /* empty, unless some of its geometry could not be read */
    model_error precision_warning; /* empty, unless it came as floats that are too coarse */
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

/* The instance's transform from the model's origin, for a program that has no origins itself. */
mat4s model_centered_transform(const model *loaded, const model_instance *instance);

/* Fills an AABB for each instance: tight, and empty if its mesh has no finite vertex. False if
 * memory runs out. */
bool model_instance_bounds(const model *loaded, model_aabb *bounds);

#ifdef __cplusplus
}
#endif
#endif
