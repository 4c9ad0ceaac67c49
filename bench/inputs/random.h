// Seeded draws. The standard fixes mt19937 but not its distributions, so those are here.
#pragma once

#include "support/vector.h"

#include <random>

namespace bench {

class Random {
  public:
    explicit Random(uint32_t seed) : engine_(seed) {
    }

    uint32_t below(size_t limit) {
        return static_cast<uint32_t>(uint64_t{engine_()} * limit >> 32);
    }

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F;
    }

    fpk_vec3 inside(fpk_box box) {
        return {between(box.min.x, box.max.x), between(box.min.y, box.max.y),
                between(box.min.z, box.max.z)};
    }

    fpk_vec3 in_unit_ball() {
        for (;;) {
            const fpk_vec3 point = inside({{-1, -1, -1}, {1, 1, 1}});
            const float square = glms_vec3_norm2(to_cglm(point));
            if (square > 1e-4F && square <= 1) {
                return point;
            }
        }
    }

    fpk_vec3 direction() {
        return to_fpk(vec3_normalize(to_cglm(in_unit_ball())));
    }

  private:
    std::mt19937 engine_;
};

} // namespace bench
