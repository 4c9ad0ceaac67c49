// Ways for a world to change from frame to frame.
#pragma once

#include "inputs/world.h"

#include <functional>

namespace bench {

using Moved = std::vector<uint32_t>; // objects, in ascending order

// Advances a world by a frame. A copy goes on to make the same changes as its original.
using Motion = std::function<Moved(World &)>;

Moved all_objects(const World &world);

enum class Movers { NewEachFrame, AlwaysTheSame };

// The longest step in a frame in which every object moves.
constexpr float crowd_step = 0.15F;

// `count` objects each take a step of up to `max_step`. Every object keeps its own course, and
// turns only at the walls, so a BVH that is only refitted degrades without limit.
Motion drift(const World &world, size_t count, float max_step, Movers movers);

// A mesh sways from side to side, as a skinned character would.
Motion sway(const World &world);

} // namespace bench
