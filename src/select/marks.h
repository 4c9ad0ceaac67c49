/* A selection in the making: two bits for each slot of the scene. Reading them in order gives the
 * objects in order, with no sort, and lets workers share the slots out with no lock. */
#ifndef FPK_SELECT_MARKS_H
#define FPK_SELECT_MARKS_H

#include "select/volume.h"

typedef struct fpki_marks {
    const fpki_stage *stage;
    uint64_t *taken;
    uint64_t *doubtful; /* to be decided on their geometry */
    uint32_t word_count;
} fpki_marks;

FPKI_INLINE void fpki_mark(uint64_t *bits, uint32_t slot) {
    bits[slot / 64] |= (uint64_t)1 << slot % 64;
}

/* False if memory ran out. */
bool fpki_marks_make(const fpki_stage *stage, fpki_marks *marks);
void fpki_marks_release(fpki_marks *marks);

/* Decides on one object, given the volume in the world. It runs on any worker. */
typedef bool fpki_judge(const fpki_stage *stage, const fpki_volume *world, uint32_t slot,
                        const void *context);

typedef struct fpki_sweep {
    const fpki_region *region;
    fpki_judge *judge;
    const void *context;
    bool takes_inside; /* an object whose box is inside the volume needs no judge */
} fpki_sweep;

/* Takes the objects in the region's volume that the judge agrees to. */
void fpki_marks_sweep(fpki_marks *marks, const fpki_sweep *sweep);

/* Writes the first `capacity` of the objects that were taken, and returns their number. It leaves
 * out those that are ignored, and those that have no geometry to select. */
size_t fpki_marks_list(fpki_marks *marks, fpk_object *objects, size_t capacity);

#endif
