/* The search of a scene for the object that is nearest to a given one. */
#ifndef FPK_SPATIAL_NEAREST_OBJECT_H
#define FPK_SPATIAL_NEAREST_OBJECT_H

#include "core/isa.h"
#include "spatial/pair_search.h"
#include "spatial/scene_operand.h"

#define fpki_find_nearest_object FPKI_PER_ISA(fpki_find_nearest_object)

/* Searches all the objects that the query allows, except the one in `own_slot`. */
void fpki_find_nearest_object(const fpki_scene_operand *first, uint32_t own_slot,
                              fpki_nearest_pair *best);

#endif
