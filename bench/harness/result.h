// What a row is held to, and what it found.
#pragma once

#include <string>

namespace bench {

// Zero is "none". For times these bound the ratio from below; for bytes, our figure from above.
struct Target {
    double floor = 0;
    double aim = 0;
};

enum class Unit { Seconds, Bytes };

// Figures are for one item: a ray, a shape, a build, a frame.
struct Result {
    Unit unit = Unit::Seconds;
    double ours = 0;
    double theirs = 0; // 0 without a peer
    std::string peer{};
    std::string note{};

    [[nodiscard]] double ratio() const {
        return ours > 0 ? theirs / ours : 0;
    }
};

// Three significant digits.
std::string format_number(double value);
std::string format_figure(double value, Unit unit);

} // namespace bench
