/* A BVH of points in the plane, any of which can be switched on and off. */
#ifndef FASTPICK_TOOLS_MODEL_POINT_TREE_H
#define FASTPICK_TOOLS_MODEL_POINT_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct point2 {
    double x, y;
} point2;

/* Positive if the triangle is counter-clockwise. */
static inline double twice_area(point2 a, point2 b, point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

typedef struct point_tree point_tree;

/* All points start off. They must be finite, and outlive the tree. NULL if memory runs out. */
point_tree *point_tree_create(const point2 *points, uint32_t count);
void point_tree_free(point_tree *tree);

void point_tree_switch(point_tree *tree, uint32_t point, bool on);

typedef bool point_test(const void *context, uint32_t point);

/* Whether a point that is on passes the test, among those in a counter-clockwise triangle or within
 * `margin` of it. */
bool point_tree_any(const point_tree *tree, const point2 triangle[3], double margin,
                    point_test *test, const void *context);

#endif
