/* Lists the leaves of a mesh that may reach into a region. */
#ifndef FPK_SELECT_ELEMENT_LISTING_H
#define FPK_SELECT_ELEMENT_LISTING_H

#include "core/isa.h"
#include "select/element_query.h"

typedef struct fpki_element_listing_kernels {
    /* Sets the query's leaves and, for VISIBLE, their places and the window that holds them.
     * Returns false if memory ran out. The caller releases the leaves either way. */
    bool (*list_leaves)(fpki_element_query *query);
} fpki_element_listing_kernels;

extern const fpki_element_listing_kernels FPKI_EACH_ISA(fpki_element_listing_kernels);

#endif
