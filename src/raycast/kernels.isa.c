#include "raycast/kernels.h"

const fpki_kernels FPKI_PER_ISA(kernels) = {
    .build_tree = fpki_bvh_build,
    .cut_items = fpki_split_prims,
    .pick_mesh = fpki_trace_mesh_closest,
    .pick_scene = fpki_trace_scene_closest,
    .mesh_occluded = fpki_trace_mesh_occluded,
    .scene_occluded = fpki_trace_scene_occluded,
    .each_object = fpki_trace_each_object,
    .trace_batch = fpki_trace_batch,
    .scan_flat = fpki_scan_flat,
};
