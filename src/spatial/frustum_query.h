/* Marks the objects in a region's volume: whole subtrees by their boxes, the rest by a judge. */
#ifndef FPK_SPATIAL_FRUSTUM_QUERY_H
#define FPK_SPATIAL_FRUSTUM_QUERY_H

#include "select/region_volume.h"
#include "spatial/object_bitset.h"

#include <fastpick/select.h>

typedef struct fpki_sweep fpki_sweep;
struct fpki_sweep {
    fpki_object_bitsets *bitsets;
    const fpki_region *region;
    fpk_select_mode mode;
    /* Takes those of the doubtful slots that belong. It runs on any worker. */
    void (*judge)(const fpki_sweep *sweep, const fpki_region_volume *world,
                  fpki_slot_reader *doubtful);
    bool takes_inside; /* an object whose box is inside the volume needs no judge */
};

void fpki_sweep_scene(const fpki_sweep *sweep);

#endif
