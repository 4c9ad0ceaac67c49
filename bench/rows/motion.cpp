// Moving objects and swaying meshes, against the fastest of Embree's set-ups for each.
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/frames.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

constexpr size_t round_count = 10;

// Each set-up plays a short trial, and the fastest then plays the whole race from the start. Only
// one is in memory at a time.
Result time_frames(const Options &options, const World &start, const Motion &motion,
                   size_t frames) {
    const auto race_against = [&](const Setup &setup) {
        return FrameRace(
            options, start, motion,
            [](const World &world) { return std::make_unique<Fastpick>(world, Usage::Dynamic); },
            [&](const World &world) { return make_peer(options, world, setup); });
    };
    Setup fastest;
    double shortest = INFINITY;
    for (const Setup &setup : setups_for(options, Task::Update, start)) {
        FrameRace trial = race_against(setup);
        trial.time(2, frames / 5);
        if (trial.peer_median() < shortest) {
            shortest = trial.peer_median();
            fastest = setup;
        }
    }
    return options.quick ? Result{} : race_against(fastest).time(round_count, frames);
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
    {"one", 0, 1, Movers::NewEachFrame, 300, {60, 150}},
    {"percent", 0.01, 1, Movers::NewEachFrame, 30, {50, 100}},
    {"percent_same", 0.01, 1, Movers::AlwaysTheSame, 30, {50, 100}},
    {"all", 1, crowd_step, Movers::NewEachFrame, 15, {4, 8}},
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
    require_identical(options, ours, theirs);
    return time_interleaved(options, {contender_of(ours, rays), contender_of(theirs, rays)});
}

void add_drift_rows(Suite &suite, const std::string &name, World (*make)(size_t), size_t count,
                    bool has_targets) {
    const Options &options = suite.options;
    const auto start = [=, &suite]() -> const World & {
        return suite.shared(
            name, [&] { return std::make_shared<World>(make(scaled(suite.options, count))); });
    };
    for (const Drift &kind : drifts) {
        const Target target = has_targets ? against_embree(kind.target) : Target{};
        suite.add(name + "/" + kind.name, target,
                  [=] { return time_frames(options, start(), kind.of(start()), kind.frames); });
    }
    suite.add(name + "/rays_after", has_targets ? Target{0.8, 0.95} : Target{},
              [=] { return time_rays_after_motion(options, start()); });
}

void add_refit_row(Suite &suite, const std::string &name, const std::function<World()> &make) {
    suite.add(name + "/refit", against_embree({1, 2}), [=, options = suite.options] {
        const World world = make();
        return time_frames(options, world, sway(world), 15);
    });
}

} // namespace

void add_motion_rows(Suite &suite) {
    add_drift_rows(suite, "motion/100k", tumbled_field, 100000, true);
    add_drift_rows(suite, "motion/1m", tumbled_field, 1000000, false);
    add_drift_rows(suite, "motion/rts", spheres_on_ground, 50000, false);
    const auto bunny = [] { return flattened(load_bunny()); };
    const auto fine_bunny = [&suite] { return load_fine_bunny(suite.options.quick); };
    add_refit_row(suite, "motion/bunny", bunny);
    add_refit_row(suite, "motion/bunny_1m", fine_bunny);
}

} // namespace bench
