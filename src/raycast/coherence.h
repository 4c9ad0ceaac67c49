/* Estimates how coherent the rays of a batch are. A wrong estimate costs time, but changes no
 * answer. */
#ifndef FPK_RAYCAST_COHERENCE_H
#define FPK_RAYCAST_COHERENCE_H

#include <fastpick/types.h>

/* A packet is a square tile of this many rays a side. */
enum { FPKI_TILE_SIDE = 8 };

/* Returns whether consecutive rays, of which there are eight or more, stay close together inside
 * `bounds`. */
bool fpki_rays_are_coherent(const fpk_ray *rays, uint32_t count, const fpk_box *bounds);

/* Returns the image's width if the rays are its pixels, row by row; else 0. */
uint32_t fpki_row_length(const fpk_ray *rays, uint32_t count, const fpk_box *bounds);

#endif
