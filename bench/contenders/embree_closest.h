// Closest points by Embree's rtcPointQuery. Without Embree, the function is not defined.
#pragma once

#include "contenders/embree.h"

namespace bench {

// Asks about the origin of each ray. The cast owns Embree's scene, which is built off the clock.
Cast embree_closest_points(const World &world, const Setup &setup, const std::string &isa,
                           const Rays &points);

} // namespace bench
