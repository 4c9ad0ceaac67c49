// The geometry that every contender is given.
#pragma once

#include "support/aabb.h"

#include <array>
#include <cstdint>
#include <vector>

namespace bench {

using Triangle = std::array<fpk_vec3, 3>;

struct Mesh {
    std::vector<fpk_vec3> positions;
    std::vector<uint32_t> indices;
    bool indexed = true; // if not, the indices count up from 0, and fastpick is not given them

    [[nodiscard]] size_t triangle_count() const {
        return indices.size() / 3;
    }
    [[nodiscard]] Triangle triangle(size_t i) const {
        return {positions[indices[3 * i]], positions[indices[3 * i + 1]],
                positions[indices[3 * i + 2]]};
    }
};

enum class Kind {
    Mesh,      // meshes[0] alone, in no scene
    Instances, // object i is meshes[mesh_of[i]] under transforms[i]
    Spheres    // object i is a sphere at the translation of transforms[i]
};

struct World {
    Kind kind = Kind::Mesh;
    std::vector<Mesh> meshes{};
    std::vector<uint32_t> mesh_of{};
    std::vector<mat4s> transforms{};
    float sphere_radius = 0;
    fpk_box focus{}; // where rays are aimed, and where moving objects stay

    // Triangles of a mesh, or objects of a scene.
    [[nodiscard]] size_t size() const {
        return kind == Kind::Mesh ? meshes[0].triangle_count() : transforms.size();
    }
    // Each mesh counts once, however many instances it has.
    [[nodiscard]] size_t triangle_count() const {
        size_t count = 0;
        for (const Mesh &mesh : meshes) {
            count += mesh.triangle_count();
        }
        return count;
    }
    [[nodiscard]] fpk_vec3 position(size_t object) const {
        const float *m = transforms[object].raw[0];
        return {m[12], m[13], m[14]};
    }
};

fpk_box bounds_of(const Mesh &mesh);
fpk_box transformed(fpk_box box, const mat4s &transform);

// The world-space AABB of each object of a scene.
std::vector<fpk_box> object_bounds(const World &world);

void append(Mesh &whole, const Mesh &part, const mat4s &transform);
World world_of(Mesh mesh);

// A world of one mesh, as a scene that holds it once.
World as_instance(World world);

// All the instances as one mesh.
World flattened(const World &instances);

// Cuts each triangle into four, at its edges' midpoints.
Mesh subdivided(const Mesh &mesh);

// Three vertices for each triangle, as in an STL file. Neighbours repeat each other's positions.
Mesh unindexed(const Mesh &mesh);

// Shrinks each triangle towards its centroid, so that no two share a position.
Mesh disconnected(const Mesh &mesh);

// Puts a square, 10,000 times as wide, under a mesh.
World on_ground_plane(World world);

// Copies of a mesh, `side` by `side`, as one mesh.
World tiled(const World &world, int side);

} // namespace bench
