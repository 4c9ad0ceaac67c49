/* Tests many rays with one origin, such as a perspective camera's, against one leaf. */
#ifndef FPK_RAYCAST_PACKET_SHARED_ORIGIN_H
#define FPK_RAYCAST_PACKET_SHARED_ORIGIN_H

#include "core/isa.h"
#include "raycast/packet.h"

#define fpki_trace_shared_origin FPKI_PER_ISA(fpki_trace_shared_origin)

/* The rays must be of the packet's current bundle, and the query must have no `accept` callback. */
void fpki_trace_shared_origin(const fpki_packet *packet, const fpki_ray_instance *instance,
                              fpki_node_ref ref, fpki_ray_mask rays);

#endif
