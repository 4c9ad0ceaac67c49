/* fpk_scene_section against brute force in long double, on seeded scenes. */
#include "contour_list.h"
#include "support/runner.h"
#include "support/workload.h"

/* One object's part of an answer. */
typedef struct judged_cut {
    const tracked_object *object;
    fpk_plane plane;
    const fpk_query *query;
    const fpk_segment *segments;
    size_t count;
    real margin; /* 1e-5 of the size involved */
} judged_cut;

static real height_over(fpk_plane plane, vec3l point) {
    const vec3l normal = to_vec3l(plane.normal);
    return (vec3l_dot(normal, point) + plane.offset) / vec3l_length(normal);
}

/* Negative for a point that is clipped away. */
static real clearance(const fpk_query *query, vec3l point) {
    real least = INFINITY;
    for (size_t i = 0; i < query->clip_plane_count; i++) {
        least = fminl(least, height_over(query->clip_planes[i], point));
    }
    return least;
}

static vec3l axis_of(const matrix *transform, size_t axis) {
    return matrix_vector(transform, (vec3l){axis == 0, axis == 1, axis == 2});
}

static real determinant(const matrix *transform) {
    return vec3l_dot(axis_of(transform, 0),
                     vec3l_cross(axis_of(transform, 1), axis_of(transform, 2)));
}

static bool is_flattened(const tracked_object *object) {
    return fabsl(determinant(&object->transform)) < 1e-4L;
}

/* ---- Meshes: each triangle is cut by itself. */

typedef enum verdict { UNCUT, CUT, TOO_CLOSE_TO_CALL } verdict;

/* Clips a segment. An end that is near a clip plane may be kept or not, and one on a plane that the
 * segment grazes moves far with the plane's slack. */
static verdict clip_exactly(const judged_cut *cut, vec3l ends[2]) {
    for (size_t i = 0; i < cut->query->clip_plane_count; i++) {
        const real a = height_over(cut->query->clip_planes[i], ends[0]);
        const real b = height_over(cut->query->clip_planes[i], ends[1]);
        if (fminl(fabsl(a), fabsl(b)) < cut->margin ||
            (a * b < 0 && fabsl(a - b) < vec3l_distance(ends[0], ends[1]) / 4)) {
            return TOO_CLOSE_TO_CALL;
        }
        if (a < 0 && b < 0) {
            return UNCUT;
        }
        if (a * b < 0) {
            ends[b < 0] = vec3l_along(ends[0], vec3l_sub(ends[1], ends[0]), a / (a - b));
        }
    }
    return vec3l_distance(ends[0], ends[1]) > cut->margin ? CUT : TOO_CLOSE_TO_CALL;
}

