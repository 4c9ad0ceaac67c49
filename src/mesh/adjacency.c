#include "mesh/adjacency.h"

/* Faces that bend by less than this, in radians, are one: a file's decimals bend them as much. */
#define FLAT_ANGLE 1e-3
/* Rounding can tilt a sliver a long way, but a bend of this much is taken to be meant. */
#define CERTAIN_ANGLE 0.1
/* How far a vertex may be from where it was meant, as a share of its largest coordinate. */
#define VERTEX_ROUNDING 0x1p-22

/* Visits the pieces whose boxes meet a cube, until one matches. */
typedef struct lookup {
    fpki_guide guide;
    float min[3], max[3];
    bool (*matches)(const fpki_primitive *primitive, void *context);
    void *context;
} lookup;

static uint32_t rank_near(fpki_guide *guide, const fpki_bvh_node *node, uint32_t lanes,
                          float *keys) {
    const lookup *search = (lookup *)guide;
    for (size_t axis = 0; axis < 3; axis++) {
        lanes &= f32x8_le(f32x8_load(node->planes[axis][0]), f32x8_splat(search->max[axis])) &
                 f32x8_le(f32x8_splat(search->min[axis]), f32x8_load(node->planes[axis][1]));
    }
    f32x8_store(keys, f32x8_splat(0));
    return lanes;
}

static void try_match(fpki_guide *guide, const fpki_primitive *primitive) {
    const lookup *search = (lookup *)guide;
    if (search->matches == NULL || search->matches(primitive, search->context)) {
        guide->limit = -INFINITY;
    }
}

/* With no `matches`, any piece will do. */
static bool look_up(const fpk_mesh *mesh, vec3d point, double slack,
                    bool (*matches)(const fpki_primitive *primitive, void *context),
                    void *context) {
    lookup search = {{.rank_boxes = rank_near, .visit_piece = try_match, .limit = INFINITY},
                     {(float)(point.x - slack), (float)(point.y - slack), (float)(point.z - slack)},
                     {(float)(point.x + slack), (float)(point.y + slack), (float)(point.z + slack)},
                     matches,
                     context};
    fpki_descend_mesh(&search.guide, mesh);
    return search.guide.limit < 0;
}

bool fpki_mesh_has_primitives(const fpk_mesh *mesh) {
    return look_up(mesh, (vec3d){0, 0, 0}, INFINITY, NULL, NULL);
}

static bool has_number(const fpki_primitive *primitive, void *context) {
    fpki_primitive *wanted = context;
    if (primitive->primitive != wanted->primitive) {
        return false;
    }
    *wanted = *primitive;
    return true;
}

bool fpki_instance_find_face(const fpki_instance *instance, const fpk_hit *hit,
                             fpki_primitive *face) {
    const fpk_mesh *mesh = instance->object->mesh;
    if (fpki_object_is_round(instance->object)) {
        return false;
    }
    if (mesh == NULL) {
        *face = fpki_box_face(&instance->detail->box, hit->primitive);
        return true;
    }
    fpki_inverse inverse;
    (void)fpki_affine_invert(&instance->object->transform, &inverse);
    const vec3d position = vec3d_from(hit->position);
    const vec3d point =
        fpki_inverse_direction(&inverse, vec3d_sub(position, instance->translation));
    const double stretch = fpki_inverse_norm(&inverse);
    const double slack = FLT_EPSILON * vec3d_sum_norm(position) * stretch;
    face->primitive = hit->primitive;
    /* A flattened object has lost the coordinate that would say where to look. */
    return slack <= mesh->local_bounds.radius / 16 && look_up(mesh, point, slack, has_number, face);
}

/* The context is a piece whose first two corners are the edge. */
static bool has_edge(const fpki_primitive *primitive, void *context) {
    fpki_primitive *wanted = context;
    for (uint32_t i = 0; i < 3; i++) {
        if (vec3d_equal(primitive->corners[i], wanted->corners[0]) &&
            vec3d_equal(primitive->corners[fpki_next_corner(i, 3)], wanted->corners[1])) {
            *wanted = *primitive;
            return true;
        }
    }
    return false;
}

bool fpki_mesh_find_edge(const fpk_mesh *mesh, vec3d from, vec3d to, fpki_primitive *triangle) {
    triangle->corners[0] = from;
    triangle->corners[1] = to;
    return look_up(mesh, vec3d_scale(vec3d_add(from, to), 0.5), 0, has_edge, triangle);
}

/* Coordinates about the middle of an edge: along it, out of its triangle, and off the plane. */
typedef struct hinge {
    vec3d middle, along, outwards, normal;
    double half_length;
    double height; /* of the triangle above the edge */
    double slack;
} hinge;

static vec3d hinge_coordinates(const hinge *edge, vec3d point) {
    const vec3d offset = vec3d_sub(point, edge->middle);
    return (vec3d){vec3d_dot(offset, edge->along), vec3d_dot(offset, edge->outwards),
                   vec3d_dot(offset, edge->normal)};
}

static bool is_on_hinge(const hinge *edge, vec3d place) {
    const double lever = 1 + fabs(place.x) / edge->half_length;
    return fabs(place.y) + fabs(place.z) <= 2 * edge->slack * lever;
}

static bool continues_face(const fpki_primitive *other, void *context) {
    const hinge *edge = context;
    vec3d locations[3];
    for (size_t i = 0; i < 3; i++) {
        locations[i] = hinge_coordinates(edge, other->corners[i]);
    }
    for (size_t i = 0; i < 3; i++) {
        const vec3d tip = locations[i];
        const vec3d a = locations[(i + 1) % 3];
        const vec3d b = locations[(i + 2) % 3];
        const bool shares_edge = is_on_hinge(edge, a) && is_on_hinge(edge, b) &&
                                 fpki_min(a.x, b.x) <= edge->slack &&
                                 fpki_max(a.x, b.x) >= -edge->slack;
        if (shares_edge && tip.y > fpki_max(fabs(a.y), fabs(b.y))) {
            const double tilt = FLAT_ANGLE + edge->slack * (1 / tip.y + 1 / edge->height);
            if (fabs(tip.z) <= fpki_min(tilt, CERTAIN_ANGLE) * tip.y) {
                return true;
            }
        }
    }
    return false;
}

bool fpki_edge_is_flat(const fpk_mesh *mesh, const fpki_primitive *triangle, uint32_t corner) {
    const vec3d a = triangle->corners[corner];
    const vec3d b = triangle->corners[(corner + 1) % 3];
    const vec3d tip = triangle->corners[(corner + 2) % 3];
    hinge edge = {.middle = vec3d_scale(vec3d_add(a, b), 0.5),
                  .along = vec3d_normalize(vec3d_sub(b, a)),
                  .normal = vec3d_normalize(fpki_primitive_normal(triangle)),
                  .half_length = 0.5 * vec3d_length(vec3d_sub(b, a)),
                  .slack = VERTEX_ROUNDING * fpki_max(vec3d_max_norm(a), vec3d_max_norm(b))};
    edge.outwards = vec3d_cross(edge.along, edge.normal);
    edge.height = fabs(hinge_coordinates(&edge, tip).y);
    return look_up(mesh, edge.middle, edge.slack, continues_face, &edge);
}
