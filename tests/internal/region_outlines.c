/* The outlines of brushes and non-zero lassos, against winding numbers and distances. */
#include "select/region.h"

#include "support/allocator.h"
#include "support/check.h"
#include "support/rng.h"
#include "support/vec.h"
#include "support/workload.h"

#include <criterion/criterion.h>

#include <stdlib.h>

static const fpk_allocator system_allocator = {0};

static double distance_to_path(const fpk_region *area, vec2d p) {
    const size_t count = area->point_count;
    const size_t legs = area->shape == FPK_REGION_BRUSH && count > 1 ? count - 1 : count;
    double least = INFINITY;
    for (size_t i = 0; i < legs; i++) {
        const fpk_vec2 a = area->points[i], b = area->points[(i + 1) % count];
        const double x = (double)b.x - a.x, y = (double)b.y - a.y;
        const double along = ((p.x - a.x) * x + (p.y - a.y) * y) / (x * x + y * y);
        const double t = along > 1 ? 1 : along > 0 ? along : 0;
        const double gap_x = a.x + t * x - p.x, gap_y = a.y + t * y - p.y;
        const double square = gap_x * gap_x + gap_y * gap_y;
        least = square < least ? square : least;
    }
    return sqrt(least);
}

static int winding_number(const fpk_region *area, vec2d p) {
    int winding = 0;
    for (size_t i = 0; i < area->point_count; i++) {
        const fpk_vec2 a = area->points[i], b = area->points[(i + 1) % area->point_count];
        if ((a.x > p.x) != (b.x > p.x) &&
            a.y + (p.x - a.x) / ((double)b.x - a.x) * ((double)b.y - a.y) > p.y) {
            winding += a.x < b.x ? 1 : -1;
        }
    }
    return winding;
}

/* Returns how many of the random points were far enough from the outline to be judged. */
static size_t check_points(const fpk_region *area, const fpki_region *made, double tolerance,
                           size_t count, rng *random) {
    size_t judged = 0;
    for (size_t i = 0; i < count; i++) {
        const float reach = 2 * area->radius + 1;
        vec2d p = vec2d_from(area->points[rng_below(random, area->point_count)]);
        p.x += rng_range(random, -reach, reach);
        p.y += rng_range(random, -reach, reach);
        const bool is_brush = area->shape == FPK_REGION_BRUSH;
        const double excess = distance_to_path(area, p) - (is_brush ? area->radius : 0);
        if (fabs(excess) > tolerance) {
            const bool is_in = fpki_window_has_area(&made->window) && fpki_region_contains(made, p);
            ASSERT_MSG(is_in == (is_brush ? excess < 0 : winding_number(area, p) != 0),
                       "shape %d of %zu points, at %g, %g", area->shape, area->point_count, p.x,
                       p.y);
            judged++;
        }
    }
    return judged;
}

/* An edge deep inside the stroke would keep whatever it crosses from being enclosed. */
static void check_brush_edges(const fpk_region *area, const fpki_lasso *lasso, double tolerance) {
    for (uint32_t i = lasso->leaf_count; i < 2 * lasso->leaf_count; i++) {
        const fpki_segment2 edge = lasso->nodes[i];
        const vec2d middle = {0.5 * edge.a.x + 0.5 * edge.b.x, 0.5 * edge.a.y + 0.5 * edge.b.y};
        ASSERT_MSG(edge.a.x == INFINITY ||
                       distance_to_path(area, middle) > area->radius - tolerance,
                   "an edge at %g, %g is inside the stroke", middle.x, middle.y);
    }
}

/* On whole pixels a path stands still, runs back along itself and meets itself at its corners. */
static void wander(rng *random, float step, bool is_on_pixels, fpk_vec2 *points, size_t count) {
    fpk_vec2 pen = {900, 500};
    for (size_t i = 0; i < count; i++) {
        pen.x = fminf(fmaxf(pen.x + rng_range(random, -step, step), 0), 1920);
        pen.y = fminf(fmaxf(pen.y + rng_range(random, -step, step), 0), 1080);
        points[i] = is_on_pixels ? (fpk_vec2){roundf(pen.x), roundf(pen.y)} : pen;
    }
}

Test(region_outlines, are_within_their_tolerance_for_paths_that_wander) {
    static const float steps[] = {0.05F, 1.5F, 4, 40};
    static const float radii[] = {0.25F, 1, 2.5F, 20, 150};
    size_t judged = 0;
    for (uint64_t seed = 0; seed < reduced(800); seed++) {
        rng random = {seed};
        fpk_vec2 points[60];
        const fpk_region area = {.shape = seed % 2 == 0 ? FPK_REGION_BRUSH : FPK_REGION_LASSO,
                                 .radius = radii[seed / 2 % COUNT_OF(radii)],
                                 .points = points,
                                 .point_count = 1 + rng_below(&random, COUNT_OF(points))};
        wander(&random, steps[seed / 10 % COUNT_OF(steps)], seed / 40 % 2 == 0, points,
               area.point_count);
        fpki_region made;
        require_ok(fpki_region_make(&system_allocator, &area, 100, &made));
        const bool is_brush = area.shape == FPK_REGION_BRUSH;
        judged += check_points(&area, &made, is_brush ? 0x1p-4 : 0x1p-8, 200, &random);
        if (is_brush) {
            check_brush_edges(&area, made.lasso, 0x1p-4);
        }
        fpki_region_release(&system_allocator, &made);
    }
    cr_expect(judged > 180 * reduced(800));
}

/* The manual's bound: the height that the path covers over two million, where each point of a brush
 * counts for up to five radii more. */
static double coarse_tolerance(const fpk_region *area) {
    double height = 0;
    for (size_t i = 0; i < area->point_count; i++) {
        height += fabsf(area->points[i].y - area->points[(i + 1) % area->point_count].y);
    }
    const double for_joins = 5.0 * area->radius * (double)area->point_count;
    return 0x1p-4 + (area->shape == FPK_REGION_BRUSH ? 2 * height + for_joins : height) / 2e6;
}

Test(region_outlines, of_the_most_points_keep_to_the_coarser_tolerance_and_a_bounded_size) {
    fpk_vec2 *points = test_array(FPK_MAX_LASSO_POINTS, sizeof *points);
    for (uint64_t seed = 0; seed < 2; seed++) {
        rng random = {seed};
        const fpk_region area = {.shape = seed == 0 ? FPK_REGION_BRUSH : FPK_REGION_LASSO,
                                 .radius = 10,
                                 .points = points,
                                 .point_count = FPK_MAX_LASSO_POINTS};
        wander(&random, 5, true, points, area.point_count);
        fpki_region made;
        require_ok(fpki_region_make(&system_allocator, &area, 100, &made));
        cr_expect(made.lasso->leaf_count <= 1 << 18);
        cr_expect(check_points(&area, &made, coarse_tolerance(&area), reduced(200), &random) >
                  reduced(200) / 4);
        fpki_region_release(&system_allocator, &made);
    }
    free(points);
}
