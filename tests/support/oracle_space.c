#include "oracle_space.h"

#include "vec.h"

/* 128 roundings of a double. */
#define DOUBLE_ALLOWANCE 0x1p-46

/* A matrix that is worse conditioned than this excuses no more error. */
#define WORST_CONDITION 0x1p24

inverse invert(const wide columns[3]) {
    inverse undo;
    for (size_t i = 0; i < 3; i++) {
        undo.rows[i] = wide_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]);
    }
    undo.determinant = wide_dot(undo.rows[0], columns[0]);
    return undo;
}

wide inverse_apply(const inverse *undo, wide vector) {
    const wide scaled = {wide_dot(undo->rows[0], vector), wide_dot(undo->rows[1], vector),
                         wide_dot(undo->rows[2], vector)};
    return wide_scale(scaled, 1 / undo->determinant);
}

wide world_normal(const encounter *meeting, wide normal) {
    const wide *rows = meeting->undo.rows;
    const wide sum =
        wide_along(wide_along(wide_scale(rows[0], normal.x), rows[1], normal.y), rows[2], normal.z);
    return wide_scale(sum, meeting->undo.determinant < 0 ? -1 : 1);
}

static real size_of(const wide vectors[3]) {
    return sqrtl(wide_dot(vectors[0], vectors[0]) + wide_dot(vectors[1], vectors[1]) +
                 wide_dot(vectors[2], vectors[2]));
}

static double length_of(fpk_vec3 a) {
    return sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

/* No point of the object is farther from its position. */
static double radius_of(const model_object *object) {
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
        return sqrt(square) * object->geometry->reach;
    }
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

static void cross_shape(const encounter *meeting) {
    const fpk_object_desc *desc = &meeting->object->desc;
    if (desc->shape == FPK_SHAPE_MESH) {
        cross_mesh(meeting);
    } else if (desc->shape == FPK_SHAPE_BOX) {
        cross_box(meeting);
    } else if (desc->shape == FPK_SHAPE_SPHERE) {
        const fpk_sphere ball = desc->sphere;
        cross_capsule(meeting, (fpk_capsule){ball.center, ball.center, ball.radius});
    } else {
        cross_capsule(meeting, desc->capsule);
    }
}

void find_crossings(const model_object *object, const fpk_ray *ray,
                    void (*report)(void *context, const crossing *found), void *context) {
    const float *m = object->transform.m;
    const double radius = radius_of(object);
    const double scale = length_of(ray->origin) + length_of(vec(m[12], m[13], m[14])) + radius;
    if (distance_to_line(&m[12], ray) > radius + scale * DOUBLE_ALLOWANCE * WORST_CONDITION) {
        return;
    }

    const wide columns[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    encounter meeting = {.object = object,
                         .ray = ray,
                         .origin = widen(ray->origin),
                         .direction = widen(ray->direction),
                         .columns = {columns[0], columns[1], columns[2]},
                         .undo = invert(columns),
                         .untransformed = is_identity(&object->transform),
                         .report = report,
                         .context = context};
    const real spread = size_of(columns) * size_of(meeting.undo.rows);
    if (spread == 0) {
        return; /* collapsed to a line or a point */
    }
    const real condition = spread / fabsl(meeting.undo.determinant);
    meeting.flattened = condition > WORST_CONDITION;
    meeting.precision = DOUBLE_ALLOWANCE * fminl(condition, WORST_CONDITION);
    meeting.slack = meeting.precision * scale;
    cross_shape(&meeting);
}
