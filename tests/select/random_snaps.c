/* Snaps to creases, intersections and caps on seeded random scenes. A snap is right if its hit is a
 * listed feature that shows, and no feature that surely counts is better. */
#include "select_oracle.h"
#include "snap_features.h"

#include "support/check.h"
#include "support/oracle.h"
#include "support/oracle_intersect.h"
#include "support/runner.h"
#include "support/vec.h"

#include <stdlib.h>

#define PIXEL_TOLERANCE 0.02L
#define WORLD_TOLERANCE 1e-4L

enum { OBJECTS = 12, STACKED_OBJECTS = 4, CURSORS = 60, KINDS = 5 };

static const fpk_snap_kind by_rank[KINDS] = {FPK_SNAP_VERTEX, FPK_SNAP_INTERSECTION,
                                             FPK_SNAP_MIDPOINT, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};

/* ---- Scenes. */

/* A wall with a doorway, of three rectangles that meet at T-junctions. One is wound backwards. */
static geometry wall_with_doorway(void) {
    static const float rectangles[3][4] = {{-1, -1, -0.5F, 0}, {1, -1, 0, 0}, {-1, 0, 1, 1}};
    fpk_vec3 corners[18];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const float *r = rectangles[i / 6];
        corners[i] = vec(r[(0x16 >> i % 6 & 1) * 2], r[(0x34 >> i % 6 & 1) * 2 + 1], 0);
    }
    return geometry_from(corners, COUNT_OF(corners), FPK_TRIANGLES);
}

/* Steps on a lattice, which often go straight on, overlap and cross. */
static geometry lattice_lines(rng *random) {
    fpk_vec3 ends[36];
    for (size_t i = 0; i < COUNT_OF(ends); i += 6) {
        const fpk_vec3 start = rng_lattice_point(random, 1);
        fpk_vec3 step = vec_scale(rng_lattice_point(random, 1), 0.5F);
        step.x = step.y == 0 && step.z == 0 ? 0.5F : step.x;
        static const float places[6] = {0, 0.25F, 1, 0.25F, 1, 3};
        for (size_t n = 0; n < 6; n++) {
            ends[i + n] = vec_add(start, vec_scale(step, places[n] - 1));
        }
    }
    return geometry_from(ends, COUNT_OF(ends), FPK_LINES);
}

static void build_shapes(scenario *test, mesh_facts *facts) {
    rng *random = &test->random;
    test->shapes[0] = geometry_cube(2);
    test->shapes[1] = lattice_lines(random);
    test->shapes[2] = geometry_blob(random, 2, 0.3F);
    test->shapes[3] = wall_with_doorway();
    test->shapes[4] = geometry_grid(3);
    test->shapes[5] = geometry_soup(random, FPK_POINTS, 6, 0.1F);
    for (size_t i = 0; i < SCENARIO_SHAPES; i++) {
        const bool has_creases = i == 3 || !rng_one_in(random, 3);
        facts[i] = (mesh_facts){has_creases ? rng_range(random, 0.2F, 1) : 0, i == 0 || i == 2};
        const fpk_mesh_desc desc = {.crease_angle = facts[i].crease_angle, .deformable = true};
        require_ok(geometry_build(&test->shapes[i], &desc));
    }
    /* The blob is dented after its build, by each kind of update. */
    geometry *blob = &test->shapes[2];
    for (uint32_t i = 0; i < blob->vertex_count; i++) {
        blob->vertices[i].x *= blob->vertices[i].x > 0 ? 0.7F : 1;
    }
    require_ok(geometry_update(blob));
    const uint32_t raised = rng_below(random, test->shapes[4].vertex_count);
    test->shapes[4].vertices[raised].z = test->query.cap_sections ? 0 : 0.5F;
    require_ok(geometry_update_some(&test->shapes[4], &raised, 1));
}

static tracked_object object_of_shape(const scenario *test, size_t shape) {
    switch (shape) {
    case SCENARIO_SHAPES:
        return box_object(vec(-0.5F, -1, 0), vec(1.5F, 0.5F, 1));
    case SCENARIO_SHAPES + 1:
        return sphere_object(vec(0.1F, 0, 0), 0.9F);
    case SCENARIO_SHAPES + 2:
        return capsule_object(vec(-1, 0.2F, 0), vec(1, 0, 0.3F), 0.5F);
    default:
        return mesh_object(&test->shapes[shape]);
    }
}

