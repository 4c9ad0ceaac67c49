#include "inputs/hover_scenes.h"

#include "harness/require.h"
#include "inputs/random.h"
#include "inputs/world.h"

#include <algorithm>

namespace bench {
namespace {

constexpr fpk_box unit_cube = {{-1, -1, -1}, {1, 1, 1}};

// From (0, 0, -10) along +z, with 60 degrees on a screen of 1920 by 1080.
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
                   const std::vector<uint32_t> &indices = {}) {
    fpk_mesh_desc desc{};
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

MeshHandle tessellated(fpk_vec3 (*surface)(float, float), size_t triangles) {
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
    return mesh_of(positions, FPK_TRIANGLES, indices);
}

// Lines are a tenth of the cube long, and run along its axes.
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

void add(fpk_scene *scene, fpk_object_desc desc, const mat4s &transform = glms_mat4_identity()) {
    desc.transform = transform.raw[0];
    require_ok(fpk_scene_add(scene, &desc, nullptr));
}

void add(fpk_scene *scene, const MeshHandle &mesh, const mat4s &transform) {
    fpk_object_desc desc{};
    desc.mesh = mesh.get();
    add(scene, desc, transform);
}

fpk_object_desc round_shape(fpk_shape shape, float half_length, float radius) {
    fpk_object_desc desc{};
    desc.shape = shape;
    desc.sphere = {{0, 0, 0}, radius};
    desc.capsule = {{-half_length, 0, 0}, {half_length, 0, 0}, radius};
    return desc;
}

void add_objects(fpk_scene *scene, Detail detail, size_t count, const mat4s &transform) {
    const MeshHandle ball = tessellated(on_ball, 128);
    fpk_object_desc desc =
        round_shape(detail == Detail::Spheres ? FPK_SHAPE_SPHERE : FPK_SHAPE_CAPSULE, 0.5F, 0.2F);
    if (detail == Detail::Objects) {
        desc = {};
        desc.mesh = ball.get();
    }
    Random random(8);
    for (size_t i = 0; i < count; ++i) {
        add(scene, desc,
            glms_scale_uni(glms_translate(transform, to_cglm(random.inside(unit_cube))), 0.01F));
    }
}

void add_detail(fpk_scene *scene, Detail detail, size_t count, const mat4s &transform) {
    switch (detail) {
    case Detail::Ball:
    case Detail::FlatGrid:
        add(scene, tessellated(detail == Detail::Ball ? on_ball : on_square, count), transform);
        break;
    case Detail::Lines:
    case Detail::Points:
        add(scene, scattered(detail == Detail::Lines ? FPK_LINES : FPK_POINTS, count), transform);
        break;
    default:
        add_objects(scene, detail, count, transform);
    }
}

void add_obstacle(fpk_scene *scene, Obstacle obstacle) {
    const mat4s halfway = glms_translate_make({{0, 0, -5}});
    fpk_object_desc overlay{};
    overlay.shape = FPK_SHAPE_BOX;
    overlay.box = {{-0.6F, -0.6F, 0}, {0.6F, 0.6F, 0.1F}};
    overlay.priority = 1;
    switch (obstacle) {
    case Obstacle::Sphere:
    case Obstacle::Capsule:
        add(scene,
            round_shape(obstacle == Obstacle::Sphere ? FPK_SHAPE_SPHERE : FPK_SHAPE_CAPSULE, 1,
                        0.3F),
            halfway);
        break;
    case Obstacle::Overlay:
        add(scene, overlay);
        break;
    case Obstacle::AcceptedWall:
    case Obstacle::FineWall:
        add(scene, tessellated(on_square, obstacle == Obstacle::FineWall ? 80000 : 2), halfway);
        break;
    default:
        break;
    }
}

// A tiny model is turned, so that its AABBs are loose on the screen.
mat4s detail_transform(Obstacle obstacle) {
    if (obstacle == Obstacle::Tiny) {
        return glms_scale_uni(glms_rotate_make(1, {{1, 2, 1}}), 0.107F);
    }
    return glms_scale_uni(glms_mat4_identity(), obstacle == Obstacle::Ignored ? 3 : 1);
}

} // namespace

HoverScene::HoverScene(Detail detail, size_t count, Obstacle obstacle)
    : camera(fixed_camera()), cursor_range(obstacle == Obstacle::Tiny ? 16 : 60),
      has_callback(obstacle == Obstacle::AcceptedWall) {
    add_detail(scene.get(), detail, count, detail_transform(obstacle));
    add_obstacle(scene.get(), obstacle);
    require_ok(fpk_scene_commit(scene.get()));
    if (obstacle == Obstacle::Ignored) {
        ignored.resize(count);
        size_t selected = 0;
        require_ok(fpk_scene_select_rect(scene.get(), &camera, {865, 445, 190, 190},
                                         FPK_SELECT_TOUCHING, nullptr, ignored.data(), count,
                                         &selected));
        ignored.resize(selected);
        cursor_range = 100;
    }
}

fpk_query HoverScene::query() const {
    fpk_query query{};
    if (has_callback) {
        query.accept = [](void *, const fpk_hit *, size_t) { return true; };
    }
    query.ignore_objects = ignored.data();
    query.ignore_object_count = ignored.size();
    query.ignore_sorted = true;
    return query;
}

} // namespace bench
