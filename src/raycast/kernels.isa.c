#include "raycast/kernels.h"

const fpki_kernels FPKI_PER_ISA(kernels) = {
    .build_tree = fpki_build_tree,
    .cut_items = fpki_cut_items,
    .pick_mesh = fpki_pick_mesh,
    .pick_scene = fpki_pick_scene,
    .mesh_blocks = fpki_mesh_blocks,
    .scene_blocks = fpki_scene_blocks,
    .trace_each = fpki_trace_each,
    .trace_batch = fpki_trace_batch,
    .scan_flat = fpki_scan_flat,
};
