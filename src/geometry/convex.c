#include "geometry/convex.h"

/* Where a line enters or leaves a solid. */
typedef struct chord_end {
    double t;
    vec3d normal;
    uint32_t face;
} chord_end;

typedef struct chord {
    chord_end in, out;
} chord;

static const chord no_chord = {{.t = INFINITY}, {.t = -INFINITY}};

FPKI_INLINE uint32_t crossings_of(const chord *line, fpki_intersection intersections[2]) {
    if (!(line->in.t <= line->out.t)) {
        return 0;
    }
    const chord_end *ends[2] = {&line->in, &line->out};
    uint32_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        if (ends[i]->t >= 0) {
            const f32x4 tuv = f32x4_set((float)fabs(ends[i]->t), 0, 0, 0);
            intersections[count++] =
                (fpki_intersection){ends[i]->normal, ends[i]->t, tuv, ends[i]->face, i == 0};
        }
    }
    return count;
}

/* Narrows the chord to one slab. False if the line runs beside it. */
FPKI_INLINE bool clip_to_slab(chord *line, uint32_t axis, double origin, double direction,
                              double min, double max) {
    if (direction == 0) {
        return origin >= min && origin <= max;
    }
    const uint32_t backwards = direction < 0;
    const double in = fpki_min((min - origin) / direction, (max - origin) / direction);
    const double out = fpki_max((min - origin) / direction, (max - origin) / direction);
    /* Faces go up with the axis, so a product and a maximum choose with no branch. */
    const uint32_t in_face = (in > line->in.t) * (2 * axis + backwards);
    const uint32_t out_face = (out < line->out.t) * (2 * axis + 1 - backwards);
    line->in.face = in_face > line->in.face ? in_face : line->in.face;
    line->out.face = out_face > line->out.face ? out_face : line->out.face;
    line->in.t = fpki_max(in, line->in.t);
    line->out.t = fpki_min(out, line->out.t);
    return true;
}

uint32_t fpki_intersect_box(const fpki_ray3d *ray, const fpk_box *box,
                            fpki_intersection intersections[2]) {
    static const vec3d normals[6] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                     {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    chord line = {{.t = -INFINITY}, {.t = INFINITY}};
    if (!fpki_box_has_area(box) ||
        !clip_to_slab(&line, 0, ray->origin.x, ray->direction.x, box->min.x, box->max.x) ||
        !clip_to_slab(&line, 1, ray->origin.y, ray->direction.y, box->min.y, box->max.y) ||
        !clip_to_slab(&line, 2, ray->origin.z, ray->direction.z, box->min.z, box->max.z)) {
        return 0;
    }
    line.in.normal = normals[line.in.face];
    line.out.normal = normals[line.out.face];
    return crossings_of(&line, intersections);
}

/* Where a line comes nearest to zero. */
typedef struct approach {
    vec3d point;
    double t;
    double slowness; /* 1 / |direction|^2 */
} approach;

/* Cross products keep the point precise, however far away the origin is. */
FPKI_INLINE approach approach_of(vec3d origin, vec3d direction) {
    const double slowness = 1 / vec3d_dot(direction, direction);
    return (approach){vec3d_scale(vec3d_cross(direction, vec3d_cross(origin, direction)), slowness),
                      -vec3d_dot(origin, direction) * slowness, slowness};
}

/* The chord through a ball around zero. It goes by the line's nearest point, since the textbook
 * discriminant cancels for a small ball far away (Haines et al. 2019). */
FPKI_INLINE chord ball_chord(vec3d origin, vec3d direction, double radius) {
    const approach middle = approach_of(origin, direction);
    const double depth = radius * radius - vec3d_dot(middle.point, middle.point);
    if (!(depth >= 0 && radius > 0)) {
        return no_chord;
    }
    const double half = sqrt(depth * middle.slowness);
    chord line = {{middle.t - half, vec3d_add_scaled(middle.point, direction, -half), 0},
                  {middle.t + half, vec3d_add_scaled(middle.point, direction, half), 0}};

    /* Near the surface, the smaller root cancels. It follows from the roots' product instead. */
    if (half > 0.5 * fabs(middle.t)) {
        const double product = (vec3d_dot(origin, origin) - radius * radius) * middle.slowness;
        if (middle.t > 0) {
            line.in.t = product / line.out.t;
        } else {
            line.out.t = product / line.in.t;
        }
    }
    return line;
}

uint32_t fpki_intersect_sphere(const fpki_ray3d *ray, const fpk_sphere *sphere,
                               fpki_intersection intersections[2]) {
    const vec3d origin = vec3d_sub(ray->origin, vec3d_from(sphere->center));
    const chord line = ball_chord(origin, ray->direction, sphere->radius);
    return crossings_of(&line, intersections);
}

static void widen(chord *whole, const chord *part) {
    if (part->in.t < whole->in.t) {
        whole->in = part->in;
    }
    if (part->out.t > whole->out.t) {
        whole->out = part->out;
    }
}

/* Where the line crosses the wall of the tube from zero to `axis`. Either end may be missing. */
static chord tube_chord(vec3d origin, vec3d direction, vec3d axis, double radius) {
    const double length_squared = vec3d_dot(axis, axis);
    const vec3d back = vec3d_scale(axis, 1.0 / length_squared);
    /* Two cross products drop the part along the axis, and leave nothing of a parallel line. */
    chord line = ball_chord(vec3d_cross(back, vec3d_cross(origin, axis)),
                            vec3d_cross(back, vec3d_cross(direction, axis)), radius);
    const double start = vec3d_dot(origin, back);
    const double climb = vec3d_dot(direction, back);
    if (!(fabs(start + line.in.t * climb - 0.5) <= 0.5)) {
        line.in = no_chord.in;
    }
    if (!(fabs(start + line.out.t * climb - 0.5) <= 0.5)) {
        line.out = no_chord.out;
    }
    return line;
}

/* A capsule is convex, so its chord spans those of its two balls and its tube. */
static chord capsule_chord(vec3d origin, vec3d direction, vec3d axis, double radius) {
    chord line = ball_chord(origin, direction, radius);
    const chord other = ball_chord(vec3d_sub(origin, axis), direction, radius);
    const chord tube = tube_chord(origin, direction, axis, radius);
    widen(&line, &other);
    widen(&line, &tube);
    return line;
}

uint32_t fpki_intersect_capsule(const fpki_ray3d *ray, const fpk_capsule *capsule,
                                fpki_intersection intersections[2]) {
    const vec3d a = vec3d_from(capsule->a);
    const vec3d axis = vec3d_sub(vec3d_from(capsule->b), a);
    approach start = {.point = vec3d_sub(ray->origin, a)};
    /* The tube mixes the axes, so one huge coordinate would swamp the others. A squashed capsule
     * gives its rays such origins. */
    if (vec3d_max_norm(start.point) > 0x1p10 * (vec3d_max_norm(axis) + capsule->radius)) {
        start = approach_of(start.point, ray->direction);
    }
    chord line = capsule_chord(start.point, ray->direction, axis, capsule->radius);
    line.in.t += start.t;
    line.out.t += start.t;
    return crossings_of(&line, intersections);
}

bool fpki_box_is_valid(const fpk_box *box) {
    return isfinite(vec3d_sum_norm(vec3d_from(box->min)) + vec3d_sum_norm(vec3d_from(box->max))) &&
           box->min.x <= box->max.x && box->min.y <= box->max.y && box->min.z <= box->max.z;
}

bool fpki_sphere_is_valid(fpk_vec3 center, float radius) {
    return isfinite(vec3d_sum_norm(vec3d_from(center)) + radius) && radius >= 0;
}
