// fastpick against itself: with twice the workers, and with ten times the input.
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/frames.h"
#include "rows/rows.h"

#include <thread>

namespace bench {
namespace {

using MakeWorld = std::function<World()>;

using WorkersRow = Result (*)(const Options &, const World &, fpk_jobs);

// Two builds of one world, which give the same answers whatever their workers.
struct WorkerPair {
    WorkerPair(const Options &options, const World &world, fpk_jobs jobs)
        : two(world, Usage::Static, jobs), one(world), rays(rays_for(options, world, 131072)) {
        two.build();
        one.build();
        require_identical(options, batch(two), batch(one));
    }

    [[nodiscard]] Cast batch(const Fastpick &picker) const {
        return picker.batches(rays, rays.size());
    }

    Fastpick two;
    Fastpick one;
    Rays rays;
};

Result time_builds(const Options &options, const World &world, fpk_jobs jobs) {
    WorkerPair pair(options, world, jobs);
    return time_interleaved(options, {builder_of(pair.two, ""), builder_of(pair.one, "")},
                            {.clock = Clock::Wall});
}

Result time_batches(const Options &options, const World &world, fpk_jobs jobs) {
    const WorkerPair pair(options, world, jobs);
    return time_interleaved(options,
                            {contender_of(pair.batch(pair.two), pair.rays),
                             contender_of(pair.batch(pair.one), pair.rays)},
                            {.clock = Clock::Wall});
}

Result time_all_moving(const Options &options, const World &world, fpk_jobs jobs) {
    const auto with = [](fpk_jobs workers) {
        return [workers](const World &own) {
            return std::make_unique<Fastpick>(own, Usage::Dynamic, workers);
        };
    };
    const Motion motion = drift(world, world.size(), crowd_step, Movers::NewEachFrame);
    return FrameRace(options, world, motion, with(jobs), with({}), Clock::Wall).time(10, 15);
}

Result on_two_workers(const Options &options, const World &world, WorkersRow row) {
    if (!options.quick && std::thread::hardware_concurrency() == 1) {
        throw Unavailable("needs two CPUs");
    }
    fpk_pool *pool = nullptr;
    require_ok(fpk_pool_create(2, nullptr, &pool));
    const std::unique_ptr<fpk_pool, decltype(&fpk_pool_destroy)> owner(pool, fpk_pool_destroy);
    Result result = row(options, world, fpk_pool_jobs(pool));
    result.peer = "one worker";
    return result;
}

// Figures are for one triangle or object.
class Growth {
  public:
    Growth(const Options &options, const MakeWorld &small, const MakeWorld &large)
        : options_(options), small_world_(small()), large_world_(large()), small_(small_world_),
          large_(large_world_) {
        small_.build();
        large_.build();
        const std::unique_ptr<Picker> peer = make_peer(options, large_world_, {});
        peer->build();
        const Rays rays = random_rays(large_world_.focus, Viewpoint::Outside, 16384);
        compare_answers(options_, large_world_, large_, *peer, Job::Single, rays);
    }

    Result build() {
        const auto n = static_cast<double>(large_world_.size());
        const auto m = static_cast<double>(small_world_.size());
        Contender ours = builder_of(large_, "fastpick");
        Contender predicted = builder_of(small_, "n log n from 1M");
        ours.items = n;
        predicted.items = m * std::log(m) / std::log(n);
        return time_interleaved(options_, {ours, predicted}, {.min_rounds = 3});
    }

    [[nodiscard]] Result memory(ptrdiff_t ByteCounter::*figure) const {
        const auto each = [figure](const World &world) {
            return static_cast<double>(Fastpick(world).build_counted().*figure) /
                   static_cast<double>(world.size());
        };
        return {Unit::Bytes, each(large_world_), each(small_world_), "fastpick at 1M"};
    }

  private:
    const Options &options_;
    World small_world_;
    World large_world_;
    Fastpick small_;
    Fastpick large_;
};

void add_growth_rows(Suite &suite, const std::string &name, const MakeWorld &small,
                     const MakeWorld &large, Target held, Target peak) {
    const auto growth = [=, &suite]() -> Growth & {
        return suite.shared(name,
                            [&] { return std::make_shared<Growth>(suite.options, small, large); });
    };
    suite.add(name + "/build", {1}, [=] { return growth().build(); });
    suite.add(name + "/memory", held, [=] { return growth().memory(&ByteCounter::held); });
    suite.add(name + "/peak_memory", peak, [=] { return growth().memory(&ByteCounter::peak); });
}

} // namespace

void add_scaling_rows(Suite &suite) {
    const Options &options = suite.options;
    const MakeWorld mesh = [&options] { return load_fine_bunny(options.quick); };
    const MakeWorld scene = [&options] { return tumbled_field(scaled(options, 1000000)); };
    const MakeWorld small_scene = [&options] { return tumbled_field(scaled(options, 100000)); };
    const auto add = [&](const char *name, const MakeWorld &make, WorkersRow row, Target target) {
        suite.add(name, target, [=] { return on_two_workers(options, make(), row); });
    };
    constexpr Target edits = {1.5, 1.8}, batch = {1.6};
    add("workers/bunny_1m/build", mesh, time_builds, edits);
    add("workers/bunny_1m/batch", mesh, time_batches, batch);
    add("workers/100k/build", small_scene, time_builds, edits);
    add("workers/100k/all", small_scene, time_all_moving, edits);
    add("workers/1m/build", scene, time_builds, edits);
    add("workers/1m/all", scene, time_all_moving, edits);
    add("workers/1m/batch", scene, time_batches, batch);

    if (options.large) {
        const MakeWorld large_mesh = [mesh] { return tiled(mesh(), 3); };
        const MakeWorld large_scene = [&options] {
            return tumbled_field(scaled(options, 10000000));
        };
        add_growth_rows(suite, "large/mesh_10m", mesh, large_mesh, {28, 23}, {64, 48});
        add_growth_rows(suite, "large/scene_10m", scene, large_scene, {150, 120}, {});
    }
}

} // namespace bench
