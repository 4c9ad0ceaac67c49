/* A hand-drawn lasso on whole pixels often runs back along itself. By the even-odd rule such a
 * stretch bounds nothing, so it must neither touch an object nor keep one from being enclosed.
 * Sorting the ends of all edges along their lines, and joining them in pairs, cancels those
 * stretches. */
#include "geometry/lasso_outline.h"

#include "core/memory.h"
#include "geometry/primitive.h"
#include "math/vec2d.h"

#include <string.h>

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
    for (uint32_t last = count; last-- > 1;) {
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

/* Each edge has this many counters of the lines that hash to them, which stop at 2. */
enum { COUNTERS_PER_EDGE = 16 };

static size_t line_hash(const edge_end *end, size_t counter_count) {
    const double line[2] = {end->slope + 0.0, end->intercept + 0.0}; /* the sums have no -0 */
    uint64_t bits[2];
    memcpy(bits, line, sizeof bits);
    const uint64_t mixed = (bits[0] ^ bits[0] >> 32) * 0x9E3779B97F4A7C15U + bits[1];
    return (size_t)((((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15U) >> 32) * counter_count >> 32);
}

/* Writes the ends of each edge, in their order along its line, and counts the lines. */
static void list_ends(const fpk_vec2 *points, uint32_t count, edge_end *ends, uint8_t *counters) {
    memset(counters, 0, (size_t)count * COUNTERS_PER_EDGE);
    for (uint32_t i = 0; i < count; i++) {
        const fpk_vec2 a = points[i];
        const fpk_vec2 b = points[fpki_next_corner(i, count)];
        const edge_end line = line_through(vec2d_from(a), vec2d_from(b));
        const uint32_t is_reversed = a.x != b.x ? b.x < a.x : b.y < a.y;
        ends[2 * i + is_reversed] = (edge_end){line.slope, line.intercept, a, 2 * i};
        ends[2 * i + 1 - is_reversed] = (edge_end){line.slope, line.intercept, b, 2 * i + 1};
        uint8_t *counter = &counters[line_hash(&line, (size_t)count * COUNTERS_PER_EDGE)];
        *counter = *counter == 0 ? 1 : 2;
    }
}

/* Joins sorted ends in pairs. Each new edge takes the place of an old one on its line, which keeps
 * neighbours together. */
static void join_ends(const edge_end *ends, uint32_t count, fpki_segment2 *edges) {
    const edge_end *pair = ends;
    for (uint32_t i = 0; i < count; i++) {
        if (ends[i].id % 2 == 0) {
            const fpk_vec2 a = pair[0].point;
            const fpk_vec2 b = pair[1].point;
            if (a.x != b.x || a.y != b.y) {
                edges[ends[i].id / 2] = (fpki_segment2){a, b};
            }
            pair += 2;
        }
    }
}

/* Most edges are alone on their line, and need no sorting. */
bool fpki_lasso_outline(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                        fpki_segment2 *edges) {
    const size_t bytes_per_edge = 2 * sizeof(edge_end) + COUNTERS_PER_EDGE;
    edge_end *ends = fpki_allocate(allocator, count, bytes_per_edge);
    if (ends == NULL) {
        return false;
    }
    uint8_t *counters = (uint8_t *)(ends + 2 * (size_t)count);
    list_ends(points, count, ends, counters);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < 2 * count; i += 2) {
        if (counters[line_hash(&ends[i], (size_t)count * COUNTERS_PER_EDGE)] == 1) {
            join_ends(ends + i, 2, edges);
        } else {
            ends[kept++] = ends[i];
            ends[kept++] = ends[i + 1];
        }
    }
    sort_ends(ends, kept);
    join_ends(ends, kept, edges);
    fpki_release(allocator, ends, count, bytes_per_edge);
    return true;
}
