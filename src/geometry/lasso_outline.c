/* A hand-drawn lasso on whole pixels often runs back along itself. By the even-odd rule such a
 * stretch bounds nothing, so it must neither touch an object nor keep one from being enclosed.
 * Sorting the ends of all edges along their lines, and joining them in pairs, cancels those
 * stretches. */
#include "geometry/lasso_outline.h"

#include "core/memory.h"
#include "geometry/primitive.h"
#include "math/vec2d.h"

typedef struct edge_end {
    /* The edge's line. Each number is one rounding from exact, so equal lines compare equal. */
    double slope, intercept;
    fpk_vec2 point;
    uint32_t id; /* twice the edge, plus 1 for its second end */
} edge_end;

static bool comes_before(const edge_end *a, const edge_end *b) {
    if (a->slope != b->slope) {
        return a->slope < b->slope;
    }
    if (a->intercept != b->intercept) {
        return a->intercept < b->intercept;
    }
    return a->point.x != b->point.x ? a->point.x < b->point.x : a->point.y < b->point.y;
}

static void sift_down(edge_end *ends, uint32_t index, uint32_t count, edge_end moved) {
    for (uint32_t child = 2 * index + 1; child < count; child = 2 * index + 1) {
        child += child + 1 < count && comes_before(&ends[child], &ends[child + 1]);
        if (!comes_before(&moved, &ends[child])) {
            break;
        }
        ends[index] = ends[child];
        index = child;
    }
    ends[index] = moved;
}

/* This is a heapsort, since qsort may call malloc and so bypass the caller's allocator. */
static void sort_ends(edge_end *ends, uint32_t count) {
    for (uint32_t i = count / 2; i-- > 0;) {
        sift_down(ends, i, count, ends[i]);
    }
    for (uint32_t last = count - 1; last > 0; last--) {
        const edge_end moved = ends[last];
        ends[last] = ends[0];
        sift_down(ends, 0, last, moved);
    }
}

static edge_end line_through(vec2d a, vec2d b) {
    if (a.x == b.x) {
        return (edge_end){.slope = INFINITY, .intercept = a.x};
    }
    const double run = b.x - a.x;
    return (edge_end){.slope = (b.y - a.y) / run, .intercept = (a.y * b.x - b.y * a.x) / run};
}

bool fpki_lasso_outline(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                        fpki_segment2 *edges) {
    edge_end *ends = fpki_allocate(allocator, count, 2 * sizeof *ends);
    if (ends == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const fpk_vec2 pair[2] = {points[i], points[fpki_next_corner(i, count)]};
        const edge_end line = line_through(vec2d_from(pair[0]), vec2d_from(pair[1]));
        for (uint32_t end = 0; end < 2; end++) {
            ends[2 * i + end] = (edge_end){line.slope, line.intercept, pair[end], 2 * i + end};
        }
    }
    sort_ends(ends, 2 * count);

    /* Each new edge takes the place of an old one on its line, which keeps neighbours together. */
    const edge_end *pair = ends;
    for (uint32_t i = 0; i < 2 * count; i++) {
        if (ends[i].id % 2 == 0) {
            const fpk_vec2 a = pair[0].point;
            const fpk_vec2 b = pair[1].point;
            if (a.x != b.x || a.y != b.y) {
                edges[ends[i].id / 2] = (fpki_segment2){a, b};
            }
            pair += 2;
        }
    }
    fpki_release(allocator, ends, count, 2 * sizeof *ends);
    return true;
}
