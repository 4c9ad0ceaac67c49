#include "inputs/region_scenes.h"

#include "harness/require.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"

#include <algorithm>

namespace bench {
namespace {

constexpr fpk_box heap = {{-3, -3, -3}, {3, 3, 3}};
constexpr fpk_box wide_heap = {{-10, -6, 0}, {10, 6, 8}};

// `offset` gives the place from the screen's middle, for an angle from 0 to a full turn.
Lasso traced(size_t count, fpk_vec2 (*offset)(float)) {
    Lasso lasso(count);
    for (size_t i = 0; i < count; ++i) {
        const fpk_vec2 place =
            offset(2 * GLM_PIf * static_cast<float>(i) / static_cast<float>(count));
        lasso[i] = {960 + place.x, 540 + place.y};
    }
    return lasso;
}

bool encloses(const Lasso &lasso, double x, double y) {
    bool inside = false;
    fpk_vec2 a = lasso.back();
    for (const fpk_vec2 b : lasso) {
        const bool crosses =
            (a.y > y) != (b.y > y) && a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y) > x;
        inside = inside != crosses;
        a = b;
    }
    return inside;
}

MeshHandle meridians() {
    std::vector<fpk_vec3> positions;
    for (int meridian = 0; meridian < 16; ++meridian) {
        for (int step = 0; step < 32; ++step) {
            const int ring = (step + 1) / 2;
            positions.push_back(
                on_ball(static_cast<float>(meridian) / 16, static_cast<float>(ring) / 16));
        }
    }
    return mesh_of(positions, FPK_LINES);
}

void add_heap(fpk_scene *scene, const MeshHandle &mesh, size_t count) {
    Random random(1);
    for (size_t i = 0; i < count; ++i) {
        add(scene, mesh,
            glms_scale_uni(glms_translate_make(to_cglm(random.inside(heap))),
                           3 / std::cbrt(static_cast<float>(count))));
    }
}

SceneHandle committed(SceneHandle scene) {
    require_ok(fpk_scene_commit(scene.get()));
    return scene;
}

} // namespace

Lasso ring_lasso() {
    return traced(100, [](float t) { return fpk_vec2{200 * std::cos(t), 200 * std::sin(t)}; });
}

Lasso wavy_lasso() {
    return traced(500, [](float t) {
        const float wave = 1 + 0.06F * std::sin(7 * t);
        return fpk_vec2{450 * wave * std::cos(t), 255 * wave * std::sin(t)};
    });
}

Lasso scribble() {
    return traced(500, [](float t) {
        return fpk_vec2{300 * std::cos(9 * t) + 180 * std::cos(t),
                        190 * std::sin(9 * t) + 80 * std::sin(t)};
    });
}

// The margin covers a hit's position being rounded to float.
Side side_of(const Lasso &lasso, const fpk_camera &camera, fpk_vec3 point) {
    constexpr double margin = 0.01;
    const fpk_vec2 pixel = pixel_of(camera, point);
    int count = 0;
    for (const double x : {pixel.x - margin, pixel.x + margin}) {
        for (const double y : {pixel.y - margin, pixel.y + margin}) {
            count += encloses(lasso, x, y) ? 1 : 0;
        }
    }
    if (count == 0) {
        return Side::Outside;
    }
    return count == 4 ? Side::Inside : Side::NearOutline;
}

SceneHandle round_shapes(fpk_shape shape, size_t count) {
    SceneHandle scene = create_scene();
    Random random(1);
    for (size_t i = 0; i < count; ++i) {
        fpk_object_desc desc{};
        desc.shape = shape;
        desc.sphere.radius = 0.1F;
        desc.capsule = {{0, 0, 0}, random.inside(unit_cube), 0.03F};
        add(scene.get(), desc, glms_translate_make(to_cglm(random.inside(heap))));
    }
    return committed(std::move(scene));
}

SceneHandle small_ball(size_t triangles) {
    SceneHandle scene = create_scene();
    add(scene.get(), tessellated(on_ball, triangles), glms_scale_uni(glms_mat4_identity(), 0.3F));
    return committed(std::move(scene));
}

SceneHandle small_ball_with(Scenery scenery, size_t triangles) {
    SceneHandle scene = small_ball(triangles);
    fpk_object_desc desc{};
    desc.sphere.radius = 500;
    desc.capsule = {{-10, -6, 0}, {10, 6, 0}, 0.02F};
    desc.shape = scenery == Scenery::Skydome ? FPK_SHAPE_SPHERE : FPK_SHAPE_CAPSULE;
    desc.priority = scenery == Scenery::OverlayArrow ? 1 : 0;
    if (scenery == Scenery::FlattenedGround) {
        const mat4s level = glms_rotate_x(glms_translate_make({{0, -1, 0}}), GLM_PI_2f);
        add(scene.get(), tessellated(on_square, 2), glms_scale(level, {{100, 100, 0}}));
    } else {
        add(scene.get(), desc);
    }
    return committed(std::move(scene));
}

SceneHandle moved_balls(size_t count, float offset) {
    SceneHandle scene = create_scene();
    const MeshHandle ball = tessellated(on_ball, 128);
    Random random(1);
    for (size_t i = 0; i < count; ++i) {
        const fpk_vec3 place = random.inside(wide_heap);
        const vec3s moved = {{std::round(64 * place.x) / 64 + offset, place.y,
                              std::round(64 * place.z) / 64 + offset}};
        add(scene.get(), ball, glms_scale_uni(glms_translate_make(moved), 0.08F));
    }
    return committed(std::move(scene));
}

fpk_camera moved_camera(float offset) {
    fpk_camera camera = fixed_camera();
    camera.view[12] -= offset * camera.view[0];
    camera.view[14] -= offset * camera.view[10];
    return camera;
}

SceneHandle struts(size_t count) {
    SceneHandle scene = create_scene();
    Random random(1);
    for (size_t i = 0; i < count; ++i) {
        fpk_object_desc desc{};
        desc.shape = FPK_SHAPE_CAPSULE;
        desc.capsule = {random.inside(wide_heap), random.inside(wide_heap), 0.01F};
        add(scene.get(), desc);
    }
    return committed(std::move(scene));
}

SceneHandle edged_parts(size_t count, Lines lines) {
    SceneHandle scene = create_scene();
    add_heap(scene.get(), tessellated(on_ball, 512), count);
    if (lines == Lines::With) {
        add_heap(scene.get(), meridians(), count);
    }
    return committed(std::move(scene));
}

SceneHandle lines_behind_wall(size_t count, Lines lines) {
    SceneHandle scene = create_scene();
    add(scene.get(), tessellated(on_square, 80000), glms_translate_make({{0, 0, -5}}));
    if (lines == Lines::With) {
        add(scene.get(), scattered(FPK_LINES, count), glms_mat4_identity());
    }
    return committed(std::move(scene));
}

SceneHandle long_lines_behind_wall(size_t count, Lines lines) {
    SceneHandle scene = lines_behind_wall(count, Lines::Without);
    if (lines == Lines::With) {
        Random random(1);
        std::vector<fpk_vec3> ends(2 * count);
        std::generate(ends.begin(), ends.end(), [&] { return random.inside(wide_heap); });
        add(scene.get(), mesh_of(ends, FPK_LINES), glms_mat4_identity());
    }
    return committed(std::move(scene));
}

} // namespace bench
