// What the rows ask of fastpick and of each peer.
#pragma once

#include "contenders/byte_counter.h"
#include "harness/timing.h"
#include "inputs/motion.h"
#include "inputs/rays.h"

#include <cmath>
#include <memory>

namespace bench {

struct Answer {
    float t = INFINITY; // on a miss; 0 from a query that only says whether there is a hit
    uint32_t object = 0;
    uint32_t primitive = 0;

    [[nodiscard]] bool found() const {
        return t < INFINITY;
    }
    bool operator==(const Answer &) const = default;
};

using Answers = std::vector<Answer>;

enum class Job {
    Single,       // the nearest hit, one call a ray
    AnyHit,       // whether there is one, one call a ray
    Batch,        // the nearest hits of rays that have nothing in common
    CoherentBatch // those of neighbouring pixels
};

// One way to do a job. The answers that are compared come from the very code that is timed.
struct Cast {
    std::string name;
    Work run;
    std::function<Answers()> answers; // of the last run
    size_t stride = 1;                // a slow contender answers only every so many rays
};

// A cast that asks `answer` about each ray in turn.
template <typename Ask>
Cast cast_each(const std::string &name, const Rays &rays, Ask answer, size_t stride = 1) {
    auto answers = std::make_shared<Answers>((rays.size() + stride - 1) / stride);
    const auto run = [answers, &rays, answer, stride] {
        size_t ray = 0;
        for (Answer &slot : *answers) {
            slot = answer(rays[ray]);
            ray += stride;
        }
    };
    return {name, run, [answers] { return *answers; }, stride};
}

// A picker keeps a reference to its world, and a cast to its picker and its rays. The meshes that
// a scene instances are built with the picker, once.
class Picker {
  public:
    Picker() = default;
    Picker(const Picker &) = delete;
    Picker &operator=(const Picker &) = delete;
    virtual ~Picker() = default;

    [[nodiscard]] virtual std::string name() const = 0;

    // Builds a mesh's BVH, or adds all of a scene's objects and commits.
    virtual void build() = 0;
    virtual void discard() = 0;

    // Builds for the first time, and counts what that allocates.
    virtual ByteCounter build_counted() = 0;

    // Lays out the world's changes as the library wants them. The work that it returns hands them
    // over and commits.
    virtual Work prepare_update(const Moved &moved) = 0;

    [[nodiscard]] virtual Answer pick(const fpk_ray &ray) const = 0;

    // Every call that might be the library's best for the job.
    [[nodiscard]] virtual std::vector<Cast> casts(Job job, const Rays &rays) const = 0;
};

} // namespace bench
