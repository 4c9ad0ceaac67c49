#include "harness/result.h"

#include <array>
#include <cstdio>

namespace bench {

std::string format_number(double value) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), value < 99.95 ? "%#.3g" : "%.0f", value);
    return text.data();
}

std::string format_figure(double value, Unit unit) {
    if (unit == Unit::Bytes) {
        return format_number(value) + " B";
    }
    double scale = 1e9;
    for (const char *name : {" ns", " us", " ms"}) {
        if (value * scale < 999.5) {
            return format_number(value * scale) + name;
        }
        scale /= 1000;
    }
    return format_number(value) + " s";
}

} // namespace bench
