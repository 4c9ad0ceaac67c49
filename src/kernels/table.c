#include "kernels/kernels.h"

const fpki_kernels FPKI_PER_ISA(kernels) = {
    .build_tree = fpki_build_tree,
    .cut_items = fpki_cut_items,
    .trace_mesh = fpki_trace_mesh,
    .trace_scene = fpki_trace_scene,
    .trace_each = fpki_trace_each,
    .trace_batch = fpki_trace_batch,
    .scan_flat = fpki_scan_flat,
};
