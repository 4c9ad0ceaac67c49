#include "rows/subject.h"

#include "contenders/embree.h"
#include "contenders/tutorial.h"
#include "rows/duel.h"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace bench {
namespace {

class Trial {
  public:
    Trial(const Options &options, const Subject &subject)
        : options_(options), viewpoint_(subject.viewpoint),
          window_(options.quick ? 32 : subject.window), duel_(options, subject.make()),
          random_(random_rays(duel_.world.focus, viewpoint_, scaled(options, subject.ray_count))) {
    }

    Result build() {
        compare();
        std::vector<Contender> contenders = {builder_of(duel_.ours, "fastpick")};
        if (have_embree) {
            contenders.push_back(builder_of(*duel_.peer, duel_.peer->name()));
        }
        Result result = race(options_, contenders);
        result.note = std::to_string(duel_.world.size()) + " " + item() + "s";
        return result;
    }

    Result memory() {
        compare();
        // Embree's monitor misses some releases, so its count creeps up as the build row repeats.
        const std::unique_ptr<Picker> peer = make_peer(options_, duel_.world, Usage::Static);
        peer->build();
        const auto size = static_cast<double>(duel_.world.size());
        return {.unit = Unit::Bytes,
                .ours = static_cast<double>(duel_.ours.bytes()) / size,
                .theirs = static_cast<double>(peer->bytes()) / size,
                .peer = have_embree ? duel_.peer->name() : "",
                .note = "for each " + item()};
    }

    Result random(Job job) {
        return race_rays(options_, duel_.world, duel_.ours, *duel_.peer, job, random_);
    }

    // A model fills its picture. In a level, the window is part of a screen.
    Result camera(Job job, PixelOrder order) {
        const bool whole = viewpoint_ == Viewpoint::Outside;
        const fpk_camera camera = camera_on(duel_.world.focus, viewpoint_, whole ? window_ : 1920,
                                            whole ? window_ : 1080);
        const Rays rays = camera_rays(camera, central_window(camera, window_, window_), order);
        return race_rays(options_, duel_.world, duel_.ours, *duel_.peer, job, rays);
    }

    // Each round is one pick, along a new ray that hits something.
    Result cold() {
        compare();
        if (options_.quick) {
            return {};
        }
        Rays hitting = random_;
        std::erase_if(hitting, [&](const fpk_ray &ray) { return !duel_.ours.pick(ray).found(); });
        if (hitting.empty()) {
            throw Unavailable("no random ray hits it");
        }
        const CacheFlusher caches;
        std::vector<Contender> contenders;
        for (const Picker *picker : std::array<Picker *, 2>{&duel_.ours, duel_.peer.get()}) {
            const auto pick = [picker, &hitting, next = size_t{0}]() mutable {
                benchmark::DoNotOptimize(picker->pick(hitting[next++ % hitting.size()]));
            };
            contenders.push_back({picker->name(), pick, 1, [&caches] { caches.flush(); }});
        }
        return race(options_, contenders, {.min_rounds = 41});
    }

    Result tutorial() {
        const std::unique_ptr<Picker> loop = make_tutorial(duel_.world);
        loop->build();
        return race_rays(options_, duel_.world, duel_.ours, *loop, Job::Single, random_);
    }

  private:
    void compare() const {
        compare_answers(options_, duel_.world, duel_.ours, *duel_.peer, Job::Single, random_);
    }

    [[nodiscard]] std::string item() const {
        return duel_.world.kind == Kind::Mesh ? "triangle" : "object";
    }

    const Options &options_;
    Viewpoint viewpoint_;
    float window_;
    Duel duel_;
    Rays random_;
};

} // namespace

void add_subject_rows(Suite &suite, const Subject &subject) {
    const auto add = [&](const char *row, Target target, auto method, auto... arguments) {
        suite.add(subject.name + "/" + row, target, [=, &suite] {
            const auto make = [&] { return std::make_shared<Trial>(suite.options, subject); };
            return (suite.shared(subject.name, make).*method)(arguments...);
        });
    };
    const Targets targets = have_embree ? subject.targets : Targets{};
    add("build", targets.build, &Trial::build);
    add("memory", subject.targets.memory, &Trial::memory);
    add("single_random", targets.single, &Trial::random, Job::Single);
    add("single_camera", targets.single, &Trial::camera, Job::Single, PixelOrder::Rows);
    add("any_hit", targets.any_hit, &Trial::random, Job::AnyHit);
    add("batch_random", targets.batch, &Trial::random, Job::Batch);
    add("batch_tiles", targets.coherent_batch, &Trial::camera, Job::CoherentBatch,
        PixelOrder::Tiles);
    add("batch_rows", targets.coherent_batch, &Trial::camera, Job::CoherentBatch, PixelOrder::Rows);
    add("cold", {}, &Trial::cold);
    if (have_embree) {
        add("tutorial_loop", {}, &Trial::tutorial);
    }
}

} // namespace bench
