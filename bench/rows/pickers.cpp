#include "rows/pickers.h"

#include "contenders/tutorial.h"

#include <algorithm>

namespace bench {
namespace {

Baseline baseline_of(const Setup &setup) {
    if (have_embree && setup == Setup{}) {
        return Baseline::Default;
    }
    return setup.robust ? Baseline::Robust : Baseline::None;
}

std::vector<Setup> all_setups([[maybe_unused]] Task task, [[maybe_unused]] const World &world) {
    if constexpr (have_embree) {
        return embree_setups(task, world);
    } else {
        return {Setup{}};
    }
}

} // namespace

std::vector<Setup> setups_for(const Options &options, Task task, const World &world) {
    std::vector<Setup> setups = all_setups(task, world);
    // A quick run keeps real models whole, so it tries the other set-ups on the small inputs.
    const bool too_slow = options.quick && world.triangle_count() > 20000;
    if (too_slow || (options.default_setup && task == Task::Trace)) {
        setups.resize(1);
    }
    return setups;
}

std::unique_ptr<Picker> make_peer([[maybe_unused]] const Options &options, const World &world,
                                  [[maybe_unused]] const Setup &setup) {
    if constexpr (have_embree) {
        return make_embree(world, setup, options.isa);
    } else {
        return make_tutorial(world);
    }
}

Target against_embree(Target target) {
    return have_embree ? target : Target{};
}

size_t scaled(const Options &options, size_t count) {
    return options.quick ? std::min<size_t>(count, 1024) : count;
}

Pickers::Pickers(const Options &options, World input)
    : world(std::move(input)), ours(world), options_(options) {
    ours.build();
}

const Picker &Pickers::peer(const Setup &setup) const {
    for (const auto &[built_as, picker] : peers_) {
        if (built_as == setup) {
            return *picker;
        }
    }
    std::unique_ptr<Picker> picker = make_peer(options_, world, setup);
    picker->build();
    return *peers_.emplace_back(setup, std::move(picker)).second;
}

std::vector<Peer> Pickers::ray_peers() const {
    std::vector<Peer> peers;
    for (const Setup &setup : setups_for(options_, Task::Trace, world)) {
        peers.push_back({&peer(setup), baseline_of(setup)});
    }
    return peers;
}

const Fastpick &Pickers::twin() const {
    if (!twin_) {
        auto twin = std::make_unique<Fastpick>(world);
        twin->build();
        twin_ = std::move(twin);
    }
    return *twin_;
}

} // namespace bench
