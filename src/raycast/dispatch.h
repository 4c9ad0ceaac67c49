/* The kernels are compiled once for each ISA. Baseline code reaches them through this table. */
#ifndef FPK_RAYCAST_DISPATCH_H
#define FPK_RAYCAST_DISPATCH_H

#include "raycast/flat_shapes.h"
#include "raycast/search.h"

enum { FPKI_TILE_SIDE = 8 };

typedef struct fpki_kernels {
    /* Returns the number of nodes. */
    uint32_t (*build_tree)(const fpki_bvh_build_desc *build);
    /* Parts two or more items as a build would, and returns how many go first. With
     * FPKI_AXIS_NONE it has not moved them. */
    uint32_t (*cut_items)(fpki_prim_ref *prims, uint32_t count, fpki_sah_split *cut);

    /* These four take one valid ray, and know nothing of overlays. */
    void (*pick_mesh)(const fpki_ray_request *request, fpk_hit *hit);
    void (*pick_scene)(fpki_ray_search *search, fpk_hit *hit);
    bool (*mesh_occluded)(const fpki_ray_request *request);
    bool (*scene_occluded)(const fpki_ray_request *request);
    /* Searches each object of a tree apart, within the search's range. */
    void (*each_object)(fpki_ray_search *search, fpki_bvh_kind kind, fpki_hit_callback callback);
    /* Writes hits[begin] to hits[end - 1], overlays aside. False if a ray is invalid. With a
     * row length (see fpki_row_length), the range is of whole rows. */
    bool (*trace_batch)(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                        uint32_t row_length, fpk_hit *hits);

    void (*scan_flat)(const fpki_flat_query *flat);
} fpki_kernels;

extern const fpki_kernels fpki_kernels_portable, fpki_kernels_sse2, fpki_kernels_avx2,
    fpki_kernels_avx512, fpki_kernels_neon;

const fpki_kernels *fpki_kernels_in_use(void);

#endif
