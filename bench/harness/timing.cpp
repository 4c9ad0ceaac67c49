#include "harness/timing.h"

#include "support/clock.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <span>

namespace bench {
namespace {

double now(Clock clock) {
#ifdef CLOCK_THREAD_CPUTIME_ID
    timespec time{};
    if (clock == Clock::Thread && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) == 0) {
        return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    }
#endif
    static_cast<void>(clock);
    return clock_seconds();
}

double elapsed(const Work &work, Clock clock) {
    now(clock); // brings the clock's own code into the cache
    const double start = now(clock);
    work();
    return now(clock) - start;
}

// The thread clock is a system call, which takes about as long as a pick.
double thread_clock_cost() {
    static const double cost = [] {
        std::vector<double> samples(1001);
        std::generate(samples.begin(), samples.end(), [] { return elapsed([] {}, Clock::Thread); });
        return median(samples);
    }();
    return cost;
}

struct Samples {
    const Contender *contender;
    std::vector<double> times; // of an item, in each round

    void run(Clock clock) {
        if (contender->prepare) {
            contender->prepare();
        }
        times.push_back(seconds_of(contender->round, clock) / contender->items);
    }

    [[nodiscard]] double best() const {
        return *std::min_element(times.begin(), times.end());
    }
};

// Whether both are candidates for the figure that `a` is in the race for.
bool compete(const Contender &a, const Contender &b) {
    return a.baseline == Baseline::None ? b.baseline != Baseline::Singles
                                        : b.baseline == a.baseline;
}

// Where a peer has several ways to do a job, those far behind its best are not worth more rounds.
void drop_slow_peers(std::vector<Samples> &all_samples) {
    const std::vector<Samples> peers(all_samples.begin() + 1, all_samples.end());
    const auto slow = [&peers](const Samples &samples) {
        return std::any_of(peers.begin(), peers.end(), [&](const Samples &other) {
            return compete(*samples.contender, *other.contender) &&
                   samples.best() > 1.25 * other.best();
        });
    };
    all_samples.erase(std::remove_if(all_samples.begin() + 1, all_samples.end(), slow),
                      all_samples.end());
}

// Zero is no figure yet. Returns whether `time` replaced the figure.
bool keep_smaller(double &figure, double time) {
    const bool smaller = figure == 0 || time < figure;
    figure = smaller ? time : figure;
    return smaller;
}

Result summarize(const std::vector<Samples> &all_samples) {
    const Samples &ours = all_samples.front();
    Result result{.ours = median(ours.times)};
    if (ours.contender->items == 1) {
        result.worst = *std::max_element(ours.times.begin(), ours.times.end());
    }
    for (const auto &[contender, times] : std::span(all_samples).subspan(1)) {
        const double time = median(times);
        if (contender->baseline != Baseline::Singles && keep_smaller(result.theirs, time)) {
            result.peer = contender->name;
        }
        if (contender->baseline != Baseline::None) {
            keep_smaller(result.baselines.at(static_cast<size_t>(contender->baseline)), time);
        }
    }
    return result;
}

} // namespace

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double seconds_of(const Work &work, Clock clock) {
    const double cost = clock == Clock::Thread ? thread_clock_cost() : 0;
    return std::max(elapsed(work, clock) - cost, 1e-9);
}

Result time_interleaved(const Options &options, const std::vector<Contender> &contenders,
                        TimingOptions timing) {
    if (options.quick) {
        return {};
    }
    std::vector<Samples> all_samples;
    all_samples.reserve(contenders.size());
    for (const Contender &contender : contenders) {
        all_samples.push_back({&contender, {}});
    }
    const double deadline = now(Clock::Wall) + options.seconds;
    for (size_t round = 0; round < timing.min_rounds || now(Clock::Wall) < deadline; ++round) {
        // Always in the same order, so that nobody runs twice in a row and finds the cache warm.
        for (Samples &samples : all_samples) {
            samples.run(timing.clock);
        }
        if (round == 1) {
            drop_slow_peers(all_samples);
        }
    }
    return summarize(all_samples);
}

CacheFlusher::CacheFlusher() {
    size_t largest = size_t{32} << 20;
    for (const auto &cache : benchmark::CPUInfo::Get().caches) {
        largest = std::max(largest, static_cast<size_t>(cache.size));
    }
    memory_.assign(std::min(4 * largest, size_t{1} << 30), 1);
}

void CacheFlusher::flush() const {
    int sum = 0;
    for (size_t i = 0; i < memory_.size(); i += 64) {
        sum += memory_[i];
    }
    benchmark::DoNotOptimize(sum);
}

} // namespace bench
