/* Tests one ray against the caller's arrays in floats, eight shapes at a time. */
#ifndef FPK_RAYCAST_FLAT_SCAN_H
#define FPK_RAYCAST_FLAT_SCAN_H

#include "core/isa.h"
#include "raycast/flat_shapes.h"

#define fpki_scan_flat FPKI_PER_ISA(fpki_scan_flat)

/* Calls fpki_flat_confirm for each shape that the float test cannot cull. The other shapes'
 * distances, if the query wants them, become INFINITY. */
void fpki_scan_flat(const fpki_flat_query *flat);

#endif
