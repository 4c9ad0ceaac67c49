/* A cut's triangles, counted with their signs, always add up to the polygon. So a cut is right if
 * none of them is turned over. */
#include "model/polygon.h"

#include "model/affine.h"
#include "model/ear_clipper.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* How far a corner may be off, over its largest coordinate. */
#define ROUNDING (2.0 * FLT_EPSILON)
#define SLIVER 1e-4   /* the width of a triangle that hardly counts, over the size of its polygon */
#define FLATNESS 0.01 /* how far a flat polygon leaves its plane, over its size */

/* A parallel projection in which the polygon runs counter-clockwise. */
typedef struct view {
    fpk_vec3d origin, right, up;
} view;

/* Dropping an axis is exact, so corners that are in line stay so. Looking along the normal is not,
 * but it is the true shape of a polygon that is not flat. */
enum { ALONG_AXIS, ALONG_NORMAL, VIEW_COUNT };

static fpk_vec3d corner_at(const polygon *shape, uint32_t corner) {
    return vec3d_from_float(shape->positions[shape->corners[corner]]);
}

static fpk_vec3d spoke_to(const polygon *shape, uint32_t corner) {
    return vec3d_subtract(corner_at(shape, corner), corner_at(shape, 0));
}

/* Twice as long as the polygon's area. It is zero if all corners are in line, or if one is not
 * finite. */
static fpk_vec3d normal_of(const polygon *shape) {
    fpk_vec3d sum = {0};
    fpk_vec3d largest = {0};
    for (uint32_t i = 2; i < shape->count; i++) {
        const fpk_vec3d part = vec3d_cross(spoke_to(shape, i - 1), spoke_to(shape, i));
        sum = vec3d_add_scaled(sum, 1, part);
        largest = vec3d_dot(part, part) > vec3d_dot(largest, largest) ? part : largest;
    }
    if (!isfinite(vec3d_dot(sum, sum))) {
        return (fpk_vec3d){0};
    }
    /* The halves of a figure of eight cancel. */
    return vec3d_dot(sum, sum) > ROUNDING * ROUNDING * vec3d_dot(largest, largest) ? sum : largest;
}

/* The side of a square of the polygon's area. */
static double size_of(fpk_vec3d normal) {
    return sqrt(sqrt(vec3d_dot(normal, normal)) / 2);
}

static view view_of(const polygon *shape, fpk_vec3d normal, int kind) {
    const fpk_vec3d size = {fabs(normal.x), fabs(normal.y), fabs(normal.z)};
    fpk_vec3d axis = {0, 0, copysign(1, normal.z)};
    if (size.x > size.y && size.x > size.z) {
        axis = (fpk_vec3d){copysign(1, normal.x), 0, 0};
    } else if (size.y > size.z) {
        axis = (fpk_vec3d){0, copysign(1, normal.y), 0};
    }
    const fpk_vec3d other_axis = {axis.z, axis.x, axis.y};
    if (kind == ALONG_AXIS) {
        return (view){corner_at(shape, 0), other_axis, vec3d_cross(axis, other_axis)};
    }
    const fpk_vec3d up = vec3d_normalize(vec3d_cross(normal, other_axis));
    return (view){corner_at(shape, 0), vec3d_normalize(vec3d_cross(up, normal)), up};
}

static point2 project(const view *seen, fpk_vec3 position) {
    const fpk_vec3d offset = vec3d_subtract(vec3d_from_float(position), seen->origin);
    return (point2){vec3d_dot(offset, seen->right), vec3d_dot(offset, seen->up)};
}

/* How far rounding may have moved a corner within the view. */
static double margin_of(const polygon *shape, const view *seen) {
    double reach = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        const fpk_vec3d p = corner_at(shape, i);
        reach = fmax(reach, fabs(p.x) * (fabs(seen->right.x) + fabs(seen->up.x)) +
                                fabs(p.y) * (fabs(seen->right.y) + fabs(seen->up.y)) +
                                fabs(p.z) * (fabs(seen->right.z) + fabs(seen->up.z)));
    }
    return ROUNDING * reach;
}