/* The first few objects share a transform, so that their edges meet exactly. None of those is an
 * overlay, since rounding would decide what its outline hides. */
static void start_scenario(scenario *test, mesh_facts *facts, uint64_t seed) {
    *test = (scenario){.random = {seed}, .query.cap_sections = seed % 2 == 0};
    rng *random = &test->random;
    build_shapes(test, facts);
    test->world = tracked_scene_create(NULL);
    matrix transform = random_transform(random, TRANSFORM_SHEARED, 1);
    static const size_t stacked[STACKED_OBJECTS] = {0, 1, 3, SCENARIO_SHAPES};
    for (size_t i = 0; i < OBJECTS; i++) {
        const size_t shape =
            i < STACKED_OBJECTS ? stacked[i] : rng_below(random, SCENARIO_SHAPES + 3);
        if (i >= STACKED_OBJECTS) {
            const transform_kind kind = (transform_kind)rng_below(random, TRANSFORM_FLATTENED);
            transform = random_transform(random, kind, 2.5F);
        }
        tracked_object object = object_under(object_of_shape(test, shape), transform);
        randomize_attributes(random, &object);
        object.desc.priority = i < STACKED_OBJECTS ? 0 : object.desc.priority;
        require_ok(tracked_scene_add(&test->world, object));
    }
    require_ok(fpk_scene_commit(test->world.scene));
    scenario_randomize_view(test);
    test->spec.viewport = (fpk_rect){20, 10, 256, 192};
    test->camera = camera_from_spec(&test->spec);
    test->query.x_ray = rng_one_in(random, 3);
    test->query.blocking_layers = rng_one_in(random, 4) ? 1U << rng_below(random, 4) : 0;
    test->query.cap_sections = seed % 2 == 0;
    test->query.clip_plane_count = seed % 2 == 0 ? 1 + seed / 2 % 3 : test->query.clip_plane_count;
    for (size_t i = 0; i < 3; i++) {
        test->planes[i].offset = rng_range(random, 0, 1.5F);
    }
}

/* ---- No feature is better. */

static real pixels_from(const scenario *test, fpk_vec2 cursor, vec3l point) {
    const pixel place = pixel_of(test, point);
    return hypotl(place.x - cursor.x, place.y - cursor.y);
}

/* Bisects on the side of the cursor that the middle is drawn on. */
static vec3l nearest_between(const scenario *test, fpk_vec2 cursor, vec3l a, vec3l b, real reach) {
    const pixel from = pixel_of(test, a), to = pixel_of(test, b);
    const real x = to.x - from.x, y = to.y - from.y;
    if (fabsl(x * (cursor.y - from.y) - y * (cursor.x - from.x)) >= reach * hypotl(x, y)) {
        return a;
    }
    for (int i = 0; i < 24; i++) {
        const vec3l middle = vec3l_scale(vec3l_add(a, b), 0.5L);
        const pixel place = pixel_of(test, middle);
        *(x * (cursor.x - place.x) + y * (cursor.y - place.y) > 0 ? &a : &b) = middle;
    }
    return a;
}

static bool beats(const scenario *test, const feature *rival, fpk_vec2 cursor, real distance) {
    const bool is_point = vec3l_distance(rival->a, rival->b) == 0;
    facet part = {.corners = {rival->a, rival->b}, .count = is_point ? 1 : 2};
    half_space planes[5];
    depth_half_spaces(test, planes);
    const size_t section_count = section_half_spaces(test, rival->object, planes + 2);
    if (!clip_facet(&part, planes, 2, 1e-4L) ||
        !clip_facet(&part, planes + 2, section_count, -1e-9L)) {
        return false;
    }
    /* A curve that is hidden where it is nearest is tried in steps of a pixel. */
    distance -= rival->is_sample && !test->query.x_ray ? 1.5L : PIXEL_TOLERANCE;
    const vec3l point =
        is_point ? rival->a
                 : nearest_between(test, cursor, part.corners[0], part.corners[1], distance);
    return pixels_from(test, cursor, point) < distance &&
           (test->query.x_ray ||
            (point_visibility(test, rival->object, point) == YES &&
             !pixels_may_occlude(test, rival->object, point,
                                 rival->may_be_short && rival->kind != FPK_SNAP_VERTEX &&
                                     pixels_from(test, cursor, rival->a) < distance + 2)));
}

