/* A small scene that a test lays out in pixels, once for each camera convention:
 *
 *     for (pixel_scene scene = {0}; pixel_scene_next(&scene);) { ... }
 *
 * The eye is at the origin and looks along -z at 100 by 100 pixels, from depth 1 to depth 100. At
 * depth 10 a pixel is 0.2 wide, in perspective or not. Objects are named 'a', 'b', ... in turn. */
#ifndef SELECT_PIXEL_SCENE_H
#define SELECT_PIXEL_SCENE_H

#include "support/cameras.h"
#include "support/check.h"
#include "support/tracked_scene.h"
#include "support/vec.h"

#include <fastpick/select.h>

#include <criterion/criterion.h>

enum { PIXEL_SCENE_OBJECTS = 26 };

typedef struct pixel_scene {
    uint32_t convention; /* from 1 */
    camera_spec spec;
    fpk_camera camera;
    fpk_query query;
    tracked_scene world;
    geometry shapes[PIXEL_SCENE_OBJECTS];
    size_t shape_count;
    fpk_mesh_desc mesh_options; /* for the meshes that are added from then on */
    char names[PIXEL_SCENE_OBJECTS + 1];
} pixel_scene;

/* Empties the scene and sets up the next camera. False after the last. */
bool pixel_scene_next(pixel_scene *scene);

/* Makes the camera again, after a change to the spec. */
void pixel_scene_update_camera(pixel_scene *scene);

/* The world point at a pixel and a depth. It holds for a camera that has not been moved. */
fpk_vec3 point_at(const pixel_scene *scene, float x, float y, float depth);

/* These commit, and return the object's handle. The scene builds and frees the geometry. */
fpk_object add_object(pixel_scene *scene, tracked_object object);
fpk_object add_mesh(pixel_scene *scene, geometry shape, matrix transform);
fpk_object add_point(pixel_scene *scene, fpk_vec3 point);
fpk_object add_line(pixel_scene *scene, fpk_vec3 a, fpk_vec3 b);
fpk_object add_triangle(pixel_scene *scene, fpk_vec3 a, fpk_vec3 b, fpk_vec3 c);

/* Two triangles that face the eye, and part along the diagonal from the top left. */
fpk_object add_quad(pixel_scene *scene, fpk_rect pixels, float depth);

/* A copy of the last object added, to be changed and passed to replace_object(). */
tracked_object last_object(const pixel_scene *scene);
void replace_object(pixel_scene *scene, tracked_object object);

/* Gives the last object added a draw style. */
void style_last(pixel_scene *scene, float pixel_radius, float depth_bias);

/* The names of the objects selected, until the next call. */
const char *in_region(pixel_scene *scene, fpk_region area, fpk_select_mode mode);
const char *in_rect(pixel_scene *scene, fpk_rect rect, fpk_select_mode mode);
const char *in_lasso(pixel_scene *scene, const fpk_vec2 *points, size_t count,
                     fpk_select_mode mode);

fpk_hit clicked(const pixel_scene *scene, float x, float y, float radius);

typedef struct snapped {
    fpk_hit hit;
    fpk_snap_kind kind;
} snapped;

enum { ANY_SNAP = FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE };

snapped snap(const pixel_scene *scene, float x, float y, float radius, uint32_t kinds);

/* Whether it is a hit at that point, to a few roundings. */
bool is_at(fpk_hit hit, fpk_vec3 point);

static inline bool is_snap(snapped result, fpk_snap_kind kind, fpk_vec3 point) {
    return result.kind == kind && is_at(result.hit, point);
}

/* A snap with the cursor 2 pixels to the right of a point, and 1 below it. */
snapped snap_beside(const pixel_scene *scene, fpk_vec3 point, float radius, uint32_t kinds);

#define EXPECT(scene, condition) expect_on((scene), (condition), #condition, __FILE__, __LINE__)
#define EXPECT_NAMES(scene, given, expected)                                                       \
    expect_names((scene), (given), (expected), __FILE__, __LINE__)

void expect_on(const pixel_scene *scene, bool holds, const char *text, const char *file, int line);
void expect_names(const pixel_scene *scene, const char *given, const char *expected,
                  const char *file, int line);

#endif
