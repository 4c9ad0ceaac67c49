// Which of Embree's set-ups are worth racing for each task, and what they are called.
#include "contenders/embree.h"

#include "contenders/embree_rays.h"

namespace bench {
namespace {

using Setups = std::vector<Setup>;

// At LOW and REFIT quality each geometry has a BVH of its own, under one that every commit builds
// anew. Small regions save work on the former and add it to the latter, so the best size varies.
void add_by_region(Setups &setups, Setup setup, const World &world,
                   std::initializer_list<size_t> region_sizes) {
    setups.push_back(setup);
    if (world.kind == Kind::Instances && !have_instance_arrays) {
        return;
    }
    for (const size_t size : region_sizes) {
        setup.regions = world.size() / size;
        if (setup.regions > 1) {
            setups.push_back(setup);
        }
    }
}

// An instance array inverts a transform for each ray, and a separate instance stores the inverse.
Setups ray_setups(const World &world) {
    Setups setups = {{}, {.robust = true}, {.quality = Quality::High}};
    if (world.kind == Kind::Instances && have_instance_arrays) {
        setups.push_back({.quality = Quality::High, .separate_instances = true});
    }
    return setups;
}

Setups build_setups(const World &world) {
    Setups setups;
    const Setup low{.quality = Quality::Low, .user_spheres = world.kind == Kind::Spheres};
    if (world.kind == Kind::Mesh) {
        setups = {low, {.quality = Quality::Low, .dynamic = true}};
    } else {
        add_by_region(setups, low, world, {25000, 6250, 1560});
    }
    // LOW quality's fixed cost matters only on a small input.
    if (world.size() < 10000) {
        setups.emplace_back();
    }
    return setups;
}

// Instance arrays are rebuilt, since REFIT gives wrong hits on them.
Setups update_setups(const World &world) {
    Setups setups;
    if (world.kind == Kind::Mesh) {
        setups = {{.quality = Quality::Refit, .dynamic = true},
                  {.quality = Quality::Refit, .compact = true, .dynamic = true}};
    } else if (world.kind == Kind::Spheres) {
        add_by_region(setups, {.quality = Quality::Refit, .dynamic = true, .user_spheres = true},
                      world, {1560, 460});
    } else {
        add_by_region(setups, {.quality = Quality::Low, .dynamic = true}, world,
                      {25000, 1560, 460, 30});
    }
    return setups;
}

std::string geometry_name(const Setup &setup, Kind kind) {
    if (kind == Kind::Instances && (setup.separate_instances || !have_instance_arrays)) {
        return "separate instances";
    }
    const std::string count = std::to_string(setup.regions);
    const bool several = setup.regions > 1;
    if (kind == Kind::Instances) {
        return count + (several ? " arrays" : " array");
    }
    return count + (setup.user_spheres ? " user" : " point") +
           (several ? " geometries" : " geometry");
}

} // namespace

std::vector<Setup> embree_setups(Task task, const World &world) {
    switch (task) {
    case Task::Trace:
        return ray_setups(world);
    case Task::Build:
        return build_setups(world);
    case Task::Update:
        return update_setups(world);
    case Task::Memory:
        break;
    }
    return {{.compact = true}, {.quality = Quality::Low, .compact = true}};
}

std::string setup_name(const Setup &setup, Kind kind) {
    constexpr std::array<const char *, 4> qualities = {"", " LOW", " HIGH", " REFIT"};
    std::string flags = qualities.at(static_cast<size_t>(setup.quality));
    flags += setup.robust ? " ROBUST" : "";
    flags += setup.compact ? " COMPACT" : "";
    flags += setup.dynamic ? " DYNAMIC" : "";
    const std::string name = "Embree" + (flags.empty() ? " default" : flags);
    return kind == Kind::Mesh ? name : name + ", " + geometry_name(setup, kind);
}

} // namespace bench
