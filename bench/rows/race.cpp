#include "rows/race.h"

#include "contenders/reference.h"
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

size_t count_hits(const Options &options, const Answers &answers) {
    const auto hits = std::count_if(answers.begin(), answers.end(), std::mem_fn(&Answer::found));
    require(hits > 0 || !options.model.empty(), "no ray hits, so the comparison proves nothing");
    return static_cast<size_t>(hits);
}

} // namespace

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
        try {
            comparison.add(rays, answers, cast);
        } catch (const std::runtime_error &error) {
            throw std::runtime_error("against " + cast.name + ": " + error.what());
        }
    }
    const size_t hits = count_hits(options, answers);
    const std::string edges = comparison.conclude();
    return std::to_string(100 * hits / rays.size()) + "% hit" + (edges.empty() ? "" : ", " + edges);
}

void require_identical(const Options &options, const Cast &a, const Cast &b) {
    a.run();
    b.run();
    const Answers answers = a.answers();
    require(answers == b.answers(), "two answers from fastpick differ");
    count_hits(options, answers);
}

Contender contender_of(const Cast &cast, const Rays &rays) {
    const size_t answered = (rays.size() + cast.stride - 1) / cast.stride;
    return {cast.name, cast.run, static_cast<double>(answered)};
}

Contender builder_of(Picker &picker, const std::string &name) {
    return {name, [&picker] { picker.build(); }, 1, [&picker] { picker.discard(); }};
}

Result Race::time(const Options &options) const {
    Result result = time_interleaved(options, contenders);
    result.note = note;
    return result;
}

Race ray_race(const Options &options, const Pickers &pickers, const std::vector<Peer> &peers,
              Job job, const Rays &rays) {
    Race race{{contender_of(pickers.ours.casts(job, rays).front(), rays)}, ""};
    for (const auto &[peer, baseline] : peers) {
        const std::string note =
            compare_answers(options, pickers.world, pickers.ours, *peer, job, rays);
        if (race.note.empty()) {
            race.note = note;
        }
        for (const Cast &cast : peer->casts(job, rays)) {
            race.contenders.push_back(contender_of(cast, rays));
            race.contenders.back().baseline = baseline;
        }
    }
    return race;
}

} // namespace bench
