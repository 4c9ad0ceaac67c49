/* Where a ray crosses a capsule; a sphere is one of no length. Rounding is allowed for by solving
 * twice, with the radius a little larger and a little smaller. */
#include "oracle_space.h"

typedef struct line {
    wide origin, direction;
} line;

/* Empty if enter > leave. */
typedef struct span {
    real enter, leave;
} span;

static const span nowhere = {INFINITY, -INFINITY};

static bool is_empty(span part) {
    return part.enter > part.leave;
}

static span joined(span a, span b) {
    return (span){fminl(a.enter, b.enter), fmaxl(a.leave, b.leave)};
}

/* Where |offset + t * velocity| <= radius. */
static span within_radius(wide offset, wide velocity, real radius) {
    const real speed = wide_length(velocity);
    if (speed == 0) {
        return wide_length(offset) <= radius ? (span){-INFINITY, INFINITY} : nowhere;
    }
    const real nearest = -wide_dot(offset, velocity) / (speed * speed);
    const real gap = wide_length(wide_cross(offset, velocity)) / speed;
    if (gap > radius) {
        return nowhere;
    }
    const real half = sqrtl((radius - gap) * (radius + gap)) / speed;
    return (span){nearest - half, nearest + half};
}

static span within_cylinder(line path, wide a, wide b, real radius) {
    const real length = wide_distance(a, b);
    if (length == 0) {
        return nowhere;
    }
    const wide axis = wide_unit(wide_sub(b, a));
    const wide offset = wide_sub(path.origin, a);
    const real height = wide_dot(offset, axis);
    const real climb = wide_dot(path.direction, axis);
    span part = within_radius(wide_cross(offset, axis), wide_cross(path.direction, axis), radius);
    if (climb == 0) {
        return height >= 0 && height <= length ? part : nowhere;
    }
    part.enter = fmaxl(part.enter, fminl(-height / climb, (length - height) / climb));
    part.leave = fminl(part.leave, fmaxl(-height / climb, (length - height) / climb));
    return is_empty(part) ? nowhere : part;
}

static span within_capsule(line path, fpk_capsule capsule, real growth) {
    const wide a = widen(capsule.a);
    const wide b = widen(capsule.b);
    const real radius = capsule.radius + growth;
    const span ends = joined(within_radius(wide_sub(path.origin, a), path.direction, radius),
                             within_radius(wide_sub(path.origin, b), path.direction, radius));
    return joined(ends, within_cylinder(path, a, b, radius));
}

static wide normal_at(const encounter *meeting, fpk_capsule capsule, line path, real t) {
    const wide axis = wide_sub(widen(capsule.b), widen(capsule.a));
    const wide offset = wide_sub(wide_along(path.origin, path.direction, t), widen(capsule.a));
    const real square = wide_dot(axis, axis);
    const real along = square > 0 ? fminl(fmaxl(wide_dot(offset, axis) / square, 0), 1) : 0;
    return wide_unit(world_normal(meeting, wide_along(offset, axis, -along)));
}

static real slack_after(const inverse *undo, real slack) {
    const wide *rows = undo->rows;
    return slack * (wide_length(rows[0]) + wide_length(rows[1]) + wide_length(rows[2])) /
           fabsl(undo->determinant);
}

static wide local_origin(const encounter *meeting) {
    return wide_sub(meeting->origin, widen(matrix_position(&meeting->object->transform)));
}

static void cross_solid(const encounter *meeting, fpk_capsule capsule) {
    const line path = {inverse_apply(&meeting->undo, local_origin(meeting)),
                       inverse_apply(&meeting->undo, meeting->direction)};
    const real slack = slack_after(&meeting->undo, meeting->slack);
    const span outer = within_capsule(path, capsule, slack);
    const span inner = within_capsule(path, capsule, -slack);
    if (is_empty(outer)) {
        return;
    }
    crossing sides[2] = {
        {.side = SIDE_FRONT, .t_low = outer.enter, .t_high = fminl(inner.enter, outer.leave)},
        {.side = SIDE_BACK, .t_low = fmaxl(inner.leave, outer.enter), .t_high = outer.leave}};
    for (size_t i = 0; i < 2; i++) {
        crossing *found = &sides[i];
        found->certain = !is_empty(inner);
        found->normal_error = 2;
        if (found->certain) {
            found->normal = normal_at(meeting, capsule, path, found->t_low);
            const wide other = normal_at(meeting, capsule, path, found->t_high);
            found->normal_error =
                2 * (wide_distance(found->normal, other) + slack / capsule.radius);
        }
        meeting->report(meeting->context, found);
    }
}

static wide longest_of(const wide vectors[3]) {
    wide longest = vectors[0];
    for (size_t i = 1; i < 3; i++) {
        longest = wide_length(vectors[i]) > wide_length(longest) ? vectors[i] : longest;
    }
    return longest;
}

/* The transform takes a whole line of object space to the point where the ray meets the flat
 * shape's plane. It is a hit if that line meets the solid. */
static void cross_flattened(const encounter *meeting, fpk_capsule capsule) {
    const wide normal = wide_unit(longest_of(meeting->undo.rows));
    const real facing = wide_dot(normal, meeting->direction);
    const real steepness = fabsl(facing) / wide_length(meeting->direction);
    crossing found = {.side = SIDE_EITHER, .t_low = -INFINITY, .t_high = INFINITY};
    found.normal_error = 2;
    if (steepness > meeting->precision) {
        const inverse *undo = &meeting->undo;
        const wide lost =
            wide_unit((wide){wide_dot(undo->rows[0], normal), wide_dot(undo->rows[1], normal),
                             wide_dot(undo->rows[2], normal)});
        const wide lift = wide_scale(normal, wide_length(longest_of(meeting->columns)));
        const wide columns[3] = {wide_along(meeting->columns[0], lift, lost.x),
                                 wide_along(meeting->columns[1], lift, lost.y),
                                 wide_along(meeting->columns[2], lift, lost.z)};
        const inverse restored = invert(columns);
        const real t = -wide_dot(normal, local_origin(meeting)) / facing;
        const wide point = wide_along(local_origin(meeting), meeting->direction, t);
        const line path = {inverse_apply(&restored, point), lost};
        const real slack = slack_after(&restored, meeting->slack / steepness);
        /* A needle has lost a second axis to rounding, and then only its plane is known. */
        const bool placed = restored.determinant != 0;
        if (placed && is_empty(within_capsule(path, capsule, slack))) {
            return;
        }
        found.certain = placed && !is_empty(within_capsule(path, capsule, -slack));
        found.t_low = t - meeting->slack / fabsl(facing);
        found.t_high = t + meeting->slack / fabsl(facing);
        found.normal = normal;
        found.normal_error = found.certain ? 16 * sqrtl(slack / capsule.radius) : 2;
    }
    meeting->report(meeting->context, &found);
}

void cross_capsule(const encounter *meeting, fpk_capsule capsule) {
    (meeting->flattened ? cross_flattened : cross_solid)(meeting, capsule);
}
