#include "inputs/hover_scenes.h"

#include "harness/require.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"

#include <algorithm>

namespace bench {
namespace {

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
    query.clip_planes = planes.data();
    query.clip_plane_count = planes.size();
    query.cap_sections = true;
    return query;
}

} // namespace bench