/* The ends come in the order that has the triangle's front on the right. */
static verdict cut_exactly(const judged_cut *cut, uint32_t triangle, vec3l ends[2]) {
    const tracked_object *object = cut->object;
    vec3l corners[3];
    real heights[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = matrix_point(&object->transform,
                                  to_vec3l(geometry_corner(object->geometry, triangle, i)));
        heights[i] = height_over(cut->plane, corners[i]);
        if (fabsl(heights[i]) < cut->margin) {
            return TOO_CLOSE_TO_CALL;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        const size_t next = (i + 1) % 3;
        if (heights[i] * heights[next] < 0) {
            ends[count++] = vec3l_along(corners[i], vec3l_sub(corners[next], corners[i]),
                                        heights[i] / (heights[i] - heights[next]));
        }
    }
    if (count == 0) {
        return UNCUT;
    }
    const vec3l normal =
        vec3l_cross(vec3l_sub(corners[1], corners[0]), vec3l_sub(corners[2], corners[0]));
    const vec3l right = vec3l_cross(vec3l_sub(ends[1], ends[0]), to_vec3l(cut->plane.normal));
    const bool is_turned = object->geometry->clockwise != (determinant(&object->transform) < 0);
    if ((vec3l_dot(right, normal) < 0) != is_turned) {
        const vec3l first = ends[0];
        ends[0] = ends[1];
        ends[1] = first;
    }
    return clip_exactly(cut, ends);
}

static bool runs_between(const fpk_segment *segment, vec3l from, vec3l to, real margin) {
    return vec3l_distance(to_vec3l(segment->a), from) <= margin &&
           vec3l_distance(to_vec3l(segment->b), to) <= margin;
}

/* Returns how many segments were matched. */
static size_t judge_mesh(const judged_cut *cut) {
    const size_t triangle_count = geometry_primitive_count(cut->object->geometry);
    size_t *places = test_array(triangle_count, sizeof *places); /* from 1 */
    for (size_t i = 0; i < cut->count; i++) {
        const uint32_t triangle = cut->segments[i].primitive;
        ASSERT(triangle < triangle_count && places[triangle] == 0);
        places[triangle] = i + 1;
    }
    size_t matched = 0;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        vec3l ends[2];
        const verdict found = cut_exactly(cut, triangle, ends);
        ASSERT(found == TOO_CLOSE_TO_CALL || (places[triangle] != 0) == (found == CUT));
        if (found == CUT) {
            const fpk_segment *segment = &cut->segments[places[triangle] - 1];
            ASSERT(runs_between(segment, ends[0], ends[1], cut->margin) ||
                   (is_flattened(cut->object) &&
                    runs_between(segment, ends[1], ends[0], cut->margin)));
            matched++;
        }
    }
    free(places);
    return matched;
}

/* ---- Solids: the polygon lies on the surface, and holds the points that are inside. */

static vec3l to_local(const matrix *transform, vec3l world) {
    const vec3l offset = vec3l_sub(world, to_vec3l(matrix_position(transform)));
    real parts[3];
    for (size_t i = 0; i < 3; i++) {
        parts[i] = vec3l_dot(
            offset, vec3l_cross(axis_of(transform, (i + 1) % 3), axis_of(transform, (i + 2) % 3)));
    }
    return vec3l_scale((vec3l){parts[0], parts[1], parts[2]}, 1 / determinant(transform));
}

static real depth_behind_face(fpk_box box, size_t face, vec3l p) {
    const real depths[6] = {p.x - box.min.x, box.max.x - p.x, p.y - box.min.y,
                            box.max.y - p.y, p.z - box.min.z, box.max.z - p.z};
    return depths[face];
}

static fpk_capsule as_capsule(const fpk_object_desc *desc) {
    return desc->shape == FPK_SHAPE_CAPSULE
               ? desc->capsule
               : (fpk_capsule){desc->sphere.center, desc->sphere.center, desc->sphere.radius};
}

/* In object space, and negative outside. */
static real depth_in(const tracked_object *object, vec3l world) {
    const vec3l point = to_local(&object->transform, world);
    if (object->desc.shape == FPK_SHAPE_BOX) {
        real least = INFINITY;
        for (size_t face = 0; face < 6; face++) {
            least = fminl(least, depth_behind_face(object->desc.box, face, point));
        }
        return least;
    }
    const fpk_capsule capsule = as_capsule(&object->desc);
    const vec3l a = to_vec3l(capsule.a);
    const vec3l axis = vec3l_sub(to_vec3l(capsule.b), a);
    const real along = vec3l_dot(vec3l_sub(point, a), axis) / vec3l_dot(axis, axis);
    return capsule.radius - vec3l_distance(point, vec3l_along(a, axis, fminl(fmaxl(along, 0), 1)));
}

static void judge_side(const judged_cut *cut, const fpk_segment *side) {
    const tracked_object *object = cut->object;
    const bool is_box = object->desc.shape == FPK_SHAPE_BOX;
    const real sag = is_box ? 0 : 0.001L * as_capsule(&object->desc).radius;
    const vec3l a = to_vec3l(side->a);
    for (int step = 0; step <= 4; step++) {
        const vec3l point = vec3l_along(a, vec3l_sub(to_vec3l(side->b), a), step / 4.0L);
        const real depth = depth_in(object, point);
        ASSERT(depth >= -cut->margin);
        if (side->primitive == UINT32_MAX) {
            ASSERT(clearance(cut->query, point) <= cut->margin);
        } else {
            ASSERT(side->primitive < (is_box ? 6U : 1U) && depth <= sag + cut->margin / 8);
            ASSERT(!is_box ||
                   depth_behind_face(object->desc.box, side->primitive,
                                     to_local(&object->transform, point)) <= cut->margin);
        }
    }
}

