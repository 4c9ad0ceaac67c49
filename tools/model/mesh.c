/* Corners become one vertex only if they are the same bit for bit. Assimp's own step for this
 * merges what lies within 1e-5, which wrecks small models, and merges a NaN with anything. */
#include "model/mesh.h"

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
} welder;

unsigned model_corner_count(fpk_topology topology) {
    static const unsigned counts[] = {[FPK_TRIANGLES] = 3, [FPK_LINES] = 2, [FPK_POINTS] = 1};
    return counts[topology];
}

size_t mesh_count_primitives(const struct aiMesh *source, fpk_topology topology) {
    size_t count = source->mNumFaces == 0 && topology == FPK_POINTS ? source->mNumVertices : 0;
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        count += source->mFaces[i].mNumIndices == model_corner_count(topology);
    }
    return count;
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

static void add_corner(welder *set, const vertex *corner) {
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
    mesh->indices[mesh->index_count++] = set->slots[slot] - 1;
}

static vec3s from_assimp(struct aiVector3D v) {
    return (vec3s){{v.x, v.y, v.z}};
}

/* The unit vector, or zero if `v` is zero or not finite. */
static vec3s direction_of(vec3s v) {
    return glms_vec3_isvalid(v) && vec3_length(v) > 0 ? vec3_normalize(v) : glms_vec3_zero();
}

/* Many exporters write zeros for normals, and where faces share a vertex across a crease, Assimp
 * gives them all the normal of the last. For either, the triangle's geometric normal is used. */
static vec3s corner_normal(const struct aiMesh *source, const unsigned *triangle, size_t i) {
    const vec3s first = from_assimp(source->mVertices[triangle[0]]);
    const vec3s own = direction_of(
        glms_vec3_cross(glms_vec3_sub(from_assimp(source->mVertices[triangle[1]]), first),
                        glms_vec3_sub(from_assimp(source->mVertices[triangle[2]]), first)));
    const vec3s given =
        source->mNormals ? direction_of(from_assimp(source->mNormals[triangle[i]])) : own;
    if (vec3_length(own) == 0) {
        return vec3_length(given) > 0 ? given : (vec3s){{0, 1, 0}};
    }
    return fabsf(glms_vec3_dot(given, own)) > GRAZING_COSINE ? given : own;
}

static void add_face(welder *set, const struct aiMesh *source, const struct aiVector3D *uvs,
                     struct aiFace face) {
    for (size_t i = 0; i < face.mNumIndices; i++) {
        const unsigned index = face.mIndices[i];
        vertex corner = {.position = to_fpk(from_assimp(source->mVertices[index]))};
        if (set->mesh->normals && face.mNumIndices == 3) {
            corner.normal = to_fpk(corner_normal(source, face.mIndices, i));
        }
        if (set->mesh->uvs && uvs) {
            corner.uv = (fpk_vec2){uvs[index].x, 1 - uvs[index].y}; /* Assimp's v goes up */
        }
        add_corner(set, &corner);
    }
}

static void *shrink(void *array, size_t size) {
    void *smaller = array && size ? realloc(array, size) : NULL;
    return smaller ? smaller : array;
}

bool mesh_copy_geometry(const struct aiMesh *source, const struct aiVector3D *uvs,
                        model_content content, model_mesh *mesh) {
    const unsigned size = model_corner_count(mesh->topology);
    const size_t room = mesh_count_primitives(source, mesh->topology) * size + 1;
    mesh->indices = calloc(room, sizeof *mesh->indices);
    mesh->positions = calloc(room, sizeof *mesh->positions);
    if (content == MODEL_SURFACES) {
        mesh->normals = calloc(room, sizeof *mesh->normals);
        mesh->uvs = calloc(room, sizeof *mesh->uvs);
    }
    welder set = {mesh, calloc(2 * room, sizeof *set.slots), 2 * room};
    const bool allocated = set.slots && mesh->indices && mesh->positions &&
                           (content == MODEL_GEOMETRY || (mesh->normals && mesh->uvs));
    const unsigned face_count = source->mNumFaces ? source->mNumFaces : source->mNumVertices;
    for (unsigned i = 0; allocated && i < face_count; i++) {
        const struct aiFace face = source->mNumFaces ? source->mFaces[i] : (struct aiFace){1, &i};
        if (face.mNumIndices == size) {
            add_face(&set, source, uvs, face);
        }
    }
    free(set.slots);
    mesh->positions = shrink(mesh->positions, mesh->vertex_count * sizeof *mesh->positions);
    mesh->normals = shrink(mesh->normals, mesh->vertex_count * sizeof *mesh->normals);
    mesh->uvs = shrink(mesh->uvs, mesh->vertex_count * sizeof *mesh->uvs);
    return allocated;
}
