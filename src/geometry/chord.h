/* The chord that a convex solid cuts from a line, and that of a sphere, in double. */
#ifndef FPK_GEOMETRY_CHORD_H
#define FPK_GEOMETRY_CHORD_H

#include "geometry/intersection.h"

/* The point at which a line enters or leaves a convex solid. A chord is the part between them. */
typedef struct fpki_chord_end {
    double t;
    vec3d normal;
    uint32_t face;
} fpki_chord_end;

typedef struct fpki_chord {
    fpki_chord_end in, out;
} fpki_chord;

FPKI_INLINE fpki_chord fpki_no_chord(void) {
    return (fpki_chord){{.t = INFINITY}, {.t = -INFINITY}};
}

/* The end must not be behind the ray's origin. */
FPKI_INLINE fpki_intersection fpki_chord_end_intersection(const fpki_chord_end *end,
                                                          bool is_entry) {
    const f32x4 tuv = f32x4_set((float)fabs(end->t), 0, 0, 0);
    return (fpki_intersection){end->normal, end->t, tuv, end->face, is_entry, false};
}

/* Writes the ends that are not behind the origin, entry before exit, and returns their number. */
FPKI_INLINE uint32_t fpki_chord_intersections(const fpki_chord *line,
                                              fpki_intersection intersections[2]) {
    if (!(line->in.t <= line->out.t)) {
        return 0;
    }
    const fpki_chord_end *ends[2] = {&line->in, &line->out};
    uint32_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        if (ends[i]->t >= 0) {
            intersections[count++] = fpki_chord_end_intersection(ends[i], i == 0);
        }
    }
    return count;
}

/* The point of a line that is closest to (0, 0, 0). */
typedef struct fpki_closest_approach {
    vec3d point;
    double t;
    double inverse_length_squared; /* of the line's direction */
} fpki_closest_approach;

/* Cross products keep the point precise, however far away the origin is. */
FPKI_INLINE fpki_closest_approach fpki_approach_origin(vec3d origin, vec3d direction) {
    const double inverse_length_squared = 1 / vec3d_dot(direction, direction);
    return (fpki_closest_approach){
        vec3d_scale(vec3d_cross(direction, vec3d_cross(origin, direction)), inverse_length_squared),
        -vec3d_dot(origin, direction) * inverse_length_squared, inverse_length_squared};
}

/* Returns the chord through a sphere centred on (0, 0, 0). It starts from the closest approach,
 * since the textbook discriminant cancels for a small sphere far away (Haines et al. 2019). */
FPKI_INLINE fpki_chord fpki_sphere_chord(vec3d origin, vec3d direction, double radius) {
    const fpki_closest_approach closest = fpki_approach_origin(origin, direction);
    const double half_chord_squared = radius * radius - vec3d_dot(closest.point, closest.point);
    if (!(half_chord_squared >= 0 && radius > 0)) {
        return fpki_no_chord();
    }
    const double half = sqrt(half_chord_squared * closest.inverse_length_squared);
    fpki_chord line = {{closest.t - half, vec3d_add_scaled(closest.point, direction, -half), 0},
                       {closest.t + half, vec3d_add_scaled(closest.point, direction, half), 0}};

    /* When the origin is near the surface, the smaller root cancels, so it is taken from the
     * product of the roots instead. */
    if (half > 0.5 * fabs(closest.t)) {
        const double product =
            (vec3d_dot(origin, origin) - radius * radius) * closest.inverse_length_squared;
        if (closest.t > 0) {
            line.in.t = product / line.out.t;
        } else {
            line.out.t = product / line.in.t;
        }
    }
    return line;
}

#endif
