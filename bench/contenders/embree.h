// Embree, where CMake finds it. Without it, these functions are declared but not defined.
#pragma once

#include "contenders/picker.h"

namespace bench {

constexpr bool have_embree = FASTPICK_EMBREE_MAJOR > 0;

enum class Quality { Medium, Low, High, Refit };

// One way to give Embree a world. The zero value is Embree's default.
struct Setup {
    Quality quality = Quality::Medium;
    bool robust = false;
    bool compact = false;
    bool dynamic = false;
    bool separate_instances = false; // a geometry for each, instead of instance arrays
    bool user_spheres = false;       // user geometry, instead of sphere points
    size_t regions = 1;              // the objects are cut into this many geometries

    bool operator==(const Setup &) const = default;
};

enum class Task { Trace, Build, Memory, Update };

// Every set-up that may be Embree's best at the task. For rays, the default comes first.
std::vector<Setup> embree_setups(Task task, const World &world);

std::string setup_name(const Setup &setup, Kind kind);
std::string embree_version();

// On one thread, and on no ISA above `isa`, if that names one of fastpick's.
std::unique_ptr<Picker> make_embree(const World &world, const Setup &setup, const std::string &isa);

} // namespace bench
