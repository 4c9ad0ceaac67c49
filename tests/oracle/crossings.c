/* Every surface along a ray; and what clockwise meshes and locked layers do to the ray queries. */
#include "support/expect.h"
#include "support/runner.h"
#include "support/workload.h"

enum { MAX_HITS = 256 };

typedef struct hit_list {
    fpk_hit hits[MAX_HITS];
    size_t count;
} hit_list;

static const hit_list *cross_mesh(const geometry *shape, fpk_ray ray) {
    static hit_list list;
    ASSERT_OK(fpk_mesh_pick_crossings(shape->mesh, &ray, NULL, list.hits, MAX_HITS, &list.count));
    ASSERT(list.count <= MAX_HITS);
    return &list;
}

static int exits_minus_entries(const hit_list *list) {
    int balance = 0;
    for (size_t i = 0; i < list->count; i++) {
        balance += list->hits[i].front_face ? -1 : 1;
    }
    return balance;
}

static void random_filters_on_random_scenes(void) {
    const size_t sizes[] = {3, 30, 400};
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        random_scene *fixture = random_scene_create(i, sizes[i], NULL);
        for (size_t round = 0; round < reduced(60); round++) {
            filter some;
            random_filter(&random, &fixture->world, fixture->extent, &some);
            fpk_ray *rays = random_scene_rays(fixture, &random, 20);
            ASSERT_PASSES(audit_crossings(&fixture->world, (ray_set){rays, 20, &some.query, 0}));
            free(rays);
        }
        random_scene_free(fixture);
    }
}

static void a_cube_is_left_once_through_a_diagonal_an_edge_or_a_corner(void) {
    geometry cube = built(geometry_cube(1));
    for (int i = 0; i < 27; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const fpk_vec3 way = vec((float)steps[0], (float)steps[1], (float)steps[2]);
        if (i != 13) {
            const hit_list *list = cross_mesh(&cube, fpk_ray_make(vec(0, 0, 0), way));
            ASSERT(list->count == 1 && !list->hits[0].front_face && list->hits[0].t == 1);
        }
    }
    geometry_free(&cube);
}

/* Rays between lattice points run through vertices, along edges and within faces. */
static void rays_that_graze_a_closed_mesh_have_as_many_exits_as_entries(void) {
    rng random = {2};
    geometry cube = geometry_cube(4);
    geometry_move(&cube, 2, vec(0, 0, 0));
    cube = built(cube);
    tracked_scene world = scene_with(mesh_object(&cube));
    size_t crossed = 0;
    const size_t count = reduced(3000);
    for (size_t i = 0; i < count; i++) {
        const fpk_vec3 way = rng_lattice_point(&random, 2);
        const fpk_vec3 origin = vec_sub(rng_lattice_point(&random, 2), vec_scale(way, 8));
        const fpk_ray ray = fpk_ray_make(origin, way);
        if (vec3l_length(to_vec3l(way)) > 0) {
            const hit_list *list = cross_mesh(&cube, ray);
            ASSERT(exits_minus_entries(list) == 0 && list->count <= 2);
            crossed += list->count > 0;
            ASSERT_PASSES(audit_crossings(&world, (ray_set){&ray, i % 10 == 0, NULL, 0}));
        }
    }
    ASSERT(crossed > count / 2 && crossed < count);
    tracked_scene_free(&world);
    geometry_free(&cube);
}

static void a_mesh_query_gives_what_its_instance_does(void) {
    rng random = {3};
    geometry soup = built(geometry_soup(&random, FPK_TRIANGLES, 500, 0.3F));
    tracked_scene world = scene_with(mesh_object(&soup));
    static hit_list in_scene;
    size_t total = 0;
    for (size_t i = 0; i < 100; i++) {
        const fpk_ray ray = rng_ray(&random, 1);
        const hit_list *in_mesh = cross_mesh(&soup, ray);
        ASSERT_OK(fpk_scene_pick_crossings(world.scene, &ray, NULL, in_scene.hits, MAX_HITS,
                                           &in_scene.count));
        ASSERT(in_scene.count == in_mesh->count);
        for (size_t k = 0; k < in_scene.count; k++, total++) {
            in_scene.hits[k].object = 0;
            ASSERT(same_hit(&in_scene.hits[k], &in_mesh->hits[k]));
        }
    }
    ASSERT(total > 100);
    tracked_scene_free(&world);
    geometry_free(&soup);
}

static void lines_and_empty_meshes_have_no_crossings(void) {
    rng random = {4};
    geometry shapes[] = {built(geometry_soup(&random, FPK_LINES, 50, 1)),
                         built(geometry_blank(0, 0))};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        ASSERT(cross_mesh(&shapes[i], ray_down(0, 0, 5))->count == 0);
        geometry_free(&shapes[i]);
    }
}

