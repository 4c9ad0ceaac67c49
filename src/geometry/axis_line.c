#include "geometry/axis_line.h"

#include "geometry/triangle_exact.h"

/* The error of an area or a volume in double is under this part of its terms' magnitudes. */
#define ROUNDING 0x1p-49

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

FPKI_INLINE vec3d rotated(const fpk_vec3 *point, const uint32_t axes[3]) {
    return (vec3d){fpki_coordinate(point, axes[0]), fpki_coordinate(point, axes[1]),
                   fpki_coordinate(point, axes[2])};
}

/* Finds on which side of each edge the point lies, seen along z. */
static void exact_sides(vec3d point, const vec3d corners[3], int sides[3]) {
    for (size_t i = 0; i < 3; i++) {
        const vec3d a = corners[(i + 1) % 3];
        const vec3d b = corners[(i + 2) % 3];
        sides[i] = sign_of(fpki_orient2d(point.x, point.y, a.x, a.y, b.x, b.y));
    }
}

static bool has_side(const int sides[3], int side) {
    return sides[0] == side || sides[1] == side || sides[2] == side;
}

/* For a point in the triangle's plane. The first view in which the triangle has an area decides. */
static bool holds_coplanar_point(vec3d point, const vec3d corners[3]) {
    vec3d turned[4] = {corners[0], corners[1], corners[2], point};
    for (size_t view = 0; view < 3; view++) {
        int sides[3];
        exact_sides(turned[3], turned, sides);
        if (has_side(sides, 1) || has_side(sides, -1)) {
            return has_side(sides, 1) != has_side(sides, -1);
        }
        for (size_t i = 0; i < 4; i++) {
            turned[i] = (vec3d){turned[i].y, turned[i].z, turned[i].x};
        }
    }
    return false;
}

/* `facing` is the sign of the normal's z, and `volume` that of normal . (corner - point). */
static void add_crossing(fpki_axis_crossings *crossings, int facing, int volume) {
    crossings->windings[facing == volume] += volume;
    crossings->count++;
}

/* The step is (e, e^2) for an infinitesimal e (Edelsbrunner and Muecke 1990). */
static FPKI_NOINLINE void cross_exactly(vec3d point, const vec3d corners[3], int certain_volume,
                                        fpki_axis_crossings *crossings) {
    int sides[3];
    exact_sides(point, corners, sides);
    if (has_side(sides, 1) && has_side(sides, -1)) {
        return;
    }
    const bool is_edge_on = !has_side(sides, 1) && !has_side(sides, -1);
    const int volume = is_edge_on ? 0
                       : certain_volume != 0
                           ? certain_volume
                           : -sign_of(fpki_orient3d(point, corners[0], corners[1], corners[2]));
    if (volume == 0) {
        crossings->on_surface |= holds_coplanar_point(point, corners);
        return;
    }
    for (size_t i = 0; i < 3; i++) {
        const vec3d edge = vec3d_sub(corners[(i + 2) % 3], corners[(i + 1) % 3]);
        sides[i] = sides[i] != 0 ? sides[i] : sign_of(edge.y != 0 ? -edge.y : edge.x);
    }
    if (sides[0] == sides[1] && sides[1] == sides[2]) {
        add_crossing(crossings, sides[0], volume);
    }
}

void fpki_cross_triangle_on_axis(const fpk_vec3 *point, const uint32_t axes[3],
                                 const fpk_vec3 corners[3], fpki_axis_crossings *crossings) {
    const vec3d origin = rotated(point, axes);
    const vec3d turned[3] = {rotated(&corners[0], axes), rotated(&corners[1], axes),
                             rotated(&corners[2], axes)};
    const vec3d a = vec3d_sub(turned[0], origin);
    const vec3d b = vec3d_sub(turned[1], origin);
    const vec3d c = vec3d_sub(turned[2], origin);
    const vec3d xs = {a.x, b.x, c.x};
    const vec3d ys = {a.y, b.y, c.y};
    const vec3d zs = {a.z, b.z, c.z};
    const vec3d areas = vec3d_cross(xs, ys);
    const double error = ROUNDING * vec3d_sum_norm(xs) * vec3d_sum_norm(ys);
    const double least = fpki_min(fpki_min(areas.x, areas.y), areas.z);
    const double most = fpki_max(fpki_max(areas.x, areas.y), areas.z);
    if (fpki_min(-least, most) > error) {
        return;
    }
    const double volume = vec3d_dot(areas, zs);
    const int certain_volume = fabs(volume) > error * vec3d_sum_norm(zs) ? sign_of(volume) : 0;
    if (fpki_max(least, -most) > error && certain_volume != 0) {
        add_crossing(crossings, sign_of(least), certain_volume);
    } else {
        cross_exactly(origin, turned, certain_volume, crossings);
    }
}