static const feature *find_better(const feature_list *list, const click *made) {
    const scenario *test = list->test;
    real distance = made->radius;
    for (size_t rank = 0; rank < KINDS; rank++) {
        const fpk_snap_kind kind = by_rank[rank];
        if (kind == made->kind) {
            distance = pixels_from(test, made->cursor, to_vec3l(made->hit.position));
        }
        for (size_t i = 0; i < list->count && (made->kinds & kind) != 0; i++) {
            const feature *rival = &list->items[i];
            const bool borders_surface =
                kind == FPK_SNAP_SURFACE && rival->on_cap && rival->kind == FPK_SNAP_EDGE;
            if (rival->certain && (rival->kind == kind || borders_surface) &&
                beats(test, rival, made->cursor, distance)) {
                return rival;
            }
        }
        if (kind == made->kind) {
            break;
        }
    }
    return NULL;
}

/* ---- The hit is a feature that counts. */

static bool is_on_round_surface(const tracked_object *object, vec3l point) {
    const fpk_object_desc *desc = &object->desc;
    const fpk_capsule ball = {desc->sphere.center, desc->sphere.center, desc->sphere.radius};
    const fpk_capsule capsule = desc->shape == FPK_SHAPE_SPHERE ? ball : desc->capsule;
    const matrix *transform = &object->transform;
    const inverse_matrix inverse = invert((vec3l[]){matrix_vector(transform, (vec3l){1, 0, 0}),
                                                    matrix_vector(transform, (vec3l){0, 1, 0}),
                                                    matrix_vector(transform, (vec3l){0, 0, 1})});
    const vec3l local =
        inverse_apply(&inverse, vec3l_sub(point, to_vec3l(matrix_position(transform))));
    return fabsl(gap_to_segment(local, to_vec3l(capsule.a), to_vec3l(capsule.b)) - capsule.radius) <
           WORLD_TOLERANCE;
}

static bool is_listed(const feature_list *list, const click *made, const tracked_object *object) {
    const vec3l point = to_vec3l(made->hit.position);
    const fpk_snap_kind kind = made->kind == FPK_SNAP_SURFACE ? FPK_SNAP_EDGE : made->kind;
    for (const feature *item = list->items; item < list->items + list->count; item++) {
        if (item->object == object && item->kind == kind && item->on_cap == made->hit.on_cap &&
            item->primitive == made->hit.primitive &&
            (item->is_sample ? is_on_round_surface(object, point)
                             : gap_to_segment(point, item->a, item->b) < WORLD_TOLERANCE)) {
            return true;
        }
    }
    return false;
}

static bool has_right_fields(const scenario *test, const fpk_hit *hit,
                             const tracked_object *object) {
    const vec3l point = to_vec3l(hit->position);
    if (hit->on_cap) {
        half_space planes[3];
        return hit->primitive < section_half_spaces(test, object, planes) && hit->u == 0 &&
               hit->v == 0 && fabsl(plane_eval(planes[hit->primitive], point)) < 2e-6L &&
               vec3l_dot(planes[hit->primitive].normal, to_vec3l(hit->normal)) < -0.99999L;
    }
    vec3l named = {0, 0, 0};
    const real weights[3] = {1.0L - hit->u - hit->v, hit->u, hit->v};
    for (size_t i = 0; object->geometry != NULL && i < 3 && i < corners_of(object); i++) {
        named = vec3l_along(named, to_vec3l(geometry_corner(object->geometry, hit->primitive, i)),
                            weights[i]);
    }
    return object->geometry == NULL ||
           vec3l_distance(matrix_point(&object->transform, named), point) < WORLD_TOLERANCE;
}

