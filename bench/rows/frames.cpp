#include "rows/frames.h"

#include <algorithm>
#include <numeric>

namespace bench {
namespace {

// A slow peer plays only as many of a round's last frames as fit into this.
constexpr double peer_seconds = 0.15;

double mean(const std::vector<double> &times) {
    return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
}

double slowest(const std::vector<double> &times) {
    return *std::max_element(times.begin(), times.end());
}

} // namespace

Rays rays_for(const Options &options, const World &world, size_t count) {
    const Viewpoint viewpoint =
        world.kind == Kind::Instances ? Viewpoint::Among : Viewpoint::Outside;
    return random_rays(world.focus, viewpoint, scaled(options, count));
}

AnimatedPicker::AnimatedPicker(World start, Motion motion, const MakePicker &make)
    : world(std::move(start)), picker(make(world)), motion_(std::move(motion)) {
    picker->build();
}

Answer AnimatedPicker::play(size_t frames, const Rays &rays, Clock clock) {
    Answer answer;
    for (size_t i = 0; i < frames; ++i) {
        const Work update = picker->prepare_update(motion_(world));
        last_ray = rays[frame_++ % rays.size()];
        const auto frame = [&] {
            update();
            answer = picker->pick(last_ray);
        };
        times.push_back(seconds_of(frame, clock));
    }
    return answer;
}

void AnimatedPicker::skip(size_t frames) {
    if (frames == 0) {
        return;
    }
    std::vector<bool> has_moved(world.transforms.size());
    for (size_t i = 0; i < frames; ++i, ++frame_) {
        for (const uint32_t object : motion_(world)) {
            has_moved[object] = true;
        }
    }
    Moved moved = all_objects(world);
    std::erase_if(moved, [&](uint32_t object) { return !has_moved[object]; });
    picker->prepare_update(moved)();
}

FrameRace::FrameRace(const Options &options, const World &start, const Motion &motion,
                     const MakePicker &ours, const MakePicker &peer, Clock clock)
    : options_(options), clock_(clock), ours_(start, motion, ours), peer_(start, motion, peer),
      rays_(rays_for(options, start, 4096)), picks_(reference_for(ours_.world)) {
    play_round(options.quick ? 10 : 1, options.quick ? 2 : 1);
    compare();
}

Result FrameRace::time(size_t rounds, size_t frames) {
    if (options_.quick) {
        return {};
    }
    // On the wall clock the peer is fastpick, whose rebuilds would be lost with skipped frames.
    const auto affordable = static_cast<size_t>(peer_seconds / peer_.times.back());
    const size_t peer_frames =
        clock_ == Clock::Wall ? frames : std::clamp<size_t>(affordable, 1, frames);
    ours_.times.clear();
    peer_.times.clear();
    for (size_t round = 0; round < rounds; ++round) {
        play_round(frames, peer_frames);
    }
    compare();
    const std::string edges = picks_.conclude();
    return {.ours = mean(ours_.times),
            .theirs = mean(peer_.times),
            .peer = peer_.picker->name(),
            .note = "median of " + std::to_string(ours_.times.size()) + " frames " +
                    format_figure(median(ours_.times), Unit::Seconds) + ", peer's worst " +
                    format_figure(slowest(peer_.times), Unit::Seconds) +
                    (edges.empty() ? "" : ", " + edges),
            .worst = slowest(ours_.times)};
}

void FrameRace::play_round(size_t frames, size_t peer_frames) {
    const Answer answer = ours_.play(frames, rays_, clock_);
    peer_.skip(frames - peer_frames);
    picks_.add(ours_.last_ray, answer, peer_.play(peer_frames, rays_, clock_));
}

void FrameRace::compare() const {
    compare_answers(options_, ours_.world, *ours_.picker, *peer_.picker, Job::Single, rays_);
}

} // namespace bench
