/* Brute-force judges of the screen-space queries, which share no code with the library. They say
 * MAYBE where rounding or a round shape's facets could decide. */
#ifndef SELECT_JUDGE_H
#define SELECT_JUDGE_H

#include "facets.h"

/* Whether no surface is ranked before a point of the object. */
answer is_in_sight(const trial *test, const model_object *object, wide point);

/* Fills in one answer for each object of the trial's list. */
void judge_geometry(const trial *test, const region *area, answer *touching, answer *enclosed);
void judge_visible(const trial *test, const region *area, answer *visible);

/* A call to fpk_scene_snap or, with no kinds, to fpk_scene_pick_near; and what it gave. */
typedef struct click {
    fpk_vec2 cursor;
    float radius;
    uint32_t kinds;
    fpk_hit hit;
    fpk_snap_kind kind;
} click;

/* NULL for a right answer, else what is wrong with it. `figures` has one for each object. */
const char *judge_click(const trial *test, const figure *figures, const click *made);

#endif
