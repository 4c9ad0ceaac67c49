/* A first look at a mesh instance on a rectangle's border, in floats and at all the cuts at once.
 * The mesh's ball and its known witnesses settle most, at a third of the cost of a search. */
#ifndef FPK_SELECT_REGION_EARLY_OUT_H
#define FPK_SELECT_REGION_EARLY_OUT_H

#include "select/region_test.h"

#include <fastpick/select.h>

/* A cut a lane. */
typedef struct fpki_glance {
    float normals[3][FPKI_WIDTH], offsets[FPKI_WIDTH];
    uint32_t lanes; /* 0 if a glance can settle nothing */
    fpk_select_mode mode;
} fpki_glance;

typedef enum fpki_impression { FPKI_LEAVE, FPKI_TAKE, FPKI_UNSURE } fpki_impression;

void fpki_glance_make(const fpki_stage *stage, const fpki_volume *world, fpk_select_mode mode,
                      fpki_glance *glance);

/* It may take an object that has no geometry. */
fpki_impression fpki_glance_at(const fpki_glance *glance, const fpki_object *object,
                               const fpki_witnesses *witnesses);

#endif
