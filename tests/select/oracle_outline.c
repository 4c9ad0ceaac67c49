/* Touching and enclosed for a region of many edges. Every facet is projected, and measured against
 * every edge at its height on the screen. */
#include "select_oracle.h"

#include "support/allocator.h"

#include <stdlib.h>

typedef struct drawn_facet {
    pixel corners[MAX_FACET_CORNERS];
    size_t count;
    real margin; /* in pixels, within which the true surface lies */
} drawn_facet;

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
    for (const outline_edge *line = all->edges; line < all->edges + all->count; line++) {
        if ((line->a.y >= top || line->b.y >= top) &&
            (line->a.y <= bottom || line->b.y <= bottom)) {
            level->edges[level->count++] = *line;
        }
    }
}

static bool is_clear(const outline *lasso, pixel p, real margin) {
    for (size_t i = 0; i < lasso->count; i++) {
        if (distance_to_edge(lasso->edges[i], p) <= margin) {
            return false;
        }
    }
    return true;
}

/* Whether an edge surely passes through the facet, or may come within its margin. */
static tristate meets(const drawn_facet *drawn, outline_edge line) {
    tristate best = NO;
    bool has_end = false;
    for (size_t i = 0; i < drawn->count; i++) {
        const outline_edge side = {drawn->corners[i], drawn->corners[(i + 1) % drawn->count]};
        const real ends =
            fminl(fminl(distance_to_edge(line, side.a), distance_to_edge(line, side.b)),
                  fminl(distance_to_edge(side, line.a), distance_to_edge(side, line.b)));
        if (edges_cross(side, line) && ends > drawn->margin) {
            return YES;
        }
        best = ends <= drawn->margin || edges_cross(side, line) ? MAYBE : best;
        has_end ^= edge_passes_right_of(side, line.a);
    }
    return has_end ? MAYBE : best;
}

/* Raises the claims that the object has a point outside the lasso, and one inside, to `most`. */
static void claim_sides(const outline *lasso, const drawn_facet *drawn, tristate most,
                        tristate sides[2]) {
    bool claimed[2] = {false, false};
    /* Within a tolerance an edge may bound nothing, so only a point that is clear of all is sure.
     */
    const bool trusts_edges = most == MAYBE || lasso->margin == 0;
    const size_t per_side = trusts_edges || drawn->count != 2 ? 1 : 8;
    for (size_t i = 0; i < drawn->count * per_side; i++) {
        const pixel a = drawn->corners[i / per_side],
                    b = drawn->corners[(i / per_side + 1) % drawn->count];
        const real along = (real)(i % per_side) / per_side;
        const pixel p = {a.x + along * (b.x - a.x), a.y + along * (b.y - a.y)};
        claimed[outline_contains(lasso, p)] |= most == MAYBE || is_clear(lasso, p, drawn->margin);
    }
    for (size_t i = 0; i < lasso->count && trusts_edges && !(claimed[0] && claimed[1]); i++) {
        if (meets(drawn, lasso->edges[i]) >= most) {
            claimed[0] = claimed[1] = true;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        sides[i] = claimed[i] && most > sides[i] ? most : sides[i];
    }
}

/* For a line or a point. It is of no use if the line crosses the outline. */
static real distance_from_outline(const outline *area, const drawn_facet *drawn) {
    real least = INFINITY;
    for (size_t i = 0; i < drawn->count; i++) {
        const outline_edge wire = {drawn->corners[i], drawn->corners[(i + 1) % drawn->count]};
        for (const outline_edge *line = area->edges; line < area->edges + area->count; line++) {
            least = fminl(least, distance_to_edge(*line, wire.a));
            least = fminl(least,
                          fminl(distance_to_edge(wire, line->a), distance_to_edge(wire, line->b)));
        }
    }
    return least;
}

static void find_sides(const scenario *test, const tracked_object *object, const outline *all,
                       outline *level, tristate sides[2]) {
    const faceted_object shape = tessellate(test, object);
    for (size_t i = 0; i < shape.count && (sides[0] != YES || sides[1] != YES); i++) {
        for (tristate claim = MAYBE; claim <= shape.facets[i].passes_culling; claim++) {
            drawn_facet drawn;
            if (draw(test, &shape, shape.facets[i], claim == YES ? 1 : -1, &drawn)) {
                drawn.margin += all->margin;
                keep_level_with(all, &drawn, level);
                claim_sides(level, &drawn, claim, sides);
                if (corners_of(object) < 3 && object->desc.pixel_radius > 0 && claim > sides[1] &&
                    distance_from_outline(all, &drawn) +
                            (claim == YES ? drawn.margin : -drawn.margin) <
                        object->desc.pixel_radius) {
                    sides[1] = claim;
                }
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

void oracle_by_outline(const scenario *test, const outline *area, tristate *touching,
                       tristate *enclosed) {
    outline level = {.edges = test_array(area->count, sizeof *level.edges), .margin = area->margin};
    for (size_t i = 0; i < test->world.count; i++) {
        const tracked_object *object = &test->world.objects[i];
        tristate sides[2] = {NO, NO}; /* the outside, the inside */
        if (!scenario_filters_out(test, object) && !scenario_locks(test, object)) {
            sides[0] = leaves_depth_range(test, object);
            find_sides(test, object, area, &level, sides);
        }
        const tristate stays_in = (tristate)(YES - sides[0]);
        touching[i] = sides[1];
        enclosed[i] = stays_in < sides[1] ? stays_in : sides[1];
    }
    free(level.edges);
}
