/* A click is right if its hit is a feature that counts, and no feature that surely counts is
 * better. Every feature of every object is tried. */
#include "select_oracle.h"

#include "support/check.h"
#include "support/oracle.h"
#include "support/vec.h"

#define PIXEL_TOLERANCE 2e-3L
#define WORLD_TOLERANCE 2e-5L

typedef struct click_check {
    const scenario *test;
    const click *made;
    const tracked_object *winner; /* NULL for a miss */
    uint32_t kind;
    real distance; /* to the rim of what is drawn */
    /* The one object that may win, in a click on all in reach; else NULL. */
    const tracked_object *only;
} click_check;

static real pixel_radius_of(const tracked_object *object) {
    return corners_of(object) < 3 ? object->desc.pixel_radius : 0;
}

static bool is_locked(const scenario *test, const tracked_object *object) {
    return (test->query.blocking_layers >> object->desc.layer & 1) != 0;
}

/* Whether a surface may be hidden by one that cannot win in its place. */
static bool may_hide_surfaces(const click_check *state) {
    const fpk_query *query = &state->test->query;
    return !query->x_ray && (query->blocking_layers != 0 || state->only != NULL);
}

static real t_of(const scenario *test, vec3l point) {
    const camera_spec *spec = &test->spec;
    return vec3l_dot(vec3l_sub(to_vec3l(spec->eye), point), towards_eye(test, point)) -
           (spec->orthographic ? spec->near_plane : 0);
}

static real pixels_to(const click_check *state, vec3l point) {
    const pixel place = pixel_of(state->test, point);
    const real x = place.x - state->made->cursor.x, y = place.y - state->made->cursor.y;
    return sqrtl(x * x + y * y);
}

static uint32_t clicked_kind(const tracked_object *object) {
    static const uint32_t kinds[] = {FPK_SNAP_VERTEX, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};
    return kinds[corners_of(object) - 1];
}

static bool is_same_point(fpk_vec3 a, fpk_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Whether the edge from that corner of a primitive is more than a seam in a flat face. */
static tristate is_real_edge(const tracked_object *object, uint32_t primitive, size_t corner) {
    const geometry *mesh = object->geometry;
    if (mesh == NULL || mesh->topology != FPK_TRIANGLES) {
        return YES;
    }
    const fpk_vec3 a = geometry_corner(mesh, primitive, corner);
    const fpk_vec3 b = geometry_corner(mesh, primitive, (corner + 1) % 3);
    const vec3l edge = vec3l_sub(to_vec3l(b), to_vec3l(a));
    const vec3l tip =
        vec3l_sub(to_vec3l(geometry_corner(mesh, primitive, (corner + 2) % 3)), to_vec3l(a));
    for (size_t i = 0; i < 3 * geometry_primitive_count(mesh); i++) {
        if (is_same_point(geometry_corner(mesh, i / 3, i % 3), b) &&
            is_same_point(geometry_corner(mesh, i / 3, (i + 1) % 3), a)) {
            const vec3l other =
                vec3l_sub(to_vec3l(geometry_corner(mesh, i / 3, (i + 2) % 3)), to_vec3l(a));
            const real bend = vec3l_distance(vec3l_unit(vec3l_cross(edge, tip)),
                                             vec3l_unit(vec3l_cross(other, edge)));
            if (bend < 2e-3L) {
                return bend < 5e-4L ? NO : MAYBE;
            }
        }
    }
    return YES;
}

/* ---- No feature is better. */

/* A feature of this sort that is nearer than this should have won. */
static real distance_to_beat(const click_check *state, const tracked_object *object,
                             uint32_t kind) {
    const bool by_priority = state->made->kinds == 0 && state->winner != NULL &&
                             object->desc.priority != state->winner->desc.priority;
    if (state->winner == NULL ||
        (by_priority ? object->desc.priority > state->winner->desc.priority : kind < state->kind)) {
        return state->made->radius + pixel_radius_of(object) - PIXEL_TOLERANCE;
    }
    return !by_priority && kind == state->kind
               ? state->distance + pixel_radius_of(object) - PIXEL_TOLERANCE
               : -1;
}

/* Where the winner covers the cursor, such a feature must also be nearer in depth. */
static bool loses_by_depth(const click_check *state, const tracked_object *object, uint32_t kind,
                           vec3l point) {
    if (state->winner == NULL || kind != state->kind || state->distance > PIXEL_TOLERANCE) {
        return false;
    }
    const int lead = object->desc.priority - state->winner->desc.priority;
    return lead < 0 || (lead == 0 && t_of(state->test, point) > state->made->hit.t - 1e-3L);
}

/* A ternary search, since the distance has one minimum along a segment. */
static vec3l nearest_on_segment(const click_check *state, vec3l a, vec3l b) {
    for (int i = 0; i < 36; i++) {
        const vec3l third = vec3l_scale(vec3l_sub(b, a), 1.0L / 3);
        if (pixels_to(state, vec3l_add(a, third)) < pixels_to(state, vec3l_sub(b, third))) {
            b = vec3l_sub(b, third);
        } else {
            a = vec3l_add(a, third);
        }
    }
    return a;
}

static bool may_be_within(const click_check *state, const facet *part, real distance) {
    pixel low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < part->count; i++) {
        const pixel place = pixel_of(state->test, part->corners[i]);
        low = (pixel){fminl(low.x, place.x), fminl(low.y, place.y)};
        high = (pixel){fmaxl(high.x, place.x), fmaxl(high.y, place.y)};
    }
    const fpk_vec2 cursor = state->made->cursor;
    return cursor.x > low.x - distance && cursor.x < high.x + distance &&
           cursor.y > low.y - distance && cursor.y < high.y + distance;
}

