// Meshes for the costliest selections of elements, of about that many triangles, for fixed_camera.
#pragma once

#include "inputs/world.h"

namespace bench {

// Ten balls, one inside the other, that fill the screen's height.
Mesh nested_balls(size_t triangles);

// A ball that is 20 pixels across.
Mesh tiny_ball(size_t triangles);

// Two discs, one behind the other, each a fan of long thin triangles.
Mesh stacked_fans(size_t triangles);

// A level grid, seen edge on.
Mesh floor_at_eye_level(size_t triangles);

// A wall over the whole screen, before thin triangles that each cross much of it.
Mesh slivers_behind_wall(size_t triangles);

} // namespace bench
