/* Queries with no ray and no camera: closest points, overlaps, sweeps, distances and sections.
 *
 * They are in world units under any affine transform. Here boxes, spheres and capsules are solid;
 * a mesh is its triangles, lines or points. Touching counts. Layers, ignored objects and section
 * planes apply, and overlays are left out. Ties go to the smaller object, then the smaller
 * primitive.
 *
 * A `probe` is an fpk_object_desc of which only the shape, of any of the four kinds, and the
 * transform are read. One that fpk_scene_add would refuse for those gets the same error. A point, a
 * motion or a plane that is not finite, or a negative distance, is FPK_ERROR_INVALID_ARGUMENT. */
#ifndef FASTPICK_SPATIAL_H
#define FASTPICK_SPATIAL_H

#include "select.h"

#ifdef __cplusplus
extern "C" {
#endif

/* hit.t is the distance. Nothing within max_distance, which may be infinite, is a miss. */
FPK_API fpk_status fpk_mesh_closest_points(const fpk_mesh *mesh, const fpk_vec3 *points,
                                           size_t count, float max_distance, const fpk_query *query,
                                           fpk_hit *hits);
FPK_API fpk_status fpk_scene_closest_points(const fpk_scene *scene, const fpk_vec3 *points,
                                            size_t count, float max_distance,
                                            const fpk_query *query, fpk_hit *hits);

/* Exact for a closed mesh, whose surface counts as inside. Small holes do not mislead it. */
FPK_API fpk_status fpk_mesh_contains(const fpk_mesh *mesh, const fpk_vec3 *points, size_t count,
                                     const fpk_query *query, bool *inside);

/* What the probe touches, ascending. A NULL probe is all of space, so that clip_planes alone give a
 * frustum or any convex volume. *count is how many there are, even past `capacity`. */
FPK_API fpk_status fpk_scene_overlap(const fpk_scene *scene, const fpk_object_desc *probe,
                                     const fpk_query *query, fpk_object *objects, size_t capacity,
                                     size_t *count);

/* The same for the elements of one mesh object, as in fpk_scene_select_elements. */
FPK_API fpk_status fpk_scene_overlap_elements(const fpk_scene *scene, fpk_object object,
                                              const fpk_object_desc *probe, fpk_element_kind kind,
                                              const fpk_query *query, fpk_element *elements,
                                              size_t capacity, size_t *count);

/* The first contact as the probe moves by t * motion, t from 0 to 1. hit->position is the contact,
 * and hit->normal points at the probe. One that starts sunk into something hits at t = 0; one that
 * rests on a surface may slide along it or leave it. */
FPK_API fpk_status fpk_scene_sweep(const fpk_scene *scene, const fpk_object_desc *probe,
                                   fpk_vec3 motion, const fpk_query *query, fpk_hit *hit);

/* The nearest points of two objects; with b = 0, of `a` and any other. Both hits' t is the
 * distance, which is 0 for a clash. Beyond max_distance, both are misses. */
FPK_API fpk_status fpk_scene_distance(const fpk_scene *scene, fpk_object a, fpk_object b,
                                      float max_distance, const fpk_query *query, fpk_hit *on_a,
                                      fpk_hit *on_b);

typedef struct fpk_segment {
    fpk_object object;
    fpk_vec3 a, b;
    uint32_t primitive; /* as in fpk_hit; UINT32_MAX where a clip plane closes a solid's contour */
    uint32_t contour;   /* from 0, in each object */
} fpk_segment;

/* Where the plane cuts meshes and boxes, by object and contour. Each segment starts at the very
 * bits where the last ended, and a closed mesh gives closed contours, also when the plane runs
 * through its vertices. Spheres and capsules give a polygon within 0.1% of their radius; lines and
 * points give nothing. Seen from the plane's positive side, outer contours run counter-clockwise.
 *
 * Where faces lie in the plane, an object is cut just on the positive side of them, or if that
 * gives nothing, just on the other. *count is how many segments there are, even past `capacity`. A
 * plane with no normal is FPK_ERROR_INVALID_ARGUMENT. It allocates from the scene's allocator. */
FPK_API fpk_status fpk_scene_section(const fpk_scene *scene, fpk_plane plane,
                                     const fpk_query *query, fpk_segment *segments, size_t capacity,
                                     size_t *count);

#ifdef __cplusplus
}
#endif
#endif
