/* The path goes out along one side of the polyline and back along the other, as a vector graphics
 * stroker's does. It winds once around each segment's rectangle and each turn's outer sector. Arcs
 * are made by bisection, since sin and cos differ in their last bits between C libraries. */
#include "geometry/stroke.h"

#include "math/vec2d.h"

#define ARC_TOLERANCE (1.0 / 32) /* in pixels */

/* Chords of the unit circle: a little over those of a 16-gon and of a 256-gon. */
#define LONGEST_CHORD 0.4
#define SHORTEST_CHORD 0.025

/* The turns of one stroke share about this many chords, before bisection rounds them up. */
#define CHORD_BUDGET 0x1p17

typedef struct stroker {
    fpki_segment_list *path;
    double radius, max_chord;
    fpk_vec2 pen;
} stroker;

/* One segment of the polyline, as the path follows it. */
typedef struct leg {
    vec2d normal; /* of unit length, towards the side that is being drawn */
    double length;
} leg;

static leg leg_between(fpk_vec2 from, fpk_vec2 to) {
    const vec2d run = vec2d_sub(vec2d_from(to), vec2d_from(from));
    const double length = vec2d_length(run);
    return (leg){{run.y / length, -run.x / length}, length};
}

static fpk_vec2 offset_point(const stroker *state, fpk_vec2 center, vec2d normal) {
    return (fpk_vec2){fpki_clamp_to_float(center.x + state->radius * normal.x),
                      fpki_clamp_to_float(center.y + state->radius * normal.y)};
}

static void line_to(stroker *state, fpk_vec2 point) {
    fpki_segment_list_add(state->path, state->pen, point);
    state->pen = point;
}

/* Draws at most half a circle. */
static void arc_to(stroker *state, fpk_vec2 center, vec2d from, vec2d to) {
    const vec2d chord = vec2d_sub(to, from);
    const double length = vec2d_length(chord);
    if (length <= state->max_chord) {
        line_to(state, offset_point(state, center, to));
        return;
    }
    const vec2d middle = {chord.y / length, -chord.x / length};
    arc_to(state, center, from, middle);
    arc_to(state, center, middle, to);
}

/* On the inside of a turn the path goes through the corner itself, unless both legs' rectangles
 * hold the triangle that a short cut takes away. */
static void turn(stroker *state, fpk_vec2 corner, leg before, leg after) {
    const double sine = vec2d_orient((vec2d){0, 0}, before.normal, after.normal);
    const double cosine = before.normal.x * after.normal.x + before.normal.y * after.normal.y;
    line_to(state, offset_point(state, corner, before.normal));
    if (sine >= 0) {
        arc_to(state, corner, before.normal, after.normal);
        return;
    }
    if (cosine < 0 || -sine * state->radius > fpki_min(before.length, after.length)) {
        line_to(state, corner);
    }
    line_to(state, offset_point(state, corner, after.normal));
}

/* Returns the sum of the turns' chords on the unit circle, and the first leg that has a length. */
static double measure_turns(const fpk_vec2 *points, uint32_t count, leg *first) {
    double sum = 0;
    leg before = *first = (leg){{1, 0}, 0};
    for (uint32_t i = 1; i < count; i++) {
        const leg after = leg_between(points[i - 1], points[i]);
        if (after.length > 0) {
            *first = first->length > 0 ? *first : after;
            sum += vec2d_length(vec2d_sub(after.normal, before.normal));
            before = after;
        }
    }
    return sum;
}

void fpki_stroke_path(const fpk_vec2 *points, uint32_t count, double radius,
                      fpki_segment_list *path) {
    leg first;
    const double affordable = measure_turns(points, count, &first) / CHORD_BUDGET;
    const double wanted = fpki_min(sqrt(7.9 * ARC_TOLERANCE / radius), LONGEST_CHORD);
    stroker state = {path, radius, fpki_max(fpki_max(wanted, affordable), SHORTEST_CHORD), {0, 0}};
    const leg last = {{-first.normal.x, -first.normal.y}, first.length};
    const fpk_vec2 start = state.pen = offset_point(&state, points[0], last.normal);
    if (first.length == 0) {
        arc_to(&state, points[0], last.normal, first.normal);
        arc_to(&state, points[0], first.normal, last.normal);
    }
    leg before = last;
    fpk_vec2 corner = points[0];
    for (uint32_t i = 1; i < 2 * count - 1; i++) {
        const fpk_vec2 next = points[i < count ? i : 2 * count - 2 - i];
        const leg after = leg_between(corner, next);
        if (after.length > 0) {
            turn(&state, corner, before, after);
            before = after;
            corner = next;
        }
    }
    line_to(&state, start);
}
