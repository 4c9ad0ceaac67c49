// Bullet's convexSweepTest on a world of rigid instances.
#pragma once

#include "inputs/world.h"

#include <fastpick/scene.h>

#include <memory>

namespace bench {

// A sphere about the origin, a capsule along y or a box about the origin, placed by `start`.
struct Sweep {
    mat4s start;
    fpk_vec3 motion;
};

class Bullet {
  public:
    // Keeps a reference to the world's meshes. Throws Unavailable in a build without Bullet.
    Bullet(const World &world, const fpk_object_desc &probe);
    Bullet(const Bullet &) = delete;
    Bullet &operator=(const Bullet &) = delete;
    ~Bullet();

    // The time of the first contact, or 1.
    [[nodiscard]] float sweep(const Sweep &sweep) const;

  private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace bench
