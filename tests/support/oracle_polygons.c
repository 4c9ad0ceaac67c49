/* Intersects a ray with triangles and the faces of boxes. The library transforms the ray to object
 * space; to be independent of it, this transforms the polygon to world space. */
#include "exact.h"
#include "oracle_intersect.h"
#include "vec.h"

enum { MAX_CORNERS = 4 };

typedef struct polygon {
    fpk_vec3 corners[MAX_CORNERS]; /* in object space */
    size_t count;
    uint32_t primitive;
} polygon;

/* A polygon in world space, as the ray's origin sees it. */
typedef struct projected_polygon {
    vec3l corners[MAX_CORNERS];
    real edge_functions[MAX_CORNERS]; /* by sign, the side on which the ray passes each edge */
    real edge_function_error;         /* of their sum */
    bool certain;
} projected_polygon;

static vec3l edge_of(const polygon *face, size_t i) {
    return vec3l_sub(to_vec3l(face->corners[(i + 1) % face->count]), to_vec3l(face->corners[i]));
}

static real taxicab_length(vec3l a) {
    return fabsl(a.x) + fabsl(a.y) + fabsl(a.z);
}

/* False if the ray surely passes outside. */
static bool project_polygon(const ray_object_pair *pair, const polygon *face,
                            projected_polygon *projected) {
    const matrix *transform = &pair->object->transform;
    const real error_per_length = pair->position_error * taxicab_length(pair->direction);
    size_t lefts = 0;
    size_t rights = 0;
    projected->edge_function_error = 0;
    for (size_t i = 0; i < face->count && (lefts == 0 || rights == 0); i++) {
        vec3l corner = to_vec3l(face->corners[i]);
        vec3l edge = edge_of(face, i);
        if (!pair->untransformed) {
            corner = matrix_point(transform, corner);
            edge = matrix_vector(transform, edge);
        }
        const real error = error_per_length * taxicab_length(edge);
        projected->corners[i] = vec3l_sub(corner, pair->origin);
        projected->edge_functions[i] =
            vec3l_dot(pair->direction, vec3l_cross(projected->corners[i], edge));
        projected->edge_function_error += error;
        lefts += projected->edge_functions[i] > error;
        rights += projected->edge_functions[i] < -error;
    }
    projected->certain = lefts == face->count || rights == face->count;
    return lefts == 0 || rights == 0;
}

static vec3l area_normal(const polygon *face) {
    const fpk_vec3 *c = face->corners;
    return (vec3l){exact_facing(vec(1, 0, 0), c[0], c[1], c[2]),
                   exact_facing(vec(0, 1, 0), c[0], c[1], c[2]),
                   exact_facing(vec(0, 0, 1), c[0], c[1], c[2])};
}

/* A sliver's normal, or that of a face which the transform squashes, is ill conditioned. */
static real normal_error(const ray_object_pair *pair, const polygon *face, vec3l normal) {
    const vec3l *rows = pair->inverse.rows;
    const real stretch = vec3l_length(rows[0]) + vec3l_length(rows[1]) + vec3l_length(rows[2]);
    const real side = vec3l_length(edge_of(face, 0)) + vec3l_length(edge_of(face, 1));
    return pair->precision * stretch * side * side / vec3l_length(normal);
}

static void intersect_exactly(const ray_object_pair *pair, const polygon *face,
                              const projected_polygon *projected) {
    const fpk_vec3 *c = face->corners;
    const fpk_ray *ray = pair->ray;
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
    const real t = exact_plane_offset(ray->origin, c[0], c[1], c[2]) / facing;
    const vec3l normal = area_normal(face);
    const intersection found = {.primitive = face->primitive,
                                .certain = true,
                                .side = facing < 0 ? SIDE_FRONT : SIDE_BACK,
                                .t_low = t,
                                .t_high = t,
                                .normal = vec3l_unit(normal),
                                .normal_error = normal_error(pair, face, normal),
                                .u = weights[1],
                                .v = weights[2],
                                .uv_error = projected->edge_function_error / fabsl(facing)};
    pair->report(pair->context, &found);
}

/* All that is known of a polygon seen edge-on: a hit lies among its corners. */
static intersection edge_on_intersection(const ray_object_pair *pair, const polygon *face,
                                         const projected_polygon *projected) {
    const real speed = vec3l_length(pair->direction);
    intersection found = {.primitive = face->primitive,
                          .side = SIDE_EITHER,
                          .t_low = INFINITY,
                          .t_high = -INFINITY,
                          .normal_error = 2,
                          .uv_error = 1};
    for (size_t i = 0; i < face->count; i++) {
        const real distance = vec3l_dot(projected->corners[i], pair->direction) / speed;
        found.t_low = fminl(found.t_low, (distance - pair->position_error) / speed);
        found.t_high = fmaxl(found.t_high, (distance + pair->position_error) / speed);
    }
    return found;
}

