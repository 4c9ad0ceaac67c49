// The unit of the queries that run on each move of the mouse: a plain random pick among 100,000
// instances.
#pragma once

#include "contenders/ours.h"
#include "inputs/scenes.h"
#include "rows/frames.h"

namespace bench {

// The slowest call may take 1,000 picks, and aims at 200.
constexpr Target hover_target = {1, 5};

class PlainPicks {
  public:
    explicit PlainPicks(const Options &options);

    // Sets the slowest of the calls' times against 1,000 picks, and notes the median.
    [[nodiscard]] Result compare(const std::vector<double> &times) const;

  private:
    World world_;
    Fastpick ours_;
    Rays rays_;
};

const PlainPicks &plain_picks(Suite &suite);

// The same call does the same work, so the shortest time leaves out the machine's pauses.
double shortest_of_three(const std::function<void()> &call);

} // namespace bench
