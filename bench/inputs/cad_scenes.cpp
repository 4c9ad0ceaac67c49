// The HoverScene of a CAD model.
#include "inputs/hover_scenes.h"

#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

// Adds the triangles from a hub on the y axis to a circle in the plane y = 0.
void add_fan(Mesh &mesh, uint32_t count, float height, bool faces_up) {
    const auto hub = static_cast<uint32_t>(mesh.positions.size());
    mesh.positions.push_back({0, height, 0});
    for (uint32_t i = 0; i < count; ++i) {
        const double angle = 2 * GLM_PI * (faces_up ? i : (count - i) % count) / count;
        mesh.positions.push_back(
            {static_cast<float>(std::sin(angle)), 0, static_cast<float>(std::cos(angle))});
        mesh.indices.insert(mesh.indices.end(), {hub, hub + 1 + i, hub + 1 + (i + 1) % count});
    }
}

World model_of(CadModel model, size_t count) {
    if (model == CadModel::House) {
        return load_house();
    }
    World world{.kind = Kind::Instances,
                .meshes = {Mesh{}},
                .mesh_of = {0},
                .transforms = {glms_mat4_identity()}};
    add_fan(world.meshes[0], static_cast<uint32_t>(count), model == CadModel::Cone ? 1 : 0, true);
    if (model == CadModel::Cone) {
        add_fan(world.meshes[0], static_cast<uint32_t>(count), 0, false);
    }
    return world;
}

// The model is seen from above and from one side, and is about 800 pixels wide.
mat4s view_of(const World &world) {
    const fpk_box bounds = bounds_of(flattened(world).meshes[0]);
    const vec3s low = to_cglm(bounds.min);
    const vec3s high = to_cglm(bounds.max);
    const mat4s turn = glms_rotate_y(glms_rotate_make(-0.7F, {{1, 0, 0}}), 0.5F);
    return glms_translate(glms_scale_uni(turn, 8 / glms_vec3_max(glms_vec3_sub(high, low))),
                          glms_vec3_negate(glms_vec3_center(low, high)));
}

// The house is cut into a plan, the fan through its hub, and the cone just below its tip as well.
std::vector<fpk_plane> planes_for(CadModel model, const mat4s &view) {
    const auto plane = [&view](vec3s normal, float distance) {
        const vec3s turned = glms_vec3_normalize(glms_mat4_mulv3(view, normal, 0));
        return fpk_plane{{turned.x, turned.y, turned.z}, distance};
    };
    const fpk_plane upright = plane({{0, 0, 1}}, 0);
    if (model == CadModel::Fan) {
        return {upright};
    }
    return {plane({{0, -1, 0}}, model == CadModel::Cone ? 1.96F : -0.4F), upright};
}

} // namespace

HoverScene::HoverScene(CadModel model, size_t count, CadOptions options)
    : camera(fixed_camera()), cursor_range(6), has_callback(false) {
    const World world = model_of(model, count);
    const mat4s view = view_of(world);
    std::vector<MeshHandle> meshes;
    for (const Mesh &mesh : world.meshes) {
        fpk_mesh_desc desc = desc_of(mesh);
        desc.crease_angle = options.crease_angle;
        meshes.push_back(create_mesh(desc));
    }
    for (size_t i = 0; i < world.transforms.size(); ++i) {
        add(scene.get(), meshes[world.mesh_of[i]], glms_mat4_mul(view, world.transforms[i]));
    }
    require_ok(fpk_scene_commit(scene.get()));
    if (options.has_caps) {
        planes = planes_for(model, view);
    }
    // Cursors go to the triangles' corners, where most is in reach, or to their shadows on a plane.
    const Mesh whole = flattened(world).meshes[0];
    Random random(10);
    for (size_t i = 0; i < 400; ++i) {
        const size_t index = random.below(whole.indices.size());
        vec3s point = glms_mat4_mulv3(view, to_cglm(whole.positions[whole.indices[index]]), 1);
        if (!planes.empty() && i % 2 == 0) {
            const fpk_plane &plane = planes[i / 2 % planes.size()];
            const vec3s normal = to_cglm(plane.normal);
            point = glms_vec3_sub(
                point, glms_vec3_scale(normal, glms_vec3_dot(normal, point) + plane.offset));
        }
        aims.push_back(pixel_of(camera, {point.x, point.y, point.z}));
    }
}

} // namespace bench
