#include "mesh/adjacency.h"

#include "mesh/lookup.h"

/* A triangle is a sliver if half of an edge is this many times its height. */
#define SLIVER_ASPECT 8

/* The context is a primitive whose first two corners are the edge, and that receives the match. */
static bool copy_if_has_edge(const fpki_primitive *primitive, void *context) {
    fpki_primitive *wanted = context;
    if (fpki_find_corner_of_edge(primitive, wanted->corners[0], wanted->corners[1]) == 3) {
        return false;
    }
    *wanted = *primitive;
    return true;
}

bool fpki_mesh_find_edge(const fpk_mesh *mesh, vec3d from, vec3d to, fpki_primitive *triangle) {
    triangle->corners[0] = from;
    triangle->corners[1] = to;
    return fpki_mesh_any_around_edge(mesh, from, to, copy_if_has_edge, triangle);
}

/* An orthonormal frame at an edge's midpoint: x runs along the edge, y points out of the triangle
 * in its plane, and z is its normal. */
typedef struct edge_frame {
    vec3d midpoint, along, outwards, normal;
    double half_length;
    double height; /* of the triangle above the edge */
    double tolerance;
} edge_frame;

static vec3d to_edge_frame(const edge_frame *edge, vec3d point) {
    const vec3d offset = vec3d_sub(point, edge->midpoint);
    return (vec3d){vec3d_dot(offset, edge->along), vec3d_dot(offset, edge->outwards),
                   vec3d_dot(offset, edge->normal)};
}

/* The edge's line is less certain far from its midpoint, so the tolerance grows there. */
static bool is_on_edge_line(const edge_frame *edge, vec3d point) {
    const double extrapolation = 1 + fabs(point.x) / edge->half_length;
    return fabs(point.y) + fabs(point.z) <= 2 * edge->tolerance * extrapolation;
}

static bool continues_face(const fpki_primitive *other, void *context) {
    const edge_frame *edge = context;
    vec3d locations[3];
    for (size_t i = 0; i < 3; i++) {
        locations[i] = to_edge_frame(edge, other->corners[i]);
    }
    for (size_t i = 0; i < 3; i++) {
        const vec3d apex = locations[i];
        const vec3d a = locations[(i + 1) % 3];
        const vec3d b = locations[(i + 2) % 3];
        const bool shares_edge = is_on_edge_line(edge, a) && is_on_edge_line(edge, b) &&
                                 fpki_min(a.x, b.x) <= edge->tolerance &&
                                 fpki_max(a.x, b.x) >= -edge->tolerance;
        if (shares_edge && apex.y > fpki_max(fabs(a.y), fabs(b.y))) {
            const double max_angle =
                FPKI_FLAT_ANGLE + edge->tolerance * (1 / apex.y + 1 / edge->height);
            if (fabs(apex.z) <= fpki_min(max_angle, FPKI_MAX_ROUNDING_ANGLE) * apex.y) {
                return true;
            }
        }
    }
    return false;
}

bool fpki_edge_is_flat(const fpk_mesh *mesh, const fpki_primitive *triangle, uint32_t corner) {
    const vec3d a = triangle->corners[corner];
    const vec3d b = triangle->corners[(corner + 1) % 3];
    const vec3d apex = triangle->corners[(corner + 2) % 3];
    edge_frame edge = {.midpoint = vec3d_scale(vec3d_add(a, b), 0.5),
                       .along = vec3d_normalize(vec3d_sub(b, a)),
                       .normal = vec3d_normalize(fpki_primitive_normal(triangle)),
                       .half_length = 0.5 * vec3d_length(vec3d_sub(b, a)),
                       .tolerance =
                           FPKI_VERTEX_ROUNDING * fpki_max(vec3d_max_norm(a), vec3d_max_norm(b))};
    edge.outwards = vec3d_cross(edge.along, edge.normal);
    edge.height = fabs(to_edge_frame(&edge, apex).y);
    /* The AABBs of many slivers hold a sliver's midpoint, so an exact neighbour is sought first. */
    if (edge.height * SLIVER_ASPECT < edge.half_length &&
        fpki_mesh_any_around_edge(mesh, a, b, continues_face, &edge)) {
        return true;
    }
    return fpki_mesh_any_near(mesh, edge.midpoint, edge.tolerance, continues_face, &edge);
}
