#include "rows/input_rows.h"

#include "contenders/tutorial.h"
#include "rows/race.h"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace bench {
namespace {

enum class Pattern { Random, Rows, Tiles };

struct Footprint {
    std::string name;
    ByteCounter bytes;
};

class InputRows {
  public:
    InputRows(const Options &options, const Input &input)
        : options_(options), viewpoint_(input.viewpoint),
          window_(options.quick ? 32 : input.window), pickers_(options, input.make()),
          random_(random_rays(pickers_.world.focus, viewpoint_, scaled(options, input.ray_count))) {
    }

    Result build() {
        std::vector<std::unique_ptr<Picker>> peers;
        Race race{{builder_of(pickers_.ours, "fastpick")},
                  std::to_string(pickers_.world.size()) + " " + item() + "s"};
        for (const Setup &setup : setups_for(options_, Task::Build, pickers_.world)) {
            Picker &peer = *peers.emplace_back(make_peer(options_, pickers_.world, setup));
            peer.build();
            compare(pickers_.ours, peer);
            if (have_embree) {
                race.contenders.push_back(builder_of(peer, peer.name()));
            }
        }
        return race.time(options_);
    }

    Result memory(ptrdiff_t ByteCounter::*figure) {
        if (footprints_.empty()) {
            footprints_ = count_footprints();
        }
        const auto less = [figure](const Footprint &a, const Footprint &b) {
            return a.bytes.*figure < b.bytes.*figure;
        };
        const Footprint &smallest =
            *std::min_element(footprints_.begin() + 1, footprints_.end(), less);
        const auto size = static_cast<double>(pickers_.world.size());
        return {.unit = Unit::Bytes,
                .ours = static_cast<double>(footprints_.front().bytes.*figure) / size,
                .theirs = static_cast<double>(smallest.bytes.*figure) / size,
                .peer = have_embree ? smallest.name : "",
                .note = "for each " + item()};
    }

    Result singles(Job job, Pattern pattern) {
        const Rays rays = rays_in(pattern);
        return ray_race(options_, pickers_, pickers_.ray_peers(), job, rays).time(options_);
    }

    Result batch(Pattern pattern) {
        const Rays rays = rays_in(pattern);
        const Job job = pattern == Pattern::Random ? Job::Batch : Job::CoherentBatch;
        Race race = ray_race(options_, pickers_, pickers_.ray_peers(), job, rays);
        race.contenders.push_back(own_singles(pickers_.ours.batches(rays, rays.size()), rays));
        return race.time(options_);
    }

    Result short_batches(Pattern pattern, size_t length) {
        const Rays rays = rays_in(pattern);
        const Cast batches = pickers_.ours.batches(rays, length);
        return time_interleaved(options_,
                                {contender_of(batches, rays), own_singles(batches, rays)});
    }

    // Each round is one pick, along a new ray that hits something.
    Result cold() {
        std::vector<Peer> entrants = pickers_.ray_peers();
        for (const Peer &peer : entrants) {
            compare(pickers_.ours, *peer.picker);
        }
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
        entrants.insert(entrants.begin(), {&pickers_.ours});
        for (const Peer &entrant : entrants) {
            const auto pick = [picker = entrant.picker, &hitting, next = size_t{0}]() mutable {
                benchmark::DoNotOptimize(picker->pick(hitting[next++ % hitting.size()]));
            };
            contenders.push_back(
                {entrant.picker->name(), pick, 1, [&caches] { caches.flush(); }, entrant.baseline});
        }
        return time_interleaved(options_, contenders, {.min_rounds = 41});
    }

    Result tutorial() {
        const std::unique_ptr<Picker> loop = make_tutorial(pickers_.world);
        loop->build();
        return ray_race(options_, pickers_, {{loop.get()}}, Job::Single, random_).time(options_);
    }

  private:
    void compare(const Picker &ours, const Picker &peer) const {
        compare_answers(options_, pickers_.world, ours, peer, Job::Single, random_);
    }

