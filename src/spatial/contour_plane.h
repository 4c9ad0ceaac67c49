/* The plane of fpk_scene_section in one object's local space, and the list that the query fills. */
#ifndef FPK_SPATIAL_CONTOUR_PLANE_H
#define FPK_SPATIAL_CONTOUR_PLANE_H

#include "geometry/section.h"
#include "spatial/cut_instance.h"

#include <fastpick/spatial.h>

/* A vertex is above the plane if its value exceeds the tolerance, and every other is below. So a
 * face is cut along two edges or none, and each edge is cut alike in all the faces that share it.
 */
typedef struct fpki_contour_plane {
    const fpki_cut_instance *object;
    fpki_section section;
    /* Contours must run clockwise about the local normal, if fronts are wound counter-clockwise. */
    bool is_reversed;
} fpki_contour_plane;

/* Returns how far the cut is along an edge, from its end below. An end in the plane is the cut. */
FPKI_INLINE double fpki_cut_fraction(double below, double above, double tolerance) {
    return (below < -tolerance ? below : 0) / (below - above);
}

/* Compares bits, so that it holds where denormals are flushed. No coordinate may be -0. */
FPKI_INLINE bool fpki_same_position(const fpk_vec3 *a, const fpk_vec3 *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

typedef struct fpki_contour_output {
    fpk_segment *segments;
    size_t capacity;
    size_t count;      /* it goes on past the capacity */
    fpk_object object; /* the one that is being cut */
} fpki_contour_output;

#endif
