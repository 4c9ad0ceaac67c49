/* The table through which baseline code calls the per-ISA kernels of distances and overlaps. Each
 * entry's own header says what it does. */
#ifndef FPK_SPATIAL_PAIR_KERNELS_H
#define FPK_SPATIAL_PAIR_KERNELS_H

#include "spatial/nearest_object.h"
#include "spatial/pair_traversal.h"
#include "spatial/touched_elements.h"
#include "spatial/touched_objects.h"

typedef struct fpki_pair_kernels {
    /* pair_traversal.h */
    void (*find_nearest_pair)(const fpki_operand *first, const fpki_operand *second, uint32_t slot,
                              fpki_nearest_pair *best);
    /* nearest_object.h */
    void (*find_nearest_object)(const fpki_scene_operand *first, uint32_t own_slot,
                                fpki_nearest_pair *best);
    /* touched_objects.h */
    bool (*list_candidates)(const fpki_scene_operand *probe, fpki_slot_list *candidates);
    bool (*touches_object)(const fpki_scene_operand *probe, const fpki_probe_interior *interior,
                           uint32_t slot);
    bool (*keeps_geometry)(const fpki_cut_instance *cut);
    /* touched_elements.h */
    bool (*list_leaves_in_reach)(fpki_element_overlap *overlap);
    void (*mark_touched_elements)(void *overlap, uint32_t begin, uint32_t end);
} fpki_pair_kernels;

extern const fpki_pair_kernels FPKI_EACH_ISA(fpki_pair_kernels);

FPKI_INLINE const fpki_pair_kernels *fpki_pair_kernels_in_use(void) {
    static const fpki_pair_kernels *const tables[] = {FPKI_EACH_ISA(&fpki_pair_kernels)};
    return tables[fpki_isa_index()];
}

#endif
