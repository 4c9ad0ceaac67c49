/* A glTF that is being read, and typed access to its JSON.
 *
 * Only the first failure is reported, and it sets `failed`. A getter then returns NULL or its
 * default, as it does for an `object` that is NULL, so a caller can read several fields and check
 * once. What may fail without harm is tried on a copy, which shares the caches and memory. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_DOCUMENT_H
#define FASTPICK_TOOLS_MODEL_GLTF_DOCUMENT_H

#include "model/builder.h"
#include "model/gltf/json.h"
#include "support/printf_like.h"

typedef struct byte_span {
    const uint8_t *bytes; /* NULL if there are none to be had */
    size_t size;
} byte_span;

typedef struct gltf_kept gltf_kept;

typedef struct gltf_document {
    model_builder *builder;
    const json_value *root;
    byte_span binary_chunk; /* of a GLB */
    /* For each item of these arrays, what was read or decoded for it, since others may share it. */
    byte_span *buffers, *buffer_views, *accessors;
    uint32_t *image_textures; /* for each image, its number among the model's textures plus 1 */
    gltf_kept *kept;          /* the head of a list, itself empty */
    bool failed;
} gltf_document;

/* Makes the caches of a document that has its first three fields. Close it even if this fails. */
bool gltf_document_open(gltf_document *document);
void gltf_document_close(gltf_document *document);

/* The message follows the path of `subject`, unless that is NULL. Returns false. */
PRINTF_LIKE(3)
bool gltf_fail(gltf_document *document, const json_value *subject, const char *format, ...);

/* As calloc, but a count of 0 is allowed. */
void *gltf_allocate(gltf_document *document, size_t count, size_t size);

/* Hands memory from malloc to the document, which frees it when it is closed. NULL on failure. */
void *gltf_keep(gltf_document *document, void *memory);

/* Zeroed memory that the document keeps, for each item of an array such as "nodes". */
void *gltf_table(gltf_document *document, const char *array_name, size_t item_size);

/* An optional member, which must be of that type. */
const json_value *gltf_get(gltf_document *document, const json_value *object, const char *key,
                           json_type type);

/* Fails if `object` lacks the member. */
bool gltf_require(gltf_document *document, const json_value *object, const char *key);

const json_value *gltf_extension(gltf_document *document, const json_value *object,
                                 const char *name);

/* The defaults are "" and false. A number passes for a flag. */
const char *gltf_string(gltf_document *document, const json_value *object, const char *key);
bool gltf_flag(gltf_document *document, const json_value *object, const char *key);

/* "" unless the object has a name that is a string; some exporters write a number. */
const char *gltf_name(const json_value *object);

double gltf_number(gltf_document *document, const json_value *object, const char *key,
                   double fallback);

/* A whole number that is not negative. */
size_t gltf_size(gltf_document *document, const json_value *object, const char *key,
                 size_t fallback);

/* Whether there is such an array, which must have `count` numbers. If not, `numbers` stay. */
bool gltf_numbers(gltf_document *document, const json_value *object, const char *key, size_t count,
                  double *numbers);

/* The object that a number such as a node's "mesh" stands for, in an array such as "meshes". */
const json_value *gltf_resolve(gltf_document *document, const json_value *index,
                               const char *array_name);

/* The same for an optional member. */
const json_value *gltf_follow(gltf_document *document, const json_value *object, const char *key,
                              const char *array_name);

#endif
