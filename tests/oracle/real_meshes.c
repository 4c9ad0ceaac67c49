/* Rays and planes through the vertices and edges of closed models that people made. */
#include "../spatial/contour_list.h"
#include "model/model.h"
#include "support/expect.h"
#include "support/runner.h"

enum { RAYS_PER_MESH = 3000, PLANES_PER_MESH = 40, MAX_HITS = 256 };

static const fpk_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct directed_edge {
    fpk_vec3 from, to;
} directed_edge;

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(directed_edge));
}

static directed_edge edge_at(const model_mesh *mesh, size_t index) {
    const size_t next = index % 3 == 2 ? index - 2 : index + 1;
    return (directed_edge){mesh->positions[mesh->indices[index]],
                           mesh->positions[mesh->indices[next]]};
}

/* A mesh is closed if its edges, by position, are the same set as their reverses. */
static bool is_closed(const model_mesh *mesh) {
    directed_edge *edges = test_array(2 * mesh->index_count, sizeof *edges);
    directed_edge *reverses = edges + mesh->index_count;
    for (size_t i = 0; i < mesh->index_count; i++) {
        edges[i] = edge_at(mesh, i);
        reverses[i] = (directed_edge){edges[i].to, edges[i].from};
    }
    qsort(edges, mesh->index_count, sizeof *edges, by_bytes);
    qsort(reverses, mesh->index_count, sizeof *edges, by_bytes);
    const bool closed = memcmp((const uint8_t *)edges, (const uint8_t *)reverses,
                               mesh->index_count * sizeof *edges) == 0;
    free(edges);
    return closed;
}

/* Rays along an axis go exactly through a vertex; the others pass within rounding of it, or of the
 * middle of an edge. */
static fpk_ray ray_at_seam(rng *random, const model_mesh *mesh, float distance) {
    const directed_edge edge = edge_at(mesh, rng_below(random, mesh->index_count));
    const uint32_t kind = rng_below(random, 5);
    const fpk_vec3 target = kind < 4 ? edge.from : vec_scale(vec_add(edge.from, edge.to), 0.5F);
    const fpk_vec3 way = kind < 3 ? axes[kind] : rng_direction(random);
    const fpk_vec3 origin = vec_sub(target, vec_scale(way, distance));
    return fpk_ray_make(origin, kind < 3 ? way : vec_sub(target, origin));
}

static void assert_exits_match_entries(rng *random, const model_mesh *source) {
    const fpk_mesh_desc desc = model_mesh_desc(source);
    fpk_mesh *mesh = NULL;
    ASSERT_OK(fpk_mesh_create(&desc, &mesh));
    real radius = 0;
    for (size_t i = 0; i < source->vertex_count; i++) {
        radius = fmaxl(radius, vec3l_length(to_vec3l(source->positions[i])));
    }
    size_t total = 0;
    for (size_t i = 0; i < RAYS_PER_MESH; i++) {
        const fpk_ray ray = ray_at_seam(random, source, 3 * (float)radius);
        fpk_hit hits[MAX_HITS];
        size_t count = 0;
        ASSERT_OK(fpk_mesh_pick_crossings(mesh, &ray, NULL, hits, MAX_HITS, &count));
        ASSERT(count <= MAX_HITS);
        size_t entries = 0;
        for (size_t k = 0; k < count; k++) {
            entries += hits[k].front_face;
        }
        ASSERT_MSG(2 * entries == count, "%zu of %zu", entries, count);
        total += count;
    }
    ASSERT(total > RAYS_PER_MESH / 2);
    fpk_mesh_release(mesh);
}

/* Half of the planes hold a whole triangle, and the others a vertex, square to an axis. */
static fpk_plane plane_at_seam(rng *random, const model_mesh *mesh) {
    const size_t first = 3 * (size_t)rng_below(random, mesh->index_count / 3);
    const vec3l corner = to_vec3l(edge_at(mesh, first).from);
    const vec3l normal = vec3l_cross(vec3l_sub(to_vec3l(edge_at(mesh, first + 1).from), corner),
                                     vec3l_sub(to_vec3l(edge_at(mesh, first + 2).from), corner));
    const uint32_t kind = rng_below(random, vec3l_length(normal) > 0 ? 6 : 3);
    return plane_through(corner, kind < 3 ? axes[kind] : to_vec3(vec3l_unit(normal)));
}

static void assert_contours_close(rng *random, const model_mesh *source) {
    const fpk_mesh_desc desc = model_mesh_desc(source);
    geometry shape = {0};
    ASSERT_OK(fpk_mesh_create(&desc, &shape.mesh));
    size_t closed_count = 0;
    for (size_t i = 0; i < PLANES_PER_MESH; i++) {
        const fpk_plane plane = plane_at_seam(random, source);
        const fpk_query viewer = {.clip_planes = &plane, .clip_plane_count = i % 2};
        const contour_list list = section_summary(mesh_object(&shape), plane, &viewer);
        ASSERT(list.open_count == 0);
        closed_count += list.closed_count;
    }
    ASSERT(closed_count > PLANES_PER_MESH / 2);
    fpk_mesh_release(shape.mesh);
}

static void closed_meshes_have_as_many_exits_as_entries_and_closed_contours(void) {
    static const char *const paths[] = {
        "/usr/share/glmark2/models/bunny.obj",
        "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"};
    rng random = {1};
    size_t closed_triangles = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        model loaded;
        model_error error;
        ASSERT_MSG(model_load(paths[i], MODEL_GEOMETRY, &loaded, &error), "%s", error.message);
        for (size_t k = 0; k < loaded.mesh_count; k++) {
            if (loaded.meshes[k].topology == FPK_TRIANGLES && is_closed(&loaded.meshes[k])) {
                assert_exits_match_entries(&random, &loaded.meshes[k]);
                assert_contours_close(&random, &loaded.meshes[k]);
                closed_triangles += loaded.meshes[k].index_count / 3;
            }
        }
        model_free(&loaded);
    }
    ASSERT_MSG(closed_triangles > 50000, "%zu", closed_triangles);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(closed_meshes_have_as_many_exits_as_entries_and_closed_contours)};
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
