#include "rows/input_rows.h"

#include "contenders/embree.h"
#include "contenders/tutorial.h"
#include "rows/picker_pair.h"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace bench {
namespace {

class InputRows {
  public:
    InputRows(const Options &options, const Input &input)
        : options_(options), viewpoint_(input.viewpoint),
          window_(options.quick ? 32 : input.window), pickers_(options, input.make()),
          random_(random_rays(pickers_.world.focus, viewpoint_, scaled(options, input.ray_count))) {
    }

    Result build() {
        compare();
        std::vector<Contender> contenders = {builder_of(pickers_.ours, "fastpick")};
        if (have_embree) {
            contenders.push_back(builder_of(*pickers_.peer, pickers_.peer->name()));
        }
        Result result = time_interleaved(options_, contenders);
        result.note = std::to_string(pickers_.world.size()) + " " + item() + "s";
        return result;
    }

    Result memory() {
        compare();
        // Embree's monitor misses some releases, so its count creeps up as the build row repeats.
        const std::unique_ptr<Picker> peer = make_peer(options_, pickers_.world, Usage::Static);
        peer->build();
        const auto size = static_cast<double>(pickers_.world.size());
        return {.unit = Unit::Bytes,
                .ours = static_cast<double>(pickers_.ours.bytes()) / size,
                .theirs = static_cast<double>(peer->bytes()) / size,
                .peer = have_embree ? pickers_.peer->name() : "",
                .note = "for each " + item()};
    }

    Result random(Job job) {
        return time_rays(options_, pickers_.world, pickers_.ours, *pickers_.peer, job, random_);
    }

    // A model fills its image. In a level, the window is part of a screen.
    Result camera(Job job, PixelOrder order) {
        const bool whole = viewpoint_ == Viewpoint::Outside;
        const fpk_camera camera = camera_on(pickers_.world.focus, viewpoint_,
                                            whole ? window_ : 1920, whole ? window_ : 1080);
        const Rays rays = camera_rays(camera, central_window(camera, window_, window_), order);
        return time_rays(options_, pickers_.world, pickers_.ours, *pickers_.peer, job, rays);
    }

    // Each round is one pick, along a new ray that hits something.
    Result cold() {
        compare();
        if (options_.quick) {
            return {};
        }
        Rays hitting = random_;
        std::erase_if(hitting,
                      [&](const fpk_ray &ray) { return !pickers_.ours.pick(ray).found(); });
        if (hitting.empty()) {
            throw Unavailable("no random ray hits it");
        }
        const CacheFlusher caches;
        std::vector<Contender> contenders;
        for (const Picker *picker : std::array<Picker *, 2>{&pickers_.ours, pickers_.peer.get()}) {
            const auto pick = [picker, &hitting, next = size_t{0}]() mutable {
                benchmark::DoNotOptimize(picker->pick(hitting[next++ % hitting.size()]));
            };
            contenders.push_back({picker->name(), pick, 1, [&caches] { caches.flush(); }});
        }
        return time_interleaved(options_, contenders, {.min_rounds = 41});
    }

    Result tutorial() {
        const std::unique_ptr<Picker> loop = make_tutorial(pickers_.world);
        loop->build();
        return time_rays(options_, pickers_.world, pickers_.ours, *loop, Job::Single, random_);
    }

  private:
    void compare() const {
        compare_answers(options_, pickers_.world, pickers_.ours, *pickers_.peer, Job::Single,
                        random_);
    }

    [[nodiscard]] std::string item() const {
        return pickers_.world.kind == Kind::Mesh ? "triangle" : "object";
    }

    const Options &options_;
    Viewpoint viewpoint_;
    float window_;
    PickerPair pickers_;
    Rays random_;
};

} // namespace

void add_input_rows(Suite &suite, const Input &input) {
    const auto add = [&](const char *row, Target target, auto method, auto... arguments) {
        suite.add(input.name + "/" + row, target, [=, &suite] {
            const auto make = [&] { return std::make_shared<InputRows>(suite.options, input); };
            return (suite.shared(input.name, make).*method)(arguments...);
        });
    };
    const Targets targets = have_embree ? input.targets : Targets{};
    add("build", targets.build, &InputRows::build);
    add("memory", input.targets.memory, &InputRows::memory);
    add("single_random", targets.single, &InputRows::random, Job::Single);
    add("single_camera", targets.single, &InputRows::camera, Job::Single, PixelOrder::Rows);
    add("any_hit", targets.any_hit, &InputRows::random, Job::AnyHit);
    add("batch_random", targets.batch, &InputRows::random, Job::Batch);
    add("batch_tiles", targets.coherent_batch, &InputRows::camera, Job::CoherentBatch,
        PixelOrder::Tiles);
    add("batch_rows", targets.coherent_batch, &InputRows::camera, Job::CoherentBatch,
        PixelOrder::Rows);
    add("cold", {}, &InputRows::cold);
    if (have_embree) {
        add("tutorial_loop", {}, &InputRows::tutorial);
    }
}

} // namespace bench
