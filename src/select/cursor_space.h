/* Distances from the cursor on the screen, for things in the world or in one object's space. */
#ifndef FPK_SELECT_CURSOR_SPACE_H
#define FPK_SELECT_CURSOR_SPACE_H

#include "spatial/clip_planes.h"

typedef struct fpki_aim {
    plane3d x, y, w; /* a point is (x / w, y / w) pixels from the cursor */
    plane3d depth;   /* 0 on the near plane */
    /* Planes through the cursor's ray, each along one axis: those that can part it from a box. */
    fpki_sieve across[3];
    fpki_sieve w_sieve, depth_sieve;
} fpki_aim;

/* A point, and how many pixels it is from the cursor. */
typedef struct fpki_spot {
    vec3d point;
    double distance;
} fpki_spot;

void fpki_aim_make(const fpki_lens *lens, vec2d cursor, fpki_aim *aim);
void fpki_aim_pull_back(const fpki_aim *world, const fpki_body *body, fpki_aim *local);

/* The lanes whose boxes may be nearer than `limit`. A key is at most the box's distance; those
 * under the cursor are negative, and put the boxes in front first. */
uint32_t fpki_aim_rank(const fpki_aim *aim, const fpki_node *node, uint32_t lanes, float limit,
                       float *keys);

/* The limit that lets through every key that is `distance` or less, rounding aside. */
FPKI_INLINE float fpki_limit_above(double distance) {
    return distance >= 0 ? (float)(distance * (1 + 0x1p-20) + 0x1p-30) : -INFINITY;
}

/* All that follows is for points in front of the eye. */

FPKI_INLINE vec2d fpki_aim_offset(const fpki_aim *aim, vec3d point) {
    const double w = plane3d_height(aim->w, point);
    return (vec2d){plane3d_height(aim->x, point) / w, plane3d_height(aim->y, point) / w};
}

FPKI_INLINE fpki_spot fpki_aim_spot(const fpki_aim *aim, vec3d point) {
    return (fpki_spot){point, vec2d_length(fpki_aim_offset(aim, point))};
}

/* A segment, as the screen shows it. */
typedef struct fpki_stroke {
    vec3d ends[2];
    double w[2];
    double length;  /* in pixels */
    double nearest; /* the pixels from its first end to its point nearest the cursor */
} fpki_stroke;

/* The same bits, whichever end comes first. */
fpki_stroke fpki_aim_stroke(const fpki_aim *aim, vec3d a, vec3d b);

/* The point that many pixels from the first end, from 0 to the length. */
vec3d fpki_stroke_point(const fpki_stroke *stroke, double pixels);

/* The nearer on the screen, then in depth. */
bool fpki_aim_prefers(const fpki_aim *aim, fpki_spot a, fpki_spot b);

fpki_spot fpki_aim_nearest(const fpki_aim *aim, const fpki_polygon *polygon);

#endif
