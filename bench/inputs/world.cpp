#include "inputs/world.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace bench {

fpk_box bounds_of(const Mesh &mesh) {
    fpk_box box = aabb_empty();
    for (const fpk_vec3 &position : mesh.positions) {
        box = aabb_grow(box, position);
    }
    return box;
}

fpk_box transformed(fpk_box box, const mat4s &transform) {
    fpk_box result = aabb_empty();
    for (unsigned corner = 0; corner < 8; ++corner) {
        result = aabb_grow(result, to_fpk(glms_mat4_mulv3(transform, aabb_corner(box, corner), 1)));
    }
    return result;
}

std::vector<fpk_box> object_bounds(const World &world) {
    std::vector<fpk_box> local(world.meshes.size());
    std::transform(world.meshes.begin(), world.meshes.end(), local.begin(), bounds_of);
    const float r = world.sphere_radius;
    const fpk_box sphere = {{-r, -r, -r}, {r, r, r}};
    std::vector<fpk_box> boxes(world.size());
    for (size_t i = 0; i < boxes.size(); ++i) {
        const fpk_box box = world.kind == Kind::Spheres ? sphere : local[world.mesh_of[i]];
        boxes[i] = transformed(box, world.transforms[i]);
    }
    return boxes;
}

void append(Mesh &whole, const Mesh &part, const mat4s &transform) {
    const auto base = static_cast<uint32_t>(whole.positions.size());
    for (const fpk_vec3 &position : part.positions) {
        whole.positions.push_back(to_fpk(glms_mat4_mulv3(transform, to_cglm(position), 1)));
    }
    for (const uint32_t index : part.indices) {
        whole.indices.push_back(base + index);
    }
}

World world_of(Mesh mesh) {
    World world{.focus = bounds_of(mesh)};
    world.meshes.push_back(std::move(mesh));
    return world;
}

World as_instance(World world) {
    world.kind = Kind::Instances;
    world.mesh_of = {0};
    world.transforms = {glms_mat4_identity()};
    return world;
}

World flattened(const World &instances) {
    Mesh whole;
    for (size_t i = 0; i < instances.size(); ++i) {
        append(whole, instances.meshes[instances.mesh_of[i]], instances.transforms[i]);
    }
    return world_of(std::move(whole));
}

Mesh subdivided(const Mesh &mesh) {
    Mesh fine{mesh.positions, {}};
    std::unordered_map<uint64_t, uint32_t> midpoints(mesh.indices.size());
    const auto midpoint = [&](uint32_t a, uint32_t b) {
        const uint64_t edge = uint64_t{std::min(a, b)} << 32 | std::max(a, b);
        const auto next = static_cast<uint32_t>(fine.positions.size());
        const auto [entry, is_new] = midpoints.try_emplace(edge, next);
        if (is_new) {
            const vec3s middle =
                glms_vec3_center(to_cglm(mesh.positions[a]), to_cglm(mesh.positions[b]));
            fine.positions.push_back(to_fpk(middle));
        }
        return entry->second;
    };
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
        const uint32_t ab = midpoint(a, b), bc = midpoint(b, c), ca = midpoint(c, a);
        fine.indices.insert(fine.indices.end(), {a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca});
    }
    return fine;
}

Mesh unindexed(const Mesh &mesh) {
    Mesh result{{}, std::vector<uint32_t>(mesh.indices.size()), false};
    std::iota(result.indices.begin(), result.indices.end(), 0);
    for (const uint32_t index : mesh.indices) {
        result.positions.push_back(mesh.positions[index]);
    }
    return result;
}

Mesh disconnected(const Mesh &mesh) {
    Mesh soup = unindexed(mesh);
    for (size_t i = 0; i < soup.positions.size(); ++i) {
        const auto [a, b, c] = mesh.triangle(i / 3);
        const vec3s sum = glms_vec3_add(to_cglm(a), glms_vec3_add(to_cglm(b), to_cglm(c)));
        soup.positions[i] =
            to_fpk(glms_vec3_lerp(to_cglm(soup.positions[i]), glms_vec3_divs(sum, 3), 0.1F));
    }
    return soup;
}

World on_ground_plane(World world) {
    const float half = 5000 * (world.focus.max.x - world.focus.min.x);
    const float y = world.focus.min.y;
    const Mesh ground{{{-half, y, -half}, {-half, y, half}, {half, y, half}, {half, y, -half}},
                      {0, 1, 2, 0, 2, 3}};
    append(world.meshes[0], ground, glms_translate_make({{half / 3, 0, 0}}));
    return world;
}

World tiled(const World &world, int side) {
    const float step = aabb_diagonal(world.focus);
    Mesh whole;
    for (int x = 0; x < side; ++x) {
        for (int y = 0; y < side; ++y) {
            const vec3s cell = {{static_cast<float>(x), static_cast<float>(y), 0}};
            append(whole, world.meshes[0], glms_translate_make(glms_vec3_scale(cell, step)));
        }
    }
    return world_of(std::move(whole));
}

} // namespace bench
