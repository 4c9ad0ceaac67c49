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

#define fpki_build_tree FPKI_PER_ISA(build_tree)
#define fpki_cut_items FPKI_PER_ISA(cut_items)
#define fpki_pick_mesh FPKI_PER_ISA(pick_mesh)
#define fpki_pick_scene FPKI_PER_ISA(pick_scene)
#define fpki_mesh_blocks FPKI_PER_ISA(mesh_blocks)
#define fpki_scene_blocks FPKI_PER_ISA(scene_blocks)
#define fpki_trace_each FPKI_PER_ISA(trace_each)
#define fpki_trace_batch FPKI_PER_ISA(trace_batch)
#define fpki_scan_flat FPKI_PER_ISA(scan_flat)
#define fpki_trace_target FPKI_PER_ISA(trace_target)
#define fpki_trace_wave FPKI_PER_ISA(trace_wave)
#define fpki_trace_packet FPKI_PER_ISA(trace_packet)

uint32_t fpki_build_tree(const fpki_build *build);
uint32_t fpki_cut_items(fpki_item *items, uint32_t count, fpki_cut *cut);
void fpki_pick_mesh(const fpki_request *request, fpk_hit *hit);
void fpki_pick_scene(fpki_search *search, fpk_hit *hit);
bool fpki_mesh_blocks(const fpki_request *request);
bool fpki_scene_blocks(const fpki_request *request);
void fpki_trace_each(fpki_search *search, fpki_tree_kind kind, fpki_sink sink);
bool fpki_trace_batch(const fpki_request *request, uint32_t begin, uint32_t end,
                      uint32_t row_length, fpk_hit *hits);
void fpki_scan_flat(const fpki_flat *flat);

/* True if the target holds the new best hit. */
bool fpki_trace_target(fpki_search *search, const fpki_target *target);

/* Up to eight rows of eight rays, by their places in a batch. */
typedef struct fpki_tile {
    uint32_t first, rows, stride;
} fpki_tile;

enum { FPKI_PACKET_SIZE = FPKI_TILE_SIDE * FPKI_TILE_SIDE };

/* The two halves of fpki_trace_batch: for any rays, and for neighbours. */
bool fpki_trace_wave(const fpki_request *request, uint32_t begin, uint32_t end, fpk_hit *hits);
bool fpki_trace_packet(const fpki_request *request, fpki_tile tile, fpk_hit *hits);

#endif
