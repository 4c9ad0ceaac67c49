// FCL's distance between two rigid copies of a mesh, with its nearest points.
#pragma once

#include "inputs/world.h"

#include <functional>
#include <string>

namespace bench {

struct FclSetup {
    std::string name;
    // One copy stays as it is, and the other is under `pose`.
    std::function<float(const mat4s &pose)> distance;
};

// With RSS and with OBBRSS volumes. Throws Unavailable in a build without FCL.
std::vector<FclSetup> fcl_setups(const Mesh &mesh);

} // namespace bench
