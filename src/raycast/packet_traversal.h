/* Traces coherent rays, such as a camera's, as a packet: one test of their bounding frustum culls
 * a node's children for all of them (Wald, Boulos and Shirley 2007). */
#ifndef FPK_RAYCAST_PACKET_TRAVERSAL_H
#define FPK_RAYCAST_PACKET_TRAVERSAL_H

#include "core/isa.h"
#include "raycast/search.h"

#define fpki_trace_packet FPKI_PER_ISA(fpki_trace_packet)

/* Up to eight rows of eight consecutive rays of a batch. Row r starts at first + r * stride. */
typedef struct fpki_tile {
    uint32_t first, rows, stride;
} fpki_tile;

/* Writes the tile's hits, and returns false if any of its rays is invalid. The BVH must not be
 * empty. */
bool fpki_trace_packet(const fpki_ray_request *request, fpki_tile tile, fpk_hit *hits);

#endif
