// What the scenes of the worst cases are put together from.
#pragma once

#include "contenders/ours.h"
#include "inputs/world.h"

namespace bench {

constexpr fpk_box unit_cube = {{-1, -1, -1}, {1, 1, 1}};

// From (0, 0, -10) along +z, with 60 degrees on a screen of 1920 by 1080.
fpk_camera fixed_camera();

MeshHandle mesh_of(const std::vector<fpk_vec3> &positions, fpk_topology topology,
                   const std::vector<uint32_t> &indices = {}, bool selectable = false);

// Surfaces within the unit cube, for u and v from 0 to 1.
fpk_vec3 on_square(float u, float v);
fpk_vec3 on_ball(float u, float v);
Mesh tessellation(fpk_vec3 (*surface)(float, float), size_t triangles);
MeshHandle tessellated(fpk_vec3 (*surface)(float, float), size_t triangles);

// Points, or lines that are a tenth of the cube long and run along its axes.
MeshHandle scattered(fpk_topology topology, size_t count);

void add(fpk_scene *scene, fpk_object_desc desc, const mat4s &transform = glms_mat4_identity());
void add(fpk_scene *scene, const MeshHandle &mesh, const mat4s &transform);

// Adds a mesh that keeps its vertex numbers, and commits.
fpk_object add_selectable(fpk_scene *scene, const Mesh &shape);

} // namespace bench
