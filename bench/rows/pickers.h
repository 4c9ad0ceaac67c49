// A world, and the pickers that its rows race. Each peer is built when a row first asks for it.
#pragma once

#include "contenders/embree.h"
#include "contenders/ours.h"
#include "harness/suite.h"

namespace bench {

// The candidates that the options allow. Without Embree there is one, which stands for the loop.
std::vector<Setup> setups_for(const Options &options, Task task, const World &world);

// Embree, or without it the tutorial loop. Not yet built.
std::unique_ptr<Picker> make_peer(const Options &options, const World &world, const Setup &setup);

// A target that is set against Embree means nothing against the loop.
Target against_embree(Target target);

// --quick keeps a row's name, and cuts its size.
size_t scaled(const Options &options, size_t count);

struct Peer {
    const Picker *picker;
    Baseline baseline = Baseline::None;
};

class Pickers {
  public:
    Pickers(const Options &options, World input);

    const Picker &peer(const Setup &setup = {}) const;

    [[nodiscard]] std::vector<Peer> ray_peers() const;

    // A second build of ours. Racing `ours` against itself would warm the caches for it.
    [[nodiscard]] const Fastpick &twin() const;

    const World world;
    Fastpick ours;

  private:
    const Options &options_;
    mutable std::vector<std::pair<Setup, std::unique_ptr<Picker>>> peers_;
    mutable std::unique_ptr<Fastpick> twin_;
};

} // namespace bench
