#include "inputs/motion.h"

#include "inputs/random.h"

#include <cmath>
#include <numeric>

namespace bench {
namespace {

void advance(float &position, float &velocity, float low, float high) {
    if (position + velocity < low || position + velocity > high) {
        velocity = -velocity;
    }
    position += low < high ? velocity : 0;
}

// One from each of `count` equal spans, so that none comes twice.
Moved draw_movers(Random &random, size_t objects, size_t count) {
    const size_t span = objects / count;
    Moved moved(count);
    for (size_t i = 0; i < count; ++i) {
        moved[i] = static_cast<uint32_t>(i * span) + (span > 1 ? random.below(span) : 0);
    }
    return moved;
}

} // namespace

Moved all_objects(const World &world) {
    Moved moved(world.transforms.size());
    std::iota(moved.begin(), moved.end(), 0);
    return moved;
}

Motion drift(const World &world, size_t count, float max_step, Movers movers) {
    Random random(4);
    std::vector<fpk_vec3> velocities(world.size());
    for (fpk_vec3 &velocity : velocities) {
        velocity = to_fpk(glms_vec3_scale(to_cglm(random.in_unit_ball()), max_step));
    }
    return [=, moved = Moved()](World &moving) mutable {
        if (moved.empty() || movers == Movers::NewEachFrame) {
            moved = draw_movers(random, moving.size(), count);
        }
        const auto [low, high] = moving.focus;
        for (const uint32_t i : moved) {
            float *matrix = moving.transforms[i].raw[0];
            advance(matrix[12], velocities[i].x, low.x, high.x);
            advance(matrix[13], velocities[i].y, low.y, high.y);
            advance(matrix[14], velocities[i].z, low.z, high.z);
        }
        return moved;
    };
}

Motion sway(const World &world) {
    return [rest = world.meshes[0].positions, phase = 0.0F](World &moving) mutable {
        const float bottom = moving.focus.min.y;
        const float height = moving.focus.max.y - bottom;
        phase += 0.1F;
        const float lean = 0.3F * std::sin(phase) / height;
        const float nod = 0.15F * std::sin(1.7F * phase) / height;
        for (size_t i = 0; i < rest.size(); ++i) {
            const float bend = (rest[i].y - bottom) * (rest[i].y - bottom);
            moving.meshes[0].positions[i] = {rest[i].x + lean * bend, rest[i].y,
                                             rest[i].z + nod * bend};
        }
        return Moved();
    };
}

} // namespace bench
