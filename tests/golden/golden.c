/* Hashes the answers of every kind of query on seeded inputs, on each ISA of this CPU. Every
 * platform must arrive at the same hash. The inputs use no libm function but the square root, and
 * no fused multiply-add.
 *
 * A deliberate change to an answer's bits, or to tests/support, needs a new EXPECTED_HASH; the
 * suites in tests/oracle say whether the new answers are right. */
#include "support/cameras.h"
#include "support/check.h"
#include "support/digest_editor.h"
#include "support/isa.h"
#include "support/jobs.h"
#include "support/random_scene.h"
#include "support/vec.h"

#include <fastpick/fastpick.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECTED_HASH UINT64_C(0x3CC6EFC670517FE5)

enum { RAYS = 200 };

static const float scales[] = {1, 1e-18F, 1e24F};
static const fpk_rect viewport = {30, 10, 40, 24};

static fpk_camera random_camera(rng *random, float extent) {
    const camera_spec spec = random_camera_spec(random, extent, viewport);
    return camera_from_spec(&spec);
}

static uint64_t hash_flat_kernels(rng *random) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(scales) * FLAT_KIND_COUNT; i++) {
        flat_set set = flat_random(random, (flat_kind)(i % 3), 45, scales[i / 3]);
        fpk_ray *rays = rng_rays(random, RAYS / 4, scales[i / 3]);
        hash = digest_flat(hash, &set, rays, RAYS / 4, MUST_HIT);
        free(rays);
        flat_free(&set);
    }
    return hash;
}

/* Half the rays are aimed at vertices, which takes them down the exact path. Frees the shape. */
static uint64_t hash_mesh(uint64_t hash, rng *random, geometry shape, float scale) {
    geometry_move(&shape, scale, vec(0, 0, 0));
    require_ok(geometry_build(&shape, &(fpk_mesh_desc){.deformable = true}));
    fpk_ray *rays = rng_rays(random, RAYS, scale);
    for (size_t i = 0; i < RAYS; i += 2) {
        const fpk_vec3 eye = vec_scale(vec(3, 4, 5), i % 4 ? scale : 0);
        rays[i] = ray_towards(eye, shape.vertices[rng_below(random, shape.vertex_count)]);
    }
    hash = digest_mesh(hash, shape.mesh, rays, RAYS, NULL, MUST_HIT);

    filter some;
    random_filter(random, NULL, scale, &some);
    geometry_move(&shape, 0.75F, rng_point(random, 0.1F * scale));
    require_ok(geometry_update(&shape));
    hash = digest_mesh(hash, shape.mesh, rays, RAYS, &some.query, MUST_HIT);
    free(rays);
    geometry_free(&shape);
    return hash;
}

static uint64_t hash_meshes(rng *random) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        hash = hash_mesh(hash, random, geometry_blob(random, 8, 0.3F), scales[i]);
        hash = hash_mesh(hash, random, geometry_needles(random, 300), scales[i]);
        hash = hash_mesh(hash, random, geometry_lattice(random, 60, 2), scales[i]);
    }
    return hash;
}

static uint64_t hash_scenes(rng *random) {
    job_shuffler workers = {0};
    random_scene *fixture =
        random_scene_create(1, 1500, &(fpk_scene_desc){.jobs = shuffled_jobs(&workers, 3)});
    uint64_t hash = 0;
    for (size_t frame = 0; frame < 6; frame++) {
        filter some;
        random_filter(random, &fixture->world, fixture->extent, &some);
        fpk_ray *rays = random_scene_rays(fixture, random, RAYS);
        hash = digest_scene(hash, fixture->world.scene, rays, RAYS, frame % 2 ? &some.query : NULL,
                            MUST_HIT);
        free(rays);
        for (size_t i = 0; i < 200; i++) {
            require_ok(random_scene_edit(fixture, rng_next(random)));
        }
        require_ok(fpk_scene_commit(fixture->world.scene));
    }
    for (uint32_t tile = 1; tile <= 8; tile *= 8) {
        const fpk_camera camera = random_camera(random, fixture->extent);
        size_t count = 0;
        fpk_ray *rays = camera_pixel_rays(&camera, tile, &count);
        hash = digest_scene(hash, fixture->world.scene, rays, count, NULL, MUST_HIT);
        free(rays);
    }
    random_scene_free(fixture);
    return hash;
}

static uint64_t hash_cameras_and_gizmos(rng *random) {
    uint64_t hash = 0;
    for (size_t i = 0; i < RAYS; i++) {
        const fpk_camera camera = random_camera(random, 10);
        const fpk_vec3 point = rng_point(random, 10);
        const fpk_vec3 axis = rng_direction(random);
        struct {
            fpk_ray ray;
            fpk_vec2 cursor;
            fpk_vec3 on_plane;
            float along;
        } answers;
        bool found[3];
        require_ok(fpk_camera_ray(&camera, random_cursor(random, viewport), &answers.ray));
        require_ok(fpk_camera_project(&camera, point, &answers.cursor, &found[0]));
        require_ok(fpk_ray_meet_plane(&answers.ray, (fpk_plane){axis, point.x}, &answers.on_plane,
                                      &found[1]));
        require_ok(fpk_ray_nearest_on_axis(&answers.ray, point, axis, &answers.along, &found[2]));
        hash = digest_bytes(hash, &answers, sizeof answers);
        hash = digest_number(hash, found[0] + 2U * found[1] + 4U * found[2]);
    }
    return hash;
}

