/* Turns the fuzzer's bytes into values. Past the end, every byte is zero. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include "support/flat.h"
#include "support/tracked_scene.h"

typedef struct input {
    const uint8_t *next;
    size_t left;
    float scale; /* of every length, so that shapes and rays meet at any magnitude */
} input;

uint32_t take_byte(input *bytes);

/* Mostly small multiples of a quarter, which meet on edges and tie; now and then their neighbours,
 * other magnitudes, or any bits at all. */
float take_number(input *bytes);
fpk_vec3 take_point(input *bytes);

/* These may be invalid. */
fpk_ray take_ray(input *bytes);
matrix take_transform(input *bytes);
tracked_object take_object(input *bytes, const geometry *shapes, size_t shape_count);
geometry take_geometry(input *bytes);
flat_set take_flat_set(input *bytes);

#endif