static bool is_short(const scenario *test, vec3l a, vec3l b) {
    const pixel from = pixel_of(test, a), to = pixel_of(test, b);
    return fmaxl(fabsl(to.x - from.x), fabsl(to.y - from.y)) < 1 + PIXEL_TOLERANCE;
}

static tristate is_drawn_at_cursor(const click_check *state, const tracked_object *object,
                                   vec3l point) {
    const real gap = pixels_to(state, point) - pixel_radius_of(object);
    if (pixel_radius_of(object) == 0 || gap > PIXEL_TOLERANCE) {
        return NO;
    }
    const fpk_vec2 cursor = state->made->cursor;
    const tristate shows = shows_at_pixel(state->test, object, point, (pixel){cursor.x, cursor.y});
    return shows == YES && gap > -PIXEL_TOLERANCE ? MAYBE : shows;
}

static bool is_surely_visible(const click_check *state, const tracked_object *object, vec3l point,
                              bool is_short_edge) {
    const scenario *test = state->test;
    return test->query.x_ray || is_drawn_at_cursor(state, object, point) == YES ||
           (point_visibility(test, object, point) == YES &&
            !pixels_may_occlude(test, object, point, is_short_edge));
}

/* A face that may be hidden is tried at its nearest point, which is on an edge unless the cursor is
 * over the face. */
static bool has_better_visible_face(const click_check *state, const tracked_object *object,
                                    const facet *part, real distance) {
    const fpk_vec2 cursor = state->made->cursor;
    vec3l nearest = part->corners[0];
    size_t left_count = 0;
    for (size_t i = 0; i < part->count; i++) {
        const vec3l a = part->corners[i], b = part->corners[(i + 1) % part->count];
        const vec3l point = nearest_on_segment(state, a, b);
        nearest = pixels_to(state, point) < pixels_to(state, nearest) ? point : nearest;
        const pixel from = pixel_of(state->test, a), to = pixel_of(state->test, b);
        left_count += (to.x - from.x) * (cursor.y - from.y) > (to.y - from.y) * (cursor.x - from.x);
    }
    return left_count > 0 && left_count < part->count && pixels_to(state, nearest) < distance &&
           clip_to_view(state->test, object, &(facet){.corners = {nearest}, .count = 1}, 1e-3L) &&
           is_surely_visible(state, object, nearest, false);
}

