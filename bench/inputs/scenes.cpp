#include "inputs/scenes.h"

#include "inputs/random.h"

#include <cmath>

namespace bench {
namespace {

constexpr float full_turn = 360 * RADIANS_PER_DEGREE;

World tumbled(size_t count, float side) {
    const float half = side / 2;
    World world{.kind = Kind::Instances,
                .meshes = {torus()},
                .mesh_of = std::vector<uint32_t>(count),
                .transforms = std::vector<mat4s>(count),
                .focus = {{-half, -half, -half}, {half, half, half}}};
    Random random(1);
    for (mat4s &transform : world.transforms) {
        const fpk_vec3 axis = random.direction();
        const mat4s rotation = glms_rotate_make(random.between(0, full_turn), to_cglm(axis));
        transform =
            glms_mat4_mul(glms_translate_make(to_cglm(random.inside(world.focus))), rotation);
    }
    return world;
}

} // namespace

Mesh torus() {
    constexpr uint32_t rings = 32, sides = 16;
    const auto vertex = [](uint32_t ring, uint32_t side) {
        return ring % rings * sides + side % sides;
    };
    Mesh mesh;
    for (uint32_t ring = 0; ring < rings; ++ring) {
        const float around = full_turn * static_cast<float>(ring) / rings;
        for (uint32_t side = 0; side < sides; ++side) {
            const float across = full_turn * static_cast<float>(side) / sides;
            const float radius = 0.7F + 0.3F * std::cos(across);
            mesh.positions.push_back(
                {radius * std::cos(around), radius * std::sin(around), 0.3F * std::sin(across)});
            const uint32_t a = vertex(ring, side), b = vertex(ring + 1, side);
            const uint32_t c = vertex(ring + 1, side + 1), d = vertex(ring, side + 1);
            mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
        }
    }
    return mesh;
}

Mesh box() {
    Mesh mesh{{}, {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                   2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
    for (unsigned corner = 0; corner < 8; ++corner) {
        mesh.positions.push_back(
            to_fpk(aabb_corner({{-1, -0.6F, -0.8F}, {1, 0.6F, 0.8F}}, corner)));
    }
    return mesh;
}

World tumbled_field(size_t count) {
    return tumbled(count, 260 * std::cbrt(static_cast<float>(count) / 100000));
}

World overlapping_pile(size_t count) {
    return tumbled(count, 0.6F * std::cbrt(static_cast<float>(count)));
}

World spheres_on_ground(size_t count) {
    const float half = std::sqrt(static_cast<float>(count));
    World world{.kind = Kind::Spheres,
                .transforms = std::vector<mat4s>(count),
                .sphere_radius = 0.5F,
                .focus = {{-half, 0, -half}, {half, 0, half}}};
    Random random(2);
    for (mat4s &transform : world.transforms) {
        transform = glms_translate_make(to_cglm(random.inside(world.focus)));
    }
    return world;
}

} // namespace bench
