/* Many rays from one origin, against one leaf. */
#ifndef FPK_RAYCAST_PACKET_SHARED_ORIGIN_H
#define FPK_RAYCAST_PACKET_SHARED_ORIGIN_H

#include "raycast/packet.h"

#define fpki_trace_shared_origin FPKI_PER_ISA(trace_fan)

/* The rays are of the packet's bundle, and the query has no callback. */
void fpki_trace_shared_origin(const fpki_packet *packet, const fpki_ray_instance *target,
                              fpki_leaf leaf, fpki_ray_mask rays);

#endif