/* A facet's corners, midpoints or edges. A surface that the cursor is not over is nearest at an
 * edge. */
static bool has_better_feature(const click_check *state, const faceted_object *shape,
                               const facet *whole, uint32_t kind, real distance) {
    const tracked_object *object = shape->object;
    if (kind == FPK_SNAP_SURFACE && may_hide_surfaces(state)) {
        return !shape->round && has_better_visible_face(state, object, whole, distance);
    }
    for (size_t i = 0; i < whole->count; i++) {
        const vec3l a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        facet part = {.corners = {a, b}, .count = kind >= FPK_SNAP_EDGE ? 2 : 1};
        part.corners[0] = kind == FPK_SNAP_MIDPOINT ? vec3l_scale(vec3l_add(a, b), 0.5L) : a;
        if (!clip_to_view(state->test, object, &part, kind == FPK_SNAP_SURFACE ? 0 : 1e-9L) ||
            !may_be_within(state, &part, distance)) {
            continue;
        }
        const vec3l point =
            nearest_on_segment(state, part.corners[0], part.corners[part.count - 1]);
        const vec3l to_eye = towards_eye(state->test, point);
        const vec3l aside =
            vec3l_along(point, vec3l_unit(vec3l_cross(to_eye, (vec3l){1, 2, 3})), 1e-6L);
        const pixel here = pixel_of(state->test, point), there = pixel_of(state->test, aside);
        const real error_margin = shape->round ? 4e6L * shape->tessellation_error *
                                                     hypotl(here.x - there.x, here.y - there.y)
                                               : 0;
        const bool needs_edge = kind == FPK_SNAP_MIDPOINT || kind == FPK_SNAP_EDGE;
        if (pixels_to(state, point) + error_margin < distance &&
            !loses_by_depth(state, object, kind, point) &&
            (!needs_edge || is_real_edge(object, whole->primitive, i) == YES) &&
            (kind == FPK_SNAP_SURFACE ||
             is_surely_visible(state, object, point,
                               needs_edge && whole->count == 3 && is_short(state->test, a, b)))) {
            return true;
        }
    }
    return false;
}

static bool has_better(const click_check *state, const faceted_object *shape, uint32_t kind) {
    const tracked_object *object = shape->object;
    const real distance = distance_to_beat(state, object, kind);
    half_space planes[5];
    depth_half_spaces(state->test, planes);
    const size_t count = 2 + section_half_spaces(state->test, object, planes + 2);
    for (const facet *whole = shape->facets; whole < shape->facets + shape->count && distance > 0;
         whole++) {
        facet part = *whole;
        if (whole->passes_culling == YES &&
            scenario_accepts(state->test, object, whole->primitive) &&
            clip_facet(&part, planes, count, shape->tessellation_error) &&
            may_be_within(state, &part, distance) &&
            has_better_feature(state, shape, kind == FPK_SNAP_SURFACE ? &part : whole, kind,
                               distance)) {
            return true;
        }
    }
    return false;
}

static uint32_t kinds_of(const click_check *state, const faceted_object *shape) {
    const uint32_t own = clicked_kind(shape->object);
    const bool has_edges = own != FPK_SNAP_VERTEX && !shape->round;
    const uint32_t all =
        own | (has_edges ? FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE : 0);
    if (scenario_filters_out(state->test, shape->object) || is_locked(state->test, shape->object) ||
        (state->only != NULL && shape->object != state->only)) {
        return 0;
    }
    return state->made->kinds == 0 ? own : all & state->made->kinds;
}

/* ---- The hit is a feature that counts. */

