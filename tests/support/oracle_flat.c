/* Where a ray crosses triangles and the faces of boxes. The library takes the ray to the object;
 * this takes the object to the ray. */
#include "exact.h"
#include "oracle_space.h"
#include "vec.h"

enum { MOST_CORNERS = 4 };

typedef struct polygon {
    fpk_vec3 corners[MOST_CORNERS]; /* in object space */
    size_t count;
    uint32_t primitive;
} polygon;

/* A polygon in world space, as the ray's origin sees it. */
typedef struct outline {
    wide corners[MOST_CORNERS];
    real turns[MOST_CORNERS]; /* by sign, the side on which the ray passes each edge */
    real turn_error;          /* of their sum */
    bool certain;
} outline;

static wide edge_of(const polygon *face, size_t i) {
    return wide_sub(widen(face->corners[(i + 1) % face->count]), widen(face->corners[i]));
}

static real taxicab_length(wide a) {
    return fabsl(a.x) + fabsl(a.y) + fabsl(a.z);
}

/* False if the ray surely passes outside. */
static bool trace_outline(const encounter *meeting, const polygon *face, outline *seen) {
    const matrix *transform = &meeting->object->transform;
    const real error_per_length = meeting->slack * taxicab_length(meeting->direction);
    size_t lefts = 0;
    size_t rights = 0;
    seen->turn_error = 0;
    for (size_t i = 0; i < face->count && (lefts == 0 || rights == 0); i++) {
        wide corner = widen(face->corners[i]);
        wide edge = edge_of(face, i);
        if (!meeting->untransformed) {
            corner = matrix_point(transform, corner);
            edge = matrix_vector(transform, edge);
        }
        const real error = error_per_length * taxicab_length(edge);
        seen->corners[i] = wide_sub(corner, meeting->origin);
        seen->turns[i] = wide_dot(meeting->direction, wide_cross(seen->corners[i], edge));
        seen->turn_error += error;
        lefts += seen->turns[i] > error;
        rights += seen->turns[i] < -error;
    }
    seen->certain = lefts == face->count || rights == face->count;
    return lefts == 0 || rights == 0;
}

static wide area_normal(const polygon *face) {
    const fpk_vec3 *c = face->corners;
    return (wide){exact_facing(vec(1, 0, 0), c[0], c[1], c[2]),
                  exact_facing(vec(0, 1, 0), c[0], c[1], c[2]),
                  exact_facing(vec(0, 0, 1), c[0], c[1], c[2])};
}

/* A sliver's normal, or that of a face which the transform squashes, is ill conditioned. */
static real normal_error(const encounter *meeting, const polygon *face, wide normal) {
    const wide *rows = meeting->undo.rows;
    const real stretch = wide_length(rows[0]) + wide_length(rows[1]) + wide_length(rows[2]);
    const real side = wide_length(edge_of(face, 0)) + wide_length(edge_of(face, 1));
    return meeting->precision * stretch * side * side / wide_length(normal);
}

static void cross_exactly(const encounter *meeting, const polygon *face, const outline *seen) {
    const fpk_vec3 *c = face->corners;
    const fpk_ray *ray = meeting->ray;
    const real facing = exact_facing(ray->direction, c[0], c[1], c[2]);
    if (facing == 0) {
        return;
    }
    real weights[3];
    for (size_t i = 0; i < 3; i++) {
        weights[i] =
            exact_facing(ray->direction, ray->origin, c[(i + 1) % 3], c[(i + 2) % 3]) / facing;
        if (weights[i] < 0) {
            return;
        }
    }
    const real t = exact_height(ray->origin, c[0], c[1], c[2]) / facing;
    const wide normal = area_normal(face);
    const crossing found = {.primitive = face->primitive,
                            .certain = true,
                            .side = facing < 0 ? SIDE_FRONT : SIDE_BACK,
                            .t_low = t,
                            .t_high = t,
                            .normal = wide_unit(normal),
                            .normal_error = normal_error(meeting, face, normal),
                            .u = weights[1],
                            .v = weights[2],
                            .uv_error = seen->turn_error / fabsl(facing)};
    meeting->report(meeting->context, &found);
}

/* All that is known of a polygon seen edge-on: a hit lies among its corners. */
static crossing edge_on_crossing(const encounter *meeting, const polygon *face,
                                 const outline *seen) {
    const real speed = wide_length(meeting->direction);
    crossing found = {.primitive = face->primitive,
                      .side = SIDE_EITHER,
                      .t_low = INFINITY,
                      .t_high = -INFINITY,
                      .normal_error = 2,
                      .uv_error = 1};
    for (size_t i = 0; i < face->count; i++) {
        const real distance = wide_dot(seen->corners[i], meeting->direction) / speed;
        found.t_low = fminl(found.t_low, (distance - meeting->slack) / speed);
        found.t_high = fmaxl(found.t_high, (distance + meeting->slack) / speed);
    }
    return found;
}

