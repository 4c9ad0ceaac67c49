/* The tests of an overlap with the elements of one mesh object. */
#ifndef FPK_SPATIAL_TOUCHED_ELEMENTS_H
#define FPK_SPATIAL_TOUCHED_ELEMENTS_H

#include "core/isa.h"
#include "spatial/mesh_elements.h"
#include "spatial/operand.h"
#include "spatial/probe_interior.h"

#define fpki_list_leaves_in_reach FPKI_PER_ISA(fpki_list_leaves_in_reach)
#define fpki_mark_touched_elements FPKI_PER_ISA(fpki_mark_touched_elements)

typedef struct fpki_touched_leaf {
    uint64_t slots; /* a bit for each element that is touched */
    fpki_node_ref ref;
} fpki_touched_leaf;

typedef struct fpki_element_overlap {
    const fpk_allocator *allocator;
    fpki_mesh_elements elements;
    fpki_operand object;
    const fpki_operand *probe; /* NULL for all of space */
    fpki_local_interior interior;
    fpki_touched_leaf *leaves;
    uint32_t leaf_count, leaf_capacity;
} fpki_element_overlap;

/* Returns false if memory ran out. */
bool fpki_list_leaves_in_reach(fpki_element_overlap *overlap);

/* A task over a range of the listed leaves of an fpki_element_overlap. */
void fpki_mark_touched_elements(void *overlap, uint32_t begin, uint32_t end);

#endif
