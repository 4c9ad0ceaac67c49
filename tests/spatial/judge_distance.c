#include "judge_distance.h"

#include "judge_flat.h"
#include "judge_program.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

/* A convex piece of a body: what the planes leave of a solid, or a flat part. */
typedef struct piece {
    const convex_program *solid;
    flat_part flat;
    vec3l center;
    real radius;
} piece;

typedef struct piece_list {
    piece *pieces;
    size_t count, capacity;
    convex_program solid;
} piece_list;

judged_body body_of(const tracked_object *object, const fpk_query *query) {
    return (judged_body){.object = object,
                         .planes = query ? query->clip_planes : NULL,
                         .plane_count = query ? query->clip_plane_count : 0};
}

judged_body body_primitive(judged_body body, uint32_t primitive) {
    body.one_primitive = true;
    body.primitive = primitive;
    return body;
}

judged_body body_moved(judged_body body, vec3l offset) {
    body.offset = vec3l_add(body.offset, offset);
    return body;
}

static vec3l world_point(const judged_body *body, vec3l point) {
    return vec3l_add(matrix_point(&body->object->transform, point), body->offset);
}

static real plane_value(const judged_body *body, size_t index, vec3l point) {
    const vec3l normal = to_vec3l(body->planes[index].normal);
    return vec3l_dot(normal, point) + body->planes[index].offset +
           body->plane_margin * vec3l_length(normal);
}

static void append(piece_list *list, piece added) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        piece *grown = realloc(list->pieces, list->capacity * sizeof(piece));
        require(grown != NULL, "out of memory");
        list->pieces = grown;
    }
    list->pieces[list->count++] = added;
}

/* ---- Meshes */

static void append_flat(piece_list *list, flat_part part) {
    piece added = {.flat = part};
    for (size_t i = 0; i < part.count; i++) {
        added.center = vec3l_along(added.center, part.corners[i], 1 / (real)part.count);
    }
    for (size_t i = 0; i < part.count; i++) {
        added.radius = fmaxl(added.radius, vec3l_distance(added.center, part.corners[i]));
    }
    append(list, added);
}

enum { MAX_CORNERS = 2 * FPK_MAX_CLIP_PLANES + 3 };

/* Returns how many corners are left. */
static size_t clip_polygon(const judged_body *body, size_t plane, vec3l *corners, size_t count) {
    vec3l kept[MAX_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        const vec3l next = corners[(i + 1) % count];
        const real here = plane_value(body, plane, corners[i]);
        const real there = plane_value(body, plane, next);
        ASSERT(kept_count + 2 <= MAX_CORNERS);
        if (here >= 0) {
            kept[kept_count++] = corners[i];
        }
        if (here * there < 0 && (count > 2 || i == 0)) {
            kept[kept_count++] =
                vec3l_along(corners[i], vec3l_sub(next, corners[i]), here / (here - there));
        }
    }
    memcpy(corners, kept, kept_count * sizeof(vec3l));
    return kept_count;
}

static void append_primitive(piece_list *list, const judged_body *body, size_t primitive) {
    const geometry *shape = body->object->geometry;
    flat_part local = {.count = 3 - (size_t)shape->topology};
    vec3l corners[MAX_CORNERS];
    for (size_t i = 0; i < local.count; i++) {
        local.corners[i] = to_vec3l(geometry_corner(shape, primitive, i));
        if (!isfinite(vec3l_dot(local.corners[i], local.corners[i]))) {
            return;
        }
        corners[i] = world_point(body, local.corners[i]);
    }
    const vec3l normal = vec3l_cross(vec3l_sub(local.corners[1], local.corners[0]),
                                     vec3l_sub(local.corners[2], local.corners[0]));
    if (local.count == 3 && vec3l_dot(normal, normal) == 0) {
        return;
    }
    size_t count = local.count;
    for (size_t plane = 0; plane < body->plane_count; plane++) {
        count = clip_polygon(body, plane, corners, count);
    }
    if (count == 1 || count == 2) {
        append_flat(list, (flat_part){{corners[0], corners[count - 1]}, count});
    }
    for (size_t i = 2; i < count; i++) {
        append_flat(list, (flat_part){{corners[0], corners[i - 1], corners[i]}, 3});
    }
}

/* ---- Solids. Each is the image of a program's domain. */

static void start_program(convex_program *program, vec3l origin) {
    program->origin = origin;
    program->unknown_count = 0;
    program->constraint_count = 0;
}

static constraint *add_constraint(convex_program *program, real constant) {
    constraint *added = &program->constraints[program->constraint_count++];
    *added = (constraint){.constant = constant};
    return added;
}

static size_t add_unknown(convex_program *program, vec3l axis, real start) {
    program->axes[program->unknown_count] = axis;
    program->x[program->unknown_count] = start;
    return program->unknown_count++;
}

