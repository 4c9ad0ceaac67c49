/* The functions that the kernel files share. Each gets the ISA's name appended to its own, since
 * one library holds a copy for every ISA. simd/dispatch.h says what most of them do. */
#ifndef FPK_RAYCAST_KERNELS_H
#define FPK_RAYCAST_KERNELS_H

#include "raycast/dispatch.h"

#if defined(FPK_ISA_AVX512)
#define FPKI_PER_ISA(name) fpki_##name##_avx512
#elif defined(FPK_ISA_AVX2)
#define FPKI_PER_ISA(name) fpki_##name##_avx2
#elif defined(FPK_ISA_SSE2)
#define FPKI_PER_ISA(name) fpki_##name##_sse2
#elif defined(FPK_ISA_NEON)
#define FPKI_PER_ISA(name) fpki_##name##_neon
#else
#define FPKI_PER_ISA(name) fpki_##name##_portable
#endif

#define fpki_bvh_build FPKI_PER_ISA(build_tree)
#define fpki_split_prims FPKI_PER_ISA(cut_items)
#define fpki_trace_mesh_closest FPKI_PER_ISA(pick_mesh)
#define fpki_trace_scene_closest FPKI_PER_ISA(pick_scene)
#define fpki_trace_mesh_occluded FPKI_PER_ISA(mesh_occluded)
#define fpki_trace_scene_occluded FPKI_PER_ISA(scene_occluded)
#define fpki_trace_each_object FPKI_PER_ISA(each_object)
#define fpki_trace_batch FPKI_PER_ISA(trace_batch)
#define fpki_scan_flat FPKI_PER_ISA(scan_flat)
#define fpki_trace_instance FPKI_PER_ISA(trace_target)
#define fpki_trace_ray_stream FPKI_PER_ISA(trace_wave)
#define fpki_trace_packet FPKI_PER_ISA(trace_packet)

uint32_t fpki_bvh_build(const fpki_bvh_build_desc *build);
uint32_t fpki_split_prims(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *cut);
void fpki_trace_mesh_closest(const fpki_ray_request *request, fpk_hit *hit);
void fpki_trace_scene_closest(fpki_ray_search *search, fpk_hit *hit);
bool fpki_trace_mesh_occluded(const fpki_ray_request *request);
bool fpki_trace_scene_occluded(const fpki_ray_request *request);
void fpki_trace_each_object(fpki_ray_search *search, fpki_bvh_kind kind,
                            fpki_hit_callback callback);
bool fpki_trace_batch(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                      uint32_t row_length, fpk_hit *hits);
void fpki_scan_flat(const fpki_flat_query *flat);

/* True if the target holds the new best hit. */
bool fpki_trace_instance(fpki_ray_search *search, const fpki_ray_instance *target);

/* Up to eight rows of eight rays, by their places in a batch. */
typedef struct fpki_tile {
    uint32_t first, rows, stride;
} fpki_tile;

enum { FPKI_PACKET_SIZE = FPKI_TILE_SIDE * FPKI_TILE_SIDE };

/* The two halves of fpki_trace_batch: for any rays, and for neighbours. */
bool fpki_trace_ray_stream(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                           fpk_hit *hits);
bool fpki_trace_packet(const fpki_ray_request *request, fpki_tile tile, fpk_hit *hits);

#endif