static real distance_to_segment(vec3l point, vec3l a, vec3l b) {
    const vec3l edge = vec3l_sub(b, a);
    const real share = vec3l_dot(vec3l_sub(point, a), edge) / vec3l_dot(edge, edge);
    return vec3l_distance(point, vec3l_along(a, edge, fminl(fmaxl(share, 0), 1)));
}

static bool is_on_feature(const click_check *state, const facet *whole) {
    const vec3l point = to_vec3l(state->made->hit.position);
    for (size_t i = 0; i < whole->count; i++) {
        const vec3l a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        if (state->kind == FPK_SNAP_VERTEX) {
            if (vec3l_distance(point, a) < WORLD_TOLERANCE) {
                return true;
            }
            continue;
        }
        const real gap = state->kind == FPK_SNAP_EDGE
                             ? distance_to_segment(point, a, b)
                             : vec3l_distance(point, vec3l_scale(vec3l_add(a, b), 0.5L));
        if (gap < WORLD_TOLERANCE && is_real_edge(state->winner, whole->primitive, i) != NO) {
            return true;
        }
    }
    return false;
}

static bool is_on_facet(const facet *whole, vec3l point, real tessellation_error) {
    const vec3l *c = whole->corners;
    const vec3l normal = vec3l_unit(vec3l_cross(vec3l_sub(c[2], c[0]), vec3l_sub(c[3], c[1])));
    bool inside = fabsl(vec3l_dot(normal, vec3l_sub(point, c[0]))) < tessellation_error;
    for (size_t i = 0; i < 4; i++) {
        if (distance_to_segment(point, c[i], c[(i + 1) % 4]) < tessellation_error) {
            return true;
        }
        inside = inside &&
                 vec3l_dot(vec3l_cross(vec3l_sub(c[(i + 1) % 4], c[i]), vec3l_sub(point, c[i])),
                           normal) >= 0;
    }
    return inside;
}

/* The facet that the hit names and lies on, or NULL. */
static const facet *facet_hit(const faceted_object *shape, const fpk_hit *hit) {
    const vec3l point = to_vec3l(hit->position);
    for (const facet *whole = shape->facets; whole < shape->facets + shape->count; whole++) {
        const vec3l *c = whole->corners;
        if (whole->primitive != hit->primitive || whole->passes_culling == NO) {
            continue;
        }
        if (whole->count == 4
                ? hit->u == 0 && hit->v == 0 &&
                      is_on_facet(whole, point, shape->tessellation_error + WORLD_TOLERANCE)
                : vec3l_distance(point,
                                 vec3l_along(vec3l_along(c[0], vec3l_sub(c[1], c[0]), hit->u),
                                             vec3l_sub(c[2], c[0]), hit->v)) < WORLD_TOLERANCE) {
            return whole;
        }
    }
    return NULL;
}

static const char *check_fields(const click_check *state, const faceted_object *shape,
                                const facet *whole) {
    const fpk_hit *hit = &state->made->hit;
    const vec3l point = to_vec3l(hit->position), normal = to_vec3l(hit->normal);
    const vec3l to_eye = towards_eye(state->test, point);
    const real t = t_of(state->test, point);
    const real facing = vec3l_dot(normal, to_eye);
    if (fabsl(hit->t - t) > 1e-4L || hit->user_data != state->winner->desc.user_data) {
        return "t or the user data is wrong";
    }
    if (fabsl(vec3l_length(normal) - 1) > 1e-6L || (whole->count < 3 && facing < 0.9999L) ||
        (!shape->round && fabsl(facing) > 1e-3L && hit->front_face != (facing > 0))) {
        return "the normal or the side is wrong";
    }
    if (whole->count > 2 && !shape->round &&
        fabsl(vec3l_dot(normal, vec3l_sub(whole->corners[2], whole->corners[1]))) > 1e-5L) {
        return "the normal is not that of the face";
    }
    const bool at_corner = (hit->u == 0 || hit->u == 1) && (hit->v == 0 || hit->v == 1);
    return state->kind == FPK_SNAP_VERTEX && !at_corner ? "u or v is not exact at a vertex" : NULL;
}