static const char *check_hit(const feature_list *list, const click *made) {
    const scenario *test = list->test;
    const tracked_object *object = tracked_scene_find(&test->world, made->hit.object);
    facet point = {.corners = {to_vec3l(made->hit.position)}, .count = 1};
    const real distance = pixels_from(test, made->cursor, point.corners[0]);
    if ((made->kind & made->kinds) == 0 || distance > made->radius + PIXEL_TOLERANCE ||
        !clip_to_view(test, object, &point, -WORLD_TOLERANCE)) {
        return "the hit is out of range, or of a kind that was not asked for";
    }
    /* The oracles of picks and of clicks judge the rest of a surface, which among locked objects
     * may be a pick at any pixel. */
    const bool is_plain_surface =
        made->kind == FPK_SNAP_SURFACE &&
        (!made->hit.on_cap || distance < PIXEL_TOLERANCE || test->query.blocking_layers != 0);
    if (!is_plain_surface && !is_listed(list, made, object)) {
        return "the hit is not on such a feature";
    }
    if (!test->query.x_ray && made->kind != FPK_SNAP_SURFACE &&
        point_visibility(test, object, point.corners[0]) == NO) {
        return "the hit is hidden";
    }
    return is_plain_surface || has_right_fields(test, &made->hit, object) ? NULL
                                                                          : "a field is wrong";
}

/* ---- The trials. */

/* Aims near a feature, and half the time at one on a cap. */
static click random_snap(scenario *test, const feature_list *list) {
    rng *random = &test->random;
    click made = {.cursor = scenario_cursor(test)};
    made.radius = rng_range(random, 2, 12);
    made.kinds = 1 + rng_below(random, 31);
    const bool wants_cap = rng_one_in(random, 2) && test->query.cap_sections;
    for (int i = 0; i < 50 && list->count > 0; i++) {
        const feature *aim = &list->items[rng_below(random, list->count)];
        facet point = {.corners = {vec3l_scale(vec3l_add(aim->a, aim->b), 0.5L)}, .count = 1};
        const pixel place = pixel_of(test, point.corners[0]);
        if (aim->on_cap == wants_cap && clip_to_view(test, aim->object, &point, -1e-6L) &&
            fabsl(place.x) + fabsl(place.y) < 1000) {
            const fpk_vec3 offset = rng_point(random, 6);
            made.cursor = (fpk_vec2){(float)place.x + offset.x, (float)place.y + offset.y};
            made.kinds = rng_one_in(random, 2) ? (uint32_t)aim->kind : made.kinds;
            made.kinds = wants_cap && rng_one_in(random, 5) ? FPK_SNAP_SURFACE : made.kinds;
            break;
        }
    }
    require_ok(fpk_scene_snap(test->world.scene, &test->camera, made.cursor, made.radius,
                              made.kinds, &test->query, &made.hit, &made.kind));
    return made;
}

static void snaps(void) {
    size_t tally[2][FPK_SNAP_INTERSECTION + 1] = {{0}}; /* by on_cap and by kind */
    for (uint64_t seed = 0; seed < scenario_count(36); seed++) {
        scenario test;
        mesh_facts facts[SCENARIO_SHAPES];
        start_scenario(&test, facts, seed);
        const feature_list list = list_features(&test, facts);
        for (int i = 0; i < CURSORS; i++) {
            const click made = random_snap(&test, &list);
            const char *fault = made.hit.found ? check_hit(&list, &made) : NULL;
            ASSERT_MSG(fault == NULL, "seed %d, snap %d of kind %d, on_cap %d: %s", (int)seed, i,
                       (int)made.kind, made.hit.on_cap, fault);
            const feature *better = find_better(&list, &made);
            ASSERT_MSG(better == NULL, "seed %d, snap %d: kind %d, on_cap %d, was passed over",
                       (int)seed, i, (int)better->kind, better->on_cap);
            tally[made.hit.on_cap][made.kind]++;
        }
        free(list.items);
        scenario_free(&test);
    }
    for (size_t i = 0; i < KINDS; i++) {
        ASSERT_MSG(tally[0][by_rank[i]] > 0 && tally[1][by_rank[i]] > 0, "kind %d",
                   (int)by_rank[i]);
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(snaps)};
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
