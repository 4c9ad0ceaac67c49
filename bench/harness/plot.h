// The ratios as a picture.
#pragma once

#include "harness/suite.h"

namespace bench {

// An SVG with a bar, on a log scale, for each timed row that has a floor. If none has one, as
// with --model, for each timed row.
std::string plot_ratios(const std::vector<Outcome> &outcomes, const std::string &caption);

} // namespace bench