    // Ours, and then each peer's.
    [[nodiscard]] std::vector<Footprint> count_footprints() const {
        Fastpick ours(pickers_.world);
        std::vector<Footprint> footprints = {{ours.name(), ours.build_counted()}};
        for (const Setup &setup : setups_for(options_, Task::Memory, pickers_.world)) {
            const std::unique_ptr<Picker> peer = make_peer(options_, pickers_.world, setup);
            footprints.push_back({peer->name(), peer->build_counted()});
            compare(ours, *peer);
        }
        return footprints;
    }

    // A model fills its image. In a level, the window is part of a screen.
    [[nodiscard]] Rays rays_in(Pattern pattern) const {
        if (pattern == Pattern::Random) {
            return random_;
        }
        const bool whole = viewpoint_ == Viewpoint::Outside;
        const fpk_camera camera = camera_on(pickers_.world.focus, viewpoint_,
                                            whole ? window_ : 1920, whole ? window_ : 1080);
        return camera_rays(camera, central_window(camera, window_, window_),
                           pattern == Pattern::Tiles ? PixelOrder::Tiles : PixelOrder::Rows);
    }

    [[nodiscard]] Contender own_singles(const Cast &batch, const Rays &rays) const {
        const Cast singles = pickers_.twin().casts(Job::Single, rays).front();
        require_identical(options_, batch, singles);
        Contender contender = contender_of(singles, rays);
        contender.baseline = Baseline::Singles;
        return contender;
    }

    [[nodiscard]] std::string item() const {
        return pickers_.world.kind == Kind::Mesh ? "triangle" : "object";
    }

    const Options &options_;
    Viewpoint viewpoint_;
    float window_;
    Pickers pickers_;
    Rays random_;
    std::vector<Footprint> footprints_;
};

// Returns a function that adds a row which calls a method of InputRows.
auto row_adder(Suite &suite, const Input &input) {
    return [&suite, &input](const std::string &row, Target target, auto method, auto... arguments) {
        suite.add(input.name + "/" + row, target, [=, &suite, input = input] {
            const auto make = [&] { return std::make_shared<InputRows>(suite.options, input); };
            return (suite.shared(input.name, make).*method)(arguments...);
        });
    };
}

// On any input, a batch is to be no slower than single calls.
Target for_batch(Target target) {
    target.singles_floor = 1;
    return target;
}

} // namespace

void add_build_rows(Suite &suite, const Input &input) {
    const auto add = row_adder(suite, input);
    add("build", against_embree(input.targets.build), &InputRows::build);
    add("memory", input.targets.memory, &InputRows::memory, &ByteCounter::held);
    add("peak_memory", input.targets.peak_memory, &InputRows::memory, &ByteCounter::peak);
}

void add_input_rows(Suite &suite, const Input &input) {
    add_build_rows(suite, input);
    const auto add = row_adder(suite, input);
    const Targets targets = have_embree ? input.targets : Targets{};
    add("single_random", targets.random, &InputRows::singles, Job::Single, Pattern::Random);
    add("single_camera", targets.camera, &InputRows::singles, Job::Single, Pattern::Rows);
    add("any_hit", targets.random, &InputRows::singles, Job::AnyHit, Pattern::Random);
    add("batch_random", for_batch(targets.batch), &InputRows::batch, Pattern::Random);
    add("batch_tiles", for_batch(targets.coherent_batch), &InputRows::batch, Pattern::Tiles);
    add("batch_rows", for_batch(targets.coherent_batch), &InputRows::batch, Pattern::Rows);
    for (const size_t length : {size_t{4}, size_t{16}}) {
        const std::string name = "batch" + std::to_string(length);
        add(name + "_random", for_batch({}), &InputRows::short_batches, Pattern::Random, length);
        add(name + "_tiles", for_batch({}), &InputRows::short_batches, Pattern::Tiles, length);
    }
    add("cold", {}, &InputRows::cold);
    if (have_embree) {
        add("tutorial_loop", {}, &InputRows::tutorial);
    }
}

} // namespace bench
