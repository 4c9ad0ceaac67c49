/* Only a corner that is not convex can lie in the way of an ear, so a tree holds those. A corner
 * that is no ear is not tried again until a neighbour goes, so a pass makes at most 3n tries. Ears
 * go in the outline's order, from corner 0 on, which is also Assimp's order. */
#include "model/ear_clipper.h"

#include <stdlib.h>

/* What a pass clips. Each runs until it finds no more, and a simple outline ends in CLEAR_EARS. */
typedef enum pass {
    SPIKES,        /* repeated corners, and those where the outline turns straight back */
    CLEAR_EARS,    /* which the rest of the outline meets at their corners at most */
    TOUCHING_EARS, /* which the rest of the outline does not enter */
    CONVEX_CORNERS,
    ALL_CORNERS
} pass;

typedef struct ring_link {
    uint32_t previous, next;
} ring_link;

#define UNLINKED ((ring_link){UINT32_MAX, UINT32_MAX})

typedef struct clipper {
    const point2 *points;
    double margin;
    ring_link *outline;    /* the corners that are left */
    ring_link *candidates; /* those of them that are still to try, in the same order */
    point_tree *obstacles;
    uint32_t corners_left, cursor;
    pass pass;
    uint32_t *next_triangle;
} clipper;

typedef struct ear {
    const clipper *job;
    point2 corners[3]; /* the tip is in the middle */
} ear;

static bool is_same(point2 a, point2 b) {
    return a.x == b.x && a.y == b.y;
}

static ear ear_at(const clipper *job, uint32_t corner) {
    const ring_link link = job->outline[corner];
    return (ear){job, {job->points[link.previous], job->points[corner], job->points[link.next]}};
}

static double squared_distance(point2 a, point2 b) {
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

/* Positive for a left turn, and 0 if the points are in line to within the margin. */
static double turn(const clipper *job, point2 a, point2 b, point2 c) {
    const double area = twice_area(a, b, c);
    const double squared_sides =
        squared_distance(a, b) + squared_distance(b, c) + squared_distance(c, a);
    return job->margin > 0 && 2 * area * area <= job->margin * job->margin * squared_sides ? 0
                                                                                           : area;
}

static double area_of(const ear *tried) {
    return turn(tried->job, tried->corners[0], tried->corners[1], tried->corners[2]);
}

/* Whether the edge from a point of the ear to `end` runs through the ear's inside. */
static bool enters(const ear *tried, point2 start, point2 end) {
    for (size_t i = 0; i < 3; i++) {
        const point2 from = tried->corners[i];
        const point2 to = tried->corners[(i + 1) % 3];
        if (turn(tried->job, from, to, start) <= 0 && turn(tried->job, from, to, end) <= 0) {
            return false;
        }
    }
    return true;
}

static bool is_in_the_way(const void *context, uint32_t corner) {
    const ear *tried = context;
    const point2 *own = tried->corners;
    const ear obstacle = ear_at(tried->job, corner);
    const point2 *other = obstacle.corners;
    if (enters(tried, other[1], other[0]) || enters(tried, other[1], other[2])) {
        return true;
    }
    if (tried->job->pass == TOUCHING_EARS) {
        return false;
    }
    if (is_same(other[1], own[1])) { /* a doubled path that bends here may have nothing inside */
        return turn(tried->job, own[1], own[2], other[0]) == 0 &&
               turn(tried->job, own[0], own[1], other[2]) == 0;
    }
    return !is_same(other[1], own[0]) && !is_same(other[1], own[2]);
}

static bool turns_back(const point2 *p) {
    return (p[1].x - p[0].x) * (p[2].x - p[1].x) + (p[1].y - p[0].y) * (p[2].y - p[1].y) <= 0;
}

static bool may_clip(const clipper *job, uint32_t corner) {
    const ear tried = ear_at(job, corner);
    const double area = area_of(&tried);
    switch (job->pass) {
    case SPIKES:
        return area == 0 && turns_back(tried.corners);
    case CLEAR_EARS:
    case TOUCHING_EARS:
        return area == 0 || (area > 0 && !point_tree_any(job->obstacles, tried.corners, job->margin,
                                                         is_in_the_way, &tried));
    case CONVEX_CORNERS:
        return area >= 0;
    default:
        return true;
    }
}

static void update_obstacle(clipper *job, uint32_t corner) {
    const ear at = ear_at(job, corner);
    point_tree_switch(job->obstacles, corner, area_of(&at) <= 0);
}

static void unlink_corner(ring_link *ring, uint32_t corner) {
    ring[ring[corner].previous].next = ring[corner].next;
    ring[ring[corner].next].previous = ring[corner].previous;
    ring[corner] = UNLINKED;
}

static void link_after(ring_link *ring, uint32_t previous, uint32_t corner) {
    if (ring[corner].next == UNLINKED.next) {
        ring[corner] = (ring_link){previous, ring[previous].next};
        ring[ring[previous].next].previous = corner;
        ring[previous].next = corner;
    }
}

static void clip(clipper *job, uint32_t corner) {
    const ring_link neighbours = job->outline[corner];
    *job->next_triangle++ = neighbours.previous;
    *job->next_triangle++ = corner;
    *job->next_triangle++ = neighbours.next;
    job->corners_left--;
    job->cursor = job->cursor == corner ? neighbours.next : job->cursor;
    unlink_corner(job->outline, corner);
    link_after(job->candidates, job->candidates[corner].previous, neighbours.previous);
    link_after(job->candidates, corner, neighbours.next);
    point_tree_switch(job->obstacles, corner, false);
    update_obstacle(job, neighbours.previous);
    update_obstacle(job, neighbours.next);
}

static void run_pass(clipper *job) {
    uint32_t corner = job->cursor;
    for (uint32_t i = 0; i < job->corners_left; i++, corner = job->outline[corner].next) {
        job->candidates[corner] = job->outline[corner];
    }
    for (bool more = true; more && job->corners_left > 3;) {
        if (may_clip(job, corner)) {
            clip(job, corner);
        }
        const uint32_t next = job->candidates[corner].next;
        unlink_corner(job->candidates, corner);
        more = next != corner;
        corner = next;
    }
}

static void run_passes(clipper *job) {
    const uint32_t count = job->corners_left;
    for (uint32_t i = 0; i < count; i++) {
        job->outline[i] = (ring_link){(i ? i : count) - 1, (i + 1) % count};
        update_obstacle(job, i);
    }
    for (job->pass = SPIKES; job->corners_left > 3; job->pass++) {
        run_pass(job);
    }
    const ring_link last = job->outline[job->cursor];
    job->next_triangle[0] = job->cursor;
    job->next_triangle[1] = last.next;
    job->next_triangle[2] = last.previous;
}

bool clip_ears(const point2 *points, uint32_t count, double margin, uint32_t *triangles) {
    clipper job = {.points = points,
                   .margin = margin,
                   .outline = calloc(count, sizeof *job.outline),
                   .candidates = calloc(count, sizeof *job.candidates),
                   .obstacles = point_tree_create(points, count),
                   .corners_left = count,
                   .next_triangle = triangles};
    const bool allocated = job.outline && job.candidates && job.obstacles;
    if (allocated) {
        run_passes(&job);
    }
    free(job.outline);
    free(job.candidates);
    point_tree_free(job.obstacles);
    return allocated;
}
