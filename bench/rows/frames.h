// A world that changes. A frame hands over the changes, commits, and picks once.
#pragma once

#include "contenders/reference.h"
#include "rows/race.h"

namespace bench {

using MakePicker = std::function<std::unique_ptr<Picker>(const World &)>;

Rays rays_for(const Options &options, const World &world, size_t count);

// One contender's own copy of a changing world.
class AnimatedPicker {
  public:
    AnimatedPicker(World start, Motion motion, const MakePicker &make);

    // Returns the last frame's pick.
    Answer play(size_t frames, const Rays &rays, Clock clock);

    // Catches up with one commit, off the clock.
    void skip(size_t frames);

    World world;
    std::unique_ptr<Picker> picker;
    std::vector<double> times; // of each frame played
    fpk_ray last_ray{};

  private:
    Motion motion_;
    size_t frame_ = 0;
};

// Two contenders that play the same frames by turns.
class FrameRace {
  public:
    // Plays the first frames, and compares answers.
    FrameRace(const Options &options, const World &start, const Motion &motion,
              const MakePicker &ours, const MakePicker &peer, Clock clock = Clock::Thread);

    // The figures are means, since the rare frame that rebuilds must be paid for. Answers are
    // compared again afterwards.
    Result time(size_t rounds, size_t frames);

    // Of the frames that were timed.
    [[nodiscard]] double peer_median() const {
        return median(peer_.times);
    }

  private:
    void play_round(size_t frames, size_t peer_frames);
    void compare() const;

    const Options &options_;
    Clock clock_;
    AnimatedPicker ours_;
    AnimatedPicker peer_;
    Rays rays_;
    Comparison picks_; // those that end the rounds
};

} // namespace bench
