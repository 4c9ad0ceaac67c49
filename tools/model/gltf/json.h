/* JSON as a tree, over the tokens of jsmn. That library is a header alone, so it serves a cross
 * compiler too, and it lets through names that are not UTF-8, which some exporters write. */
#ifndef FASTPICK_TOOLS_MODEL_GLTF_JSON_H
#define FASTPICK_TOOLS_MODEL_GLTF_JSON_H

#include "model/model.h"

typedef enum json_type {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

typedef struct json_value {
    json_type type;
    uint32_t count;                  /* of an array's items or an object's members */
    const char *key;                 /* NULL unless it is a member */
    const struct json_value *parent; /* NULL at the root */
    union {
        double number; /* of a boolean, 0 or 1 */
        const char *string;
        const struct json_value *items;
    };
} json_value;

/* Returns the root, from malloc, or NULL. The strings are unescaped in `text`, and stay there. */
json_value *json_parse(char *text, size_t size, model_error *error);

/* NULL if `object` is NULL or no object, or if the member is missing or null. */
const json_value *json_member(const json_value *object, const char *key);

/* 0 for NULL. */
uint32_t json_count(const json_value *container);

/* A value's place among its parent's items. */
uint32_t json_index(const json_value *value);

/* Appends the way to a value, such as "meshes[0].name", to the string in `path`. */
void json_append_path(const json_value *value, char *path, size_t size);

#endif
