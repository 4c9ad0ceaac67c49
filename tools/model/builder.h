/* What every reader fills a model through. It checks the library's limits, and it gives a model
 * that is far from zero its origins. A function that fails sets the builder's error. */
#ifndef FASTPICK_TOOLS_MODEL_BUILDER_H
#define FASTPICK_TOOLS_MODEL_BUILDER_H

#include "model/affine.h"
#include "model/mesh.h"

typedef struct mesh_extent mesh_extent;

/* Starts zeroed but for the first four fields. */
typedef struct model_builder {
    const char *path;
    model_content content;
    model *result;
    model_error *error;
    /* What the reader took from every world position, to keep its floats small. It sets this
     * before it adds an instance. */
    fpk_vec3d shift;

    mesh_extent *extents; /* one for each mesh */
    double largest_float; /* the largest coordinate that came as a float, in world units */
    bool has_coarse_instance;
} model_builder;

/* The mesh's number is result->mesh_count before the call. */
bool builder_add_mesh(model_builder *builder, const mesh_source *source);

/* A zeroed texture of that name at the end of result->textures, or NULL. */
model_texture *builder_add_texture(model_builder *builder, const char *name);

/* Lets a reader refuse too many instances before it makes them. */
bool builder_check_object_count(const model_builder *builder, size_t count);

/* `float_translation` is how far it is moved by numbers that came as floats, in world units. */
bool builder_add_instance(model_builder *builder, const char *name, uint32_t mesh,
                          const affine *transform, double float_translation);

/* Sets the model's bounds, its origins and its precision warning. */
bool builder_finish(model_builder *builder);

void builder_free(model_builder *builder);

#endif
