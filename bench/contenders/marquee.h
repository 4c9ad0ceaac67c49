// Screen-space selection as an editor writes it by hand.
#pragma once

#include "inputs/world.h"

#include <fastpick/camera.h>

namespace bench {

using Selection = std::vector<uint32_t>; // object indices, in ascending order

// The planes face inwards. The camera is as for MarqueeLoop.
std::array<fpk_plane, 6> frustum_planes(const fpk_camera &camera, fpk_rect rect);

// Tests each instance's AABB against the rectangle's frustum, and then the triangles of those on
// its border. The AABBs are computed beforehand.
class MarqueeLoop {
  public:
    explicit MarqueeLoop(const World &world);

    // The camera's depth runs between 0 and 1, and its viewport is at (0, 0).
    void touching(const fpk_camera &camera, fpk_rect rect, Selection &selection) const;

  private:
    const World &world_;
    std::vector<fpk_box> boxes_;
};

} // namespace bench
