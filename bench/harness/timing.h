// Timing on a machine that may be busy: short interleaved rounds, and their medians.
#pragma once

#include "harness/options.h"
#include "harness/result.h"

#include <functional>
#include <vector>

namespace bench {

using Work = std::function<void()>;

enum class Clock {
    Thread, // the calling thread's CPU time, which other processes do not add to
    Wall    // for work on several threads
};

// Without the cost of reading the clock.
double seconds_of(const Work &work, Clock clock = Clock::Thread);

double median(std::vector<double> values);

struct Contender {
    std::string name;
    Work round;
    double items = 1; // in a round
    Work prepare{};   // before each round, off the clock
    Baseline baseline = Baseline::None;
};

struct TimingOptions {
    Clock clock = Clock::Thread;
    size_t min_rounds = 5;
};

// The first contender is ours. The peer is the fastest of the others, leaving out our own single
// calls, and each baseline is the fastest of those that are marked with it.
Result time_interleaved(const Options &options, const std::vector<Contender> &contenders,
                        TimingOptions timing = {});

// Pushes everything else out of the data caches.
class CacheFlusher {
  public:
    CacheFlusher();
    void flush() const;

  private:
    std::vector<char> memory_;
};

} // namespace bench