/* An unknown from -1 to 1. */
static void add_interval(convex_program *program, vec3l axis) {
    const size_t unknown = add_unknown(program, axis, 0);
    add_constraint(program, 1)->factors[unknown] = 1;
    add_constraint(program, 1)->factors[unknown] = -1;
}

static void describe_solid(const judged_body *body, convex_program *program) {
    const fpk_object_desc *desc = &body->object->desc;
    const matrix *transform = &body->object->transform;
    const bool box = desc->shape == FPK_SHAPE_BOX;
    const fpk_capsule round =
        desc->shape == FPK_SHAPE_SPHERE
            ? (fpk_capsule){desc->sphere.center, desc->sphere.center, desc->sphere.radius}
            : desc->capsule;
    const vec3l from = to_vec3l(box ? desc->box.min : round.a);
    const vec3l half = vec3l_scale(vec3l_sub(to_vec3l(box ? desc->box.max : round.b), from), 0.5L);
    start_program(program, world_point(body, vec3l_add(from, half)));
    if (box) {
        add_interval(program, matrix_vector(transform, (vec3l){half.x, 0, 0}));
        add_interval(program, matrix_vector(transform, (vec3l){0, half.y, 0}));
        add_interval(program, matrix_vector(transform, (vec3l){0, 0, half.z}));
        return;
    }
    add_unknown(program, matrix_vector(transform, (vec3l){round.radius, 0, 0}), 0);
    add_unknown(program, matrix_vector(transform, (vec3l){0, round.radius, 0}), 0);
    add_unknown(program, matrix_vector(transform, (vec3l){0, 0, round.radius}), 0);
    add_constraint(program, 1)->ball = true;
    if (desc->shape == FPK_SHAPE_CAPSULE) {
        add_interval(program, matrix_vector(transform, half));
    }
}

/* Moves x strictly inside the constraints from `first` on, if it can. One more unknown relaxes them
 * all, and is brought below 0. */
static bool find_interior(convex_program *program, size_t first) {
    convex_program relaxed = *program;
    memset(relaxed.axes, 0, sizeof relaxed.axes);
    relaxed.origin = (vec3l){1, 0, 0};
    const size_t relaxation = add_unknown(&relaxed, relaxed.origin, 2);
    for (size_t c = first; c < relaxed.constraint_count; c++) {
        relaxed.constraints[c].factors[relaxation] = 1;
    }
    const bool found = program_minimize(&relaxed, 1e-13L, 1, 1) < 1;
    memcpy(program->x, relaxed.x, sizeof program->x);
    return found;
}

/* Each plane is scaled so that it varies by at most 1 over the solid, and gives way by 1e-12 of
 * that, so that a solid which only touches it has an interior. False if nothing is left. */
static bool cut_solid(const judged_body *body, convex_program *program) {
    const size_t first = program->constraint_count;
    for (size_t plane = 0; plane < body->plane_count; plane++) {
        const vec3l normal = to_vec3l(body->planes[plane].normal);
        const real value = plane_value(body, plane, program->origin);
        real reach = 0;
        for (size_t i = 0; i < program->unknown_count; i++) {
            reach += fabsl(vec3l_dot(normal, program->axes[i]));
        }
        if (value < -reach) {
            return false;
        }
        if (value < reach) {
            constraint *cut = add_constraint(program, value / reach + 1e-12L);
            for (size_t i = 0; i < program->unknown_count; i++) {
                cut->factors[i] = vec3l_dot(normal, program->axes[i]) / reach;
            }
        }
    }
    return program->constraint_count == first || find_interior(program, first);
}

/* The caller frees list->pieces. */
static void list_pieces(const judged_body *body, piece_list *list) {
    list->pieces = NULL;
    list->count = list->capacity = 0;
    if (body->object->desc.shape == FPK_SHAPE_MESH) {
        const size_t count = geometry_primitive_count(body->object->geometry);
        ASSERT(!body->one_primitive || body->primitive < count);
        const size_t end = body->one_primitive ? body->primitive + 1 : count;
        for (size_t i = body->one_primitive ? body->primitive : 0; i < end; i++) {
            append_primitive(list, body, i);
        }
        return;
    }
    describe_solid(body, &list->solid);
    if (cut_solid(body, &list->solid)) {
        piece whole = {.solid = &list->solid, .center = list->solid.origin};
        for (size_t i = 0; i < list->solid.unknown_count; i++) {
            whole.radius += vec3l_length(list->solid.axes[i]);
        }
        append(list, whole);
    }
}

/* ---- Pairs */

