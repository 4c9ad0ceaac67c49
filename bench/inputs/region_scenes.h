// Scenes and lassos for the costliest region queries, on a screen of 1920 by 1080.
#pragma once

#include "contenders/ours.h"

namespace bench {

using Lasso = std::vector<fpk_vec2>;

// A circle of 100 points, 400 pixels across.
Lasso ring_lasso();

// These two have 500 points, and about fill the middle 960 by 540 pixels. The scribble has nine
// loops that cross each other.
Lasso wavy_lasso();
Lasso scribble();

enum class Side { Inside, Outside, NearOutline };

// Where a point is drawn, by a loop over all of the lasso's edges.
Side side_of(const Lasso &lasso, const fpk_camera &camera, fpk_vec3 point);

// The scenes below are for fixed_camera. These are thin slanted capsules, or small spheres.
SceneHandle round_shapes(fpk_shape shape, size_t count);

// A ball that covers under a 500th of the screen.
SceneHandle small_ball(size_t triangles);

// The same with one more object, which covers or crosses the screen: a sphere around the eye, a
// thin diagonal overlay, or a ground that is scaled to 0 on its normal.
enum class Scenery { Skydome, OverlayArrow, FlattenedGround };
SceneHandle small_ball_with(Scenery scenery, size_t triangles);

// Small balls all over the screen, moved by `offset` along x and z. Their places are exact in
// floats up to an offset of 2^17, so every offset gives the same view.
SceneHandle moved_balls(size_t count, float offset);
fpk_camera moved_camera(float offset);

// Thin capsules that each cross much of the screen.
SceneHandle struts(size_t count);

enum class Lines { Without, With };

// A heap of balls, each with a second object for 16 of its meridians.
SceneHandle edged_parts(size_t count, Lines lines);

// A wall of 80,000 triangles that hides one mesh of `count` lines.
SceneHandle lines_behind_wall(size_t count, Lines lines);

// The same wall, before lines that each cross much of the screen.
SceneHandle long_lines_behind_wall(size_t count, Lines lines);

} // namespace bench