static bool is_left_of_every_side(const judged_cut *cut, vec3l point) {
    for (size_t i = 0; i < cut->count; i++) {
        const vec3l a = to_vec3l(cut->segments[i].a);
        const vec3l side = vec3l_sub(to_vec3l(cut->segments[i].b), a);
        if (vec3l_length(side) > 10 * cut->margin &&
            vec3l_dot(vec3l_cross(side, vec3l_sub(point, a)), to_vec3l(cut->plane.normal)) < 0) {
            return false;
        }
    }
    return cut->count > 0;
}

/* Returns how many points were found inside. */
static size_t judge_solid(const judged_cut *cut, rng *random) {
    for (size_t i = 0; i < cut->count; i++) {
        judge_side(cut, &cut->segments[i]);
    }
    size_t inside = 0;
    for (size_t i = 0; i < 20; i++) {
        vec3l point = matrix_point(&cut->object->transform, to_vec3l(rng_point(random, 1)));
        point = vec3l_along(point, vec3l_unit(to_vec3l(cut->plane.normal)),
                            -height_over(cut->plane, point));
        if (depth_in(cut->object, point) > 0.01L && clearance(cut->query, point) > 0.01L) {
            ASSERT(is_left_of_every_side(cut, point));
            inside++;
        }
    }
    return inside;
}

/* ---- Scenes. */

typedef struct tally {
    size_t triangles, points_inside;
} tally;

static bool is_left_out(const tracked_object *object, const fpk_query *query) {
    bool is_ignored = (query->ignore_layers >> object->desc.layer & 1) != 0;
    for (size_t i = 0; i < query->ignore_object_count; i++) {
        is_ignored |= query->ignore_objects[i] == object->handle;
    }
    return is_ignored || object->desc.hidden || object->desc.priority > 0;
}

static void judge_object(const judged_cut *cut, rng *random, tally *seen) {
    for (size_t i = 0; i < cut->count; i++) {
        const vec3l ends[2] = {to_vec3l(cut->segments[i].a), to_vec3l(cut->segments[i].b)};
        for (size_t k = 0; k < 2; k++) {
            ASSERT(fabsl(height_over(cut->plane, ends[k])) <= cut->margin);
            ASSERT(clearance(cut->query, ends[k]) >= -cut->margin);
        }
    }
    if (is_left_out(cut->object, cut->query)) {
        ASSERT(cut->count == 0);
    } else if (cut->object->geometry != NULL) {
        seen->triangles += judge_mesh(cut);
    } else if (cut->count > 0 || !is_flattened(cut->object)) {
        const fpk_segment *last = cut->count > 0 ? &cut->segments[cut->count - 1] : NULL;
        ASSERT(last == NULL || (last->contour == 0 && same_point(last->b, cut->segments->a)));
        seen->points_inside += is_flattened(cut->object) ? 0 : judge_solid(cut, random);
    }
}

static void judge_scene(const tracked_scene *world, fpk_plane plane, const fpk_query *query,
                        real size, rng *random, tally *seen) {
    const contour_list list = checked_section(world->scene, plane, query);
    size_t total = 0;
    for (size_t i = 0; i < world->count; i++) {
        judged_cut cut = {&world->objects[i], plane, query, list.segments, 0, 1e-5L * size};
        for (size_t k = list.count; k-- > 0;) {
            if (list.segments[k].object == cut.object->handle) {
                cut.segments = &list.segments[k];
                cut.count++;
            }
        }
        judge_object(&cut, random, seen);
        total += cut.count;
    }
    ASSERT(total == list.count);
    free(list.segments);
}

