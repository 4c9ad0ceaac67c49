/* A small scene that a test lays out in pixels, once for each camera convention:
 *
 *     for (desk d = {0}; desk_next(&d);) { ... }
 *
 * The eye is at the origin and looks along -z at 100 by 100 pixels, from depth 1 to depth 100. At
 * depth 10 a pixel is 0.2 wide, in perspective or not. Objects are named 'a', 'b', ... in turn. */
#ifndef SELECT_DESK_H
#define SELECT_DESK_H

#include "support/cameras.h"
#include "support/check.h"
#include "support/model.h"
#include "support/vec.h"

#include <fastpick/select.h>

#include <criterion/criterion.h>

enum { DESK_OBJECTS = 26 };

typedef struct desk {
    uint32_t convention; /* from 1 */
    camera_spec spec;
    fpk_camera camera;
    fpk_query query;
    model world;
    geometry shapes[DESK_OBJECTS];
    size_t shape_count;
    char names[DESK_OBJECTS + 1];
} desk;

/* Clears the desk and sets up the next camera. False after the last. */
bool desk_next(desk *d);

/* Makes the camera again, after a change to the spec. */
void desk_look(desk *d);

/* The world point at a pixel and a depth. It holds for a camera that has not been moved. */
fpk_vec3 at(const desk *d, float x, float y, float depth);

/* These commit, and return the object's handle. The desk builds and frees the geometry. */
fpk_object put(desk *d, model_object object);
fpk_object put_mesh(desk *d, geometry shape, matrix transform);
fpk_object put_point(desk *d, fpk_vec3 point);
fpk_object put_line(desk *d, fpk_vec3 a, fpk_vec3 b);
fpk_object put_triangle(desk *d, fpk_vec3 a, fpk_vec3 b, fpk_vec3 c);

/* Two triangles that face the eye, and part along the diagonal from the top left. */
fpk_object put_card(desk *d, fpk_rect pixels, float depth);

/* The newest object, to be changed and handed to amend(). */
model_object newest(const desk *d);
void amend(desk *d, model_object object);

/* The names of the objects selected, until the next call. */
const char *in_rect(desk *d, fpk_rect rect, fpk_select_mode mode);
const char *in_lasso(desk *d, const fpk_vec2 *points, size_t count, fpk_select_mode mode);

fpk_hit clicked(const desk *d, float x, float y, float radius);

typedef struct snapped {
    fpk_hit hit;
    fpk_snap_kind kind;
} snapped;

enum { ANY_SNAP = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE };

snapped snap(const desk *d, float x, float y, float radius, uint32_t kinds);

/* Whether it is a hit at that point, to a few roundings. */
bool is_at(fpk_hit hit, fpk_vec3 point);

#define EXPECT(d, condition) expect_on((d), (condition), #condition, __FILE__, __LINE__)
#define EXPECT_NAMES(d, given, expected) expect_names((d), (given), (expected), __FILE__, __LINE__)

void expect_on(const desk *d, bool holds, const char *text, const char *file, int line);
void expect_names(const desk *d, const char *given, const char *expected, const char *file,
                  int line);

#endif
