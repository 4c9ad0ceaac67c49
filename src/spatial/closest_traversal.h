/* The search of a mesh or a scene for what is closest to one point. */
#ifndef FPK_SPATIAL_CLOSEST_TRAVERSAL_H
#define FPK_SPATIAL_CLOSEST_TRAVERSAL_H

#include "core/isa.h"
#include "spatial/closest_search.h"

#define fpki_search_closest FPKI_PER_ISA(fpki_search_closest)

/* Offers a started search everything that may be its answer. */
void fpki_search_closest(fpki_closest_search *search);

#endif
