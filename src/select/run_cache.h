/* The last few straight runs that a snap found, so that each of their pieces need not walk them. */
#ifndef FPK_SELECT_RUN_CACHE_H
#define FPK_SELECT_RUN_CACHE_H

#include "geometry/segment.h"

enum { FPKI_RUN_CACHE_SIZE = 16 };

typedef struct fpki_cached_run {
    fpki_segment run; /* in the object's local space */
    uint32_t slot;
    uint32_t cap_plane; /* whose outline it is part of, or FPKI_NONE */
} fpki_cached_run;

typedef struct fpki_run_cache {
    uint32_t added_count;
    fpki_cached_run entries[FPKI_RUN_CACHE_SIZE];
} fpki_run_cache;

FPKI_INLINE void fpki_run_cache_add(fpki_run_cache *cache, fpki_cached_run entry) {
    cache->entries[cache->added_count++ % FPKI_RUN_CACHE_SIZE] = entry;
}

/* Returns the run that holds a piece, which is given as an entry, or NULL. */
FPKI_INLINE const fpki_segment *fpki_run_cache_find(const fpki_run_cache *cache,
                                                    fpki_cached_run piece, double tolerance) {
    for (uint32_t i = 0; i < cache->added_count && i < FPKI_RUN_CACHE_SIZE; i++) {
        const fpki_cached_run *entry = &cache->entries[i];
        if (entry->slot == piece.slot && entry->cap_plane == piece.cap_plane &&
            fpki_segment_is_within(entry->run, piece.run.a, tolerance) &&
            fpki_segment_is_within(entry->run, piece.run.b, tolerance)) {
            return &entry->run;
        }
    }
    return NULL;
}

#endif
