#include "inputs/scene_parts.h"

#include "harness/require.h"
#include "inputs/random.h"

#include <algorithm>

namespace bench {

fpk_camera fixed_camera() {
    fpk_camera camera{};
    const std::array<float, 16> view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 10, 1};
    std::copy(view.begin(), view.end(), camera.view);
    const std::array<float, 16> projection = {0.974F, 0, 0, 0, 0, 1.732F, 0,     0,
                                              0,      0, 1, 1, 0, 0,      -0.1F, 0};
    std::copy(projection.begin(), projection.end(), camera.projection);
    camera.viewport = {0, 0, 1920, 1080};
    return camera;
}

MeshHandle mesh_of(const std::vector<fpk_vec3> &positions, fpk_topology topology,
                   const std::vector<uint32_t> &indices, bool selectable) {
    fpk_mesh_desc desc{};
    desc.selectable = selectable;
    desc.positions = positions.data();
    desc.vertex_count = positions.size();
    desc.indices = indices.empty() ? nullptr : indices.data();
    desc.index_count = indices.size();
    desc.topology = topology;
    return create_mesh(desc);
}

fpk_vec3 on_square(float u, float v) {
    return {2 * u - 1, 2 * v - 1, 0};
}

fpk_vec3 on_ball(float u, float v) {
    const float longitude = u < 1 ? 2 * GLM_PIf * u : 0, latitude = GLM_PIf * v;
    return {std::sin(latitude) * std::cos(longitude), std::cos(latitude),
            std::sin(latitude) * std::sin(longitude)};
}

Mesh tessellation(fpk_vec3 (*surface)(float, float), size_t triangles) {
    const auto side = static_cast<uint32_t>(std::sqrt(static_cast<double>(triangles) / 2));
    std::vector<fpk_vec3> positions;
    std::vector<uint32_t> indices;
    for (uint32_t row = 0; row <= side; ++row) {
        for (uint32_t column = 0; column <= side; ++column) {
            positions.push_back(surface(static_cast<float>(column) / static_cast<float>(side),
                                        static_cast<float>(row) / static_cast<float>(side)));
            const uint32_t a = row * (side + 1) + column, b = a + side + 1;
            if (row < side && column < side) {
                indices.insert(indices.end(), {a, b, a + 1, a + 1, b, b + 1});
            }
        }
    }
    return {positions, indices};
}

MeshHandle tessellated(fpk_vec3 (*surface)(float, float), size_t triangles) {
    const Mesh mesh = tessellation(surface, triangles);
    return mesh_of(mesh.positions, FPK_TRIANGLES, mesh.indices);
}

MeshHandle scattered(fpk_topology topology, size_t count) {
    Random random(8);
    std::vector<fpk_vec3> positions;
    for (size_t i = 0; i < count; ++i) {
        positions.push_back(random.inside(unit_cube));
        if (topology == FPK_LINES) {
            vec3s end = to_cglm(positions.back());
            end.raw[i % 3] += 0.2F;
            positions.push_back(to_fpk(end));
        }
    }
    return mesh_of(positions, topology);
}

void add(fpk_scene *scene, fpk_object_desc desc, const mat4s &transform) {
    desc.transform = transform.raw[0];
    require_ok(fpk_scene_add(scene, &desc, nullptr));
}

void add(fpk_scene *scene, const MeshHandle &mesh, const mat4s &transform) {
    fpk_object_desc desc{};
    desc.mesh = mesh.get();
    add(scene, desc, transform);
}

fpk_object add_selectable(fpk_scene *scene, const Mesh &shape) {
    const MeshHandle mesh = mesh_of(shape.positions, FPK_TRIANGLES, shape.indices, true);
    fpk_object_desc desc{};
    desc.mesh = mesh.get();
    fpk_object object = 0;
    require_ok(fpk_scene_add(scene, &desc, &object));
    require_ok(fpk_scene_commit(scene));
    return object;
}

} // namespace bench
