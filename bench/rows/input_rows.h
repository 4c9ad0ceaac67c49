// The rows that every mesh and every static scene gets.
#pragma once

#include "harness/suite.h"
#include "inputs/rays.h"

namespace bench {

struct Targets {
    Target build{};
    Target memory{};
    Target peak_memory{};
    Target random{}; // single rays, for the nearest hit or any
    Target camera{}; // single rays
    Target batch{};
    Target coherent_batch{};
};

struct Input {
    std::string name; // such as mesh/bunny
    std::function<World()> make;
    Targets targets{};
    Viewpoint viewpoint = Viewpoint::Outside;
    size_t ray_count = 65536; // random ones, in a round
    float window = 512;       // camera rays fill a square of this many pixels a side
};

// The build and its memory alone.
void add_build_rows(Suite &suite, const Input &input);

// Those, and the rays.
void add_input_rows(Suite &suite, const Input &input);

} // namespace bench
