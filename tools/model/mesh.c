/* Corners become one vertex only if they are the same bit for bit. Assimp's own step for this
 * merges what lies within 1e-5, which wrecks small models, and merges a NaN with anything. */
#include "model/mesh.h"

#include "model/affine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GRAZING_COSINE 0.2F /* a normal at a lower cosine to its triangle's is replaced */

typedef struct vertex {
    fpk_vec3 position, normal;
    fpk_vec2 uv;
} vertex;

/* A hash set of the mesh's vertices, with linear probing. */
typedef struct welder {
    model_mesh *mesh;
    uint32_t *slots; /* a vertex's index plus 1, or 0 */
    size_t slot_count;
    uint32_t *welded; /* as a slot, for each of the source's vertices, to hash it only once */
} welder;

unsigned model_corner_count(fpk_topology topology) {
    static const unsigned counts[] = {[FPK_TRIANGLES] = 3, [FPK_LINES] = 2, [FPK_POINTS] = 1};
    return counts[topology];
}

static size_t hash_vertex(const vertex *corner) {
    uint64_t words[sizeof *corner / sizeof(uint64_t)];
    memcpy(words, corner, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15); /* 2^64 over the golden ratio */
        hash ^= hash >> 32U;
    }
    return (size_t)hash;
}

static bool is_same(const model_mesh *mesh, uint32_t index, const vertex *corner) {
    vertex known = {.position = mesh->positions[index]};
    if (mesh->normals) {
        known.normal = mesh->normals[index];
        known.uv = mesh->uvs[index];
    }
    return memcmp(&known, corner, sizeof known) == 0;
}

/* Returns its index plus 1. */
static uint32_t find_or_add(welder *set, const vertex *corner) {
    model_mesh *mesh = set->mesh;
    size_t slot = hash_vertex(corner) % set->slot_count;
    while (set->slots[slot] && !is_same(mesh, set->slots[slot] - 1, corner)) {
        slot = (slot + 1) % set->slot_count;
    }
    if (!set->slots[slot]) {
        mesh->positions[mesh->vertex_count] = corner->position;
        if (mesh->normals) {
            mesh->normals[mesh->vertex_count] = corner->normal;
            mesh->uvs[mesh->vertex_count] = corner->uv;
        }
        set->slots[slot] = (uint32_t)++mesh->vertex_count;
    }
    return set->slots[slot];
}

/* The unit vector, or zero if `v` is zero or not finite. */
static vec3s direction_of(vec3s v) {
    return glms_vec3_isvalid(v) && vec3_length(v) > 0 ? vec3_normalize(v) : glms_vec3_zero();
}

static vec3s edge_of(const mesh_source *source, uint32_t from, uint32_t to) {
    const fpk_vec3d edge = vec3d_subtract(source->positions[to], source->positions[from]);
    return direction_of(to_cglm(vec3d_to_float(edge)));
}

/* Many exporters write zeros for normals, and where faces share a vertex across a crease, Assimp
 * gives them all the normal of the last. For either, the triangle's geometric normal is used. */
static vec3s corner_normal(const mesh_source *source, size_t corner) {
    const uint32_t *triangle = &source->indices[corner - corner % 3];
    const vec3s own = direction_of(glms_vec3_cross(edge_of(source, triangle[0], triangle[1]),
                                                   edge_of(source, triangle[0], triangle[2])));
    const vec3s given =
        source->normals ? direction_of(to_cglm(source->normals[source->indices[corner]])) : own;
    if (vec3_length(own) == 0) {
        return vec3_length(given) > 0 ? given : (vec3s){{0, 1, 0}};
    }
    return fabsf(glms_vec3_dot(given, own)) > GRAZING_COSINE ? given : own;
}

static vertex make_vertex(const mesh_source *source, size_t corner, fpk_vec3d offset,
                          bool with_surface) {
    const uint32_t index = source->indices[corner];
    vertex made = {.position = vec3d_to_float(vec3d_subtract(source->positions[index], offset))};
    if (with_surface && source->topology == FPK_TRIANGLES) {
        made.normal = to_fpk(corner_normal(source, corner));
    }
    if (with_surface && source->uvs) {
        made.uv = source->uvs[index];
    }
    return made;
}

static void add_corners(welder *set, const mesh_source *source, fpk_vec3d offset) {
    model_mesh *mesh = set->mesh;
    const bool with_surface = mesh->normals != NULL;
    for (size_t i = 0; i < source->index_count; i++) {
        uint32_t *welded = &set->welded[source->indices[i]];
        if (with_surface || !*welded) {
            const vertex corner = make_vertex(source, i, offset, with_surface);
            *welded = find_or_add(set, &corner);
        }
        mesh->indices[mesh->index_count++] = *welded - 1;
    }
}

static void *shrink(void *array, size_t size) {
    void *smaller = array && size ? realloc(array, size) : NULL;
    return smaller ? smaller : array;
}

bool mesh_weld(const mesh_source *source, fpk_vec3d offset, model_content content,
               model_mesh *mesh) {
    /* With surfaces, each corner of a vertex may get a normal of its own. */
    const bool by_corners = content == MODEL_SURFACES || source->index_count < source->vertex_count;
    const size_t room = by_corners ? source->index_count : source->vertex_count;
    *mesh = (model_mesh){.topology = source->topology, .material = source->material};
    mesh->indices = calloc(source->index_count, sizeof *mesh->indices);
    mesh->positions = calloc(room, sizeof *mesh->positions);
    if (content == MODEL_SURFACES) {
        mesh->normals = calloc(room, sizeof *mesh->normals);
        mesh->uvs = calloc(room, sizeof *mesh->uvs);
    }
    welder set = {mesh, calloc(2 * room, sizeof *set.slots), 2 * room,
                  calloc(source->vertex_count, sizeof *set.welded)};
    const bool allocated = set.slots && set.welded && mesh->indices && mesh->positions &&
                           (content == MODEL_GEOMETRY || (mesh->normals && mesh->uvs));
    if (allocated) {
        add_corners(&set, source, offset);
    }
    free(set.slots);
    free(set.welded);
    mesh->positions = shrink(mesh->positions, mesh->vertex_count * sizeof *mesh->positions);
    mesh->normals = shrink(mesh->normals, mesh->vertex_count * sizeof *mesh->normals);
    mesh->uvs = shrink(mesh->uvs, mesh->vertex_count * sizeof *mesh->uvs);
    return allocated;
}
