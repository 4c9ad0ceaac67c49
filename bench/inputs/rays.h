// Rays and cameras for a world.
#pragma once

#include "inputs/world.h"

#include <fastpick/camera.h>

namespace bench {

using Rays = std::vector<fpk_ray>;

enum class Viewpoint {
    Outside, // a model: it fills most of the view
    Among    // a level: it reaches past the view on every side
};

// From outside, towards points in the AABB; or among its objects, in any direction.
Rays random_rays(fpk_box box, Viewpoint viewpoint, size_t count);

fpk_camera camera_on(fpk_box box, Viewpoint viewpoint, float width, float height);

// A rectangle of whole pixels in the middle of the viewport.
fpk_rect central_window(const fpk_camera &camera, float width, float height);

enum class PixelOrder {
    Rows,
    Tiles // 8 by 8, each in Z order, so that any packet of 4, 8 or 16 is compact
};

// Through each pixel centre. For tiles, the window's width is a multiple of 8.
Rays camera_rays(const fpk_camera &camera, fpk_rect window, PixelOrder order);
Rays cursor_rays(const fpk_camera &camera, const std::vector<fpk_vec2> &cursors);

// Through a cursor, and through a circle around it.
Rays rays_around(const fpk_camera &camera, fpk_vec2 center, float pixels);

// Where a point is drawn; infinitely far off if it is behind the eye.
fpk_vec2 pixel_of(const fpk_camera &camera, fpk_vec3 point);
float pixels_between(const fpk_camera &camera, fpk_vec2 cursor, fpk_vec3 point);

} // namespace bench
