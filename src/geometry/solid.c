/* The planes are added one at a time (Seidel 1991). If one cuts off the best point so far, the next
 * best lies in that plane; and if a second cuts that off, on the line that the two share. */
#include "geometry/solid.h"

#include "geometry/convex.h"

/* A point that was put on a plane may miss it by this part of the plane's terms. */
#define PLANE_ROUNDING 0x1p-44

static bool is_cut_off(plane3d plane, vec3d point) {
    const double terms = vec3d_sum_norm(plane.normal) * vec3d_max_norm(point) + fabs(plane.offset);
    return plane3d_eval(plane, point) < -PLANE_ROUNDING * terms;
}

static vec3d box_corner(const fpk_box *box, bool high_x, bool high_y, bool high_z) {
    return (vec3d){high_x ? box->max.x : box->min.x, high_y ? box->max.y : box->min.y,
                   high_z ? box->max.z : box->min.z};
}

/* Moves a point by `distance` in a direction of any length, or not at all if that is 0. */
static vec3d step_towards(vec3d point, vec3d direction, double distance) {
    const double length = vec3d_length(direction);
    return length > 0 ? vec3d_add_scaled(point, direction, distance / length) : point;
}

static vec3d uncut_support(const fpki_solid *solid, vec3d direction) {
    if (solid->is_box) {
        return box_corner(&solid->box, direction.x > 0, direction.y > 0, direction.z > 0);
    }
    const vec3d a = vec3d_from(solid->capsule.a);
    const vec3d b = vec3d_from(solid->capsule.b);
    return step_towards(vec3d_dot(vec3d_sub(b, a), direction) > 0 ? b : a, direction,
                        solid->capsule.radius);
}

/* The corners of a box's section are where its twelve edges meet the plane. */
static bool box_support_in_plane(const fpk_box *box, plane3d plane, vec3d direction, vec3d *point) {
    double best = -INFINITY;
    for (uint32_t edge = 0; edge < 3 * 8; edge++) {
        const uint32_t low = edge % 8;
        const uint32_t high = low | 1U << edge / 8;
        const vec3d a = box_corner(box, low & 1, low & 2, low & 4);
        const vec3d b = box_corner(box, high & 1, high & 2, high & 4);
        const double at_a = plane3d_eval(plane, a);
        const double at_b = plane3d_eval(plane, b);
        if ((at_a < 0) != (at_b < 0)) {
            const vec3d corner = vec3d_add_scaled(a, vec3d_sub(b, a), at_a / (at_a - at_b));
            if (vec3d_dot(corner, direction) > best) {
                best = vec3d_dot(corner, direction);
                *point = corner;
            }
        }
    }
    return best > -INFINITY;
}

/* A capsule's section is the union of its spheres' discs. Their reach along the direction is
 * concave in the sphere's height over the plane, and `best_height` is where its slope is 0. */
static bool capsule_support_in_plane(const fpk_capsule *capsule, plane3d plane, vec3d direction,
                                     vec3d *point) {
    plane = plane3d_scale(plane, 1 / vec3d_length(plane.normal));
    const vec3d in_plane = vec3d_cross(plane.normal, vec3d_cross(direction, plane.normal));
    const vec3d start = vec3d_from(capsule->a);
    const vec3d axis = vec3d_sub(vec3d_from(capsule->b), start);
    const double radius = capsule->radius;
    const double advance = vec3d_dot(in_plane, axis);
    const double climb = vec3d_dot(plane.normal, axis);
    double fraction = advance > 0;
    if (climb != 0) {
        const double norm = sqrt(advance * advance + vec3d_dot(in_plane, in_plane) * climb * climb);
        const double best_height = norm > 0 ? radius * (climb > 0 ? advance : -advance) / norm : 0;
        fraction = fpki_min(fpki_max((best_height - plane3d_eval(plane, start)) / climb, 0), 1);
    }
    const vec3d center = vec3d_add_scaled(start, axis, fraction);
    const double height = plane3d_eval(plane, center);
    *point = step_towards(vec3d_add_scaled(center, plane.normal, -height), in_plane,
                          sqrt(fpki_max(radius * radius - height * height, 0)));
    return fabs(height) <= radius + PLANE_ROUNDING * (vec3d_max_norm(center) + radius);
}

/* On the line where the planes `first` and `second` meet, within all the planes before `second`. */
static bool support_on_line(const fpki_solid *solid, uint32_t first, uint32_t second,
                            vec3d direction, vec3d *point) {
    const plane3d a = solid->planes[first];
    const plane3d b = solid->planes[second];
    const vec3d along = vec3d_cross(a.normal, b.normal);
    const vec3d across = vec3d_add_scaled(vec3d_scale(a.normal, b.offset), b.normal, -a.offset);
    const double length_squared = vec3d_dot(along, along);
    if (!(length_squared > 0)) {
        return false;
    }
    const fpki_ray3d line = {vec3d_scale(vec3d_cross(across, along), 1 / length_squared), along};
    const fpki_chord chord = solid->is_box ? fpki_box_chord(&line, &solid->box)
                                           : fpki_capsule_chord(&line, &solid->capsule);
    const double sign = vec3d_dot(along, direction) > 0 ? 1 : -1;
    double t = sign > 0 ? chord.out.t : chord.in.t;
    for (uint32_t i = 0; i < second && chord.in.t <= chord.out.t; i++) {
        const plane3d plane = solid->planes[i];
        const double slope = vec3d_dot(plane.normal, along);
        if (sign * slope < 0 && is_cut_off(plane, vec3d_add_scaled(line.origin, along, t))) {
            t = -plane3d_eval(plane, line.origin) / slope;
        }
    }
    *point = vec3d_add_scaled(line.origin, along, t);
    bool is_kept = t >= chord.in.t && t <= chord.out.t;
    for (uint32_t i = 0; i < second && is_kept; i++) {
        is_kept = !is_cut_off(solid->planes[i], *point);
    }
    return is_kept;
}

/* In one plane, within all the planes before it. */
static bool support_in_plane(const fpki_solid *solid, uint32_t index, vec3d direction,
                             vec3d *point) {
    const plane3d plane = solid->planes[index];
    bool is_kept = solid->is_box
                       ? box_support_in_plane(&solid->box, plane, direction, point)
                       : capsule_support_in_plane(&solid->capsule, plane, direction, point);
    for (uint32_t i = 0; i < index && is_kept; i++) {
        if (is_cut_off(solid->planes[i], *point)) {
            is_kept = support_on_line(solid, index, i, direction, point);
        }
    }
    return is_kept;
}

bool fpki_solid_support(const fpki_solid *solid, vec3d direction, vec3d *point) {
    *point = uncut_support(solid, direction);
    bool is_kept = true;
    for (uint32_t i = 0; i < solid->plane_count && is_kept; i++) {
        if (is_cut_off(solid->planes[i], *point)) {
            is_kept = support_in_plane(solid, i, direction, point);
        }
    }
    return is_kept;
}
