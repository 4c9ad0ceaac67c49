#include "rows/picker_pair.h"

#include "contenders/embree.h"
#include "contenders/reference.h"
#include "contenders/tutorial.h"
#include "harness/require.h"

#include <algorithm>

namespace bench {
namespace {

// An any-hit answer names no shape to intersect, so it must match its own side's nearest hit.
void require_any_hits_match(const Picker &picker, const Rays &rays) {
    const Cast any = picker.casts(Job::AnyHit, rays).front();
    const Cast nearest = picker.casts(Job::Single, rays).front();
    any.run();
    nearest.run();
    const Answers a = any.answers(), b = nearest.answers();
    for (size_t i = 0; i < a.size(); ++i) {
        if (a[i].found() != b[i].found()) {
            throw std::runtime_error(picker.name() + ": any-hit and nearest hit differ on ray " +
                                     std::to_string(i * any.stride));
        }
    }
}

} // namespace

std::unique_ptr<Picker> make_peer([[maybe_unused]] const Options &options, const World &world,
                                  [[maybe_unused]] Usage usage) {
    if constexpr (have_embree) {
        return make_embree(world, usage, options.isa);
    } else {
        return make_tutorial(world);
    }
}

Target against_embree(Target target) {
    return have_embree ? target : Target{};
}

size_t scaled(const Options &options, size_t count) {
    return options.quick ? std::min<size_t>(count, 1024) : count;
}

PickerPair::PickerPair(const Options &options, World input)
    : world(std::move(input)), ours(world), peer(make_peer(options, world, Usage::Static)) {
    ours.build();
    peer->build();
}

std::string compare_answers(const Options &options, const World &world, const Picker &ours,
                            const Picker &peer, Job job, const Rays &rays) {
    if (job == Job::AnyHit) {
        require_any_hits_match(ours, rays);
        require_any_hits_match(peer, rays);
        job = Job::Single;
    }
    const Cast our_cast = ours.casts(job, rays).front();
    our_cast.run();
    const Answers answers = our_cast.answers();
    Comparison comparison(reference_for(world));
    for (const Cast &cast : peer.casts(job, rays)) {
        comparison.add(rays, answers, cast);
    }
    const auto hits = std::count_if(answers.begin(), answers.end(), std::mem_fn(&Answer::found));
    require(hits > 0 || !options.model.empty(), "no ray hits, so the comparison proves nothing");
    const std::string edges = comparison.conclude();
    return std::to_string(100 * static_cast<size_t>(hits) / rays.size()) + "% hit" +
           (edges.empty() ? "" : ", " + edges);
}

void require_identical(const Cast &a, const Cast &b) {
    a.run();
    b.run();
    const Answers answers = a.answers();
    require(answers == b.answers(), "two answers from fastpick differ");
    require(std::any_of(answers.begin(), answers.end(), std::mem_fn(&Answer::found)),
            "no ray hits, so the comparison proves nothing");
}

Contender contender_of(const Cast &cast, const Rays &rays) {
    const size_t answered = (rays.size() + cast.stride - 1) / cast.stride;
    return {cast.name, cast.run, static_cast<double>(answered)};
}

Contender builder_of(Picker &picker, const std::string &name) {
    return {name, [&picker] { picker.build(); }, 1, [&picker] { picker.discard(); }};
}

Result time_rays(const Options &options, const World &world, const Picker &ours, const Picker &peer,
                 Job job, const Rays &rays) {
    const std::string note = compare_answers(options, world, ours, peer, job, rays);
    std::vector<Contender> contenders;
    for (const Picker *picker : {&ours, &peer}) {
        for (const Cast &cast : picker->casts(job, rays)) {
            contenders.push_back(contender_of(cast, rays));
        }
    }
    Result result = time_interleaved(options, contenders);
    result.note = note;
    return result;
}

} // namespace bench
