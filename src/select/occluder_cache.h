/* The last few faces that were found to hide something, each with the space that it hides. They
 * spare a ray for every vertex behind a wall, and the walk down to it. A shadow is a margin smaller
 * than what a ray would find hidden, so answers do not depend on which are remembered. */
#ifndef FPK_SELECT_OCCLUDER_CACHE_H
#define FPK_SELECT_OCCLUDER_CACHE_H

#include "spatial/clip_planes.h"

/* A point may lie on a surface though it is behind it, by at most these shares of its distance and
 * of its object's reach. They cover the rounding of a ray, and of a wire that lies on a face. */
#define FPKI_DEPTH_TOLERANCE 0x1p-17
#define FPKI_COORDINATE_TOLERANCE 0x1p-22

/* More than a ray is off by, as a share of the coordinates on its way. */
#define FPKI_RAY_ROUNDING 0x1p-20

enum { FPKI_OCCLUDER_CACHE_SIZE = 8, FPKI_OCCLUDER_PLANES = 5 };

typedef struct fpki_occluder {
    uint32_t count;
    uint32_t local_slot;                  /* whose space `local` is in */
    plane3d planes[FPKI_OCCLUDER_PLANES]; /* how far behind the face; then the sides */
    fpki_cull_plane world[FPKI_OCCLUDER_PLANES];
    fpki_cull_plane local[FPKI_OCCLUDER_PLANES];
} fpki_occluder;

/* They hold for points of priority 0 in the window. */
typedef struct fpki_occluder_cache {
    const fpki_select_context *view;
    fpki_window window;
    uint32_t count, next;
    uint32_t kept; /* that many at the start never make way */
    fpki_occluder prims[FPKI_OCCLUDER_CACHE_SIZE];
} fpki_occluder_cache;

/* Remembers the face of a hit on an object of priority 0, unless it is round. */
void fpki_occluder_cache_add_face(fpki_occluder_cache *occluders, const fpk_hit *blocker);

/* Keeps for good, in place of all others, a shadow with no sides. Its height must be at most how
 * far a point is behind some face, less the tolerance for its distance. The caller answers for
 * where on the screen that holds. */
void fpki_occluder_cache_pin_plane(fpki_occluder_cache *occluders, plane3d floor);

/* `reach` is that of the point's object. */
bool fpki_occluders_hide_point(const fpki_occluder_cache *occluders, vec3d point,
                               double max_abs_coord);

/* The lanes that are not wholly hidden, of a node of the body's mesh or, for NULL, of the scene. */
uint32_t fpki_occluders_cull_aabbs(fpki_occluder_cache *occluders, const fpki_instance *instance,
                                   const fpki_bvh_node *node, uint32_t lanes);

#endif
