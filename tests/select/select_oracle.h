/* A brute-force oracle for the screen-space queries, which shares no code with the library. It says
 * MAYBE where rounding or a round shape's facets could decide. */
#ifndef SELECT_SELECT_ORACLE_H
#define SELECT_SELECT_ORACLE_H

#include "outline.h"

/* Whether no surface is ranked before a point of the object. */
tristate point_visibility(const scenario *test, const tracked_object *object, vec3l point);

/* False only if the pixels around a point surely leave it to a click or a snap. A short edge is a
 * triangle's, and may be under a pixel long. */
bool pixels_may_occlude(const scenario *test, const tracked_object *object, vec3l point,
                        bool is_short_edge);

/* Whether a wide point or line, drawn at that point's depth, ranks before every surface at a pixel.
 */
tristate shows_at_pixel(const scenario *test, const tracked_object *object, vec3l point,
                        pixel place);

/* Fills in one answer for each object of the scenario. */
void oracle_touching_and_enclosed(const scenario *test, const region *area, tristate *touching,
                                  tristate *enclosed);
void oracle_visible(const scenario *test, const outline *area, tristate *visible);

/* The same for any region, and for draw styles and locks. It goes by pixels, and is quick for small
 * objects. */
void oracle_by_outline(const scenario *test, const outline *area, tristate *touching,
                       tristate *enclosed);

/* A call to fpk_scene_snap or, with no kinds, to fpk_scene_pick_near; and what it gave. */
typedef struct click {
    fpk_vec2 cursor;
    float radius;
    uint32_t kinds;
    fpk_hit hit;
    fpk_snap_kind kind;
} click;

/* NULL for a right answer, else what is wrong with it. `faceted` has one for each object. */
const char *oracle_check_click(const scenario *test, const faceted_object *faceted,
                               const click *made);

/* The same for all the hits of fpk_scene_pick_near_all. `made` is fpk_scene_pick_near there. */
const char *oracle_check_click_all(const scenario *test, const faceted_object *faceted,
                                   const click *made, const fpk_hit *hits, size_t count);

#endif
