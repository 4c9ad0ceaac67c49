#include "oracle_intersect.h"

#include "vec.h"

/* 128 roundings of a double. */
#define DOUBLE_ALLOWANCE 0x1p-46

/* The allowed error grows with a transform's condition number, up to this limit. */
#define WORST_CONDITION 0x1p24

inverse_matrix invert(const vec3l columns[3]) {
    inverse_matrix inverse;
    for (size_t i = 0; i < 3; i++) {
        inverse.rows[i] = vec3l_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]);
    }
    inverse.determinant = vec3l_dot(inverse.rows[0], columns[0]);
    return inverse;
}

vec3l inverse_apply(const inverse_matrix *inverse, vec3l vector) {
    const vec3l scaled = {vec3l_dot(inverse->rows[0], vector), vec3l_dot(inverse->rows[1], vector),
                          vec3l_dot(inverse->rows[2], vector)};
    return vec3l_scale(scaled, 1 / inverse->determinant);
}

vec3l world_normal(const ray_object_pair *pair, vec3l normal) {
    const vec3l *rows = pair->inverse.rows;
    const vec3l sum = vec3l_along(vec3l_along(vec3l_scale(rows[0], normal.x), rows[1], normal.y),
                                  rows[2], normal.z);
    return vec3l_scale(sum, pair->inverse.determinant < 0 ? -1 : 1);
}

static real size_of(const vec3l vectors[3]) {
    return sqrtl(vec3l_dot(vectors[0], vectors[0]) + vec3l_dot(vectors[1], vectors[1]) +
                 vec3l_dot(vectors[2], vectors[2]));
}

static double length_of(fpk_vec3 a) {
    return sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

double object_radius(const tracked_object *object) {
    const fpk_object_desc *desc = &object->desc;
    double square = 0;
    for (size_t i = 0; i < 12; i++) {
        square += (double)object->transform.m[i] * object->transform.m[i];
    }
    switch (desc->shape) {
    case FPK_SHAPE_BOX:
        return sqrt(square) * (length_of(desc->box.min) + length_of(desc->box.max));
    case FPK_SHAPE_SPHERE:
        return sqrt(square) * (length_of(desc->sphere.center) + desc->sphere.radius);
    case FPK_SHAPE_CAPSULE:
        return sqrt(square) *
               (length_of(desc->capsule.a) + length_of(desc->capsule.b) + desc->capsule.radius);
    default:
        return sqrt(square) * object->geometry->bounding_radius;
    }
}

real section_slack(const tracked_object *object, fpk_plane plane) {
    const double largest =
        length_of(matrix_position(&object->transform)) + 2 * object_radius(object);
    return 0x1p-20L * largest *
           (fabsl(plane.normal.x) + fabsl(plane.normal.y) + fabsl(plane.normal.z));
}

static double distance_to_line(const float point[3], const fpk_ray *ray) {
    const fpk_vec3 d = ray->direction;
    const double x = (double)point[0] - ray->origin.x;
    const double y = (double)point[1] - ray->origin.y;
    const double z = (double)point[2] - ray->origin.z;
    const double turn[3] = {y * d.z - z * d.y, z * d.x - x * d.z, x * d.y - y * d.x};
    return sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]) / length_of(d);
}

static bool is_identity(const matrix *transform) {
    for (size_t i = 0; i < 16; i++) {
        if (transform->m[i] != (i % 5 == 0 ? 1.0F : 0.0F)) {
            return false;
        }
    }
    return true;
}

static void intersect_shape(const ray_object_pair *pair) {
    const fpk_object_desc *desc = &pair->object->desc;
    if (desc->shape == FPK_SHAPE_MESH) {
        intersect_mesh(pair);
    } else if (desc->shape == FPK_SHAPE_BOX) {
        intersect_box(pair);
    } else if (desc->shape == FPK_SHAPE_SPHERE) {
        const fpk_sphere ball = desc->sphere;
        intersect_capsule(pair, (fpk_capsule){ball.center, ball.center, ball.radius});
    } else {
        intersect_capsule(pair, desc->capsule);
    }
}

void find_intersections(const tracked_object *object, const fpk_ray *ray,
                        void (*report)(void *context, const intersection *found), void *context) {
    const float *m = object->transform.m;
    const double radius = object_radius(object);
    const double scale = length_of(ray->origin) + length_of(vec(m[12], m[13], m[14])) + radius;
    if (distance_to_line(&m[12], ray) > radius + scale * DOUBLE_ALLOWANCE * WORST_CONDITION) {
        return;
    }

    const vec3l columns[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    ray_object_pair pair = {.object = object,
                            .ray = ray,
                            .origin = to_vec3l(ray->origin),
                            .direction = to_vec3l(ray->direction),
                            .columns = {columns[0], columns[1], columns[2]},
                            .inverse = invert(columns),
                            .untransformed = is_identity(&object->transform),
                            .report = report,
                            .context = context};
    const real spread = size_of(columns) * size_of(pair.inverse.rows);
    if (spread == 0) {
        return; /* collapsed to a line or a point */
    }
    const real condition = spread / fabsl(pair.inverse.determinant);
    pair.flattened = condition > WORST_CONDITION;
    pair.precision = DOUBLE_ALLOWANCE * fminl(condition, WORST_CONDITION);
    pair.position_error = pair.precision * scale;
    intersect_shape(&pair);
}
