
#include "raycast/batch.h"

#include "raycast/coherence.h"
#include "raycast/packet_traversal.h"
#include "raycast/ray_stream.h"

static bool miss_all(const fpk_ray *rays, uint32_t begin, uint32_t end, fpk_hit *hits) {
    bool all_valid = true;
    for (uint32_t i = begin; i < end; i++) {
        all_valid &= fpki_ray_is_valid(&rays[i]);
        memset(&hits[i], 0, sizeof hits[i]);
    }
    return all_valid;
}

/* Traces an image in square tiles, which are far more coherent than parts of one row. The last tile
 * of a band may overlap the one before it. */
static bool trace_rows(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                       uint32_t width, fpk_hit *hits) {
    bool all_valid = true;
    for (uint32_t band = begin, rows = 0; band < end; band += rows * width) {
        rows = (end - band) / width < FPKI_TILE_SIDE ? (end - band) / width : FPKI_TILE_SIDE;
        for (uint32_t x = 0; x < width; x += FPKI_TILE_SIDE) {
            const uint32_t left = width - x < FPKI_TILE_SIDE ? width - FPKI_TILE_SIDE : x;
            all_valid &= fpki_trace_packet(request, (fpki_tile){band + left, rows, width}, hits);
        }
    }
    return all_valid;
}

/* Traces each coherent run of 64 consecutive rays as a packet, and the rays between such runs as
 * streams. */
static bool trace_runs(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                       fpk_hit *hits) {
    const fpk_box *bounds = &fpki_request_bvh(request)->bounds;
    bool all_valid = true;
    uint32_t untraced = begin;
    for (uint32_t first = begin; first + FPKI_TILE_SIDE <= end;
         first += FPKI_TILE_SIDE * FPKI_TILE_SIDE) {
        const uint32_t left = (end - first) / FPKI_TILE_SIDE;
        const fpki_tile run = {first, left < FPKI_TILE_SIDE ? left : FPKI_TILE_SIDE,
                               FPKI_TILE_SIDE};
        if (fpki_rays_are_coherent(request->rays + first, run.rows * FPKI_TILE_SIDE, bounds)) {
            if (untraced < first) {
                all_valid &= fpki_trace_ray_stream(request, untraced, first, hits);
            }
            all_valid &= fpki_trace_packet(request, run, hits);
            untraced = first + run.rows * FPKI_TILE_SIDE;
        }
    }
    if (untraced < end) {
        all_valid &= fpki_trace_ray_stream(request, untraced, end, hits);
    }
    return all_valid;
}

bool fpki_trace_batch(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                      uint32_t row_length, fpk_hit *hits) {
    if (request->scene != NULL ? fpki_request_bvh(request)->root == FPKI_EMPTY_REF
                               : !fpki_mesh_has_surface(request->mesh)) {
        return miss_all(request->rays, begin, end, hits);
    }
    return row_length != 0 ? trace_rows(request, begin, end, row_length, hits)
                           : trace_runs(request, begin, end, hits);
}
