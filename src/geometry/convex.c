#include "geometry/convex.h"

/* Narrows the chord to one slab. Returns false if the line is parallel to the slab and outside it.
 */
FPKI_INLINE bool clip_to_slab(fpki_chord *line, uint32_t axis, double origin, double direction,
                              double min, double max) {
    if (direction == 0) {
        return origin >= min && origin <= max;
    }
    const uint32_t backwards = direction < 0;
    const double in = fpki_min((min - origin) / direction, (max - origin) / direction);
    const double out = fpki_max((min - origin) / direction, (max - origin) / direction);
    /* Face numbers rise with the axis, so a product and a maximum choose the face with no branch.
     */
    const uint32_t in_face = (in > line->in.t) * (2 * axis + backwards);
    const uint32_t out_face = (out < line->out.t) * (2 * axis + 1 - backwards);
    line->in.face = in_face > line->in.face ? in_face : line->in.face;
    line->out.face = out_face > line->out.face ? out_face : line->out.face;
    line->in.t = fpki_max(in, line->in.t);
    line->out.t = fpki_min(out, line->out.t);
    return true;
}

fpki_chord fpki_box_chord(const fpki_ray3d *ray, const fpk_box *box) {
    static const vec3d normals[6] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                     {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    fpki_chord line = {{.t = -INFINITY}, {.t = INFINITY}};
    if (!fpki_box_has_area(box) ||
        !clip_to_slab(&line, 0, ray->origin.x, ray->direction.x, box->min.x, box->max.x) ||
        !clip_to_slab(&line, 1, ray->origin.y, ray->direction.y, box->min.y, box->max.y) ||
        !clip_to_slab(&line, 2, ray->origin.z, ray->direction.z, box->min.z, box->max.z)) {
        return fpki_no_chord();
    }
    line.in.normal = normals[line.in.face];
    line.out.normal = normals[line.out.face];
    return line;
}

uint32_t fpki_intersect_box(const fpki_ray3d *ray, const fpk_box *box,
                            fpki_intersection intersections[2]) {
    const fpki_chord line = fpki_box_chord(ray, box);
    return fpki_chord_intersections(&line, intersections);
}

uint32_t fpki_intersect_sphere(const fpki_ray3d *ray, const fpk_sphere *sphere,
                               fpki_intersection intersections[2]) {
    const vec3d origin = vec3d_sub(ray->origin, vec3d_from(sphere->center));
    const fpki_chord line = fpki_sphere_chord(origin, ray->direction, sphere->radius);
    return fpki_chord_intersections(&line, intersections);
}

static void extend_chord(fpki_chord *whole, const fpki_chord *part) {
    if (part->in.t < whole->in.t) {
        whole->in = part->in;
    }
    if (part->out.t > whole->out.t) {
        whole->out = part->out;
    }
}

/* Returns the chord through the wall of the open cylinder from (0, 0, 0) to `axis`. Either end of
 * the chord may be missing. */
static fpki_chord cylinder_chord(vec3d origin, vec3d direction, vec3d axis, double radius) {
    const double length_squared = vec3d_dot(axis, axis);
    const vec3d inverse_axis = vec3d_scale(axis, 1.0 / length_squared);
    /* Two cross products remove the component along the axis, and give exactly 0 for a parallel
     * line. */
    fpki_chord line =
        fpki_sphere_chord(vec3d_cross(inverse_axis, vec3d_cross(origin, axis)),
                          vec3d_cross(inverse_axis, vec3d_cross(direction, axis)), radius);
    const double start = vec3d_dot(origin, inverse_axis);
    const double axial_slope = vec3d_dot(direction, inverse_axis);
    if (!(fabs(start + line.in.t * axial_slope - 0.5) <= 0.5)) {
        line.in = fpki_no_chord().in;
    }
    if (!(fabs(start + line.out.t * axial_slope - 0.5) <= 0.5)) {
        line.out = fpki_no_chord().out;
    }
    return line;
}

/* A capsule is convex, so its chord spans those of its two spheres and its cylinder. */
static fpki_chord capsule_chord(vec3d origin, vec3d direction, vec3d axis, double radius) {
    fpki_chord line = fpki_sphere_chord(origin, direction, radius);
    const fpki_chord other = fpki_sphere_chord(vec3d_sub(origin, axis), direction, radius);
    const fpki_chord cylinder = cylinder_chord(origin, direction, axis, radius);
    extend_chord(&line, &other);
    extend_chord(&line, &cylinder);
    return line;
}

fpki_chord fpki_capsule_chord(const fpki_ray3d *ray, const fpk_capsule *capsule) {
    const vec3d a = vec3d_from(capsule->a);
    const vec3d axis = vec3d_sub(vec3d_from(capsule->b), a);
    fpki_closest_approach start = {.point = vec3d_sub(ray->origin, a)};
    /* The cylinder test mixes the axes, so one huge coordinate would swamp the others. Local rays
     * of a nearly flattened capsule have such origins, so they restart from their closest approach.
     */
    if (vec3d_max_norm(start.point) > 0x1p10 * (vec3d_max_norm(axis) + capsule->radius)) {
        start = fpki_approach_origin(start.point, ray->direction);
    }
    fpki_chord line = capsule_chord(start.point, ray->direction, axis, capsule->radius);
    line.in.t += start.t;
    line.out.t += start.t;
    return line;
}

uint32_t fpki_intersect_capsule(const fpki_ray3d *ray, const fpk_capsule *capsule,
                                fpki_intersection intersections[2]) {
    const fpki_chord line = fpki_capsule_chord(ray, capsule);
    return fpki_chord_intersections(&line, intersections);
}

bool fpki_box_is_valid(const fpk_box *box) {
    return isfinite(vec3d_sum_norm(vec3d_from(box->min)) + vec3d_sum_norm(vec3d_from(box->max))) &&
           box->min.x <= box->max.x && box->min.y <= box->max.y && box->min.z <= box->max.z;
}

bool fpki_sphere_is_valid(fpk_vec3 center, float radius) {
    return isfinite(vec3d_sum_norm(vec3d_from(center)) + radius) && radius >= 0;
}
