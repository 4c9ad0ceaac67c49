/* A seeded random scene, camera and query. The camera is often among the objects, so that some
 * cross its near plane and some are behind it. */
#ifndef SELECT_TRIAL_H
#define SELECT_TRIAL_H

#include "support/cameras.h"
#include "support/model.h"

#include <fastpick/select.h>

enum { TRIAL_SHAPES = 6, MOST_LASSO_POINTS = 7, MOST_SELECTED = 1024 };

typedef struct trial {
    rng random;
    geometry shapes[TRIAL_SHAPES];
    model world;
    camera_spec spec;
    fpk_camera camera;
    fpk_query query;
    fpk_plane planes[3];
    fpk_object ignored[3];
} trial;

/* A rectangle, with its corners as the points; or a lasso. */
typedef struct region {
    bool is_rect;
    fpk_rect rect;
    fpk_vec2 points[MOST_LASSO_POINTS];
    size_t count;
} region;

typedef struct selection {
    size_t count;
    fpk_object objects[MOST_SELECTED];
} selection;

/* `desc` may be NULL. */
void trial_start(trial *test, uint64_t seed, size_t object_count, const fpk_scene_desc *desc);
void trial_free(trial *test);

/* Draws another camera and query. */
void trial_look(trial *test);

fpk_vec2 trial_cursor(trial *test);
region trial_region(trial *test);

fpk_status trial_select(const trial *test, const region *area, fpk_select_mode mode,
                        selection *result);
bool selection_has(const selection *result, fpk_object object);

/* By its flag, its layer or its handle. */
bool trial_leaves_out(const trial *test, const model_object *object);

/* The query's callback, which goes by the object and the primitive alone. */
bool trial_accepts(const trial *test, const model_object *object, uint32_t primitive);

#endif
