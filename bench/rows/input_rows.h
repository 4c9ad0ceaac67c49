// The rows that every mesh and every static scene gets.
#pragma once

#include "harness/suite.h"
#include "inputs/rays.h"

namespace bench {

struct Targets {
    Target build{};
    Target memory{};
    Target single{};
    Target any_hit{};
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

void add_input_rows(Suite &suite, const Input &input);

} // namespace bench
