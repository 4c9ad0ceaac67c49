/* Cursor space: screen coordinates relative to the cursor, for points in world space or in one
 * instance's local space. */
#ifndef FPK_SELECT_CURSOR_SPACE_H
#define FPK_SELECT_CURSOR_SPACE_H

#include "bvh/cull_plane.h"
#include "camera/frame.h"
#include "geometry/polygon.h"
#include "geometry/segment.h"
#include "scene/instance.h"

typedef struct fpki_cursor_space {
    plane3d x, y, w; /* a point is (x / w, y / w) pixels from the cursor */
    plane3d depth;   /* 0 on the near plane */
    /* The three planes that hold the cursor's ray and one coordinate axis. They are the separating
     * planes between that ray and an AABB. */
    fpki_cull_plane separating[3];
    fpki_cull_plane x_cull_plane, y_cull_plane, w_cull_plane, depth_cull_plane;
} fpki_cursor_space;

/* A point in space, with its distance from the cursor in pixels. */
typedef struct fpki_screen_point {
    vec3d position;
    double distance;
} fpki_screen_point;

void fpki_cursor_space_make(const fpki_camera_frame *frame, vec2d cursor, fpki_cursor_space *space);
void fpki_cursor_space_to_local(const fpki_cursor_space *world, const fpki_instance *instance,
                                fpki_cursor_space *local);

/* A node test: returns the lanes whose AABBs may be under `limit` pixels from the cursor. A key is
 * a lower bound on that distance. AABBs under the cursor get negative keys, which order them front
 * to back. */
uint32_t fpki_cursor_test_aabbs(const fpki_cursor_space *space, const fpki_bvh_node *node,
                                uint32_t lanes, float limit, float *keys);

/* Bounds on where a node's children are drawn. They are infinite for one that reaches the eye. */
typedef struct fpki_projected_aabbs {
    float min[2][FPKI_BVH_WIDTH], max[2][FPKI_BVH_WIDTH]; /* x and y, in pixels from the cursor */
    double min_depth[FPKI_BVH_WIDTH];
} fpki_projected_aabbs;

void fpki_cursor_project_aabbs(const fpki_cursor_space *space, const fpki_bvh_node *node,
                               fpki_projected_aabbs *projected);

/* Returns the traversal limit that passes every key up to `distance`, with a margin for rounding. A
 * negative distance passes none. */
FPKI_INLINE float fpki_limit_above(double distance) {
    return distance >= 0 ? (float)(distance * (1 + 0x1p-20) + 0x1p-30) : -INFINITY;
}

/* The functions below take points in front of the eye. */

FPKI_INLINE vec2d fpki_cursor_offset(const fpki_cursor_space *space, vec3d point) {
    const double w = plane3d_eval(space->w, point);
    return (vec2d){plane3d_eval(space->x, point) / w, plane3d_eval(space->y, point) / w};
}

FPKI_INLINE fpki_screen_point fpki_screen_point_make(const fpki_cursor_space *space, vec3d point) {
    return (fpki_screen_point){point, vec2d_length(fpki_cursor_offset(space, point))};
}

/* This one takes any two points, and returns false if either is behind the eye. */
FPKI_INLINE bool fpki_is_under_a_pixel_long(const fpki_cursor_space *space, vec3d a, vec3d b) {
    const vec2d from = fpki_cursor_offset(space, a);
    const vec2d to = fpki_cursor_offset(space, b);
    return fabs(to.x - from.x) < 1 && fabs(to.y - from.y) < 1 && plane3d_eval(space->w, a) > 0 &&
           plane3d_eval(space->w, b) > 0;
}

/* A quick test, which returns true only if all of a segment is over `reach` pixels away. */
FPKI_INLINE bool fpki_segment_is_beyond(const fpki_cursor_space *space, fpki_segment segment,
                                        double reach) {
    const double w_a = plane3d_eval(space->w, segment.a);
    const double w_b = plane3d_eval(space->w, segment.b);
    const vec3d from = {plane3d_eval(space->x, segment.a) * w_b,
                        plane3d_eval(space->y, segment.a) * w_b, 0};
    const vec3d to = {plane3d_eval(space->x, segment.b) * w_a,
                      plane3d_eval(space->y, segment.b) * w_a, 0};
    const vec3d nearest = fpki_segment_nearest((fpki_segment){from, to}, (vec3d){0, 0, 0});
    const double bound =
        (reach + 0x1p-10) * w_a * w_b + 0x1p-30 * (vec3d_sum_norm(from) + vec3d_sum_norm(to));
    return w_a > 0 && w_b > 0 && bound > 0x1p-400 && bound < 0x1p400 &&
           vec3d_dot(nearest, nearest) > bound * bound;
}

/* A segment in space, with its measures on the screen. */
typedef struct fpki_screen_segment {
    vec3d ends[2];
    double w[2];
    double length;  /* in pixels */
    double nearest; /* the distance in pixels from its first end to its point nearest the cursor */
} fpki_screen_segment;

/* The result has the same bits whichever end is given first, so the faces that share an edge agree
 * on it. */
fpki_screen_segment fpki_screen_segment_make(const fpki_cursor_space *space, vec3d a, vec3d b);

/* Returns the point in space that is drawn `pixels` from the first end, for 0 to the length. */
vec3d fpki_screen_segment_point(const fpki_screen_segment *segment, double pixels);

/* Returns whether a is nearer the cursor than b or, at the same distance, nearer in depth. */
bool fpki_is_nearer_cursor(const fpki_cursor_space *space, fpki_screen_point a,
                           fpki_screen_point b);

fpki_screen_point fpki_nearest_on_polygon(const fpki_cursor_space *space,
                                          const fpki_polygon *polygon);

#endif