static void intersect_with_error_bounds(const ray_object_pair *pair, const polygon *face,
                                        const projected_polygon *projected) {
    const vec3l own_normal = area_normal(face);
    if (face->count == 3 && vec3l_length(own_normal) == 0) {
        return;
    }
    const vec3l normal = world_normal(pair, own_normal);
    const real facing = vec3l_dot(normal, pair->direction);
    intersection found = edge_on_intersection(pair, face, projected);
    if (fabsl(facing) > projected->edge_function_error || (projected->certain && facing != 0)) {
        const real t = vec3l_dot(normal, projected->corners[0]) / facing;
        const real t_error = pair->position_error * vec3l_length(normal) / fabsl(facing);
        found.certain = projected->certain;
        found.t_low = t - t_error;
        found.t_high = t + t_error;
        found.normal = vec3l_unit(normal);
        found.normal_error = normal_error(pair, face, normal);
        found.uv_error = 0;
        if (!pair->flattened) {
            found.side = facing < 0 ? SIDE_FRONT : SIDE_BACK;
        }
        if (face->count == 3) {
            const real total = projected->edge_functions[0] + projected->edge_functions[1] +
                               projected->edge_functions[2];
            found.u = projected->edge_functions[2] / total;
            found.v = projected->edge_functions[0] / total;
            found.uv_error = 2 * projected->edge_function_error / fabsl(total);
        }
    }
    pair->report(pair->context, &found);
}

static bool is_finite_triangle(const polygon *face) {
    const fpk_vec3 *c = face->corners;
    return isfinite((double)c[0].x + c[0].y + c[0].z + c[1].x + c[1].y + c[1].z + c[2].x + c[2].y +
                    c[2].z);
}

/* Stands between a clockwise mesh and the report, and turns each intersection's sides. */
static void report_turned(void *context, const intersection *found) {
    const ray_object_pair *pair = context;
    intersection turned = *found;
    turned.normal = vec3l_scale(found->normal, -1);
    if (found->side != SIDE_EITHER) {
        turned.side = found->side == SIDE_FRONT ? SIDE_BACK : SIDE_FRONT;
    }
    pair->report(pair->context, &turned);
}

/* A plane that holds the ray: its distance from a point of object space, in world units. Long
 * double is slow, and two of these set aside nearly every triangle of a mesh. */
typedef struct cull_plane {
    double x, y, z, offset;
} cull_plane;

static void find_cull_planes(const ray_object_pair *pair, cull_plane cull_planes[2]) {
    const vec3l way = vec3l_unit(pair->direction);
    const vec3l first =
        vec3l_unit(vec3l_cross(way, (vec3l){fabsl(way.x) < 0.7L, fabsl(way.x) >= 0.7L, 0}));
    const vec3l position = to_vec3l(matrix_position(&pair->object->transform));
    for (size_t i = 0; i < 2; i++) {
        const vec3l normal = i == 0 ? first : vec3l_cross(way, first);
        cull_planes[i] = (cull_plane){(double)vec3l_dot(normal, pair->columns[0]),
                                      (double)vec3l_dot(normal, pair->columns[1]),
                                      (double)vec3l_dot(normal, pair->columns[2]),
                                      (double)vec3l_dot(normal, vec3l_sub(position, pair->origin))};
    }
}

static bool is_culled(const cull_plane *plane, const polygon *face, double margin) {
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

static void intersect_triangles(const ray_object_pair *pair) {
    const geometry *shape = pair->object->geometry;
    const size_t count = shape->topology == FPK_TRIANGLES ? geometry_primitive_count(shape) : 0;
    const double margin = 2 * (double)pair->position_error;
    cull_plane cull_planes[2];
    find_cull_planes(pair, cull_planes);
    polygon face = {.count = 3};
    for (; face.primitive < count; face.primitive++) {
        for (size_t i = 0; i < 3; i++) {
            face.corners[i] = shape->vertices[shape->indices[3 * (size_t)face.primitive + i]];
        }
        projected_polygon projected;
        if (!is_culled(&cull_planes[0], &face, margin) &&
            !is_culled(&cull_planes[1], &face, margin) && is_finite_triangle(&face) &&
            project_polygon(pair, &face, &projected)) {
            (pair->untransformed ? intersect_exactly : intersect_with_error_bounds)(pair, &face,
                                                                                    &projected);
        }
    }
}

void intersect_mesh(const ray_object_pair *pair) {
    ray_object_pair original = *pair;
    ray_object_pair turned = *pair;
    turned.report = report_turned;
    turned.context = &original;
    intersect_triangles(pair->object->geometry->clockwise ? &turned : pair);
}

void intersect_box(const ray_object_pair *pair) {
    /* Anticlockwise from outside. Bits 0, 1 and 2 choose the max of x, y and z. */
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const fpk_box box = pair->object->desc.box;
    const fpk_vec3 ends[2] = {box.min, box.max};
    for (uint32_t i = 0; i < 6; i++) {
        polygon face = {.count = 4, .primitive = i};
        for (size_t k = 0; k < 4; k++) {
            const uint32_t bits = faces[i][k];
            face.corners[k] = vec(ends[bits & 1U].x, ends[(bits >> 1U) & 1U].y, ends[bits >> 2U].z);
        }
        projected_polygon projected;
        if (project_polygon(pair, &face, &projected)) {
            intersect_with_error_bounds(pair, &face, &projected);
        }
    }
}
