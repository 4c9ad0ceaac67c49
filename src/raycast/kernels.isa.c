#include "raycast/kernels.h"

#include "raycast/batch.h"
#include "raycast/flat_scan.h"
#include "raycast/single_ray.h"

const fpki_ray_kernels FPKI_PER_ISA(fpki_ray_kernels) = {
    .mesh_closest = fpki_trace_mesh_closest,
    .scene_closest = fpki_trace_scene_closest,
    .mesh_occluded = fpki_trace_mesh_occluded,
    .scene_occluded = fpki_trace_scene_occluded,
    .instance_closest = fpki_trace_instance,
    .each_object = fpki_trace_each_object,
    .each_triangle = fpki_trace_each_triangle,
    .batch = fpki_trace_batch,
    .scan_flat = fpki_scan_flat,
};
