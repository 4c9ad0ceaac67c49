// What most rows have in common: answers first, and then contenders for the clock.
#pragma once

#include "rows/pickers.h"

namespace bench {

// Throws if the two disagree on any of the peer's calls for the job, or if no ray hits a built-in
// input. Returns a note for the table.
std::string compare_answers(const Options &options, const World &world, const Picker &ours,
                            const Picker &peer, Job job, const Rays &rays);

// For two uses of fastpick, which must agree to the bit and hit something on a built-in input.
void require_identical(const Options &options, const Cast &a, const Cast &b);

Contender contender_of(const Cast &cast, const Rays &rays);

// Builds anew in each round. Freeing the last build is off the clock.
Contender builder_of(Picker &picker, const std::string &name);

struct Race {
    std::vector<Contender> contenders; // ours first; each item is a ray
    std::string note;

    [[nodiscard]] Result time(const Options &options) const;
};

// Ours and every call that the peers have for the job, with their answers compared.
Race ray_race(const Options &options, const Pickers &pickers, const std::vector<Peer> &peers,
              Job job, const Rays &rays);

} // namespace bench
