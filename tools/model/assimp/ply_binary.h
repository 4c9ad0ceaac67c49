#ifndef FASTPICK_TOOLS_MODEL_ASSIMP_PLY_BINARY_H
#define FASTPICK_TOOLS_MODEL_ASSIMP_PLY_BINARY_H

#include "model/assimp/ply_data.h"

/* Writes a binary PLY of float vertices, less `shift`, and of faces, with those of the strips.
 * `starts` has a cursor for each element, whose records have been checked. */
void ply_write_binary(const ply_header *header, const ply_cursor *starts, fpk_vec3d shift,
                      model_content content, byte_buffer *file);

#endif
