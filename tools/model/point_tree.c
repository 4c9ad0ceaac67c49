/* The points are sorted along a Morton curve, and are the leaves of a complete binary tree. Node 1
 * is the root, and the children of node i are 2i and 2i + 1. */
#include "model/point_tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct box2 {
    point2 min, max;
} box2;

#define EMPTY_BOX ((box2){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

typedef struct leaf {
    uint64_t morton_code;
    uint32_t point;
} leaf;

struct point_tree {
    const point2 *points;
    size_t first_leaf; /* a power of 2 */
    box2 *boxes;       /* around the points that are on */
    leaf *leaves;
    uint32_t *leaf_of_point;
};

typedef struct query {
    const point2 *triangle;
    box2 box;
    double least_area[3]; /* twice what a point at the margin makes with each edge */
    point_test *test;
    const void *context;
} query;

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static box2 join(box2 a, box2 b) {
    return (box2){{lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y)},
                  {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y)}};
}

static box2 box_around(const point2 *points, uint32_t count) {
    box2 box = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        box = join(box, (box2){points[i], points[i]});
    }
    return box;
}

static uint64_t morton_code(point2 point, box2 box) {
    const double size = greater(box.max.x - box.min.x, box.max.y - box.min.y);
    const uint64_t x = size > 0 ? (uint64_t)((point.x - box.min.x) / size * UINT32_MAX) : 0;
    const uint64_t y = size > 0 ? (uint64_t)((point.y - box.min.y) / size * UINT32_MAX) : 0;
    uint64_t code = 0;
    for (unsigned bit = 0; bit < 32; bit++) {
        code |= (x >> bit & 1U) << 2 * bit | (y >> bit & 1U) << (2 * bit + 1);
    }
    return code;
}

static int compare_leaves(const void *first, const void *second) {
    const uint64_t a = ((const leaf *)first)->morton_code;
    const uint64_t b = ((const leaf *)second)->morton_code;
    return (a > b) - (a < b);
}

point_tree *point_tree_create(const point2 *points, uint32_t count) {
    point_tree *tree = malloc(sizeof *tree);
    if (!tree) {
        return NULL;
    }
    *tree = (point_tree){.points = points, .first_leaf = 1};
    while (tree->first_leaf < count) {
        tree->first_leaf *= 2;
    }
    tree->boxes = calloc(tree->first_leaf, 2 * sizeof *tree->boxes);
    tree->leaves = calloc(tree->first_leaf, sizeof *tree->leaves);
    tree->leaf_of_point = calloc(tree->first_leaf, sizeof *tree->leaf_of_point);
    if (!tree->boxes || !tree->leaves || !tree->leaf_of_point) {
        point_tree_free(tree);
        return NULL;
    }
    for (size_t node = 0; node < 2 * tree->first_leaf; node++) {
        tree->boxes[node] = EMPTY_BOX;
    }
    const box2 box = box_around(points, count);
    for (uint32_t i = 0; i < count; i++) {
        tree->leaves[i] = (leaf){morton_code(points[i], box), i};
    }
    qsort(tree->leaves, count, sizeof *tree->leaves, compare_leaves);
    for (uint32_t i = 0; i < count; i++) {
        tree->leaf_of_point[tree->leaves[i].point] = i;
    }
    return tree;
}

void point_tree_free(point_tree *tree) {
    if (tree) {
        free(tree->boxes);
        free(tree->leaves);
        free(tree->leaf_of_point);
        free(tree);
    }
}

void point_tree_switch(point_tree *tree, uint32_t point, bool on) {
    box2 box = on ? box_around(&tree->points[point], 1) : EMPTY_BOX;
    for (size_t node = tree->first_leaf + tree->leaf_of_point[point];
         node > 0 && memcmp(&tree->boxes[node], &box, sizeof box) != 0; node /= 2) {
        tree->boxes[node] = box;
        box = join(box, tree->boxes[node ^ 1U]);
    }
}

static bool overlaps(const query *search, const box2 *box) {
    bool found = box->min.x <= search->box.max.x && box->max.x >= search->box.min.x &&
                 box->min.y <= search->box.max.y && box->max.y >= search->box.min.y;
    for (size_t i = 0; found && i < 3; i++) {
        const point2 from = search->triangle[i];
        const point2 to = search->triangle[(i + 1) % 3];
        const point2 innermost = {to.y > from.y ? box->min.x : box->max.x,
                                  to.x > from.x ? box->max.y : box->min.y};
        found = twice_area(from, to, innermost) >= search->least_area[i];
    }
    return found;
}

static bool any_under(const point_tree *tree, const query *search, size_t node) {
    if (!overlaps(search, &tree->boxes[node])) {
        return false;
    }
    if (node >= tree->first_leaf) {
        return search->test(search->context, tree->leaves[node - tree->first_leaf].point);
    }
    return any_under(tree, search, 2 * node) || any_under(tree, search, 2 * node + 1);
}

bool point_tree_any(const point_tree *tree, const point2 triangle[3], double margin,
                    point_test *test, const void *context) {
    const box2 box = box_around(triangle, 3);
    query search = {
        .triangle = triangle,
        .box = {{box.min.x - margin, box.min.y - margin}, {box.max.x + margin, box.max.y + margin}},
        .test = test,
        .context = context};
    for (size_t i = 0; i < 3; i++) {
        const point2 to = triangle[(i + 1) % 3];
        search.least_area[i] = -margin * hypot(to.x - triangle[i].x, to.y - triangle[i].y);
    }
    return any_under(tree, &search, 1);
}
