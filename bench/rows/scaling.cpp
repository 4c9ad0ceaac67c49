// fastpick against itself: with twice the workers, and with ten times the input.
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/picker_pair.h"
#include "rows/rows.h"

#include <thread>

namespace bench {
namespace {

using MakeWorld = std::function<World()>;

enum class Task { Build, Batch };

Result time_workers(const Options &options, const World &world, Task task) {
    if (!options.quick && std::thread::hardware_concurrency() == 1) {
        throw Unavailable("needs two CPUs");
    }
    fpk_pool *pool = nullptr;
    require_ok(fpk_pool_create(2, nullptr, &pool));
    const std::unique_ptr<fpk_pool, decltype(&fpk_pool_destroy)> owner(pool, fpk_pool_destroy);
    Fastpick two(world, Usage::Static, fpk_pool_jobs(pool));
    Fastpick one(world);
    two.build();
    one.build();

    const Viewpoint viewpoint = world.kind == Kind::Mesh ? Viewpoint::Outside : Viewpoint::Among;
    const Rays rays = random_rays(world.focus, viewpoint, scaled(options, 131072));
    const Cast ours = two.casts(Job::Batch, rays).front();
    Cast theirs = one.casts(Job::Batch, rays).front();
    theirs.name = "one worker";
    require_identical(ours, theirs);
    const TimingOptions timing{.clock = Clock::Wall};
    return task == Task::Build
               ? time_interleaved(
                     options, {builder_of(two, ours.name), builder_of(one, theirs.name)}, timing)
               : time_interleaved(options, {contender_of(ours, rays), contender_of(theirs, rays)},
                                  timing);
}

// Figures are for one triangle or object.
class Growth {
  public:
    Growth(const Options &options, const MakeWorld &small, const MakeWorld &large)
        : options_(options), small_world_(small()), small_(small_world_), large_(options, large()) {
        small_.build();
        const Rays rays = random_rays(large_.world.focus, Viewpoint::Outside, 16384);
        compare_answers(options_, large_.world, large_.ours, *large_.peer, Job::Single, rays);
        large_.peer.reset();
    }

    Result build() {
        const auto n = static_cast<double>(large_.world.size());
        const auto m = static_cast<double>(small_world_.size());
        Contender ours = builder_of(large_.ours, "fastpick");
        Contender predicted = builder_of(small_, "n log n from 1M");
        ours.items = n;
        predicted.items = m * std::log(m) / std::log(n);
        return time_interleaved(options_, {ours, predicted}, {.min_rounds = 3});
    }

    [[nodiscard]] Result memory() const {
        const auto each = [](const Picker &picker, const World &world) {
            return static_cast<double>(picker.bytes()) / static_cast<double>(world.size());
        };
        return {Unit::Bytes, each(large_.ours, large_.world), each(small_, small_world_),
                "fastpick at 1M"};
    }

  private:
    const Options &options_;
    World small_world_;
    Fastpick small_;
    PickerPair large_;
};

void add_growth_rows(Suite &suite, const std::string &name, const MakeWorld &small,
                     const MakeWorld &large, Target memory) {
    const auto growth = [=, &suite]() -> Growth & {
        return suite.shared(name,
                            [&] { return std::make_shared<Growth>(suite.options, small, large); });
    };
    suite.add(name + "/build", {1}, [=] { return growth().build(); });
    suite.add(name + "/memory", memory, [=] { return growth().memory(); });
}

} // namespace

void add_scaling_rows(Suite &suite) {
    const Options &options = suite.options;
    const MakeWorld mesh = [&options] { return load_fine_bunny(options.quick); };
    const MakeWorld scene = [&options] { return tumbled_field(scaled(options, 1000000)); };
    const auto add = [&](const char *name, const MakeWorld &make, Task task, Target target) {
        suite.add(name, target, [=] { return time_workers(options, make(), task); });
    };
    add("workers/bunny_1m/build", mesh, Task::Build, {1.6});
    add("workers/bunny_1m/batch", mesh, Task::Batch, {1.6});
    // Objects are added one at a time, on one thread. Only the commit can spread.
    add("workers/1m/build", scene, Task::Build, {});
    add("workers/1m/batch", scene, Task::Batch, {1.6});

    if (options.large) {
        const MakeWorld large_mesh = [mesh] { return tiled(mesh(), 3); };
        const MakeWorld large_scene = [&options] {
            return tumbled_field(scaled(options, 10000000));
        };
        add_growth_rows(suite, "large/mesh_10m", mesh, large_mesh, {56, 40});
        add_growth_rows(suite, "large/scene_10m", scene, large_scene, {0, 200});
    }
}

} // namespace bench
