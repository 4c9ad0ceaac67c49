// Embree's ray queries, and the differences between its versions 3 and 4.
#pragma once

#include "contenders/picker.h"

#if FASTPICK_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace bench {

// Runs `work` with flush-to-zero and denormals-are-zero set, as Embree's manual recommends.
void without_denormals(const Work &work);

// Callbacks that make a user geometry of an array of fpk_sphere, for single nearest-hit rays.
void bound_sphere(const RTCBoundsFunctionArguments *arguments);
void intersect_sphere(const RTCIntersectFunctionNArguments *arguments);

Answer embree_pick(RTCScene scene, Kind kind, const fpk_ray &ray);
std::vector<Cast> embree_casts(RTCDevice device, RTCScene scene, Kind kind, Job job,
                               const Rays &rays);

} // namespace bench
