#include "oracle_space.h"

#include "vec.h"

/* 128 roundings of a double. */
#define DOUBLE_ALLOWANCE 0x1p-46L

/* A matrix that is worse conditioned than this excuses no more error. */
#define WORST_CONDITION 0x1p24L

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

/* No point of the shape is farther from its own origin. */
static real reach_of(const model_object *object) {
    const fpk_object_desc *desc = &object->desc;
    switch (desc->shape) {
    case FPK_SHAPE_BOX:
        return wide_length(widen(desc->box.min)) + wide_length(widen(desc->box.max));
    case FPK_SHAPE_SPHERE:
        return wide_length(widen(desc->sphere.center)) + desc->sphere.radius;
    case FPK_SHAPE_CAPSULE:
        return wide_length(widen(desc->capsule.a)) + wide_length(widen(desc->capsule.b)) +
               desc->capsule.radius;
    default:
        return object->geometry->reach;
    }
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
    const wide columns[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    const wide origin = widen(ray->origin);
    const wide direction = widen(ray->direction);
    const wide position = {m[12], m[13], m[14]};
    const real radius = size_of(columns) * reach_of(object);
    const real scale = wide_length(origin) + wide_length(position) + radius;
    const real passes_at =
        wide_length(wide_cross(wide_sub(position, origin), direction)) / wide_length(direction);
    if (passes_at > radius + scale * DOUBLE_ALLOWANCE * WORST_CONDITION) {
        return;
    }

    encounter meeting = {.object = object,
                         .ray = ray,
                         .origin = origin,
                         .direction = direction,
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
