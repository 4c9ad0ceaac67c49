#include "harness/timing.h"

#include "support/clock.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>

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

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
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

// Where a peer has several calls for a job, those far behind its best are not worth more rounds.
void drop_slow_peers(std::vector<Samples> &all_samples) {
    double limit = 1e30;
    for (size_t i = 1; i < all_samples.size(); ++i) {
        limit = std::min(limit, 1.25 * all_samples[i].best());
    }
    const auto slow = [limit](const Samples &samples) { return samples.best() > limit; };
    all_samples.erase(std::remove_if(all_samples.begin() + 1, all_samples.end(), slow),
                      all_samples.end());
}

} // namespace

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

    Result result{.ours = median(all_samples.front().times)};
    for (size_t i = 1; i < all_samples.size(); ++i) {
        const double time = median(all_samples[i].times);
        if (i == 1 || time < result.theirs) {
            result.theirs = time;
            result.peer = all_samples[i].contender->name;
        }
    }
    return result;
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
