/* Touching and enclosed for a long lasso. Every facet is projected, and measured against every edge
 * at its height on the screen. */
#include "select_oracle.h"

#include "support/check.h"

#include <stdlib.h>

typedef struct edge {
    pixel a, b;
} edge;

typedef struct outline {
    edge *edges;
    size_t count;
} outline;

typedef struct drawn_facet {
    pixel corners[MAX_FACET_CORNERS];
    size_t count;
    real margin; /* in pixels, within which the true surface lies */
} drawn_facet;

static real turn(pixel a, pixel b, pixel p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static real distance_to(edge line, pixel p) {
    const pixel way = {line.b.x - line.a.x, line.b.y - line.a.y};
    const real along =
        ((p.x - line.a.x) * way.x + (p.y - line.a.y) * way.y) / (way.x * way.x + way.y * way.y);
    const real t = along > 1 ? 1 : along > 0 ? along : 0;
    const pixel gap = {line.a.x + t * way.x - p.x, line.a.y + t * way.y - p.y};
    return sqrtl(gap.x * gap.x + gap.y * gap.y);
}

static bool cross(edge first, edge second) {
    return turn(first.a, first.b, second.a) * turn(first.a, first.b, second.b) < 0 &&
           turn(second.a, second.b, first.a) * turn(second.a, second.b, first.b) < 0;
}

static bool passes_right_of(edge line, pixel p) {
    return (line.a.y > p.y) != (line.b.y > p.y) &&
           line.a.x + (p.y - line.a.y) / (line.b.y - line.a.y) * (line.b.x - line.a.x) > p.x;
}

/* Returns false if nothing of the facet is left. A positive `sign` keeps what surely is in view. */
static bool draw(const scenario *test, const faceted_object *shape, facet part, real sign,
                 drawn_facet *drawn) {
    const real error = shape->tessellation_error + 1e-5L;
    if (!clip_to_view(test, shape->object, &part, sign * error)) {
        return false;
    }
    *drawn = (drawn_facet){.count = part.count};
    for (size_t i = 0; i < part.count; i++) {
        const pixel place = drawn->corners[i] = pixel_of(test, part.corners[i]);
        for (int axis = 0; axis < 3; axis++) {
            const vec3l unit = {axis == 0, axis == 1, axis == 2};
            const pixel moved = pixel_of(test, vec3l_along(part.corners[i], unit, error));
            const real shift = 2 * (fabsl(moved.x - place.x) + fabsl(moved.y - place.y));
            drawn->margin = shift > drawn->margin ? shift : drawn->margin;
        }
    }
    return true;
}

/* Keeps the edges that come within the margin of the facet's rows. */
static void keep_level_with(const outline *all, const drawn_facet *drawn, outline *level) {
    real top = INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < drawn->count; i++) {
        top = fminl(top, drawn->corners[i].y - drawn->margin);
        bottom = fmaxl(bottom, drawn->corners[i].y + drawn->margin);
    }
    level->count = 0;
    for (const edge *line = all->edges; line < all->edges + all->count; line++) {
        if ((line->a.y >= top || line->b.y >= top) &&
            (line->a.y <= bottom || line->b.y <= bottom)) {
            level->edges[level->count++] = *line;
        }
    }
}

static bool is_inside(const outline *lasso, pixel p) {
    bool inside = false;
    for (size_t i = 0; i < lasso->count; i++) {
        inside ^= passes_right_of(lasso->edges[i], p);
    }
    return inside;
}

static bool is_clear(const outline *lasso, pixel p, real margin) {
    for (size_t i = 0; i < lasso->count; i++) {
        if (distance_to(lasso->edges[i], p) <= margin) {
            return false;
        }
    }
    return true;
}

