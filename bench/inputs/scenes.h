// Generated scenes, the same on every run.
#pragma once

#include "inputs/world.h"

namespace bench {

// 1,024 triangles, 2 units across.
Mesh torus();

// 12 triangles.
Mesh box();

// Tumbled toruses in a cube, as crowded as 100,000 in a side of 260.
World tumbled_field(size_t count);

// Tumbled toruses in a cube so small that a point is in the bounds of dozens.
World overlapping_pile(size_t count);

// The units of a strategy game: spheres on level ground.
World spheres_on_ground(size_t count);

} // namespace bench