static const char *check_hit(const click_check *state, const faceted_object *shape) {
    const fpk_hit *hit = &state->made->hit;
    facet point = {.corners = {to_vec3l(hit->position)}, .count = 1};
    const facet *whole = facet_hit(shape, hit);
    if ((kinds_of(state, shape) & state->kind) == 0 ||
        !scenario_accepts(state->test, state->winner, hit->primitive)) {
        return "the hit is of a sort that was left out";
    }
    if (state->distance > state->made->radius + PIXEL_TOLERANCE ||
        !clip_to_view(state->test, state->winner, &point, -1e-4L)) {
        return "the hit is out of range";
    }
    if (whole == NULL || (state->kind != FPK_SNAP_SURFACE && !is_on_feature(state, whole))) {
        return "the hit is not on such a feature";
    }
    if (!state->test->query.x_ray &&
        (state->kind != FPK_SNAP_SURFACE || state->test->query.accept != NULL ||
         may_hide_surfaces(state)) &&
        is_drawn_at_cursor(state, state->winner, point.corners[0]) == NO &&
        point_visibility(state->test, state->winner, point.corners[0]) == NO) {
        return "the hit is hidden";
    }
    return check_fields(state, shape, whole);
}

/* Returns the first surface at a pixel that hides others or may win, even if it is locked. With
 * x_ray, only those that may win are in the way. */
static fpk_hit pick_at(const click_check *state, fpk_vec2 cursor) {
    const scenario *test = state->test;
    fpk_query query = test->query;
    query.ignore_layers |= query.x_ray ? query.blocking_layers : 0;
    query.blocking_layers = 0;
    fpk_ray ray;
    require_ok(fpk_camera_ray(&test->camera, cursor, &ray));
    fpk_hit hits[64];
    size_t count = 0;
    require_ok(fpk_scene_pick_all(test->world.scene, &ray, &query, hits, COUNT_OF(hits), &count));
    require(count <= COUNT_OF(hits), "a ray hit too many objects");
    size_t i = 0;
    while (query.x_ray && state->only != NULL && i < count &&
           hits[i].object != state->only->handle) {
        i++;
    }
    return i < count ? hits[i] : (fpk_hit){0};
}

/* Returns distance_to_beat for a pick's surface, or -1 if it may not win. */
static real distance_for_pick(const click_check *state, const faceted_object *faceted,
                              fpk_hit hit) {
    const tracked_scene *world = &state->test->world;
    if (!hit.found) {
        return -1;
    }
    const faceted_object *shape = &faceted[tracked_scene_find(world, hit.object) - world->objects];
    return (kinds_of(state, shape) & FPK_SNAP_SURFACE) != 0
               ? distance_to_beat(state, shape->object, FPK_SNAP_SURFACE)
               : -1;
}

/* The pick at the cursor is a surface at no distance. */
static bool loses_to_plain_pick(const click_check *state, const faceted_object *faceted) {
    const fpk_hit hit = pick_at(state, state->made->cursor);
    return distance_for_pick(state, faceted, hit) > -1 && hit.t != state->made->hit.t;
}

/* A surface that is hidden where it is nearest still counts at each pixel centre that shows it. The
 * radius is at most 8. */
static bool loses_to_a_pixel(const click_check *state, const faceted_object *faceted) {
    const fpk_vec2 cursor = state->made->cursor;
    for (int i = 0; i < 19 * 19; i++) {
        const int column = i % 19 - 9, row = i / 19 - 9;
        const fpk_vec2 center = {floorf(cursor.x) + (float)column + 0.5F,
                                 floorf(cursor.y) + (float)row + 0.5F};
        const real distance = hypotf(center.x - cursor.x, center.y - cursor.y);
        if (distance < state->made->radius &&
            distance < distance_for_pick(state, faceted, pick_at(state, center))) {
            return true;
        }
    }
    return false;
}

