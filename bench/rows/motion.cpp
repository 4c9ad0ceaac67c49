// Worlds that change. A frame hands over the changes, commits, and picks once.
#include "contenders/reference.h"
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/picker_pair.h"
#include "rows/rows.h"

#include <algorithm>
#include <numeric>

namespace bench {
namespace {

constexpr size_t round_count = 10;

// Frames in a round. The peer does the same work in every frame, however little has changed, so
// where that is slow it is timed on the last few alone.
struct FramesPerRound {
    size_t frames;
    size_t peer_frames;
};

// One contender's own copy of a changing world.
class AnimatedPicker {
  public:
    AnimatedPicker(World start, Motion motion,
                   const std::function<std::unique_ptr<Picker>(const World &)> &make)
        : world(std::move(start)), picker(make(world)), motion_(std::move(motion)) {
        picker->build();
    }

    // Returns the last frame's pick.
    Answer play(size_t frames, const Rays &rays) {
        Answer answer;
        for (size_t i = 0; i < frames; ++i) {
            const Work update = picker->prepare_update(motion_(world));
            last_ray = rays[frame_++ % rays.size()];
            times.push_back(seconds_of([&] {
                update();
                answer = picker->pick(last_ray);
            }));
        }
        return answer;
    }

    void skip(size_t frames) {
        for (size_t i = 0; i < frames; ++i, ++frame_) {
            motion_(world);
        }
        if (frames > 0) {
            picker->prepare_update(all_objects(world))();
        }
    }

    [[nodiscard]] double mean() const {
        return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    }

    [[nodiscard]] std::string worst() const {
        return format_figure(*std::max_element(times.begin(), times.end()), Unit::Seconds);
    }

    World world;
    std::unique_ptr<Picker> picker;
    std::vector<double> times; // of each frame played
    fpk_ray last_ray{};

  private:
    Motion motion_;
    size_t frame_ = 0;
};

Rays rays_for(const Options &options, const World &world, size_t count) {
    const Viewpoint viewpoint =
        world.kind == Kind::Instances ? Viewpoint::Among : Viewpoint::Outside;
    return random_rays(world.focus, viewpoint, scaled(options, count));
}

// The mean, not the median: the rare frame that rebuilds must be paid for.
Result time_frames(const Options &options, const World &start, const Motion &motion,
                   FramesPerRound pace) {
    AnimatedPicker ours(start, motion, [](const World &w) {
        return std::make_unique<Fastpick>(w, Usage::Dynamic);
    });
    AnimatedPicker peer(start, motion,
                        [&](const World &w) { return make_peer(options, w, Usage::Dynamic); });
    const Rays rays = rays_for(options, start, 4096);
    Comparison picks(reference_for(ours.world));
    const auto play_round = [&](FramesPerRound round) {
        const Answer answer = ours.play(round.frames, rays);
        peer.skip(round.frames - round.peer_frames);
        picks.add(ours.last_ray, answer, peer.play(round.peer_frames, rays));
    };
    const auto compare = [&] {
        compare_answers(options, ours.world, *ours.picker, *peer.picker, Job::Single, rays);
    };

    play_round(options.quick ? FramesPerRound{10, 2} : FramesPerRound{1, 1});
    compare();
    if (options.quick) {
        return {};
    }
    ours.times.clear();
    peer.times.clear();
    for (size_t round = 0; round < round_count; ++round) {
        play_round(pace);
    }
    compare();
    return {.ours = ours.mean(),
            .theirs = peer.mean(),
            .peer = peer.picker->name(),
            .note = "worst of " + std::to_string(ours.times.size()) + " frames " + ours.worst() +
                    ", peer's " + peer.worst()};
}

struct Drift {
    const char *name;
    double share; // of the objects, but at least one
    float max_step;
    Movers movers;
    size_t frames; // in a round
    Target target;

    [[nodiscard]] Motion of(const World &world) const {
        const auto count = static_cast<size_t>(share * static_cast<double>(world.size()));
        return drift(world, std::max<size_t>(count, 1), max_step, movers);
    }
};

constexpr std::array<Drift, 4> drifts = {{
    {"one", 0, 1, Movers::NewEachFrame, 300, {1000, 5000}},
    {"percent", 0.01, 1, Movers::NewEachFrame, 30, {40, 150}},
    {"percent_same", 0.01, 1, Movers::AlwaysTheSame, 30, {40, 150}},
    {"all", 1, 0.15F, Movers::NewEachFrame, 15, {4, 10}},
}};

// Measures how far the BVH has degraded after every kind of drift in turn.
Result time_rays_after_motion(const Options &options, World world) {
    Fastpick moved(world);
    moved.build();
    for (const Drift &kind : drifts) {
        const Motion motion = kind.of(world);
        for (size_t frame = 0; frame < (options.quick ? 5 : round_count * kind.frames); ++frame) {
            moved.prepare_update(motion(world))();
        }
    }
    Fastpick fresh(world);
    fresh.build();
    const Rays rays = rays_for(options, world, 32768);
    const Cast ours = moved.casts(Job::Single, rays).front();
    Cast theirs = fresh.casts(Job::Single, rays).front();
    theirs.name = "fresh scene";
    require_identical(ours, theirs);
    return time_interleaved(options, {contender_of(ours, rays), contender_of(theirs, rays)});
}

void add_drift_rows(Suite &suite, const std::string &name, World (*make)(size_t), size_t count,
                    size_t peer_frames, bool has_targets) {
    const Options &options = suite.options;
    const auto start = [=, &suite]() -> const World & {
        return suite.shared(
            name, [&] { return std::make_shared<World>(make(scaled(suite.options, count))); });
    };
    for (const Drift &kind : drifts) {
        const Target target = has_targets ? against_embree(kind.target) : Target{};
        suite.add(name + "/" + kind.name, target, [=] {
            return time_frames(options, start(), kind.of(start()), {kind.frames, peer_frames});
        });
    }
    suite.add(name + "/rays_after", has_targets ? Target{0.8, 0.95} : Target{},
              [=] { return time_rays_after_motion(options, start()); });
}

void add_refit_row(Suite &suite, const std::string &name, const std::function<World()> &make) {
    suite.add(name + "/refit", against_embree({1, 2}), [=, options = suite.options] {
        const World world = make();
        return time_frames(options, world, sway(world), {15, 15});
    });
}

} // namespace

void add_motion_rows(Suite &suite) {
    add_drift_rows(suite, "motion/100k", tumbled_field, 100000, 15, true);
    add_drift_rows(suite, "motion/1m", tumbled_field, 1000000, 1, false);
    add_drift_rows(suite, "motion/rts", spheres_on_ground, 50000, 15, false);
    const auto bunny = [] { return flattened(load_bunny()); };
    const auto fine_bunny = [&suite] { return load_fine_bunny(suite.options.quick); };
    add_refit_row(suite, "motion/bunny", bunny);
    add_refit_row(suite, "motion/bunny_1m", fine_bunny);
}

} // namespace bench
