// Real models, from files.
#pragma once

#include "inputs/world.h"

#include <string>

namespace bench {

// The triangle meshes of a file, as instances. Throws std::runtime_error.
World load_model(const std::string &path);

// These come from Debian's glmark2-data and assimp-testmodels, and throw Unavailable without them.
World load_bunny();
World load_asteroid();
World load_engine();
World load_house();

// The bunny as one mesh, subdivided to 1.1M triangles. For a quick run, a torus stands in.
World load_fine_bunny(bool quick);

} // namespace bench
