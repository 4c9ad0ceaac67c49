/* The caller's side of a packet: up to 64 rays, and the best hit of each so far. A bit set names
 * some of them, and eight in a row make a group. */
#ifndef FPK_RAYCAST_PACKET_HITS_H
#define FPK_RAYCAST_PACKET_HITS_H

#include "raycast/visit.h"

typedef uint64_t fpki_ray_mask;

typedef struct fpki_packet_hits {
    _Alignas(32) float t_min[FPKI_PACKET_SIZE];
    float t_max[FPKI_PACKET_SIZE]; /* the best hit's t, once there is one */
    const fpki_ray_request *request;
    const fpk_ray *rays; /* these two by fpki_packet_batch_offset */
    fpk_hit *hits;
    uint32_t gap; /* from the end of one group to the start of the next */
    bool has_shared_origin;
} fpki_packet_hits;

FPKI_INLINE size_t fpki_packet_batch_offset(const fpki_packet_hits *results, uint32_t i) {
    return i + i / FPKI_BVH_WIDTH * results->gap;
}

FPKI_INLINE const fpk_ray *fpki_packet_world_ray(const fpki_packet_hits *results, uint32_t i) {
    return &results->rays[fpki_packet_batch_offset(results, i)];
}

/* The first ray of the first group that has any in the set. */
FPKI_INLINE uint32_t fpki_first_group(fpki_ray_mask rays) {
    return fpki_lowest_bit(rays) & ~7U;
}

/* `first` is that of the set's first group. */
FPKI_INLINE fpki_ray_mask fpki_without_group(fpki_ray_mask rays, uint32_t first) {
    return rays & ~(fpki_ray_mask)0xFF << first;
}

/* The rays whose range goes as far as t. */
FPKI_INLINE fpki_ray_mask fpki_packet_rays_reaching(const fpki_packet_hits *results, float t) {
    fpki_ray_mask rays = 0;
    for (uint32_t first = 0; first < FPKI_PACKET_SIZE; first += FPKI_BVH_WIDTH) {
        rays |= (fpki_ray_mask)f32x8_le(f32x8_splat(t), f32x8_load(&results->t_max[first]))
                << first;
    }
    return rays;
}

/* Lets one ray go on alone. Of its best hit, the search gets what ranks it. */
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

/* For a search that has found a better hit. */
FPKI_INLINE void fpki_packet_record_hit(fpki_packet_hits *results, uint32_t i,
                                        const fpki_ray_search *search) {
    results->t_max[i] = search->range.max;
    fpki_search_fill_hit(search, &search->best, search->slot,
                         &results->hits[fpki_packet_batch_offset(results, i)]);
}

#endif
