/* The part of a packet that is the same in every instance: the caller's rays, their ranges and
 * their closest hits so far. A packet has up to 64 rays, in groups of eight that each fill a SIMD
 * vector. */
#ifndef FPK_RAYCAST_PACKET_HITS_H
#define FPK_RAYCAST_PACKET_HITS_H

#include "raycast/coherence.h"
#include "raycast/search.h"

enum { FPKI_PACKET_SIZE = FPKI_TILE_SIDE * FPKI_TILE_SIDE };

/* One bit for each ray of a packet. */
typedef uint64_t fpki_ray_mask;

typedef struct fpki_packet_hits {
    _Alignas(32) float t_min[FPKI_PACKET_SIZE];
    float t_max[FPKI_PACKET_SIZE]; /* shortened to the closest hit so far */
    const fpki_ray_request *request;
    const fpk_ray *rays; /* rays and hits are indexed by fpki_packet_batch_offset */
    fpk_hit *hits;
    uint32_t gap; /* the batch's rays between the end of one group and the start of the next */
    bool has_shared_origin;
} fpki_packet_hits;

FPKI_INLINE size_t fpki_packet_batch_offset(const fpki_packet_hits *results, uint32_t i) {
    return i + i / FPKI_LANES * results->gap;
}

FPKI_INLINE const fpk_ray *fpki_packet_world_ray(const fpki_packet_hits *results, uint32_t i) {
    return &results->rays[fpki_packet_batch_offset(results, i)];
}

/* Returns the index at which the mask's first non-empty group starts. */
FPKI_INLINE uint32_t fpki_first_group(fpki_ray_mask rays) {
    return fpki_lowest_bit(rays) & ~7U;
}

/* Clears that group, given its start. */
FPKI_INLINE fpki_ray_mask fpki_without_group(fpki_ray_mask rays, uint32_t first) {
    return rays & ~(fpki_ray_mask)0xFF << first;
}

/* Returns the rays whose range reaches t. */
FPKI_INLINE fpki_ray_mask fpki_packet_rays_reaching(const fpki_packet_hits *results, float t) {
    fpki_ray_mask rays = 0;
    for (uint32_t first = 0; first < FPKI_PACKET_SIZE; first += FPKI_LANES) {
        rays |= (fpki_ray_mask)f32x8_le(f32x8_splat(t), f32x8_load(&results->t_max[first]))
                << first;
    }
    return rays;
}

/* Starts a single-ray search for ray i. Of its closest hit, only the tie-break fields are copied:
 * t, object and primitive. */
FPKI_INLINE void fpki_packet_start_search(const fpki_packet_hits *results, uint32_t i,
                                          fpki_ray_search *search) {
    const fpk_hit *hit = &results->hits[fpki_packet_batch_offset(results, i)];
    search->request = results->request;
    search->ray = fpki_packet_world_ray(results, i);
    search->range = (fpki_t_range){results->t_min[i], results->t_max[i]};
    search->found = hit->found;
    search->slot = hit->object != 0 ? fpki_slot_of(hit->object) : 0;
    search->best.primitive = hit->primitive;
    search->nodes = search->leaves = search->objects = 0;
}

/* Stores the closer hit that such a search found. */
FPKI_INLINE void fpki_packet_record_hit(fpki_packet_hits *results, uint32_t i,
                                        const fpki_ray_search *search) {
    results->t_max[i] = search->range.max;
    fpki_search_fill_hit(search, &search->best, search->slot,
                         &results->hits[fpki_packet_batch_offset(results, i)]);
}

#endif
