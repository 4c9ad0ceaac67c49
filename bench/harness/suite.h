// The rows of a run, and how Google Benchmark runs them.
#pragma once

#include "harness/options.h"
#include "harness/result.h"

#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bench {

// A row throws this if the machine lacks what it needs. Any other exception fails the run.
struct Unavailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class Verdict { Reported, BelowFloor, MeetsFloor, MeetsAim, Skipped, Failed };

struct Outcome {
    std::string name;
    Target target;
    Result result{};
    Verdict verdict = Verdict::Reported;
};

class Suite {
  public:
    explicit Suite(Options chosen) : options(std::move(chosen)) {
    }

    // `measure` runs only if the filter chooses the row. It compares answers, and then times.
    void add(const std::string &name, Target target, const std::function<Result()> &measure);

    // Empty if the rows were only listed. Throws std::invalid_argument if the filter chose none.
    std::vector<Outcome> run();

    // What neighbouring rows share, made on first use. A new key frees the last one's.
    template <typename Make> auto &shared(const std::string &key, const Make &make) {
        using Value = typename decltype(make())::element_type;
        if (key != shared_key_) {
            shared_key_.clear();
            shared_.reset();
            shared_ = make();
            shared_key_ = key;
        }
        return *static_cast<Value *>(shared_.get());
    }

    const Options options;

  private:
    std::vector<Outcome> outcomes_;
    std::string shared_key_;
    std::shared_ptr<void> shared_;
};

} // namespace bench
