#include "rows/plain_picks.h"

#include <algorithm>

namespace bench {

PlainPicks::PlainPicks(const Options &options)
    : world_(tumbled_field(scaled(options, 100000))), ours_(world_),
      rays_(rays_for(options, world_, 16384)) {
    ours_.build();
}

Result PlainPicks::compare(const std::vector<double> &times) const {
    const Cast picks = ours_.casts(Job::Single, rays_).front();
    const double pick =
        median({seconds_of(picks.run), seconds_of(picks.run), seconds_of(picks.run)}) /
        static_cast<double>(rays_.size());
    const double worst = *std::max_element(times.begin(), times.end());
    return {.ours = worst,
            .theirs = 1000 * pick,
            .peer = "1,000 picks",
            .note = "median " + format_number(median(times) / pick) + " picks, worst " +
                    format_number(worst / pick),
            .worst = worst};
}

const PlainPicks &plain_picks(Suite &suite) {
    return suite.shared("plain picks", [&] { return std::make_shared<PlainPicks>(suite.options); });
}

double shortest_of_three(const std::function<void()> &call) {
    return std::min({seconds_of(call), seconds_of(call), seconds_of(call)});
}

} // namespace bench
