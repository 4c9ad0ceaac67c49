// What most rows have in common: a world, fastpick, a peer, and answers before times.
#pragma once

#include "contenders/ours.h"
#include "harness/suite.h"

namespace bench {

// Embree, or without it the tutorial loop. Not yet built.
std::unique_ptr<Picker> make_peer(const Options &options, const World &world, Usage usage);

// A target that is set against Embree means nothing against the loop.
Target against_embree(Target target);

// --quick keeps a row's name, and cuts its size.
size_t scaled(const Options &options, size_t count);

// A world that both sides have built.
struct PickerPair {
    PickerPair(const Options &options, World input);

    World world;
    Fastpick ours;
    std::unique_ptr<Picker> peer;
};

// Throws if the two disagree on any of the peer's calls for the job, or if no ray hits a built-in
// input. Returns a note for the table.
std::string compare_answers(const Options &options, const World &world, const Picker &ours,
                            const Picker &peer, Job job, const Rays &rays);

// For two uses of fastpick, which must agree to the bit and hit something.
void require_identical(const Cast &a, const Cast &b);

Contender contender_of(const Cast &cast, const Rays &rays);

// Builds anew in each round. Freeing the last build is off the clock.
Contender builder_of(Picker &picker, const std::string &name);

// Compares the answers, and then times both sides. The figures are for one ray.
Result time_rays(const Options &options, const World &world, const Picker &ours, const Picker &peer,
                 Job job, const Rays &rays);

} // namespace bench
