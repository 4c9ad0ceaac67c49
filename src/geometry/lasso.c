#include "geometry/lasso.h"

#include "core/memory.h"
#include "geometry/primitive.h"
#include "math/interval.h"

#include <float.h>

static const fpki_window empty_window = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static fpki_window extend_window(fpki_window window, vec2d p) {
    return (fpki_window){{fpki_min(window.min.x, p.x), fpki_min(window.min.y, p.y)},
                         {fpki_max(window.max.x, p.x), fpki_max(window.max.y, p.y)}};
}

static bool is_used(const fpki_lasso_node *node) {
    return node->a.x < INFINITY;
}

/* An unused node's window lies at infinity, where it overlaps nothing. */
static fpki_window node_window(const fpki_lasso_node *node) {
    return extend_window((fpki_window){vec2d_from(node->a), vec2d_from(node->a)},
                         vec2d_from(node->b));
}

static fpki_lasso_node merge_nodes(const fpki_lasso_node *first, const fpki_lasso_node *second) {
    fpki_window both = node_window(is_used(first) ? first : second);
    if (is_used(second)) {
        both = extend_window(extend_window(both, vec2d_from(second->a)), vec2d_from(second->b));
    }
    return (fpki_lasso_node){{(float)both.min.x, (float)both.min.y},
                             {(float)both.max.x, (float)both.max.y}};
}

bool fpki_lasso_make(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                     fpki_lasso *lasso) {
    uint32_t leaves = 4;
    while (leaves < count) {
        leaves *= 2;
    }
    fpki_lasso_node *nodes = fpki_allocate(allocator, leaves, 2 * sizeof *nodes);
    if (nodes == NULL) {
        return false;
    }
    *lasso = (fpki_lasso){nodes, leaves, empty_window};
    for (uint32_t i = leaves; i < 2 * leaves; i++) {
        nodes[i] = (fpki_lasso_node){{INFINITY, INFINITY}, {INFINITY, INFINITY}};
    }
    if (!fpki_lasso_outline(allocator, points, count, nodes + leaves)) {
        fpki_lasso_release(allocator, lasso);
        return false;
    }
    for (size_t i = leaves - 1; i > 0; i--) {
        nodes[i] = merge_nodes(&nodes[2 * i], &nodes[2 * i + 1]);
    }
    if (is_used(&nodes[1])) {
        lasso->bounds = node_window(&nodes[1]);
    }
    return true;
}

void fpki_lasso_release(const fpk_allocator *allocator, fpki_lasso *lasso) {
    fpki_release(allocator, lasso->nodes, lasso->leaf_count, 2 * sizeof *lasso->nodes);
    lasso->nodes = NULL;
}

/* Returns the next subtree to the right, or 0 after the last. */
FPKI_INLINE uint32_t next_subtree(uint32_t node) {
    const uint32_t next = (node + 1) >> fpki_lowest_bit(node + 1);
    return next == 1 ? 0 : next;
}

/* Returns the first leaf, from `node` on, whose AABB overlaps the window; or 0 if there is none. */
FPKI_INLINE uint32_t find_edge(const fpki_lasso *lasso, uint32_t node, const fpki_window *window) {
    while (node != 0) {
        const fpki_window box = node_window(&lasso->nodes[node]);
        const double gap = fpki_max(fpki_max(box.min.x - window->max.x, window->min.x - box.max.x),
                                    fpki_max(box.min.y - window->max.y, window->min.y - box.max.y));
        if (!(gap <= 0)) {
            node = next_subtree(node);
        } else if (node < lasso->leaf_count) {
            node *= 2;
        } else {
            break;
        }
    }
    return node;
}

bool fpki_lasso_contains(const fpki_lasso *lasso, vec2d point) {
    const fpki_window rightwards = {point, {FLT_MAX, point.y}};
    bool inside = false;
    for (uint32_t leaf = find_edge(lasso, 1, &rightwards); leaf != 0;
         leaf = find_edge(lasso, next_subtree(leaf), &rightwards)) {
        const vec2d a = vec2d_from(lasso->nodes[leaf].a);
        const vec2d b = vec2d_from(lasso->nodes[leaf].b);
        const double side = vec2d_orient(a, b, point);
        if (side == 0 && point.x >= fpki_min(a.x, b.x)) {
            return true;
        }
        inside ^= (a.y > point.y) != (b.y > point.y) && (side > 0) == (b.y > a.y);
    }
    return inside;
}

/* Returns the range of the points' signed offsets from the line through a and b. */
static fpki_interval orientation_range(vec2d a, vec2d b, const vec2d *points, uint32_t count) {
    fpki_interval range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const double side = vec2d_orient(a, b, points[i]);
        range = (fpki_interval){fpki_min(range.low, side), fpki_max(range.high, side)};
    }
    return range;
}

/* A separating-axis test. The caller has already found that the AABBs of the edge and the polygon
 * overlap. */
static bool edge_overlaps(const fpki_lasso_node *edge, const vec2d *corners, uint32_t count) {
    const vec2d ends[2] = {vec2d_from(edge->a), vec2d_from(edge->b)};
    const fpki_interval across = orientation_range(ends[0], ends[1], corners, count);
    bool separated = across.low > 0 || across.high < 0;
    for (uint32_t i = 0; i < fpki_edge_count(count) && !separated; i++) {
        const vec2d next = corners[fpki_next_corner(i, count)];
        const fpki_interval own = orientation_range(corners[i], next, corners, count);
        const fpki_interval other = orientation_range(corners[i], next, ends, 2);
        separated = other.low > own.high || other.high < own.low;
    }
    return !separated;
}

fpki_overlap fpki_lasso_overlap(const fpki_lasso *lasso, const vec2d *corners, uint32_t count) {
    fpki_window bounds = empty_window;
    for (uint32_t i = 0; i < count; i++) {
        bounds = extend_window(bounds, corners[i]);
    }
    for (uint32_t leaf = find_edge(lasso, 1, &bounds); leaf != 0;
         leaf = find_edge(lasso, next_subtree(leaf), &bounds)) {
        if (edge_overlaps(&lasso->nodes[leaf], corners, count)) {
            return FPKI_STRADDLING;
        }
    }
    return fpki_lasso_contains(lasso, corners[0]) ? FPKI_INSIDE : FPKI_OUTSIDE;
}

fpki_overlap fpki_lasso_overlap_window(const fpki_lasso *lasso, const fpki_window *window) {
    vec2d corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = fpki_window_corner(window, i);
    }
    return fpki_lasso_overlap(lasso, corners, 4);
}
