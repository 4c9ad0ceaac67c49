// Scenes in which far more lies within a cursor's radius than can be seen.
#pragma once

#include "contenders/ours.h"

namespace bench {

// The detail fills the cube from -1 to 1, which is 190 pixels wide, or 20 if it is tiny.
enum class Detail { Ball, FlatGrid, Objects, Spheres, Capsules, Lines, Points };

enum class Obstacle {
    None,
    Sphere,
    Capsule,
    Overlay,
    AcceptedWall, // of two triangles, under an `accept` callback
    FineWall,     // of 80,000 triangles
    Tiny,         // the detail is drawn within 20 pixels
    Ignored       // the objects in a marquee around the cursor are in `ignore_objects`
};

// The fan is flat, and the cone has one for its side and one for its base.
enum class CadModel { House, Fan, Cone };

constexpr float usual_crease_angle = 0.5F;

struct CadOptions {
    float crease_angle;
    bool has_caps;
};

struct HoverScene {
    // `count` is of the detail's triangles, objects, lines or points.
    HoverScene(Detail detail, size_t count, Obstacle obstacle);

    // `count` is of the triangles in a fan.
    HoverScene(CadModel model, size_t count, CadOptions options);

    [[nodiscard]] fpk_query query() const;

    SceneHandle scene = create_scene();
    fpk_camera camera;
    std::vector<fpk_vec2> aims; // around which the cursors lie; none is the centre
    float cursor_range;         // pixels from there, reaching past a round obstacle's outline
    bool has_callback;
    std::vector<fpk_object> ignored;
    std::vector<fpk_plane> planes; // which have caps
};

} // namespace bench
