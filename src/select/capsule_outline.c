/* The shape's image is convex, and its extreme point in any direction has a closed form. So the
 * search is the distance algorithm of Gilbert, Johnson and Keerthi (1988), in two dimensions. */
#include "select/capsule_outline.h"

enum { MAX_STEPS = 40 };

/* The search ends once its bounds on the distance are this many pixels apart, and its point is
 * within this fraction of the radius from the surface. */
#define PIXEL_PRECISION 0x1p-20
#define SURFACE_PRECISION 0x1p-16

typedef struct outline_point {
    vec3d position;
    vec2d offset; /* from the cursor, in pixels */
} outline_point;

static double dot(vec2d a, vec2d b) {
    return a.x * b.x + a.y * b.y;
}

static bool is_in_front_of_eye(const fpki_cursor_space *space, fpk_vec3 center, double radius) {
    return plane3d_eval(space->w, vec3d_from(center)) >
           (1 + 0x1p-10) * radius * vec3d_length(space->w.normal);
}

/* Returns the sphere's point that is drawn furthest against a direction on the screen. The planes
 * through the eye that are drawn across that direction form a pencil, and the one that touches the
 * sphere is `shift` pixels from the one through its centre: a root of a quadratic. */
static outline_point sphere_support(const fpki_cursor_space *space, vec3d center, double radius,
                                    vec2d direction) {
    const plane3d along =
        plane3d_add_scaled(plane3d_scale(space->x, direction.x), space->y, direction.y);
    const double w = plane3d_eval(space->w, center);
    const vec3d forward = vec3d_scale(space->w.normal, radius / w);
    const vec3d across = vec3d_add_scaled(vec3d_scale(along.normal, radius / w), forward,
                                          -plane3d_eval(along, center) / w);
    const double a = 1 - vec3d_dot(forward, forward);
    const double b = vec3d_dot(across, forward);
    const double shift = (b + sqrt(b * b + a * vec3d_dot(across, across))) / a;
    const vec3d position = vec3d_add_scaled(
        center, vec3d_normalize(vec3d_add_scaled(across, forward, shift)), -radius);
    return (outline_point){position, fpki_cursor_offset(space, position)};
}

static outline_point capsule_support(const fpki_cursor_space *space, const fpk_capsule *capsule,
                                     vec2d direction) {
    const vec3d a = vec3d_from(capsule->a);
    const vec3d b = vec3d_from(capsule->b);
    const outline_point first = sphere_support(space, a, capsule->radius, direction);
    if (vec3d_equal(a, b)) {
        return first;
    }
    const outline_point second = sphere_support(space, b, capsule->radius, direction);
    return dot(second.offset, direction) < dot(first.offset, direction) ? second : first;
}

static outline_point nearest_on_chord(const fpki_cursor_space *space, vec3d a, vec3d b) {
    const fpki_screen_segment chord = fpki_screen_segment_make(space, a, b);
    const vec3d position = fpki_screen_segment_point(&chord, chord.nearest);
    return (outline_point){position, fpki_cursor_offset(space, position)};
}

static bool is_on_surface(const fpk_capsule *capsule, vec3d point) {
    const vec3d from_axis = vec3d_sub(point, fpki_nearest_on_capsule_axis(capsule, point));
    return vec3d_length(from_axis) >= (1 - SURFACE_PRECISION) * capsule->radius;
}

/* The simplex is a chord of the shape. This replaces one of its ends with a new point, and returns
 * the new chord's point nearest the cursor. */
static outline_point advance_chord(const fpki_cursor_space *space, vec3d ends[2], vec3d added) {
    const outline_point first = nearest_on_chord(space, ends[0], added);
    const outline_point second = nearest_on_chord(space, ends[1], added);
    const bool keeps_first = dot(first.offset, first.offset) <= dot(second.offset, second.offset);
    ends[keeps_first] = added;
    return keeps_first ? first : second;
}

fpki_outline_result fpki_nearest_on_outline(const fpk_capsule *capsule,
                                            const fpki_cursor_space *space, double limit,
                                            fpki_screen_point *nearest) {
    if (!is_in_front_of_eye(space, capsule->a, capsule->radius) ||
        !is_in_front_of_eye(space, capsule->b, capsule->radius)) {
        return FPKI_OUTLINE_UNDECIDED;
    }
    vec3d ends[2] = {vec3d_from(capsule->a), vec3d_from(capsule->b)};
    outline_point best = nearest_on_chord(space, ends[0], ends[1]);
    for (uint32_t step = 0; step < MAX_STEPS; step++) {
        const double distance = vec2d_length(best.offset);
        const vec2d direction = {best.offset.x / distance, best.offset.y / distance};
        const outline_point support = capsule_support(space, capsule, direction);
        const double lower_bound = dot(support.offset, direction);
        if (lower_bound > limit + PIXEL_PRECISION) {
            return FPKI_OUTLINE_TOO_FAR;
        }
        if (!(distance > PIXEL_PRECISION && distance - lower_bound < INFINITY)) {
            break;
        }
        if (distance - lower_bound <= PIXEL_PRECISION && is_on_surface(capsule, best.position)) {
            *nearest = (fpki_screen_point){best.position, distance};
            return FPKI_OUTLINE_FOUND;
        }
        best = advance_chord(space, ends, support.position);
    }
    return FPKI_OUTLINE_UNDECIDED;
}
