/* Screen-space queries: marquee, lasso, brush, forgiving clicks and snapping. */
#ifndef FASTPICK_SELECT_H
#define FASTPICK_SELECT_H

#include "camera.h"
#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fpk_select_mode {
    FPK_SELECT_TOUCHING = 0, /* some of its real geometry is in the region */
    FPK_SELECT_ENCLOSED,     /* all of it is */
    FPK_SELECT_VISIBLE       /* it is the pick at some pixel centre of the region */
} fpk_select_mode;

/* A region spans the near plane to the far plane, and what section planes cut away does not
 * count. A rectangle's size may be negative; a lasso fills by the even-odd rule. Lines and points
 * are visible where nothing hides them, unless only through a gap between pixel centres. Objects
 * come in ascending order, and *count is how many there are, even past `capacity`.
 *
 * Only VISIBLE stops at the viewport's edges, and calls query->accept. What is flush with the
 * outline is enclosed by a rectangle, but not by a lasso.
 *
 * A region with no area, or a lasso of under three points, selects nothing and is FPK_OK.
 * A NaN or an infinity in either is FPK_ERROR_INVALID_ARGUMENT. Both calls borrow memory from the
 * scene's allocator. After any error, *count is 0. */
FPK_API fpk_status fpk_scene_select_rect(const fpk_scene *scene, const fpk_camera *camera,
                                         fpk_rect rect, fpk_select_mode mode,
                                         const fpk_query *query, fpk_object *objects,
                                         size_t capacity, size_t *count);
FPK_API fpk_status fpk_scene_select_lasso(const fpk_scene *scene, const fpk_camera *camera,
                                          const fpk_vec2 *points, size_t point_count,
                                          fpk_select_mode mode, const fpk_query *query,
                                          fpk_object *objects, size_t capacity, size_t *count);

typedef enum fpk_region_shape {
    FPK_REGION_RECT = 0,
    FPK_REGION_LASSO, /* by non-zero winding, so a hand may overshoot its start */
    FPK_REGION_BRUSH  /* within `radius` of the path through `points`; one point is a disc */
} fpk_region_shape;

/* In the cursor's pixels. Only the fields that `shape` needs are read. */
typedef struct fpk_region {
    fpk_region_shape shape;
    float radius;
    fpk_rect rect;
    const fpk_vec2 *points;
    size_t point_count;
    uint64_t reserved[4];
} fpk_region;

/* fpk_scene_select_rect, for any region. A lasso's or a brush's outline has a tolerance, which is
 * 1/16 of a pixel or less in ordinary use: see docs/limits.md. A negative radius or an unknown
 * shape is FPK_ERROR_INVALID_ARGUMENT. ENCLOSED takes no account of an object's pixel_radius. */
FPK_API fpk_status fpk_scene_select(const fpk_scene *scene, const fpk_camera *camera,
                                    const fpk_region *region, fpk_select_mode mode,
                                    const fpk_query *query, fpk_object *objects, size_t capacity,
                                    size_t *count);

typedef enum fpk_element_kind {
    FPK_ELEMENT_PRIMITIVE = 0, /* a triangle, line or point */
    FPK_ELEMENT_EDGE,
    FPK_ELEMENT_VERTEX
} fpk_element_kind;

/* In the caller's numbers. An edge is two vertices, index < second; otherwise second is 0. */
typedef struct fpk_element {
    uint32_t index, second;
} fpk_element;

/* The elements of one mesh object in a region, ascending, each once. The rest of the scene hides.
 * A vertex is VISIBLE if it is in the region and nothing hides it. An edge or a triangle is if
 * that holds for its centre, so that those under a pixel count, or if a pixel of it shows there.
 * FPK_ERROR_UNSUPPORTED for another shape, or for vertex numbers that the mesh did not keep. */
FPK_API fpk_status fpk_scene_select_elements(const fpk_scene *scene, fpk_object object,
                                             const fpk_camera *camera, const fpk_region *region,
                                             fpk_element_kind kind, fpk_select_mode mode,
                                             const fpk_query *query, fpk_element *elements,
                                             size_t capacity, size_t *count);

/* A forgiving click: the best visible thing within `radius` pixels. Higher priority wins, then
 * points over lines over surfaces, then the nearer on screen, then the nearer in depth. A line on
 * a surface is visible. hit->position is its point nearest the cursor, and t that point's
 * distance along its own camera ray; a line's u runs from 0 to 1, and its normal faces the eye.
 *
 * Here and in a snap, the radius reaches past the viewport's edges. A face is tried only under the
 * cursor and at its nearest point, so one that query->accept refuses there is passed over. So
 * may be what shows only through a gap narrower than a pixel: docs/clicks.md has the rule.
 *
 * A negative or non-finite radius, or a non-finite cursor, is FPK_ERROR_INVALID_ARGUMENT. */
FPK_API fpk_status fpk_scene_pick_near(const fpk_scene *scene, const fpk_camera *camera,
                                       fpk_vec2 cursor, float radius, const fpk_query *query,
                                       fpk_hit *hit);

/* One hit for each object in reach, ranked as by fpk_scene_pick_near. With x_ray, that is a click
 * through. *count is how many there are; the best `capacity` are kept. */
FPK_API fpk_status fpk_scene_pick_near_all(const fpk_scene *scene, const fpk_camera *camera,
                                           fpk_vec2 cursor, float radius, const fpk_query *query,
                                           fpk_hit *hits, size_t capacity, size_t *count);

typedef enum fpk_snap_kind {
    FPK_SNAP_VERTEX = 1,
    FPK_SNAP_MIDPOINT = 2,
    FPK_SNAP_EDGE = 4,
    FPK_SNAP_SURFACE = 8,
    /* Where two edges meet, or an edge pierces a face, of one object or two. It ranks just after
     * a vertex. */
    FPK_SNAP_INTERSECTION = 16
} fpk_snap_kind;

/* The visible feature within `radius` of the cursor: of the first kind in rank that `kinds` allows
 * and that is in reach, the nearest on screen. Edges are lines, box edges, and triangle edges
 * that are not the diagonal of a flat face, or with a crease_angle only feature edges; and the
 * outlines of caps. hit->position is the snapped point; at a primitive's corner,
 * u and v are exactly 0 or 1. `kind` may be NULL; on a miss, *kind is 0.
 *
 * No kinds is a miss. An unknown kind, or a cursor or radius that fpk_scene_pick_near refuses, is
 * FPK_ERROR_INVALID_ARGUMENT. */
FPK_API fpk_status fpk_scene_snap(const fpk_scene *scene, const fpk_camera *camera, fpk_vec2 cursor,
                                  float radius, uint32_t kinds, const fpk_query *query,
                                  fpk_hit *hit, fpk_snap_kind *kind);

#ifdef __cplusplus
}
#endif
#endif
