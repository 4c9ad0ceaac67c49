#include "inputs/element_meshes.h"

#include "inputs/random.h"
#include "inputs/scene_parts.h"

#include <cmath>
#include <numbers>

namespace bench {
namespace {

mat4s placed(float scale, float depth) {
    return glms_scale_uni(glms_translate_make({{0, 0, depth}}), scale);
}

Mesh fan(size_t triangles) {
    Mesh disc{{{0, 0, 0}}, {}};
    const auto count = static_cast<uint32_t>(triangles);
    for (uint32_t i = 0; i < count; ++i) {
        const float angle =
            2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(count);
        disc.positions.push_back({std::cos(angle), std::sin(angle), 0});
        disc.indices.insert(disc.indices.end(), {0, 1 + i, 1 + (i + 1) % count});
    }
    return disc;
}

} // namespace

Mesh nested_balls(size_t triangles) {
    const Mesh ball = tessellation(on_ball, triangles / 10);
    Mesh all;
    for (int i = 0; i < 10; ++i) {
        append(all, ball, placed(4.5F - 0.2F * static_cast<float>(i), 0));
    }
    return all;
}

Mesh tiny_ball(size_t triangles) {
    Mesh ball;
    append(ball, tessellation(on_ball, triangles), placed(0.107F, 0));
    return ball;
}

Mesh stacked_fans(size_t triangles) {
    Mesh both;
    append(both, fan(triangles / 2), placed(5, 0));
    append(both, fan(triangles / 2), placed(4, 1));
    return both;
}

Mesh floor_at_eye_level(size_t triangles) {
    Mesh floor = tessellation(on_square, triangles);
    for (fpk_vec3 &position : floor.positions) {
        position = {4 * position.x, 0, 4 * position.y};
    }
    return floor;
}

Mesh slivers_behind_wall(size_t triangles) {
    Mesh all;
    append(all, tessellation(on_square, 200), placed(11, -1));
    Random random(9);
    for (size_t i = 0; i < triangles; ++i) {
        const fpk_vec3 a = {random.between(-10, 0), random.between(-5, 5), random.between(0, 1)};
        const fpk_vec3 b = {random.between(0, 10), random.between(-5, 5), random.between(0, 1)};
        append(all, {{a, b, {b.x, b.y + 0.05F, b.z}}, {0, 1, 2}}, glms_mat4_identity());
    }
    return all;
}

} // namespace bench