static void a_clockwise_cube_shows_its_near_face(void) {
    geometry cube = built(geometry_rewound(geometry_cube(1)));
    const fpk_hit hit = pick_mesh(&cube, ray_down(0.5F, 0.25F, 5), &culling);
    ASSERT_HIT_AT(hit, 4);
    ASSERT(hit.front_face);
    ASSERT_NEAR(hit.normal, vec(0, 0, 1));
    geometry_free(&cube);
}

static void clockwise_meshes_in_every_query(void) {
    rng random = {5};
    geometry blob = built(geometry_rewound(geometry_blob(&random, 4, 0.3F)));
    const matrix mirrored = random_transform(&random, TRANSFORM_MIRRORED, 0.2F);
    tracked_scene world = scene_with(object_under(mesh_object(&blob), mirrored));
    fpk_ray rays[128];
    for (size_t i = 0; i < COUNT_OF(rays); i++) { /* the first half make a packet */
        rays[i] =
            i < 64 ? ray_towards(vec(0, 0, 9), rng_point(&random, 0.05F)) : rng_ray(&random, 1);
    }
    for (size_t i = 0; i < 2; i++) {
        const ray_set set = {rays, COUNT_OF(rays), i == 0 ? NULL : &culling, 0};
        ASSERT_PASSES(audit_mesh(&blob, set));
        ASSERT_PASSES(audit_scene(&world, set));
        ASSERT_PASSES(audit_crossings(&world, set));
    }
    tracked_scene_free(&world);
    geometry_free(&blob);
}

typedef fpk_status list_query(const fpk_scene *, const fpk_ray *, const fpk_query *, fpk_hit *,
                              size_t, size_t *);

static bool is_locked(const tracked_scene *world, const fpk_query *query, const fpk_hit *hit) {
    return (query->blocking_layers >> tracked_scene_find(world, hit->object)->desc.layer & 1U) != 0;
}

/* Returns the list with nothing locked, cut short at its first locked hit. */
static const hit_list *assert_list_ends_at_lock(list_query *run, const tracked_scene *world,
                                                const fpk_ray *ray, const fpk_query *query) {
    static hit_list whole;
    static hit_list given;
    fpk_query unlocked = *query;
    unlocked.blocking_layers = 0;
    ASSERT_OK(run(world->scene, ray, &unlocked, whole.hits, MAX_HITS, &whole.count));
    ASSERT_OK(run(world->scene, ray, query, given.hits, MAX_HITS, &given.count));
    ASSERT(given.count <= whole.count && whole.count <= MAX_HITS);
    for (size_t i = 0; i < given.count; i++) {
        ASSERT(same_hit(&given.hits[i], &whole.hits[i]) &&
               !is_locked(world, query, &given.hits[i]));
    }
    ASSERT(given.count == whole.count || is_locked(world, query, &whole.hits[given.count]));
    return &given;
}

static void locked_objects_hide_but_are_never_returned(void) {
    enum { RAYS = 70 };
    rng random = {6};
    random_scene *fixture = random_scene_create(6, 60, NULL);
    const tracked_scene *world = &fixture->world;
    size_t blocked = 0;
    for (size_t round = 0; round < 30; round++) {
        filter some;
        random_filter(&random, world, fixture->extent, &some);
        some.query.blocking_layers = 1U << rng_below(&random, 4);
        some.query.cap_sections = round % 2 == 0;
        fpk_ray *rays = random_scene_rays(fixture, &random, RAYS);
        fpk_hit batch[RAYS];
        ASSERT_OK(fpk_scene_pick_batch(world->scene, rays, RAYS, &some.query, batch));
        for (size_t i = 0; i < RAYS; i++) {
            (void)assert_list_ends_at_lock(fpk_scene_pick_crossings, world, &rays[i], &some.query);
            const hit_list *all =
                assert_list_ends_at_lock(fpk_scene_pick_all, world, &rays[i], &some.query);
            fpk_hit hit;
            bool occluded = false;
            ASSERT_OK(fpk_scene_pick(world->scene, &rays[i], &some.query, &hit));
            ASSERT(same_hit(&hit, all->count > 0 ? all->hits : &(fpk_hit){0}));
            ASSERT(same_hit(&hit, &batch[i]));
            ASSERT_OK(fpk_scene_occluded(world->scene, &rays[i], &some.query, &occluded));
            ASSERT_PASSES(oracle_check_occluded(world, &rays[i], &some.query, occluded));
            blocked += occluded && !hit.found;
        }
        free(rays);
    }
    ASSERT(blocked > 100);
    random_scene_free(fixture);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(random_filters_on_random_scenes),
        TEST_CASE(a_cube_is_left_once_through_a_diagonal_an_edge_or_a_corner),
        TEST_CASE(rays_that_graze_a_closed_mesh_have_as_many_exits_as_entries),
        TEST_CASE(a_mesh_query_gives_what_its_instance_does),
        TEST_CASE(lines_and_empty_meshes_have_no_crossings),
        TEST_CASE(a_clockwise_cube_shows_its_near_face),
        TEST_CASE(clockwise_meshes_in_every_query),
        TEST_CASE(locked_objects_hide_but_are_never_returned),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
