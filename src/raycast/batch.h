/* Divides a batch into packets of coherent rays, and ray streams of the rest. */
#ifndef FPK_RAYCAST_BATCH_H
#define FPK_RAYCAST_BATCH_H

#include "core/isa.h"
#include "raycast/search.h"

#define fpki_trace_batch FPKI_PER_ISA(fpki_trace_batch)

/* Writes hits[begin] to hits[end - 1], ignoring overlays, and returns false if any of those rays is
 * invalid. If `row_length` is not 0 (see fpki_row_length), the range is of whole rows. */
bool fpki_trace_batch(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                      uint32_t row_length, fpk_hit *hits);

#endif