/* The width of the widest triangle that is turned over, or 0. */
static double overturn_of(const polygon *shape, const view *seen, const uint32_t *triangles) {
    double widest = 0;
    for (size_t i = 0; i < 3 * (size_t)(shape->count - 2); i += 3) {
        const point2 a = project(seen, shape->positions[triangles[i]]);
        const point2 b = project(seen, shape->positions[triangles[i + 1]]);
        const point2 c = project(seen, shape->positions[triangles[i + 2]]);
        const double area = twice_area(a, b, c);
        if (area < 0) {
            const double longest = fmax(hypot(b.x - a.x, b.y - a.y), hypot(c.x - b.x, c.y - b.y));
            widest = fmax(widest, -area / fmax(longest, hypot(a.x - c.x, a.y - c.y)));
        }
    }
    return widest;
}

/* Far from zero a whole polygon may be only a few floats wide, so the margin forgives a triangle
 * only if that is also a sliver beside the polygon. */
static bool is_right_in(const polygon *shape, const view *seen, const uint32_t *triangles,
                        double size) {
    const double width = overturn_of(shape, seen, triangles);
    return width == 0 || (width <= margin_of(shape, seen) && width <= SLIVER * size);
}

bool polygon_cut_is_right(const polygon *shape, const uint32_t *triangles) {
    const fpk_vec3d normal = normal_of(shape);
    const double size = size_of(normal);
    bool right = size == 0;
    for (int kind = 0; !right && kind < VIEW_COUNT; kind++) {
        const view seen = view_of(shape, normal, kind);
        right = is_right_in(shape, &seen, triangles, size);
    }
    return right;
}

static bool cut_in(const polygon *shape, const view *seen, double margin, uint32_t *triangles) {
    point2 *points = calloc(shape->count, sizeof *points);
    for (uint32_t i = 0; points && i < shape->count; i++) {
        points[i] = project(seen, shape->positions[shape->corners[i]]);
    }
    const bool done = points && clip_ears(points, shape->count, margin, triangles);
    for (size_t i = 0; done && i < 3 * (size_t)(shape->count - 2); i++) {
        triangles[i] = shape->corners[triangles[i]];
    }
    free(points);
    return done;
}

static void cut_as_fan(const polygon *shape, uint32_t *triangles) {
    for (uint32_t i = 2; i < shape->count; i++) {
        *triangles++ = shape->corners[0];
        *triangles++ = shape->corners[i - 1];
        *triangles++ = shape->corners[i];
    }
}

bool polygon_is_flat(const polygon *shape) {
    const fpk_vec3d normal = vec3d_normalize(normal_of(shape));
    double size = 0;
    double height = 0;
    for (uint32_t i = 1; i < shape->count; i++) {
        size = fmax(size, vec3d_max_abs(spoke_to(shape, i)));
        height = fmax(height, fabs(vec3d_dot(spoke_to(shape, i), normal)));
    }
    return height <= FLATNESS * size;
}

polygon_outcome polygon_cut(const polygon *shape, uint32_t *triangles) {
    const fpk_vec3d normal = normal_of(shape);
    if (vec3d_dot(normal, normal) == 0) {
        cut_as_fan(shape, triangles);
        return POLYGON_CUT;
    }
    /* A corner that should touch an edge may cross it, by the rounding of floats or of the file's
     * decimals, so each attempt takes more for touching than the one before. */
    const view exact = view_of(shape, normal, ALONG_AXIS);
    const view facing = view_of(shape, normal, ALONG_NORMAL);
    const double rounding = margin_of(shape, &facing);
    const double margins[] = {0, rounding, fmax(rounding, 2 * SLIVER * size_of(normal))};
    for (size_t i = 0; i < sizeof margins / sizeof *margins; i++) {
        if (!cut_in(shape, i == 0 ? &exact : &facing, margins[i], triangles)) {
            return POLYGON_OUT_OF_MEMORY;
        }
        if (polygon_cut_is_right(shape, triangles) ||
            overturn_of(shape, &facing, triangles) <= margins[i]) {
            return POLYGON_CUT;
        }
    }
    return POLYGON_CROSSES_ITSELF;
}
