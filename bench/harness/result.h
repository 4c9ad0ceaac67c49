// What a row is held to, and what it found.
#pragma once

#include <array>
#include <string>

namespace bench {

// Zero is "none". For times these bound the ratio from below; for bytes, our figure from above.
struct Target {
    double floor = 0;
    double aim = 0;
    double singles_floor = 0; // for a batch's ratio to fastpick's own single calls
};

enum class Unit { Seconds, Bytes };

// A figure that is shown beside the fastest peer's.
enum class Baseline {
    Default, // Embree's default set-up
    Robust,  // Embree's ROBUST flag
    Singles, // fastpick's own single calls on the rays of a batch
    None
};

struct BaselineName {
    Baseline baseline;
    const char *title;
    const char *key; // in JSON
};

constexpr std::array<BaselineName, 3> baseline_names = {
    {{Baseline::Default, "Default", "ratio_default"},
     {Baseline::Robust, "ROBUST", "ratio_robust"},
     {Baseline::Singles, "Singles", "ratio_singles"}}};

// Figures are for one item: a ray, a shape, a build, a frame.
struct Result {
    Unit unit = Unit::Seconds;
    double ours = 0;
    double theirs = 0; // 0 without a peer
    std::string peer{};
    std::string note{};
    double worst = 0; // our slowest item, where items are timed one by one
    std::array<double, baseline_names.size()> baselines{}; // 0 where the row has none

    [[nodiscard]] double ratio() const {
        return ours > 0 ? theirs / ours : 0;
    }
    [[nodiscard]] double ratio(Baseline baseline) const {
        return ours > 0 ? baselines.at(static_cast<size_t>(baseline)) / ours : 0;
    }

    // The floors of ray rows are set against Embree's default, and all others against the peer.
    [[nodiscard]] double judged_ratio() const {
        return ratio(Baseline::Default) > 0 ? ratio(Baseline::Default) : ratio();
    }
};

// Three significant digits.
std::string format_number(double value);
std::string format_figure(double value, Unit unit);

} // namespace bench
