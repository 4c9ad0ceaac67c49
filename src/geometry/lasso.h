/* A lasso: a 2D polygon with a grid that settles what is far from its outline, and an index that
 * finds the edges near the rest. */
#ifndef FPK_GEOMETRY_LASSO_H
#define FPK_GEOMETRY_LASSO_H

#include "geometry/lasso_grid.h"

/* A leaf is the edge from a to b, and an inner node is the AABB from a to b. A node is unused if
 * a.x is infinite. */
typedef fpki_segment2 fpki_lasso_node;

/* The edges are in at most this many groups, which are the subtrees of one level of their tree. */
enum { FPKI_LASSO_GROUPS = 512, FPKI_LASSO_GROUP_WORDS = FPKI_LASSO_GROUPS / 32 };

/* For one column and one row of the grid, by axis: a bit for each group that starts there or
 * before, and for each that ends there or after. Four such sets give the groups in any window. */
typedef struct fpki_lasso_band {
    uint32_t started[2][FPKI_LASSO_GROUP_WORDS], unfinished[2][FPKI_LASSO_GROUP_WORDS];
} fpki_lasso_band;

typedef struct fpki_lasso {
    /* A binary AABB tree in heap order from index 1. The second half are the leaves. */
    fpki_lasso_node *nodes;
    uint32_t leaf_count, group_count; /* powers of two */
    fpki_window bounds;               /* if they have no area, the lasso has no grid and no bands */
    fpki_lasso_grid grid;
    fpki_lasso_band *bands;
} fpki_lasso;

/* Takes three or more finite points. The grid is made fine enough for about `object_count` things
 * to be tested against it. Returns false if memory ran out. */
bool fpki_lasso_make(const fpk_allocator *allocator, const fpk_vec2 *points, uint32_t count,
                     uint32_t object_count, fpki_lasso *lasso);

/* The same from the edges of closed loops, with neighbours together in the list. */
bool fpki_lasso_make_from_outline(const fpki_segment_list *outline, uint32_t object_count,
                                  fpki_lasso *lasso);
void fpki_lasso_release(const fpk_allocator *allocator, fpki_lasso *lasso);

/* Returns the point of the lasso's bounds that is nearest a pixel. Offsets from it to the grid's
 * cells are no longer than the grid, so floats hold them well within its margin. */
FPKI_INLINE vec2d fpki_lasso_anchor(const fpki_lasso *lasso, vec2d pixel) {
    const fpki_window *bounds = &lasso->bounds;
    return (vec2d){fpki_min(fpki_max(pixel.x, bounds->min.x), bounds->max.x),
                   fpki_min(fpki_max(pixel.y, bounds->min.y), bounds->max.y)};
}

/* An unused node's window lies at infinity, where it overlaps nothing. */
FPKI_INLINE fpki_window fpki_lasso_node_window(const fpki_lasso_node *node) {
    const f32x4 ends = f32x4_load(node);
    const f32x4 swapped = f32x4_swap_halves(ends);
    float sides[4];
    f32x4_store(sides, f32x4_join_xy(f32x4_min(ends, swapped), f32x4_max(ends, swapped)));
    return (fpki_window){{sides[0], sides[1]}, {sides[2], sides[3]}};
}

/* Iterates over the edges whose AABBs overlap a window. */
typedef struct fpki_edge_reader {
    const fpki_lasso *lasso;
    fpki_window window;
    uint32_t groups[FPKI_LASSO_GROUP_WORDS]; /* those that are still to be read */
    uint32_t words;                          /* a bit for each of those words that is not 0 */
    uint32_t node;                           /* the next in the current group, or 0 */
} fpki_edge_reader;

FPKI_INLINE void fpki_edge_reader_init(const fpki_lasso *lasso, const fpki_window *window,
                                       fpki_edge_reader *reader) {
    const fpki_cell_range cells = fpki_grid_cells(&lasso->grid, window);
    const fpki_lasso_band *bands = lasso->bands;
    reader->lasso = lasso;
    reader->window = *window;
    reader->node = 0;
    uint32_t empty = 0;
    for (uint32_t i = 0; i < FPKI_LASSO_GROUP_WORDS; i += FPKI_LANES) {
        const f32x8 across = f32x8_and(f32x8_load(bands[cells.right].started[0] + i),
                                       f32x8_load(bands[cells.left].unfinished[0] + i));
        const f32x8 down = f32x8_and(f32x8_load(bands[cells.bottom].started[1] + i),
                                     f32x8_load(bands[cells.top].unfinished[1] + i));
        f32x8_store(reader->groups + i, f32x8_and(across, down));
        empty |= f32x8_signs(f32x8_nan_unless(reader->groups + i, UINT32_MAX)) << i;
    }
    reader->words = empty ^ ((1U << FPKI_LASSO_GROUP_WORDS) - 1);
}

/* Returns NULL after the last edge. */
FPKI_INLINE const fpki_segment2 *fpki_read_edge(fpki_edge_reader *reader) {
    const fpki_lasso *lasso = reader->lasso;
    const fpki_window *window = &reader->window;
    while ((reader->node | reader->words) != 0) {
        uint32_t node = reader->node;
        if (node == 0) {
            const uint32_t word = fpki_lowest_bit(reader->words);
            node = lasso->group_count + 32 * word + fpki_lowest_bit(reader->groups[word]);
            reader->groups[word] &= reader->groups[word] - 1;
            reader->words ^= (uint32_t)(reader->groups[word] == 0) << word;
        }
        const uint32_t next_subtree = (node + 1) >> fpki_lowest_bit(node + 1);
        reader->node = next_subtree >= 2 * lasso->group_count ? next_subtree : 0;
        const fpki_window box = fpki_lasso_node_window(&lasso->nodes[node]);
        const double gap = fpki_max(fpki_max(box.min.x - window->max.x, window->min.x - box.max.x),
                                    fpki_max(box.min.y - window->max.y, window->min.y - box.max.y));
        if (gap <= 0) {
            if (node >= lasso->leaf_count) {
                return &lasso->nodes[node];
            }
            reader->node = 2 * node;
        }
    }
    return NULL;
}

/* Containment follows the even-odd rule, and the outline itself is inside. */
bool fpki_lasso_contains(const fpki_lasso *lasso, vec2d point);

/* Classifies a convex polygon, which may be a segment or a point. For any other set of points it
 * classifies their convex hull, but may give FPKI_STRADDLING falsely. */
fpki_overlap fpki_lasso_overlap(const fpki_lasso *lasso, const vec2d *corners, uint32_t count);
fpki_overlap fpki_lasso_overlap_window(const fpki_lasso *lasso, const fpki_window *window);

#endif
