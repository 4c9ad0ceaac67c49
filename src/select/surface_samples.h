/* The object that a pick gives at each pixel centre around a cursor, cast on demand. A radius of
 * over eight pixels takes every second centre, or third, and so on. */
#ifndef FPK_SELECT_SURFACE_SAMPLES_H
#define FPK_SELECT_SURFACE_SAMPLES_H

#include "select/context.h"

enum {
    FPKI_SAMPLE_RINGS = 8,
    FPKI_SAMPLE_SIDE = 2 * FPKI_SAMPLE_RINGS + 1,
    FPKI_SAMPLE_COUNT = FPKI_SAMPLE_SIDE * FPKI_SAMPLE_SIDE
};

typedef struct fpki_surface_samples {
    bool has_started; /* the owner clears this, and the first search sets up the rest */
    uint32_t slots[FPKI_SAMPLE_COUNT];
} fpki_surface_samples;

/* A search among the samples. The cursor and the radius are the same for each one. */
typedef struct fpki_sample_search {
    const fpki_select_context *context;
    vec2d cursor;
    double radius;
    double range;       /* in pixels, beyond which a sample does not matter */
    uint32_t only_slot; /* FPKI_NONE for any object that is not locked */
    /* Gets each such object's hit in range, with its distance, and returns the new range. */
    double (*offer)(void *data, const fpk_hit *hit, double distance);
    void *data;
} fpki_sample_search;

void fpki_search_surface_samples(fpki_surface_samples *samples, fpki_sample_search search);

#endif
