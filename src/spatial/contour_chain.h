/* Joins a mesh's segments into contours, by the bits of their ends. */
#ifndef FPK_SPATIAL_CONTOUR_CHAIN_H
#define FPK_SPATIAL_CONTOUR_CHAIN_H

#include "spatial/contour_ends.h"
#include "spatial/contour_plane.h"

/* Working memory that serves one mesh after another. It starts as zeros. */
typedef struct fpki_chain_memory {
    void *block;
    uint32_t end_capacity;
} fpki_chain_memory;

/* Appends the contours in the order of their smallest primitives, at which the closed ones start.
 * The result does not depend on the order of the list. `normal` is the plane's, in world space.
 * Returns false if memory ran out. */
bool fpki_chain_contours(const fpki_contour_ends *list, vec3d normal, fpki_chain_memory *memory,
                         fpki_contour_output *output);

void fpki_chain_memory_release(const fpk_allocator *allocator, fpki_chain_memory *memory);

#endif
