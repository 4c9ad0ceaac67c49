/* Traces one valid ray through a mesh or a scene. A scene's overlays are left to the caller. */
#ifndef FPK_RAYCAST_SINGLE_RAY_H
#define FPK_RAYCAST_SINGLE_RAY_H

#include "core/isa.h"
#include "raycast/search.h"

#define fpki_trace_mesh_closest FPKI_PER_ISA(fpki_trace_mesh_closest)
#define fpki_trace_scene_closest FPKI_PER_ISA(fpki_trace_scene_closest)
#define fpki_trace_mesh_occluded FPKI_PER_ISA(fpki_trace_mesh_occluded)
#define fpki_trace_scene_occluded FPKI_PER_ISA(fpki_trace_scene_occluded)
#define fpki_trace_singly FPKI_PER_ISA(fpki_trace_singly)
#define fpki_trace_instance FPKI_PER_ISA(fpki_trace_instance)
#define fpki_trace_each_object FPKI_PER_ISA(fpki_trace_each_object)
#define fpki_trace_each_triangle FPKI_PER_ISA(fpki_trace_each_triangle)

/* The closest-hit queries write *hit, for a miss too. */
void fpki_trace_mesh_closest(const fpki_ray_request *request, fpk_hit *hit);
void fpki_trace_scene_closest(fpki_ray_search *search, fpk_hit *hit);

/* The any-hit queries stop at the first hit. */
bool fpki_trace_mesh_occluded(const fpki_ray_request *request);
bool fpki_trace_scene_occluded(fpki_ray_search *search);

/* Writes hits[begin] to hits[end - 1] one ray at a time, and returns false if any of those rays is
 * invalid. */
bool fpki_trace_singly(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                       fpk_hit *hits);

/* Continues a search inside one instance, and returns true if it found a closer hit there. */
bool fpki_trace_instance(fpki_ray_search *search, const fpki_ray_instance *instance);

/* Visits the objects of one BVH that the ray may hit in the search's range, near ones first. */
void fpki_trace_each_object(fpki_ray_search *search, fpki_bvh_kind kind,
                            fpki_ray_instance_visitor *visit, void *context);

/* The same for the triangles of one mesh, in any order. */
void fpki_trace_each_triangle(const fpki_ray_search *search, const fpki_ray_instance *instance,
                              fpki_ray_triangle_visitor *visit, void *context);

#endif