static fpk_plane random_plane(rng *random, float extent) {
    const vec3l point = to_vec3l(rng_point(random, extent / 2));
    const fpk_vec3 normal = rng_one_in(random, 4) ? vec(0, -1, 0) : rng_direction(random);
    return plane_through(point, vec_scale(normal, ldexpf(1, (int)rng_below(random, 41) - 20)));
}

static void edited_scenes_match_brute_force_under_every_filter(void) {
    tally seen = {0};
    const size_t scene_count = reduced(40);
    for (uint64_t seed = 1; seed <= scene_count; seed++) {
        rng random = {seed};
        random_scene *fixture = random_scene_create(seed, 40, NULL);
        for (size_t round = 0; round < 8; round++) {
            filter some;
            random_filter(&random, &fixture->world, fixture->extent, &some);
            const fpk_plane plane = random_plane(&random, fixture->extent);
            judge_scene(&fixture->world, plane, &some.query, fixture->extent + 2, &random, &seen);
            ASSERT_OK(random_scene_edit(fixture, rng_next(&random)));
            ASSERT_OK(fpk_scene_commit(fixture->world.scene));
        }
        random_scene_free(fixture);
    }
    ASSERT_MSG(seen.triangles > 100 * scene_count && seen.points_inside > 50 * scene_count,
               "%zu, %zu", seen.triangles, seen.points_inside);
}

static void large_meshes_of_both_windings_match_brute_force(void) {
    rng random = {2};
    geometry shapes[] = {built(geometry_blob(&random, 14, 0.1F)),
                         built(geometry_rewound(geometry_blob(&random, 9, 0.5F))),
                         built(geometry_soup(&random, FPK_TRIANGLES, 1500, 0.2F)),
                         built(geometry_needles(&random, 300))};
    tally seen = {0};
    for (size_t i = 0; i < reduced(120); i++) {
        const matrix transform =
            random_transform(&random, (transform_kind)(i % TRANSFORM_FLATTENED), 0.2F);
        tracked_scene world =
            scene_with(object_under(mesh_object(&shapes[i % COUNT_OF(shapes)]), transform));
        const fpk_plane planes[] = {random_plane(&random, 1), {{0, 0.6F, 0.8F}, 0.1F}};
        const fpk_query query = {.clip_planes = &planes[1], .clip_plane_count = i % 3 == 0};
        judge_scene(&world, planes[0], &query, 2, &random, &seen);
        tracked_scene_free(&world);
    }
    ASSERT_MSG(seen.triangles > 50 * reduced(120), "%zu", seen.triangles);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        geometry_free(&shapes[i]);
    }
}

/* The plane runs ever nearer to the axis of ever longer capsules, so the tips grow sharp. Each is
 * cut through one end, which is at the origin, where floats can show it. */
static void slender_capsules_keep_their_tolerance(void) {
    rng random = {3};
    for (int power = 0; power <= 24; power += 2) {
        const float length = ldexpf(1, power);
        for (size_t i = 0; i < reduced(10); i++) {
            tracked_scene world = scene_with(capsule_object(vec(0, 0, 0), vec(length, 0, 0), 1));
            const float slope = i == 0 ? 0 : rng_range(&random, -4, 4) / length;
            const fpk_plane plane = {{slope, 0, 1}, rng_range(&random, -0.95F, 0.95F)};
            const contour_list list = checked_section(world.scene, plane, NULL);
            ASSERT(list.closed_count == 1 && list.area > 0 && list.count < 220);
            const judged_cut cut = {world.objects, plane, &(fpk_query){0}, NULL, 0, 2e-5L};
            for (size_t k = 0; k < list.count; k++) {
                if (fmaxf(list.segments[k].a.x, list.segments[k].b.x) < 0.999F * length ||
                    length < 64) {
                    judge_side(&cut, &list.segments[k]);
                }
            }
            free(list.segments);
            tracked_scene_free(&world);
        }
    }
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(edited_scenes_match_brute_force_under_every_filter),
                                      TEST_CASE(large_meshes_of_both_windings_match_brute_force),
                                      TEST_CASE(slender_capsules_keep_their_tolerance)};
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
