#include "model/assimp/faces.h"

#include "model/polygon.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ASSIMP_CORNERS 1024

enum { TRIANGLES = 2 }; /* in the arrays of mesh_faces */

static size_t list_for(uint32_t corners) {
    return corners > 3 || corners == 0 ? TRIANGLES : corners - 1;
}

static size_t indices_for(uint32_t corners) {
    return corners > 3 ? 3 * (size_t)(corners - 2) : corners;
}

/* How many faces Assimp makes of one, if it drops none. */
static size_t assimp_faces_for(uint32_t corners) {
    return corners > 3 && corners <= MAX_ASSIMP_CORNERS ? corners - 2 : 1;
}

bool faces_keep_outlines(struct aiMesh *mesh, mesh_faces *faces) {
    size_t size = 0;
    bool has_polygons = false;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned corners = mesh->mFaces[i].mNumIndices;
        faces->index_count[list_for(corners)] += indices_for(corners);
        size += 1 + (size_t)corners;
        has_polygons |= corners > 3;
    }
    faces->index_count[0] += mesh->mNumFaces ? 0 : mesh->mNumVertices;
    if (mesh->mPrimitiveTypes & aiPrimitiveType_POLYGON) { /* Assimp aborts if it finds none */
        mesh->mPrimitiveTypes &= ~(unsigned)aiPrimitiveType_POLYGON;
        mesh->mPrimitiveTypes |= aiPrimitiveType_TRIANGLE;
    }
    if (!has_polygons) {
        return true;
    }
    faces->outline_count = mesh->mNumFaces;
    faces->had_normals = mesh->mNormals != NULL;
    uint32_t *end = faces->outlines = calloc(size, sizeof *end);
    for (unsigned i = 0; end && i < mesh->mNumFaces; i++) {
        struct aiFace *face = &mesh->mFaces[i];
        *end++ = face->mNumIndices;
        memcpy(end, face->mIndices, face->mNumIndices * sizeof *end);
        end += face->mNumIndices;
        face->mNumIndices = face->mNumIndices > MAX_ASSIMP_CORNERS ? 3 : face->mNumIndices;
        mesh->mPrimitiveTypes |= face->mNumIndices > 3 ? aiPrimitiveType_POLYGON : 0;
    }
    return end != NULL;
}

/* If Assimp dropped a triangle, there is no telling which polygon each of the others is from. */
static bool assimp_dropped_none(const struct aiMesh *mesh, const mesh_faces *faces) {
    size_t expected = 0;
    const uint32_t *outline = faces->outlines;
    for (size_t i = 0; i < faces->outline_count; i++, outline += 1 + *outline) {
        expected += assimp_faces_for(*outline);
    }
    return mesh->mNumFaces == expected;
}

/* Returns the end of what it wrote. */
static uint32_t *copy_faces(const struct aiFace *from, size_t count, uint32_t *to) {
    for (size_t i = 0; i < count; i++) {
        for (unsigned corner = 0; corner < from[i].mNumIndices; corner++) {
            *to++ = from[i].mIndices[corner];
        }
    }
    return to;
}

/* Assimp turns a triangle that would start at the same corner as the one before. With that, and
 * its order of ears, a polygon that is kept from it still gets the triangles that it would give. */
static void turn_as_assimp_does(uint32_t *triangles, size_t index_count) {
    for (uint32_t *t = triangles + 3; t < triangles + index_count; t += 3) {
        if (t[0] == t[-3]) {
            memcpy(t, (uint32_t[]){t[2], t[0], t[1]}, 3 * sizeof *t);
        }
    }
}

/* Such quads are common, and either diagonal is as good as the other. */
static bool is_twisted_quad(const polygon *shape) {
    return shape->count == 4 && !polygon_is_flat(shape);
}

/* `given` is Assimp's cut, or NULL. It also stays where no cut is right. */
static polygon_outcome mend_cut(const polygon *shape, const struct aiFace *given,
                                struct aiVector3D *made_normals, uint32_t *triangles) {
    if (given) {
        copy_faces(given, shape->count - 2, triangles);
        if (polygon_cut_is_right(shape, triangles) || is_twisted_quad(shape)) {
            return POLYGON_CUT;
        }
    }
    const polygon_outcome outcome = polygon_cut(shape, triangles);
    if (shape->count > MAX_ASSIMP_CORNERS) {
        turn_as_assimp_does(triangles, indices_for(shape->count));
    }
    if (given && outcome != POLYGON_CUT) {
        copy_faces(given, shape->count - 2, triangles);
    } else if (made_normals && (given || shape->count > 4)) {
        /* Assimp made them from the wrong triangles. For a zero, the builder takes the face's. */
        for (uint32_t i = 0; i < shape->count; i++) {
            made_normals[shape->corners[i]] = (struct aiVector3D){0};
        }
    }
    return outcome;
}

static bool gather_polygons(struct aiMesh *mesh, const mesh_faces *faces, uint32_t **ends,
                            size_t *crossing_count) {
    const struct aiFace *given = assimp_dropped_none(mesh, faces) ? mesh->mFaces : NULL;
    const uint32_t *outline = faces->outlines;
    for (size_t i = 0; i < faces->outline_count; i++, outline += 1 + *outline) {
        const polygon shape = {(const fpk_vec3 *)mesh->mVertices, outline + 1, *outline};
        uint32_t *end = ends[list_for(shape.count)];
        if (shape.count > 3) {
            const polygon_outcome outcome =
                mend_cut(&shape, shape.count <= MAX_ASSIMP_CORNERS ? given : NULL,
                         faces->had_normals ? NULL : mesh->mNormals, end);
            if (outcome == POLYGON_OUT_OF_MEMORY) {
                return false;
            }
            *crossing_count += outcome == POLYGON_CROSSES_ITSELF && !is_twisted_quad(&shape);
        } else {
            memcpy(end, given ? given->mIndices : shape.corners, shape.count * sizeof *end);
        }
        ends[list_for(shape.count)] += indices_for(shape.count);
        given = given ? given + assimp_faces_for(shape.count) : NULL;
    }
    return true;
}

bool faces_gather(struct aiMesh *mesh, mesh_faces *faces, size_t *crossing_count) {
    uint32_t *ends[3];
    for (size_t i = 0; i < 3; i++) {
        ends[i] = faces->indices[i] = calloc(faces->index_count[i] + 1, sizeof *ends[i]);
        if (!ends[i]) {
            return false;
        }
    }
    if (faces->outlines) {
        return gather_polygons(mesh, faces, ends, crossing_count);
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        uint32_t **end = &ends[list_for(mesh->mFaces[i].mNumIndices)];
        *end = copy_faces(&mesh->mFaces[i], 1, *end);
    }
    for (unsigned i = 0; mesh->mNumFaces == 0 && i < mesh->mNumVertices; i++) {
        faces->indices[0][i] = i;
    }
    return true;
}

void faces_free(mesh_faces *faces) {
    for (size_t i = 0; i < 3; i++) {
        free(faces->indices[i]);
    }
    free(faces->outlines);
    *faces = (mesh_faces){0};
}
