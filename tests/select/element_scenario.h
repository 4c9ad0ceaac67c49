/* A scenario with one more mesh object, the last, whose elements are selected. */
#ifndef SELECT_ELEMENT_SCENARIO_H
#define SELECT_ELEMENT_SCENARIO_H

#include "scenario.h"

typedef struct element_scenario {
    scenario base;
    geometry shape;
    fpk_vec2 points[MAX_LASSO_POINTS];
    fpk_region area;
    fpk_element_kind kind;
    fpk_select_mode mode;
} element_scenario;

/* The caller frees the elements. */
typedef struct element_list {
    fpk_element *elements;
    size_t count;
} element_list;

/* The mesh has up to about 12 * cells^2 primitives. `desc` may be NULL. */
void element_scenario_init(element_scenario *test, uint64_t seed, uint32_t cells,
                           const fpk_scene_desc *desc);
void element_scenario_free(element_scenario *test);

/* Draws another camera, query, region, kind and mode. */
void element_scenario_randomize(element_scenario *test);

const tracked_object *element_target(const element_scenario *test);

fpk_status element_scenario_select(const element_scenario *test, fpk_element *elements,
                                   size_t capacity, size_t *count);

/* The call must succeed. */
element_list selected_elements(const element_scenario *test);
bool same_elements(element_list a, element_list b);

/* NULL for a right answer, else what is wrong with it. It shares no code with the library, but
 * takes a triangle's pixels from fpk_scene_pick, which has an oracle of its own. */
const char *oracle_check_elements(const element_scenario *test, element_list answer);

#endif
