/* Distances from the cursor on the screen, for things in the world or in one object's space. */
#ifndef FPK_SELECT_CURSOR_SPACE_H
#define FPK_SELECT_CURSOR_SPACE_H

#include "spatial/clip_planes.h"

typedef struct fpki_cursor_space {
    plane3d x, y, w; /* a point is (x / w, y / w) pixels from the cursor */
    plane3d depth;   /* 0 on the near plane */
    /* Planes through the cursor's ray, each along one axis: those that can part it from a box. */
    fpki_cull_plane across[3];
    fpki_cull_plane w_cull_plane, depth_cull_plane;
} fpki_cursor_space;

/* A point, and how many pixels it is from the cursor. */
typedef struct fpki_screen_point {
    vec3d point;
    double distance;
} fpki_screen_point;

void fpki_cursor_space_make(const fpki_camera_frame *frame, vec2d cursor,
                            fpki_cursor_space *cursor_space);
void fpki_cursor_space_to_local(const fpki_cursor_space *world, const fpki_instance *instance,
                                fpki_cursor_space *local);

/* The lanes whose boxes may be nearer than `limit`. A key is at most the box's distance; those
 * under the cursor are negative, and put the boxes in front first. */
uint32_t fpki_cursor_test_aabbs(const fpki_cursor_space *cursor_space, const fpki_bvh_node *node,
                                uint32_t lanes, float limit, float *keys);

/* The limit that lets through every key that is `distance` or less, rounding aside. */
FPKI_INLINE float fpki_limit_above(double distance) {
    return distance >= 0 ? (float)(distance * (1 + 0x1p-20) + 0x1p-30) : -INFINITY;
}

/* All that follows is for points in front of the eye. */

FPKI_INLINE vec2d fpki_cursor_offset(const fpki_cursor_space *cursor_space, vec3d point) {
    const double w = plane3d_eval(cursor_space->w, point);
    return (vec2d){plane3d_eval(cursor_space->x, point) / w,
                   plane3d_eval(cursor_space->y, point) / w};
}

FPKI_INLINE fpki_screen_point fpki_screen_point_make(const fpki_cursor_space *cursor_space,
                                                     vec3d point) {
    return (fpki_screen_point){point, vec2d_length(fpki_cursor_offset(cursor_space, point))};
}

/* A segment, as the screen shows it. */
typedef struct fpki_screen_segment {
    vec3d ends[2];
    double w[2];
    double length;  /* in pixels */
    double nearest; /* the pixels from its first end to its point nearest the cursor */
} fpki_screen_segment;

/* The same bits, whichever end comes first. */
fpki_screen_segment fpki_screen_segment_make(const fpki_cursor_space *cursor_space, vec3d a,
                                             vec3d b);

/* The point that many pixels from the first end, from 0 to the length. */
vec3d fpki_screen_segment_point(const fpki_screen_segment *segment, double pixels);

/* The nearer on the screen, then in depth. */
bool fpki_is_nearer_cursor(const fpki_cursor_space *cursor_space, fpki_screen_point a,
                           fpki_screen_point b);

fpki_screen_point fpki_nearest_on_polygon(const fpki_cursor_space *cursor_space,
                                          const fpki_polygon *polygon);

#endif