/* Adds `sign` times a point of the piece to the program's function. */
static void add_piece(convex_program *program, const piece *added, real sign) {
    const size_t first = program->unknown_count;
    const convex_program *solid = added->solid;
    const vec3l *corners = added->flat.corners;
    program->origin = vec3l_along(program->origin, solid ? solid->origin : corners[0], sign);
    if (!solid) {
        constraint *sum = add_constraint(program, 1);
        for (size_t i = 1; i < added->flat.count; i++) {
            const vec3l edge = vec3l_scale(vec3l_sub(corners[i], corners[0]), sign);
            const size_t unknown = add_unknown(program, edge, 1 / (real)added->flat.count);
            add_constraint(program, 0)->factors[unknown] = 1;
            sum->factors[unknown] = -1;
        }
        return;
    }
    for (size_t i = 0; i < solid->unknown_count; i++) {
        add_unknown(program, vec3l_scale(solid->axes[i], sign), solid->x[i]);
    }
    for (size_t c = 0; c < solid->constraint_count; c++) {
        constraint *copy = add_constraint(program, solid->constraints[c].constant);
        memcpy(copy->factors + first, solid->constraints[c].factors,
               solid->unknown_count * sizeof(real));
        copy->ball = solid->constraints[c].ball;
        copy->first_of_ball = first;
    }
}

/* How far the piece, uncut, reaches from its center along a unit direction. */
static real reach_along(const piece *measured, vec3l direction) {
    const convex_program *solid = measured->solid;
    real reach = 0;
    for (size_t i = 0; i < measured->flat.count; i++) {
        const vec3l corner = vec3l_sub(measured->flat.corners[i], measured->center);
        reach = fmaxl(reach, vec3l_dot(corner, direction));
    }
    real ball = 0;
    for (size_t i = 0; solid && i < solid->unknown_count; i++) {
        const real along = vec3l_dot(solid->axes[i], direction);
        if (i < 3 && solid->constraints[0].ball) {
            ball += along * along;
        } else {
            reach += fabsl(along);
        }
    }
    return reach + sqrtl(ball);
}

/* The smaller of their distance and `limit`. */
static real piece_distance(const piece *a, const piece *b, real limit) {
    const vec3l between = vec3l_sub(b->center, a->center);
    const real span = vec3l_length(between);
    if (limit <= 0 || span - a->radius - b->radius > limit) {
        return limit;
    }
    if (span > limit && span - reach_along(a, vec3l_scale(between, 1 / span)) -
                                reach_along(b, vec3l_scale(between, -1 / span)) >
                            limit) {
        return limit;
    }
    const real size = span + a->radius + b->radius;
    real distance = 0;
    if (!a->solid && !b->solid) {
        distance = flat_distance(&a->flat, &b->flat);
        return distance < 1e-15L * size ? 0 : fminl(limit, distance);
    }
    convex_program program;
    start_program(&program, (vec3l){0, 0, 0});
    add_piece(&program, a, 1);
    add_piece(&program, b, -1);
    distance = program_minimize(&program, 2e-9L * size, 0, limit);
    return distance < 4e-9L * size ? 0 : fminl(limit, distance);
}

/* The pair with the nearest centers goes first, since it rules out most of the others. */
static real least_distance(const piece *pieces, size_t count, const piece_list *others,
                           real limit) {
    const size_t pair_count = count * others->count;
    size_t first = 0;
    real least_span = INFINITY;
    for (size_t i = 0; i < pair_count; i++) {
        const vec3l between = vec3l_sub(pieces[i % count].center, others->pieces[i / count].center);
        if (vec3l_dot(between, between) < least_span) {
            least_span = vec3l_dot(between, between);
            first = i;
        }
    }
    for (size_t i = 0; i < pair_count && limit > 0; i++) {
        const size_t pair = (first + i) % pair_count;
        limit = piece_distance(&pieces[pair % count], &others->pieces[pair / count], limit);
    }
    return limit;
}

static real distance_to_body(const piece *pieces, size_t count, const judged_body *body,
                             real limit) {
    piece_list list;
    list_pieces(body, &list);
    const real distance = least_distance(pieces, count, &list, limit);
    free(list.pieces);
    return distance;
}

bool judge_is_kept(judged_body body) {
    piece_list list;
    list_pieces(&body, &list);
    free(list.pieces);
    return list.count > 0;
}

real judge_distance_below(judged_body a, judged_body b, real limit) {
    piece_list list;
    list_pieces(&a, &list);
    const real distance = distance_to_body(list.pieces, list.count, &b, limit);
    free(list.pieces);
    return distance;
}

real judge_point_distance_below(vec3l point, judged_body body, real limit) {
    const piece alone = {.flat = {{point}, 1}, .center = point};
    return distance_to_body(&alone, 1, &body, limit);
}

real judge_distance(judged_body a, judged_body b) {
    return judge_distance_below(a, b, INFINITY);
}

real judge_point_distance(vec3l point, judged_body body) {
    return judge_point_distance_below(point, body, INFINITY);
}
