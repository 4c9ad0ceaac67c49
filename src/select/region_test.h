/* Whether an instance's real geometry touches a region's volume, or is enclosed by it. Both come
 * down to finding one point of the instance that is inside the volume, or one that is outside. */
#ifndef FPK_SELECT_REGION_TEST_H
#define FPK_SELECT_REGION_TEST_H

#include "core/isa.h"
#include "select/region_volume.h"
#include "select/vertex_cache.h"

#define fpki_instance_touches FPKI_PER_ISA(fpki_instance_touches)
#define fpki_instance_is_enclosed FPKI_PER_ISA(fpki_instance_is_enclosed)

/* The volume is in the instance's local space. Culled faces, and whatever the section planes clip
 * away, do not count. */
bool fpki_instance_touches(const fpki_select_context *context, const fpki_instance *instance,
                           const fpki_region_volume *volume, fpki_vertex_cache *cache);
bool fpki_instance_is_enclosed(const fpki_select_context *context, const fpki_instance *instance,
                               const fpki_region_volume *volume, fpki_vertex_cache *cache);

#endif
