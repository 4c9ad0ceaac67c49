#include "harness/suite.h"

#include "harness/report.h"

#include <benchmark/benchmark.h>

#include <cstdio>

namespace bench {
namespace {

Verdict verdict_of(const Result &result, Target target) {
    const auto reaches = [&](double bound) {
        return result.unit == Unit::Bytes ? result.ours <= bound : result.judged_ratio() >= bound;
    };
    if (result.ratio(Baseline::Singles) < target.singles_floor) {
        return Verdict::BelowFloor;
    }
    if (target.aim > 0 && reaches(target.aim)) {
        return Verdict::MeetsAim;
    }
    if (target.floor > 0) {
        return reaches(target.floor) ? Verdict::MeetsFloor : Verdict::BelowFloor;
    }
    return target.singles_floor > 0 ? Verdict::MeetsFloor : Verdict::Reported;
}

void run_row(Outcome &outcome, const std::function<Result()> &measure, bool quick) {
    try {
        outcome.result = measure();
        outcome.verdict = quick ? Verdict::Reported : verdict_of(outcome.result, outcome.target);
    } catch (const Unavailable &reason) {
        outcome.result.note = reason.what();
        outcome.verdict = Verdict::Skipped;
    } catch (const std::exception &error) {
        outcome.result.note = error.what();
        outcome.verdict = Verdict::Failed;
    }
}

// For --benchmark_out.
void record(benchmark::State &state, const Outcome &outcome) {
    const Result &result = outcome.result;
    if (outcome.verdict == Verdict::Skipped || outcome.verdict == Verdict::Failed) {
        state.SkipWithError(result.note.c_str());
        return;
    }
    state.SetIterationTime(result.unit == Unit::Seconds ? result.ours : 0);
    state.SetLabel(result.peer);
    state.counters["fastpick"] = result.ours;
    state.counters["peer"] = result.theirs;
    state.counters["ratio"] = result.ratio();
    state.counters["floor"] = outcome.target.floor;
    state.counters["aim"] = outcome.target.aim;
    state.counters["worst"] = result.worst;
    for (const BaselineName &name : baseline_names) {
        state.counters[name.key] = result.ratio(name.baseline);
    }
}

// Rows print their own progress: the usual columns have no place for a peer.
class SilentReporter final : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context & /*context*/) override {
        return true;
    }
    void ReportRuns(const std::vector<Run> & /*runs*/) override {
    }
};

} // namespace

void Suite::add(const std::string &name, Target target, const std::function<Result()> &measure) {
    const auto body = [this, name, target, measure](benchmark::State &state) {
        while (state.KeepRunning()) {
            Outcome &outcome = outcomes_.emplace_back(Outcome{name, target});
            run_row(outcome, measure, options.quick);
            record(state, outcome);
            print_progress(outcome, options.quick);
        }
    };
    // One iteration holds all of a row's rounds, since they alternate between contenders.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    benchmark::RegisterBenchmark(name.c_str(), body)->Iterations(1)->UseManualTime();
}

std::vector<Outcome> Suite::run() {
    SilentReporter reporter;
    const size_t matched = benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    if (matched == 0) {
        throw std::invalid_argument("no row to run; --benchmark_list_tests lists them");
    }
    return std::move(outcomes_);
}

} // namespace bench