static const char *check_click(click_check *state, const faceted_object *faceted) {
    const tracked_scene *world = &state->test->world;
    const click *made = state->made;
    if (made->hit.found) {
        state->winner = tracked_scene_find(world, made->hit.object);
        if (state->winner == NULL) {
            return "the hit names no object";
        }
        state->kind = made->kinds == 0 ? clicked_kind(state->winner) : made->kind;
        state->distance = fmaxl(
            pixels_to(state, to_vec3l(made->hit.position)) - pixel_radius_of(state->winner), 0);
        const char *fault = check_hit(state, &faceted[state->winner - world->objects]);
        if (fault != NULL) {
            return fault;
        }
    }
    for (size_t i = 0; i < world->count; i++) {
        for (uint32_t kind = FPK_SNAP_VERTEX; kind <= FPK_SNAP_SURFACE; kind *= 2) {
            if ((kinds_of(state, &faceted[i]) & kind) != 0 &&
                has_better(state, &faceted[i], kind)) {
                return "a better feature was passed over";
            }
        }
    }
    if (loses_to_plain_pick(state, faceted)) {
        return "the surface under the cursor was passed over";
    }
    const bool seeks_surfaces = state->only == NULL || corners_of(state->only) == 3;
    return seeks_surfaces && may_hide_surfaces(state) && loses_to_a_pixel(state, faceted)
               ? "a surface that shows at a pixel was passed over"
               : NULL;
}

const char *oracle_check_click(const scenario *test, const faceted_object *faceted,
                               const click *made) {
    return check_click(&(click_check){.test = test, .made = made}, faceted);
}

/* ---- Every object in reach. */

typedef struct rank {
    int order; /* by priority, then by kind; the lower is first */
    real distance, t;
} rank;

static rank rank_of(const click_check *state, const fpk_hit *hit) {
    const tracked_object *object = tracked_scene_find(&state->test->world, hit->object);
    return (rank){(int)corners_of(object) - 4 * object->desc.priority,
                  pixels_to(state, to_vec3l(hit->position)) - pixel_radius_of(object), hit->t};
}

static bool surely_outranks(rank a, rank b) {
    const real covered = PIXEL_TOLERANCE / 20;
    if (a.order != b.order) {
        return a.order < b.order;
    }
    return a.distance < covered && b.distance < covered
               ? a.t < b.t
               : fmaxl(a.distance, 0) < b.distance - PIXEL_TOLERANCE;
}

const char *oracle_check_click_all(const scenario *test, const faceted_object *faceted,
                                   const click *made, const fpk_hit *hits, size_t count) {
    if (count > 0 ? !same_hit(&hits[0], &made->hit) : made->hit.found) {
        return "the first hit is not the plain click's";
    }
    size_t known = 0;
    for (const tracked_object *object = test->world.objects;
         object < test->world.objects + test->world.count; object++) {
        click alone = {.cursor = made->cursor, .radius = made->radius};
        for (size_t i = 0; i < count; i++) {
            alone.hit = hits[i].object == object->handle ? hits[i] : alone.hit;
        }
        known += alone.hit.found;
        const char *fault =
            check_click(&(click_check){.test = test, .made = &alone, .only = object}, faceted);
        if (fault != NULL) {
            return fault;
        }
    }
    if (known != count) {
        return "a hit names no object, or one for the second time";
    }
    const click_check state = {.test = test, .made = made};
    for (size_t i = 1; i < count; i++) {
        if (surely_outranks(rank_of(&state, &hits[i]), rank_of(&state, &hits[i - 1]))) {
            return "the hits are out of order";
        }
    }
    return NULL;
}
