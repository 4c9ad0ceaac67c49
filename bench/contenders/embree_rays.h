// Embree's ray queries, and the differences between its versions 3 and 4.
#pragma once

#include "contenders/partition.h"
#include "contenders/picker.h"

#if FASTPICK_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace bench {

#ifdef RTC_GEOMETRY_INSTANCE_ARRAY
constexpr bool have_instance_arrays = true;
#else
constexpr bool have_instance_arrays = false;
#endif

// How the IDs in a hit name an object of the world.
struct Numbering {
    Kind kind;
    const Partition *partition = nullptr; // without one, each object is a geometry
};

// Runs `work` with flush-to-zero and denormals-are-zero set, as Embree's manual recommends.
void without_denormals(const Work &work);

// Callbacks that make a user geometry of an array of fpk_sphere, for single nearest-hit rays.
void bound_sphere(const RTCBoundsFunctionArguments *arguments);
void intersect_sphere(const RTCIntersectFunctionNArguments *arguments);

Answer embree_pick(RTCScene scene, Numbering numbering, const fpk_ray &ray);
std::vector<Cast> embree_casts(RTCDevice device, RTCScene scene, Numbering numbering, Job job,
                               const Rays &rays);

} // namespace bench
