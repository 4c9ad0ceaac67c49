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

/* The closest-hit queries write *hit, for a miss too. */
void fpki_trace_mesh_closest(const fpki_ray_request *request, const fpk_ray *ray, fpk_hit *hit);
void fpki_trace_scene_closest(fpki_ray_search *search, fpk_hit *hit);

/* The any-hit queries stop at the first hit. */
bool fpki_trace_mesh_occluded(const fpki_ray_request *request);
bool fpki_trace_scene_occluded(const fpki_ray_request *request);

/* Writes hits[begin] to hits[end - 1] one ray at a time, and returns false if any of those rays is
 * invalid. */
bool fpki_trace_singly(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                       fpk_hit *hits);

/* Continues a search inside one object, and returns true if it found a closer hit there. */
bool fpki_trace_instance(fpki_ray_search *search, const fpki_ray_instance *instance);

/* Reports the closest hit on each object of one BVH, within the search's range. */
void fpki_trace_each_object(fpki_ray_search *search, fpki_bvh_kind kind,
                            fpki_hit_callback callback);

#endif