static void cross_roughly(const encounter *meeting, const polygon *face, const outline *seen) {
    const wide own_normal = area_normal(face);
    if (face->count == 3 && wide_length(own_normal) == 0) {
        return;
    }
    const wide normal = world_normal(meeting, own_normal);
    const real facing = wide_dot(normal, meeting->direction);
    crossing found = edge_on_crossing(meeting, face, seen);
    if (fabsl(facing) > seen->turn_error || (seen->certain && facing != 0)) {
        const real t = wide_dot(normal, seen->corners[0]) / facing;
        const real t_error = meeting->slack * wide_length(normal) / fabsl(facing);
        found.certain = seen->certain;
        found.t_low = t - t_error;
        found.t_high = t + t_error;
        found.normal = wide_unit(normal);
        found.normal_error = normal_error(meeting, face, normal);
        found.uv_error = 0;
        if (!meeting->flattened) {
            found.side = facing < 0 ? SIDE_FRONT : SIDE_BACK;
        }
        if (face->count == 3) {
            const real total = seen->turns[0] + seen->turns[1] + seen->turns[2];
            found.u = seen->turns[2] / total;
            found.v = seen->turns[0] / total;
            found.uv_error = 2 * seen->turn_error / fabsl(total);
        }
    }
    meeting->report(meeting->context, &found);
}

static bool is_finite_triangle(const polygon *face) {
    const fpk_vec3 *c = face->corners;
    return isfinite((double)c[0].x + c[0].y + c[0].z + c[1].x + c[1].y + c[1].z + c[2].x + c[2].y +
                    c[2].z);
}

/* A plane that holds the ray: its distance from a point of object space, in world units. Long
 * double is slow, and two of these set aside nearly every triangle of a mesh. */
typedef struct blade {
    double x, y, z, offset;
} blade;

static void find_blades(const encounter *meeting, blade blades[2]) {
    const wide way = wide_unit(meeting->direction);
    const wide first =
        wide_unit(wide_cross(way, (wide){fabsl(way.x) < 0.7L, fabsl(way.x) >= 0.7L, 0}));
    const wide position = widen(matrix_position(&meeting->object->transform));
    for (size_t i = 0; i < 2; i++) {
        const wide normal = i == 0 ? first : wide_cross(way, first);
        blades[i] = (blade){(double)wide_dot(normal, meeting->columns[0]),
                            (double)wide_dot(normal, meeting->columns[1]),
                            (double)wide_dot(normal, meeting->columns[2]),
                            (double)wide_dot(normal, wide_sub(position, meeting->origin))};
    }
}

static bool is_aside(const blade *plane, const polygon *face, double margin) {
    size_t above = 0;
    size_t below = 0;
    for (size_t i = 0; i < 3; i++) {
        const fpk_vec3 p = face->corners[i];
        const double height = plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->offset;
        above += height > margin;
        below += height < -margin;
    }
    return above == 3 || below == 3;
}

void cross_mesh(const encounter *meeting) {
    const geometry *shape = meeting->object->geometry;
    const size_t count = shape->topology == FPK_TRIANGLES ? geometry_primitive_count(shape) : 0;
    const double margin = 2 * (double)meeting->slack;
    blade blades[2];
    find_blades(meeting, blades);
    polygon face = {.count = 3};
    for (; face.primitive < count; face.primitive++) {
        for (size_t i = 0; i < 3; i++) {
            face.corners[i] = shape->vertices[shape->indices[3 * (size_t)face.primitive + i]];
        }
        outline seen;
        if (!is_aside(&blades[0], &face, margin) && !is_aside(&blades[1], &face, margin) &&
            is_finite_triangle(&face) && trace_outline(meeting, &face, &seen)) {
            (meeting->untransformed ? cross_exactly : cross_roughly)(meeting, &face, &seen);
        }
    }
}

void cross_box(const encounter *meeting) {
    /* Anticlockwise from outside. Bits 0, 1 and 2 choose the max of x, y and z. */
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const fpk_box box = meeting->object->desc.box;
    const fpk_vec3 ends[2] = {box.min, box.max};
    for (uint32_t i = 0; i < 6; i++) {
        polygon face = {.count = 4, .primitive = i};
        for (size_t k = 0; k < 4; k++) {
            const uint32_t bits = faces[i][k];
            face.corners[k] = vec(ends[bits & 1U].x, ends[(bits >> 1U) & 1U].y, ends[bits >> 2U].z);
        }
        outline seen;
        if (trace_outline(meeting, &face, &seen)) {
            cross_roughly(meeting, &face, &seen);
        }
    }
}
