// Embree, where CMake finds it. Without it, these functions are declared but not defined.
#pragma once

#include "contenders/picker.h"

namespace bench {

constexpr bool have_embree = FASTPICK_EMBREE_MAJOR > 0;

std::string embree_version();

// On one thread, and on no ISA above `isa`, if that names one of fastpick's. Static usage is
// Embree's default quality; dynamic is LOW for scenes and REFIT for meshes.
std::unique_ptr<Picker> make_embree(const World &world, Usage usage, const std::string &isa);

} // namespace bench
