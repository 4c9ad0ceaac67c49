/* The state of one selection of a mesh's elements. It lists the leaves near the region, and each
 * later step marks the elements that it selects in their leaf's entry, so workers share nothing. */
#ifndef FPK_SELECT_ELEMENT_QUERY_H
#define FPK_SELECT_ELEMENT_QUERY_H

#include "select/context.h"
#include "select/region.h"
#include "select/region_projection.h"
#include "spatial/mesh_elements.h"

typedef struct fpki_listed_leaf {
    /* A bit for each selected element: see mesh_elements.h. Until the leaf has been tested, they
     * are all set if it is wholly in the region, and else clear. */
    uint64_t selected;
    fpki_node_ref ref;
    uint16_t place[2]; /* roughly its pixel, from the corner of the region's window */
} fpki_listed_leaf;

#define FPKI_WHOLE_LEAF UINT64_MAX

typedef struct fpki_element_query {
    const fpki_select_context *context;
    const fpki_region *region;
    fpki_mesh_elements elements;
    fpk_select_mode mode;
    fpki_instance instance;
    double reach; /* the pixels by which a point or a line may miss the region */

    /* These are in the instance's local space. The frustum is that of the region's window, grown by
     * the reach. The eye is set only if back faces are culled. */
    fpki_clip_planes frustum;
    fpki_projection screen;
    fpki_eye eye;

    fpki_listed_leaf *leaves;
    uint32_t leaf_count, leaf_capacity;
    fpki_window drawn; /* for VISIBLE, the part of the region's window that holds those leaves */
} fpki_element_query;

/* Returns whether the query's `accept` callback decides on the object's elements. */
FPKI_INLINE bool fpki_element_query_asks_accept(const fpki_element_query *query) {
    return query->mode == FPK_SELECT_VISIBLE &&
           fpki_query_asks_about_layer(query->context->query, query->instance.object->layer);
}

#endif