/* Adds a mesh of lines and one of points, which fill the scene, and commits it. */
static void add_sketches(rng *random, random_scene *fixture, geometry sketches[2]) {
    for (size_t i = 0; i < 2; i++) {
        sketches[i] = geometry_soup(random, i == 0 ? FPK_LINES : FPK_POINTS, 60, 0.3F);
        geometry_move(&sketches[i], fixture->extent, vec(0, 0, 0));
        require_ok(geometry_build(&sketches[i], NULL));
        require_ok(tracked_scene_add(&fixture->world, mesh_object(&sketches[i])));
    }
    require_ok(fpk_scene_commit(fixture->world.scene));
}

static uint64_t hash_selection(rng *random) {
    random_scene *fixture = random_scene_create(2, 150, NULL);
    geometry sketches[2];
    add_sketches(random, fixture, sketches);
    uint64_t hash = 0;
    for (size_t i = 0; i < 8; i++) {
        const fpk_camera camera = random_camera(random, fixture->extent);
        filter some;
        random_filter(random, &fixture->world, fixture->extent, &some);
        const fpk_query *query = i % 2 ? &some.query : NULL;
        hash = digest_selection(hash, fixture->world.scene, &camera, query, rng_next(random),
                                MUST_HIT);
    }
    random_scene_free(fixture);
    geometry_free(&sketches[0]);
    geometry_free(&sketches[1]);
    return hash;
}

/* Adds parts as a CAD viewer has them: with creases, clockwise, and with wide, biased lines. */
static void add_styled_parts(rng *random, random_scene *fixture, geometry parts[2]) {
    parts[0] = geometry_rewound(geometry_blob(random, 3, 0.2F));
    parts[1] = geometry_soup(random, FPK_LINES, 20, 0.5F);
    for (size_t i = 0; i < 2; i++) {
        require_ok(
            geometry_build(&parts[i], &(fpk_mesh_desc){.crease_angle = 0.5F, .selectable = true}));
    }
    for (size_t i = 0; i < 24; i++) {
        tracked_object part = mesh_object(&parts[i % 2]);
        part.transform = random_transform(random, (transform_kind)(i % 5), fixture->extent);
        part.desc.pixel_radius = rng_range(random, 0, 2);
        part.desc.depth_bias = rng_range(random, 0, 0.2F);
        require_ok(tracked_scene_add(&fixture->world, part));
    }
}

static uint64_t hash_editor_scene(rng *random, bool is_spatial) {
    random_scene *fixture = random_scene_create(3, 60, NULL);
    geometry extras[4];
    add_styled_parts(random, fixture, extras);
    add_sketches(random, fixture, extras + 2);
    uint64_t hash = 0;
    for (size_t i = 0; i < 16; i++) {
        camera_spec spec = random_camera_spec(random, fixture->extent, viewport);
        spec.depth_range = (fpk_depth_range)(i % 4);
        const fpk_camera camera = camera_from_spec(&spec);
        filter some;
        random_filter(random, &fixture->world, fixture->extent, &some);
        const uint64_t seed = rng_next(random);
        const fpk_query *query = i > 0 ? &some.query : NULL;
        const hit_rule rule = i > 0 ? MAY_MISS : MUST_HIT;
        hash = is_spatial
                   ? digest_spatial(hash, &fixture->world, fixture->extent, query, seed, rule)
                   : digest_editor(hash, &fixture->world, &camera, query, seed, rule);
    }
    random_scene_free(fixture);
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        geometry_free(&extras[i]);
    }
    return hash;
}

static uint64_t hash_editor(rng *random) {
    return hash_editor_scene(random, false);
}

static uint64_t hash_spatial(rng *random) {
    return hash_editor_scene(random, true);
}

int main(void) {
    static const struct {
        const char *name;
        uint64_t (*hash)(rng *random);
    } parts[] = {{"flat", hash_flat_kernels},   {"meshes", hash_meshes},
                 {"scenes", hash_scenes},       {"cameras", hash_cameras_and_gizmos},
                 {"selection", hash_selection}, {"editor", hash_editor},
                 {"spatial", hash_spatial}};
    unsigned passed = 0;
    unsigned failed = 0;
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        uint64_t hash = 0;
        printf("%-8s", isa.name);
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            const uint64_t part = parts[i].hash(&(rng){i});
            printf(" %s %08" PRIx32 ",", parts[i].name, (uint32_t)part);
            hash = digest_number(hash, part);
        }
        printf(" hash 0x%016" PRIX64 "%s\n", hash, hash == EXPECTED_HASH ? "" : " WRONG");
        passed += hash == EXPECTED_HASH;
        failed += hash != EXPECTED_HASH;
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
