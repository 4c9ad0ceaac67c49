/* The tests of an overlap: which objects a probe may touch, and whether it does. */
#ifndef FPK_SPATIAL_TOUCHED_OBJECTS_H
#define FPK_SPATIAL_TOUCHED_OBJECTS_H

#include "core/isa.h"
#include "spatial/probe_interior.h"
#include "spatial/scene_operand.h"
#include "spatial/slot_list.h"

#define fpki_list_candidates FPKI_PER_ISA(fpki_list_candidates)
#define fpki_touches_object FPKI_PER_ISA(fpki_touches_object)
#define fpki_keeps_geometry FPKI_PER_ISA(fpki_keeps_geometry)

/* Lists the objects on the query's layers whose AABBs the probe's box may touch. Returns false if
 * memory ran out. */
bool fpki_list_candidates(const fpki_scene_operand *probe, fpki_slot_list *candidates);

bool fpki_touches_object(const fpki_scene_operand *probe, const fpki_probe_interior *interior,
                         uint32_t slot);

/* Returns whether the section planes leave anything of the object. */
bool fpki_keeps_geometry(const fpki_cut_instance *cut);

#endif
