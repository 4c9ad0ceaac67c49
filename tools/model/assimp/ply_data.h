/* The records of a PLY, in text or in binary. */
#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PLY_DATA_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PLY_DATA_H

#include "model/assimp/ply_header.h"

/* How text holds its records. */
typedef enum ply_layout {
    PLY_LINES,      /* one a line, as the format says */
    PLY_WORDS,      /* with line breaks anywhere */
    PLY_LOOSE_LINES /* one a line, which may lack values that we do not need, or have more */
} ply_layout;

typedef struct ply_cursor {
    ply_encoding encoding;
    ply_layout layout;
    span rest;
    bool has_odd_number; /* one that Assimp would misread */
    const char *problem; /* after a failure; NULL if the data ran out */
    const char *place;   /* where the problem is */
} ply_cursor;

/* Receives each value of a record, but for the lengths of its lists. */
typedef void ply_visitor(void *context, const ply_property *property, double value);

/* Steps past one record. Without a visitor it only checks, which is quicker. */
bool ply_take_record(ply_cursor *cursor, const ply_element *element, ply_visitor *visit,
                     void *context);

#endif
