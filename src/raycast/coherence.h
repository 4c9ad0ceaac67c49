/* Guesses how the rays of a batch are laid out. A wrong guess costs time, and changes no answer. */
#ifndef FPK_RAYCAST_COHERENCE_H
#define FPK_RAYCAST_COHERENCE_H

#include <fastpick/types.h>

/* Whether at least eight rays are neighbours, as far as a tree within `bounds` can tell. */
bool fpki_rays_are_coherent(const fpk_ray *rays, uint32_t count, const fpk_box *bounds);

/* The width of the picture, if the rays are its pixels row by row. Else 0. */
uint32_t fpki_row_length(const fpk_ray *rays, uint32_t count, const fpk_box *bounds);

#endif
