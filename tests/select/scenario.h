/* A seeded random scene, camera and query. The camera is often among the objects, so that some
 * cross its near plane and some are behind it. */
#ifndef SELECT_SCENARIO_H
#define SELECT_SCENARIO_H

#include "support/cameras.h"
#include "support/tracked_scene.h"

#include <fastpick/select.h>

enum { SCENARIO_SHAPES = 6, MAX_LASSO_POINTS = 7, MAX_SELECTED = 1024 };

typedef struct scenario {
    rng random;
    geometry shapes[SCENARIO_SHAPES];
    tracked_scene world;
    camera_spec spec;
    fpk_camera camera;
    fpk_query query;
    fpk_plane planes[3];
    fpk_object ignored[3];
} scenario;

/* A rectangle, with its corners as the points; or an even-odd lasso. With a `path_shape`, the
 * points are those of that fpk_region instead. */
typedef struct region {
    bool is_rect;
    fpk_region_shape path_shape;
    fpk_rect rect;
    fpk_vec2 points[MAX_LASSO_POINTS];
    size_t count;
} region;

typedef struct selection {
    size_t count;
    fpk_object objects[MAX_SELECTED];
} selection;

/* The usual number, reduced, times the environment variable FASTPICK_TRIALS. */
uint64_t scenario_count(size_t usual);

/* `desc` may be NULL. */
void scenario_init(scenario *test, uint64_t seed, size_t object_count, const fpk_scene_desc *desc);
void scenario_free(scenario *test);

/* Draws another camera and query. */
void scenario_randomize_view(scenario *test);

fpk_vec2 scenario_cursor(scenario *test);
region scenario_region(scenario *test);

fpk_status scenario_select(const scenario *test, const region *area, fpk_select_mode mode,
                           selection *result);
bool selection_has(const selection *result, fpk_object object);

/* Whether the object is hidden, or the query ignores its layer or its handle. */
bool scenario_filters_out(const scenario *test, const tracked_object *object);

/* Whether the object is on one of the query's blocking layers. */
bool scenario_locks(const scenario *test, const tracked_object *object);

/* The query's callback, which goes by the object and the primitive alone. */
bool scenario_accepts(const scenario *test, const tracked_object *object, uint32_t primitive);

#endif
