// The loop that tutorials teach: a scalar test of every shape, one after another.
#pragma once

#include "contenders/picker.h"

#include <span>

namespace bench {

// For fpk_box, fpk_sphere and Triangle. A miss is INFINITY.
template <typename Shape>
void loop_distances(const fpk_ray &ray, std::span<const Shape> shapes, float *t);
template <typename Shape> Answer loop_nearest(const fpk_ray &ray, std::span<const Shape> shapes);

// In a scene it tests every object's AABB, and the triangles of those that the ray enters.
std::unique_ptr<Picker> make_tutorial(const World &world);

} // namespace bench
