/* Traces incoherent rays as a stream: several at a time, so that their cache misses overlap. */
#ifndef FPK_RAYCAST_RAY_STREAM_H
#define FPK_RAYCAST_RAY_STREAM_H

#include "core/isa.h"
#include "raycast/search.h"

#define fpki_trace_ray_stream FPKI_PER_ISA(fpki_trace_ray_stream)

/* Writes hits[begin] to hits[end - 1], and returns false if any of those rays is invalid. The BVH
 * must not be empty. */
bool fpki_trace_ray_stream(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                           fpk_hit *hits);

#endif
