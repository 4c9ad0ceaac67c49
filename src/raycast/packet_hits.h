/* The caller's side of a packet: up to 64 rays, and the best hit of each so far. A bit set names
 * some of them, and eight in a row make a group. */
#ifndef FPK_RAYCAST_PACKET_HITS_H
#define FPK_RAYCAST_PACKET_HITS_H

#include "raycast/visit.h"

typedef uint64_t fpki_ray_set;

typedef struct fpki_party {
    _Alignas(32) float t_min[FPKI_PACKET_SIZE];
    float t_max[FPKI_PACKET_SIZE]; /* the best hit's t, once there is one */
    const fpki_request *request;
    const fpk_ray *rays; /* these two by fpki_party_place */
    fpk_hit *hits;
    uint32_t gap; /* from the end of one group to the start of the next */
    bool one_origin;
} fpki_party;

FPKI_INLINE size_t fpki_party_place(const fpki_party *party, uint32_t i) {
    return i + i / FPKI_WIDTH * party->gap;
}

FPKI_INLINE const fpk_ray *fpki_party_ray(const fpki_party *party, uint32_t i) {
    return &party->rays[fpki_party_place(party, i)];
}

/* The first ray of the first group that has any in the set. */
FPKI_INLINE uint32_t fpki_first_group(fpki_ray_set rays) {
    return fpki_lowest_bit(rays) & ~7U;
}

/* `first` is that of the set's first group. */
FPKI_INLINE fpki_ray_set fpki_without_group(fpki_ray_set rays, uint32_t first) {
    return rays & ~(fpki_ray_set)0xFF << first;
}

/* The rays whose range goes as far as t. */
FPKI_INLINE fpki_ray_set fpki_party_reaching(const fpki_party *party, float t) {
    fpki_ray_set rays = 0;
    for (uint32_t first = 0; first < FPKI_PACKET_SIZE; first += FPKI_WIDTH) {
        rays |= (fpki_ray_set)f32x8_le(f32x8_splat(t), f32x8_load(&party->t_max[first])) << first;
    }
    return rays;
}

/* Lets one ray go on alone. Of its best hit, the search gets what ranks it. */
FPKI_INLINE void fpki_party_lend(const fpki_party *party, uint32_t i, fpki_search *search) {
    const fpk_hit *hit = &party->hits[fpki_party_place(party, i)];
    search->request = party->request;
    search->ray = fpki_party_ray(party, i);
    search->range = (fpki_range){party->t_min[i], party->t_max[i]};
    search->found = hit->found;
    search->slot = hit->object != 0 ? fpki_slot_of(hit->object) : 0;
    search->best.primitive = hit->primitive;
    search->nodes = search->leaves = search->objects = 0;
}

/* For a search that has found a better hit. */
FPKI_INLINE void fpki_party_record(fpki_party *party, uint32_t i, const fpki_search *search) {
    party->t_max[i] = search->range.max;
    fpki_search_describe(search, &search->best, search->slot,
                         &party->hits[fpki_party_place(party, i)]);
}

#endif