/* Whether an edge surely passes through the facet, or may come within its margin. */
static tristate meets(const drawn_facet *drawn, edge line) {
    tristate best = NO;
    bool has_end = false;
    for (size_t i = 0; i < drawn->count; i++) {
        const edge side = {drawn->corners[i], drawn->corners[(i + 1) % drawn->count]};
        const real ends = fminl(fminl(distance_to(line, side.a), distance_to(line, side.b)),
                                fminl(distance_to(side, line.a), distance_to(side, line.b)));
        if (cross(side, line) && ends > drawn->margin) {
            return YES;
        }
        best = ends <= drawn->margin || cross(side, line) ? MAYBE : best;
        has_end ^= passes_right_of(side, line.a);
    }
    return has_end ? MAYBE : best;
}

/* Raises the claims that the object has a point outside the lasso, and one inside, to `most`. */
static void claim_sides(const outline *lasso, const drawn_facet *drawn, tristate most,
                        tristate sides[2]) {
    bool claimed[2] = {false, false};
    for (size_t i = 0; i < drawn->count; i++) {
        claimed[is_inside(lasso, drawn->corners[i])] |=
            most == MAYBE || is_clear(lasso, drawn->corners[i], drawn->margin);
    }
    for (size_t i = 0; i < lasso->count && !(claimed[0] && claimed[1]); i++) {
        if (meets(drawn, lasso->edges[i]) >= most) {
            claimed[0] = claimed[1] = true;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        sides[i] = claimed[i] && most > sides[i] ? most : sides[i];
    }
}

static void find_sides(const scenario *test, const tracked_object *object, const outline *all,
                       outline *level, tristate sides[2]) {
    const faceted_object shape = tessellate(test, object);
    for (size_t i = 0; i < shape.count && (sides[0] != YES || sides[1] != YES); i++) {
        for (tristate claim = MAYBE; claim <= shape.facets[i].passes_culling; claim++) {
            drawn_facet drawn;
            if (draw(test, &shape, shape.facets[i], claim == YES ? 1 : -1, &drawn)) {
                keep_level_with(all, &drawn, level);
                claim_sides(level, &drawn, claim, sides);
            }
        }
    }
    free(shape.facets);
}

/* Whether the near or the far plane cuts off some of what the section planes leave. */
static tristate leaves_depth_range(const scenario *test, const tracked_object *object) {
    const faceted_object shape = tessellate(test, object);
    half_space planes[4];
    half_space depths[2];
    depth_half_spaces(test, depths);
    const size_t count = 1 + section_half_spaces(test, object, planes + 1);
    tristate best = NO;
    for (size_t i = 0; i < 2 * shape.count; i++) {
        planes[0] = flipped(depths[i % 2]);
        facet part = shape.facets[i / 2];
        for (tristate claim = MAYBE; claim <= part.passes_culling; claim++) {
            const real margin = (claim == YES ? 1 : -1) * (shape.tessellation_error + 1e-5L);
            best = clip_facet(&part, planes, count, margin) && claim > best ? claim : best;
        }
    }
    free(shape.facets);
    return best;
}

void oracle_long_lasso(const scenario *test, const fpk_vec2 *points, size_t count,
                       tristate *touching, tristate *enclosed) {
    outline all = {calloc(2 * count, sizeof(edge)), count};
    require(all.edges != NULL, "out of memory");
    outline level = {all.edges + count, 0};
    for (size_t i = 0; i < count; i++) {
        const fpk_vec2 next = points[(i + 1) % count];
        all.edges[i] = (edge){{points[i].x, points[i].y}, {next.x, next.y}};
    }
    for (size_t i = 0; i < test->world.count; i++) {
        const tracked_object *object = &test->world.objects[i];
        tristate sides[2] = {NO, NO}; /* the outside, the inside */
        if (!scenario_filters_out(test, object)) {
            sides[0] = leaves_depth_range(test, object);
            find_sides(test, object, &all, &level, sides);
        }
        const tristate stays_in = (tristate)(YES - sides[0]);
        touching[i] = sides[1];
        enclosed[i] = stays_in < sides[1] ? stays_in : sides[1];
    }
    free(all.edges);
}
