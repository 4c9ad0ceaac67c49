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

struct HoverScene {
    // `count` is of the detail's triangles, objects, lines or points.
    HoverScene(Detail detail, size_t count, Obstacle obstacle);

    [[nodiscard]] fpk_query query() const;

    SceneHandle scene = create_scene();
    fpk_camera camera;
    float cursor_range; // pixels from the centre, reaching past a round obstacle's outline
    bool has_callback;
    std::vector<fpk_object> ignored;
};

} // namespace bench
