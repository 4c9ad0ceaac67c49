/* The header of a PLY, in any case and with comments anywhere. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PLY_HEADER_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PLY_HEADER_H

#include "model/assimp/words.h"

#define PLY_MAX_ELEMENTS 64
#define PLY_MAX_PROPERTIES 1024 /* of all elements together */

typedef enum ply_encoding { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;
typedef enum ply_number { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL } ply_number;

typedef struct ply_type {
    const char *name, *other_name;
    ply_number number;
    unsigned size; /* bytes */
} ply_type;

/* What a property means to us. The first three are also the numbers of the axes. */
typedef enum ply_role { PLY_X, PLY_Y, PLY_Z, PLY_CORNERS, PLY_CORNER_UVS, PLY_OTHER } ply_role;

typedef struct ply_property {
    span name;
    const ply_type *count_type; /* NULL unless it is a list */
    const ply_type *type;
    ply_role role;
    bool may_be_word; /* its type is none of PLY's, such as "string" */
} ply_property;

typedef enum ply_kind { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_OTHER_KIND } ply_kind;

typedef struct ply_element {
    span name;
    ply_kind kind;
    uint32_t count;
    ply_property *properties;
    size_t property_count;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    ply_element elements[PLY_MAX_ELEMENTS];
    ply_property properties[PLY_MAX_PROPERTIES];
    size_t element_count, property_count;
    const ply_element *vertices;
    span texture; /* the name of its picture, or empty */
    span data;
} ply_header;

/* `header` starts zeroed, and then points into `contents`. */
bool ply_read_header(const file_contents *contents, ply_header *header, model_error *error);

/* The lines of a header for Assimp, but for the last. */
void ply_write_start(byte_buffer *file, const ply_header *header, ply_encoding encoding);
void ply_write_element(byte_buffer *file, const ply_element *element);
void ply_write_property(byte_buffer *file, const ply_property *property, const char *type);

#endif
